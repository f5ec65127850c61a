//! `:mocks`, and taking assignments back.

use crate::config::{FullAddress, ModulePath};
use crate::diagnostic::{Errors, Span};
use crate::resolve::Assignment;
use crate::session::console::Console;
use crate::session::reply::Reply;
use crate::syntax::Formula;

pub fn list_mocks(console: &mut Console, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let mut lines = Vec::new();
    for assignment in console.evaluation.inputs.assignments.iter() {
        let scope = ModulePath(assignment.target.module.0[..assignment.depth].into());
        let has_names = !assignment.formula.expr.references().is_empty();
        let remark = if has_names && !scope.is_root() { format!("  # in {scope}") } else { String::new() };
        lines.push(format!("{assignment} = {}{remark}", text_of(&assignment.formula)));
    }
    for (subject, mock) in console.folder.mocks.borrow().iter().flat_map(|files| files.mocks.iter()) {
        // A file's values are not shown, as only the schema of what they are put into tells which are secret.
        lines.push(format!("{subject}  # from {}", mock.span.location()));
    }
    reply.say(if lines.is_empty() {
        "nothing is mocked; `:needs` lists what could be".to_owned()
    } else {
        lines.join("\n")
    })
}

fn text_of(formula: &Formula) -> String {
    formula.span().public_text().map_or("(sensitive value)", str::trim_end).to_owned()
}

/// Takes back each assignment to what the name, within the scope, holds. False if there is none.
pub fn unset(console: &mut Console, name: &str) -> bool {
    let qualified = console.place().map_or_else(|_| name.to_owned(), |place| place.instance.qualify(name));
    let is_named = |assignment: &Assignment| {
        let keyless = format!("{}{}", assignment.target.without_keys(), assignment.path);
        [assignment.to_string(), keyless].iter().any(|full| {
            let starts_with = |name: &str| {
                full.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
            };
            starts_with(&qualified) || (name.starts_with("module.") && starts_with(name))
        })
    };
    let assignments = &console.evaluation.inputs.assignments;
    let targets: Vec<FullAddress> =
        assignments.iter().filter(|found| is_named(found)).map(|found| found.target.clone()).collect();
    console.reassign(&targets, |all| all.retain(|found| !is_named(found)));
    !targets.is_empty()
}
