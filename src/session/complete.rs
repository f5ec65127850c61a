//! What may follow the text before the cursor.

use std::collections::BTreeSet;

use super::commands::COMMANDS;
use super::console::Console;
use super::cursor::Cursor;
use super::lessons::LESSONS;
use super::mocks;
use super::show;
use crate::config::{Address, layouts};
use crate::diagnostic::Source;
use crate::functions;
use crate::host::Kind;
use crate::resolve::{Place, places_in};
use crate::syntax::{Formula, Token, parse_expression};
use crate::value::text::{is_identifier, quote_hcl};
use crate::value::{Text, Value};

const TYPES: [&str; 9] = ["string", "number", "bool", "any", "list(", "set(", "map(", "tuple([", "object({"];
const BLOCKS: [&str; 6] = ["variable \"", "locals {", "resource \"", "data \"", "module \"", "output \""];
const EVERYWHERE: [&str; 5] = ["path.module", "path.root", "path.cwd", "terraform.workspace", "terraform.applying"];
/// These depend on the scope, or on the dialect.
const SOMEWHERE: [&str; 5] = ["count.index", "each.key", "each.value", "tofu.workspace", "tofu.applying"];

#[derive(Debug, Default)]
pub struct Completions {
    /// How many bytes before the cursor each candidate replaces.
    pub typed: usize,
    pub candidates: BTreeSet<Candidate>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// What a list of choices calls it.
    pub label: String,
    pub text: String,
}

impl Completions {
    /// Those of the choices that start with what is typed.
    fn among(typed: &str, choices: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let texts = choices.into_iter().map(Into::into).filter(|text: &String| text.starts_with(typed));
        let label = |text: &str| text.trim_end_matches([' ', '"', '[', '{']).to_owned();
        Self { typed: typed.len(), candidates: texts.map(|text| Candidate { label: label(&text), text }).collect() }
    }

    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.candidates.is_empty() { other() } else { self }
    }
}

/// `before` and `after` are the text on either side of the cursor.
pub fn complete(console: &Console, before: &str, after: &str) -> Completions {
    let cursor = Cursor::after(before);
    match cursor.entry().trim_start().strip_prefix(':') {
        Some(command) => complete_command(console, command, &cursor, after),
        None => complete_code(console, &cursor, after),
    }
}

fn complete_command(console: &Console, text: &str, cursor: &Cursor, after: &str) -> Completions {
    let Some((name, argument)) = text.split_once(char::is_whitespace) else {
        let gap = |argument: &str| if argument.is_empty() { "" } else { " " };
        let names = COMMANDS.iter().map(|command| format!(":{}{}", command.name, gap(command.argument)));
        return Completions::among(&format!(":{text}"), names);
    };
    let typed = argument.trim_start();
    match name {
        "type" | "explain" | "why" | "needs" | "steps" | "assert" => complete_code(console, cursor, after),
        "show" => Completions::among(typed, next_parts(typed, show::names_towards(console, typed))),
        "doc" => Completions::among(typed, functions::all().map(|function| function.name)),
        "unset" => Completions::among(typed, entered_names(console))
            .or_else(|| Completions::among(typed, console.overlay.entered.keys().map(|address| address.name.as_str()))),
        "scope" | "resources" => Completions::among(typed, places_towards(console, typed).iter().map(Text::as_str)),
        "plan" => Completions::among(typed, ["on", "off"]),
        "lesson" => Completions::among(typed, (1..=LESSONS.len()).map(|number| number.to_string())),
        "load" | "save" => complete_file(console, typed.strip_prefix('"').unwrap_or(typed)),
        _ => Completions::default(),
    }
}

fn entered_names(console: &Console) -> impl Iterator<Item = String> {
    let assigned = console.evaluation.inputs.assignments.iter().map(ToString::to_string);
    console.overlay.entered.keys().map(Address::to_string).chain(assigned)
}

fn complete_code(console: &Console, cursor: &Cursor, after: &str) -> Completions {
    let here = cursor.here();
    let found = match (cursor.token(here), cursor.before(here, 2), cursor.before(here, 1)) {
        (Some(Token::Text), "[", "\"") => complete_key(console, cursor, here - 2, after),
        (Some(Token::Text), "(", "\"") => {
            let takes_path = |function: &crate::eval::function::Function| {
                function.parameter(0).is_some_and(|parameter| parameter.name == "path")
            };
            cursor.call().filter(|call| takes_path(call.0)).map(|_| complete_file(console, cursor.typed_from(here)))
        }
        // Within other text, Tab is a character, which a paste must not lose.
        (Some(Token::Text), ..) => Some(Completions::among("", ["\t"])),
        (Some(Token::Name), _, ".") => complete_attribute(console, cursor),
        (Some(Token::Name), _, "[") if cursor.typed_from(here).is_empty() => {
            let keys = complete_key(console, cursor, here - 1, after).unwrap_or_default();
            Some(keys.or_else(|| complete_name(console, cursor)))
        }
        (Some(Token::Name), ..) => Some(complete_name(console, cursor)),
        _ => None,
    };
    found.unwrap_or_default()
}

fn complete_name(console: &Console, cursor: &Cursor) -> Completions {
    let start = cursor.name_start(cursor.here());
    let typed = cursor.typed_from(start);
    if cursor.wants_type() {
        let is_attribute = cursor.open_brackets().next().is_some_and(|open| cursor.before(open, 2) == "object");
        return Completions::among(typed, TYPES.into_iter().chain(is_attribute.then_some("optional(")));
    }
    if let [open] = cursor.open_brackets().collect::<Vec<_>>()[..]
        && let Some(layout) = layouts::FILE.named_block(cursor.word(0)).filter(|_| cursor.word(open) == "{")
        && cursor.word(1) != "."
        && (cursor.starts_line(start) || start == open + 1)
    {
        let arguments = layout.required.iter().chain(layout.optional).map(|argument| argument.0);
        let names = arguments.chain(layout.blocks.iter().map(|block| block.0)).filter(|name| *name != "_");
        return Completions::among(typed, names.map(|name| format!("{name} ")));
    }
    let words = cursor.loops().flat_map(|around| around.names).chain(["true", "false", "null"]).map(str::to_owned);
    let calls = functions::all().map(|function| format!("{}(", function.name));
    // A block's keyword comes second, so that `va` still completes to `var.`.
    Completions::among(typed, names_after(console, "").into_iter().chain(words).chain(calls))
        .or_else(|| Completions::among(typed, BLOCKS.into_iter().filter(|_| start == 0)))
}

fn complete_attribute(console: &Console, cursor: &Cursor) -> Option<Completions> {
    let dot = cursor.here() - 1;
    let (operand, typed) = (cursor.operand_before(dot)?, cursor.typed_from(cursor.here()));
    let names = names_after(console, &format!("{operand}."));
    if !names.is_empty() {
        return Some(Completions::among(typed, names));
    }
    // Only the start of an entry can be the target of an assignment.
    let is_target = cursor.entry().trim_start().strip_suffix(typed) == Some(&format!("{operand}."));
    let settable = || Completions::among(typed, mocks::settable_after(console, operand).unwrap_or_default());
    let candidate = |key: &Text| match is_identifier(key) {
        true => Candidate { label: key.to_string(), text: format!(".{key}") },
        false => Candidate { label: quote_hcl(key), text: format!("[{}]", quote_hcl(key)) },
    };
    let keys = keys_of(console, operand, cursor);
    let candidates = keys.iter().filter(|key| key.starts_with(typed)).map(candidate).collect();
    let readable = Completions { typed: cursor.typed_from(dot).len(), candidates };
    Some(if is_target { readable.or_else(settable) } else { readable })
}

fn complete_key(console: &Console, cursor: &Cursor, bracket: usize, after: &str) -> Option<Completions> {
    let (keys, typed) = (keys_of(console, cursor.operand_before(bracket)?, cursor), cursor.typed_from(bracket + 1));
    let candidate = |label: String| {
        let text = match after.chars().next() {
            Some('"') if !typed.is_empty() => label[..label.len() - 1].to_owned(),
            Some(']') => label.clone(),
            _ => format!("{label}]"),
        };
        Candidate { label, text }
    };
    let labels = keys.iter().map(|key| quote_hcl(key)).filter(|label| label.starts_with(typed));
    Some(Completions { typed: typed.len(), candidates: labels.map(candidate).collect() })
}

fn complete_file(console: &Console, typed: &str) -> Completions {
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let files = &console.folder.files;
    let entries = files.host.list(&files.base.join(folder)).into_iter().flatten();
    let names = entries.filter_map(|entry| {
        let name = entry.into_string().ok().filter(|name| !name.contains(char::is_control))?;
        let is_wanted = name.starts_with(start) && (!start.is_empty() || !name.starts_with('.'));
        is_wanted.then(|| {
            if files.kind(&format!("{folder}{name}")).is_ok_and(|kind| kind == Kind::Folder) {
                name + "/"
            } else {
                name
            }
        })
    });
    Completions::among(start, names)
}

/// The next part of each address that starts with `prefix`, with its dot if more parts follow.
fn names_after(console: &Console, prefix: &str) -> BTreeSet<String> {
    let module = console.place().map(|place| place.instance.module()).unwrap_or_default();
    let declared = module.declarations.keys();
    let given = SOMEWHERE.into_iter().filter(|name| value_of(console, name).is_some()).chain(EVERYWHERE);
    let next_part = |address: String| Some(address.strip_prefix(prefix)?.split_inclusive('.').next()?.to_owned());
    declared.map(Address::to_string).chain(given.map(str::to_owned)).filter_map(next_part).collect()
}

/// None for a sensitive value, whose keys are part of the secret. A loop's name stands for its first element.
fn keys_of(console: &Console, operand: &str, cursor: &Cursor) -> Vec<Text> {
    let in_loops = || cursor.loops().fold(operand.to_owned(), |body, around| format!("[{} {body}][0]", around.header));
    let Some(value) = value_of(console, operand).or_else(|| value_of(console, &in_loops())) else { return Vec::new() };
    match (value.is_marked(), value.open_attributes().unwrap_or(&value).entries()) {
        (true, _) => Vec::new(),
        (_, Some(entries)) => entries.iter().map(|(key, _)| key.clone()).collect(),
        _ if value.is_known() => Vec::new(),
        _ => value.ty().attributes().iter().map(|attribute| attribute.name.clone()).collect(),
    }
}

fn value_of(console: &Console, text: &str) -> Option<Value> {
    console.evaluate(&formula(text)?).ok()
}

/// The instances in the root module, and in each module that the typed address has reached.
fn places_towards(console: &Console, typed: &str) -> Vec<Text> {
    let evaluation = &console.evaluation;
    let (mut all, mut inner) = (Vec::new(), Some(evaluation.root.clone()));
    while let Some(instance) = inner {
        let places = places_in(evaluation, &instance);
        let is_reached = |place: &&Text| {
            typed.strip_prefix(place.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let reached =
            places.iter().find(is_reached).and_then(|place| Place::find(evaluation, Some(&formula(place)?)).ok());
        inner = reached.map(|place| place.instance).filter(|inner| inner.path != instance.path);
        all.extend(places);
    }
    all
}

/// Each name that starts with what is typed, up to and with its next dot.
fn next_parts(typed: &str, names: impl IntoIterator<Item = String>) -> BTreeSet<String> {
    let next = |name: String| {
        Some(format!("{typed}{}", name.strip_prefix(typed)?.split_inclusive('.').next().unwrap_or_default()))
    };
    names.into_iter().filter_map(next).collect()
}

fn formula(text: &str) -> Option<Formula> {
    parse_expression(&Source::new("<completion>", text).whole()).ok()
}

#[cfg(test)]
mod tests;
