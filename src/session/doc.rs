//! `:doc`.

use super::console::Console;
use super::layout::wrapped;
use super::reply::Reply;
use crate::diagnostic::{Errors, Span};
use crate::functions::{self, FAMILIES};

pub fn doc(_: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let name = argument.text().trim_start_matches("core::").trim_end_matches("()");
    if name.is_empty() {
        return reply.say(overview());
    }
    let function = functions::find(name).ok_or_else(|| functions::not_found(name).at(argument.clone()))?;
    let mut text = format!("{}\n{}", function.signature(), wrapped(function.summary, "  "));
    if function.is_extension {
        text.push_str("\n  Not in Terraform: it works in tfsh, and `check` refuses it in a file.");
    }
    let (example, answer) = function.example;
    reply.say(format!("{text}\n\n  {example}\n  → {answer}"))
}

fn overview() -> String {
    let families = FAMILIES.iter().map(|family| {
        let mut names: Vec<String> =
            family.members().map(|row| format!("{}{}", row.name, if row.is_extension { "*" } else { "" })).collect();
        names.sort();
        format!("{}\n{}\n", family.title, wrapped(&names.join(" "), "  "))
    });
    families.collect::<String>() + "\n* not in Terraform. `:doc NAME` describes one function."
}
