//! What a plan evaluates of actions and their triggers.

use crate::config::Repeatable;
use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::{Frame, expand, read_body};
use crate::validate::actions::{Action, runs_before, triggers};
use crate::validate::written::Outcome;
use crate::value::Type;
use crate::value::convert::convert;

pub fn check_action(frame: &Frame, Action { block, .. }: &Action) -> Outcome {
    let name = frame.instance.qualify(&block.address);
    let instances = expand(frame, block)?;
    instances
        .instances()
        .iter()
        .try_for_each(|each| read_body(&frame.for_instance(each), &block.content, &block.span, None, &name).map(drop))
}

pub fn check_triggers(frame: &Frame, resource: &Repeatable) -> Outcome {
    for (trigger, condition) in triggers(resource).filter_map(|trigger| Some((trigger, trigger.formula("condition")?)))
    {
        let references = condition.expr.references();
        let of_instance = references.iter().find(|found| matches!(found.root, "count" | "each"));
        for each in expand(frame, resource)?.instances() {
            if let Some(found) = of_instance.filter(|_| runs_before(trigger)) {
                let summary = format!("the `condition` of a `before_` event cannot read `{}`", found.root);
                return Err(Diagnostic::error(Code::Reference, summary)
                    .at(condition.source.span(found.range(1)))
                    .into());
            }
            let value = frame.for_instance(each).evaluate(condition)?;
            convert(&value, &Type::Bool).map_err(|mismatch| mismatch.report("a condition", Some(condition.span())))?;
        }
    }
    Ok(())
}
