//! The form of an `action_trigger` block.

use crate::syntax::Formula;
use crate::validate::written::{Outcome, items, refuse};

const EVENTS: [&str; 4] = ["before_create", "after_create", "before_update", "after_update"];

pub fn events(formula: &Formula) -> Outcome {
    let wanted = || format!("`events` takes a list of one or more of `{}`", EVENTS.join("`, `"));
    let Some(events) = items(formula).filter(|events| !events.is_empty()) else {
        return refuse(formula.span(), wanted());
    };
    let mut seen = Vec::new();
    events.iter().try_for_each(|event| match event.expr.name().filter(|name| EVENTS.contains(&name.as_str())) {
        None => refuse(event.span(), wanted()),
        Some(name) if seen.contains(&name) => refuse(event.span(), format!("`events` names `{name}` twice")),
        Some(name) => {
            seen.push(name);
            Ok(())
        }
    })
}

pub fn actions(formula: &Formula) -> Outcome {
    const WANTED: &str = "`actions` takes a list of one or more actions, each as `action.TYPE.NAME`";
    let Some(actions) = items(formula).filter(|actions| !actions.is_empty()) else {
        return refuse(formula.span(), WANTED);
    };
    actions.iter().try_for_each(|action| {
        let mut named = action.expr.references().into_iter().filter(|found| !matches!(found.root, "count" | "each"));
        match (named.next(), named.next()) {
            (Some(only), None) if only.root == "action" && only.part(1).is_some() => Ok(()),
            _ => refuse(action.span(), WANTED),
        }
    })
}
