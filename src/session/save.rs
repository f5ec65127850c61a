//! `:save`: the session's declarations as a file that Terraform loads to the same values, or its mocks.

use std::collections::BTreeMap;
use std::path::Path;

use super::argument::file_argument;
use super::console::Console;
use super::mocks::mock_file;
use super::overlay::Entered;
use super::reply::Reply;
use crate::config::tofu::FileName;
use crate::config::{Address, Category, Declaration, Module, Variable, declared_type};
use crate::diagnostic::{Code, Diagnostic, Errors, Source, Span};
use crate::eval::{Constant, evaluate};
use crate::functions;
use crate::resolve::variables;
use crate::syntax::{Formula, parse_body, parse_expression};
use crate::value::convert::apply_constraint;
use crate::value::text::{is_identifier, quote_hcl};
use crate::value::{Type, Value};

/// One declaration as it would be written, and what it refers to.
struct Draft {
    text: String,
    needs: Vec<Address>,
}

pub fn save(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let name = file_argument(argument);
    let refuse = |summary: String| Diagnostic::error(Code::Unwritable, summary).at(argument.clone());
    let path = console.folder.files.base.join(name);
    let file_name = path.file_name().map(|name| name.to_string_lossy()).unwrap_or_default();
    let is_mock_file = file_name.ends_with(".tfmock.hcl");
    let dialect = console.root_module().dialect;
    if !is_mock_file && !FileName::of(&file_name).is_some_and(|name| name.is_plain_in(dialect)) {
        let error = refuse(format!("{} would not load {name} as an ordinary file", dialect.name()));
        return Err(error.hint("use a name such as `session.tf`, or `session.tfmock.hcl` for mocks").into());
    }
    if console.folder.files.host.has_entry(&path) {
        return Err(refuse(format!("{name} exists, and `:save` overwrites nothing")).into());
    }
    let (text, omissions) =
        if is_mock_file { mock_file(&console.evaluation) } else { declarations(console, argument)? };
    reply.warnings.extend(
        omissions.into_iter().map(|omission| Diagnostic::warning(Code::LeftOut, format!("left out {omission}"))),
    );
    if text.is_empty() {
        return Err(refuse(format!(
            "the session has no {} to save",
            if is_mock_file { "mocks" } else { "declarations" }
        ))
        .into());
    }
    let cannot_write = |error: std::io::Error| refuse(format!("cannot write {name}: {error}"));
    Ok(console.folder.files.host.create(&path, text.as_bytes()).map_err(cannot_write)?)
}

/// The text of a `.tf` file, and each thing that it leaves out with the reason.
fn declarations(console: &Console, argument: &Span) -> Result<(String, Vec<String>), Errors> {
    let name = file_argument(argument);
    let refuse = |summary: String| Diagnostic::error(Code::Unwritable, summary).at(argument.clone());
    let folder = Path::new(name).parent().map(Path::to_string_lossy).unwrap_or_default();
    let files = console.folder.files.unread();
    let target = Module::load(&files, if folder.is_empty() { "." } else { &folder }, console.root_module().dialect)?;
    let mut clashes = Errors::default();
    for (address, theirs) in
        console.overlay.entered.keys().filter_map(|address| target.declarations.get_key_value(address))
    {
        let error = refuse(format!("that folder already declares {address}")).label(theirs.span(), "declared here");
        clashes.add(error.hint(format!("save to another folder, or `:unset {address}` first")));
    }
    clashes.or(())?;

    let mut omissions = Vec::new();
    let text = saved_text(console, &target, &mut omissions)?;
    let has_mocks = console.evaluation.inputs.assignments.iter().next().is_some();
    omissions.extend(has_mocks.then(|| "the mocks: `:save NAME.tfmock.hcl` writes those".to_owned()));
    Ok((text, omissions))
}

fn saved_text(console: &Console, target: &Module, omissions: &mut Vec<String>) -> Result<String, Errors> {
    let module = console.root_module();
    let mut drafts: BTreeMap<&Address, Draft> = BTreeMap::new();
    for (address, Entered { block, .. }) in &console.overlay.entered {
        let text = match (&module.declarations[address], block) {
            (Declaration::Variable(variable), _) => Some(variable_text(console, variable, omissions)?),
            (Declaration::Local(formula), _) => {
                embedded(formula).map(|text| format!("locals {{\n  {} = {text}\n}}\n", address.name))
            }
            (_, block) => block.as_ref().and_then(Span::public_text).map(|text| format!("{text}\n")),
        };
        match text.ok_or("it spells out a sensitive value".to_owned()).and_then(|text| Draft::new(text, &module)) {
            Ok(draft) => drop(drafts.insert(address, draft)),
            Err(reason) => omissions.push(format!("{address}: {reason}")),
        }
    }
    loop {
        let is_missing = |needed: &&Address| !drafts.contains_key(needed) && !target.declarations.contains_key(needed);
        let broken: Vec<(&Address, Address)> = drafts
            .iter()
            .filter_map(|(address, draft)| Some((*address, draft.needs.iter().find(is_missing)?.clone())))
            .collect();
        if broken.is_empty() {
            break;
        }
        for (address, needed) in broken {
            drafts.remove(address);
            omissions.push(format!("{address}: it needs {needed}, which would not be declared there"));
        }
    }
    let text = drafts.into_values().map(|draft| draft.text).collect::<Vec<_>>();
    let mut pieces: Vec<String> = Vec::new();
    for piece in text {
        match (pieces.last_mut().filter(|last| last.starts_with("locals {")), piece.strip_prefix("locals {\n")) {
            (Some(locals), Some(more)) => locals.replace_range(locals.len() - "}\n".len().., more),
            _ => pieces.push(piece),
        }
    }
    Ok(pieces.join("\n"))
}

fn variable_text(console: &Console, variable: &Variable, omissions: &mut Vec<String>) -> Result<String, Errors> {
    let (evaluation, root) = (&console.evaluation, &console.evaluation.root);
    let (value, marks) = variables::converted(evaluation, root, variable)?.unmark_deep();
    let declared =
        if marks.is_empty() { variable.constraint().clone() } else { variable.constraint().without_optional() };
    let is_set = variables::supply(evaluation, root, variable).is_some();
    // A literal is only ever a tuple or an object, so the type must bring back lists, sets and maps.
    let candidates = variable.ty.iter().map(writable).chain([writable(&value.ty())]);
    let exact = candidates.filter(|_| marks.is_empty() && value.is_wholly_known()).find(|ty| survives(&value, ty));

    let mut arguments: Vec<(&str, String)> = Vec::new();
    arguments.extend(variable.description.iter().map(|text| ("description", quote_hcl(text))));
    arguments.push(("type", exact.clone().unwrap_or_else(|| writable(&declared)).to_string()));
    if exact.is_some() {
        arguments.push(("default", value.literal()));
    } else if is_set {
        let reason = match () {
            () if !marks.is_empty() => marks.adjective(),
            () if !value.is_wholly_known() => "unknown",
            () => "of a type that Terraform has no way to write",
        };
        omissions.push(format!("the value of var.{}: it is {reason}", variable.name));
    }
    let flags = [
        ("nullable", "false", !variable.is_nullable),
        ("sensitive", "true", marks.sensitive),
        ("ephemeral", "true", marks.ephemeral),
        ("const", "true", variable.is_const),
    ];
    arguments.extend(flags.into_iter().filter(|flag| flag.2).map(|(name, setting, _)| (name, setting.to_owned())));

    let width = arguments.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut text = format!("variable {} {{\n", quote_hcl(&variable.name));
    text.extend(arguments.iter().map(|(name, setting)| format!("  {name:width$} = {setting}\n")));
    for validation in &variable.validations {
        match embedded(&validation.test).zip(embedded(&validation.message)) {
            Some((test, message)) => {
                text += &format!("\n  validation {{\n    condition     = {test}\n    error_message = {message}\n  }}\n")
            }
            None => omissions.push(format!("a validation of var.{}: its text cannot be shown", variable.name)),
        }
    }
    Ok(text + "}\n")
}

impl Draft {
    /// Fails, with the reason, if Terraform would refuse the text.
    fn new(text: String, session: &Module) -> Result<Self, String> {
        let body = parse_body(&Source::new("", text.as_str())).map_err(|error| error.summary().to_owned())?;
        let mut needs = Vec::new();
        for owner in body.all_arguments() {
            let formula = &owner.value;
            if let Some(call) = functions::extensions_in(&formula.expr, session.dialect).first() {
                return Err(format!("{} has no function `{}`", session.dialect.name(), call.name));
            }
            if !matches!(owner.name.as_str(), "provider" | "providers" | "ignore_changes") {
                let addresses = formula.expr.references().into_iter().filter_map(Address::of_reference);
                needs.extend(addresses.map(|(address, _)| address).filter(|address| is_a_value(address, session)));
            }
        }
        Ok(Self { text, needs })
    }
}

/// `path.module`, `each.key` and a `dynamic` block's iterator read like resources that nothing declares.
fn is_a_value(address: &Address, session: &Module) -> bool {
    address.category != Category::Resource || session.declarations.contains_key(address)
}

/// A formula's source, fit to follow `name =`. `None` if it is secret, or was written as JSON.
fn embedded(formula: &Formula) -> Option<String> {
    formula.span().public_text().filter(|_| !formula.source.name.ends_with(".json")).map(str::to_owned)
}

/// The type, with `any` for each object that has an attribute name which Terraform cannot read in a type.
fn writable(ty: &Type) -> Type {
    let attributes = ty.attributes();
    if !attributes.iter().all(|attribute| is_identifier(&attribute.name))
        || matches!(attributes, [only] if only.name == "for")
    {
        return Type::Any;
    }
    if ty.parts().all(|part| writable(part) == *part) { ty.clone() } else { ty.map_parts(writable) }
}

/// Whether writing the type and the value, and reading both back, gives the value.
fn survives(value: &Value, ty: &Type) -> bool {
    let read = |text: String| parse_expression(&Source::new("", text).whole()).ok();
    let restored = || {
        let ty = declared_type(&read(ty.to_string())?, &mut Default::default()).ok()?;
        apply_constraint(&evaluate(&read(value.literal())?, &Constant { place: "" }).ok()?, &ty, None).ok()
    };
    restored().is_some_and(|restored| restored.ty() == value.ty() && restored.literal() == value.literal())
}
