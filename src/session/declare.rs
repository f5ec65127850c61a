//! Entries that declare or set something. One that fails changes nothing.

use std::rc::Rc;

use super::console::Console;
use super::overlay::Entered;
use crate::config::{
    Address, Category, Declaration, Key, ModulePath, Remarks, Variable, declare, declared_type, layouts, tofu,
};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::resolve::variables;
use crate::syntax::{Body, Formula};
use crate::validate;
use crate::value::Text;

pub fn declare_blocks(console: &mut Console, body: &Body) -> Result<(), Errors> {
    let (mut errors, mut remarks) = (Errors::default(), Remarks::default());
    let dialect = console.root_module().dialect;
    tofu::check_file(body, dialect, "a configuration", &mut errors);
    for block in body.blocks.iter().filter(|block| layouts::FILE.named_block(&block.kind).is_some()) {
        if block.kind != "locals" && Address::of_block(block).is_none() && errors.0.is_empty() {
            let error = Diagnostic::error(
                Code::NotAllowedHere,
                format!("a `{}` block belongs in the folder's files", block.kind),
            );
            errors.add(
                error
                    .at(block.header.clone())
                    .note("the session takes variable, locals, resource, data, module and output"),
            );
        }
    }
    let declarations = errors.keep(declare(&body.blocks, &[], &mut remarks)).unwrap_or_default();
    errors.or(())?;
    let mut changes: Vec<(Address, Entered)> = Vec::new();
    for (address, declaration) in declarations {
        let block = body.blocks.iter().find(|block| Address::of_block(block).as_ref() == Some(&address));
        changes.push((
            address,
            Entered { declaration: Some(declaration), block: block.map(|block| block.span()), value: None },
        ));
    }
    changes.sort_by(|a, b| a.0.cmp(&b.0));
    commit(console, changes)?;
    remarks.warnings.into_iter().for_each(|warning| console.folder.warnings.add(warning));
    Ok(())
}

pub fn declare_local(console: &mut Console, name: Text, formula: Formula) -> Result<(), Errors> {
    let entered = Entered { declaration: Some(Declaration::Local(formula)), ..Entered::default() };
    commit(console, vec![(Address::new(Category::Local, name), entered)])
}

pub fn declare_variable(
    console: &mut Console,
    name: Text,
    span: Span,
    ty: Option<Formula>,
    value: Option<Formula>,
) -> Result<(), Errors> {
    let address = Address::new(Category::Variable, name.clone());
    let (mut entered, mut remarks) =
        (console.overlay.entered.get(&address).cloned().unwrap_or_default(), Remarks::default());
    let mut variable = Variable::named(name.clone(), span)?;
    if let Some(ty) = ty {
        variable.ty = Some(declared_type(&ty, &mut remarks)?);
        entered = Entered { declaration: Some(Declaration::Variable(Rc::new(variable))), ..Entered::default() };
    }
    if let Some(formula) = value {
        let value = console.evaluate(&formula)?;
        if value.deep_marks().from_type {
            return Err(Diagnostic::error(Code::NotAllowedHere, "the result of `type` can only be shown, not stored")
                .at(formula.span())
                .into());
        }
        entered.value = Some((value, formula.span()));
    }
    commit(console, vec![(address, entered)])?;
    remarks.warnings.into_iter().for_each(|warning| console.folder.warnings.add(warning));
    Ok(())
}

pub fn unset(console: &mut Console, name: &Span) -> Result<(), Errors> {
    let is_named = |address: &&Address| address.to_string() == name.text() || address.name == name.text();
    let found: Vec<Address> = console.overlay.entered.keys().filter(is_named).cloned().collect();
    let refuse = |summary: String| Diagnostic::error(Code::Command, summary).at(name.clone());
    match found.as_slice() {
        [address] => {
            console.set(address, None);
            let is_gone =
                address.category == Category::Variable && console.root_module().variable(&address.name).is_none();
            if is_gone && console.evaluation.inputs.configuration.fault.is_none() {
                console.folder.files.secrets.unset(&address.name);
            }
            Ok(())
        }
        [first, second, ..] => {
            Err(refuse(format!("this could be {first} or {second}")).hint("write the whole name").into())
        }
        [] => {
            let assigned = console.evaluation.inputs.assignments.iter().map(ToString::to_string);
            let declared: Vec<String> =
                console.overlay.entered.keys().map(Address::to_string).chain(assigned).collect();
            let error = refuse(format!("the session has not declared or set {}", name.text()));
            Err(error.suggest("", name.text(), declared.iter().map(String::as_str)).into())
        }
    }
}

fn commit(console: &mut Console, changes: Vec<(Address, Entered)>) -> Result<(), Errors> {
    let are_locals = changes.iter().all(|(address, _)| address.category == Category::Local);
    if let Some(scope) = console.scope().filter(|_| !are_locals || console.is_in_child_module()) {
        let error = Diagnostic::error(
            Code::NotAllowedHere,
            format!("declarations go in the root module, but the scope is {}", scope.span().text()),
        );
        return Err(error.hint("a bare `:scope` returns to the root").into());
    }
    let files = console.folder.files.clone();
    let marks: Vec<_> =
        changes.iter().map(|(address, _)| (address.name.clone(), files.secrets.remembered(&address.name))).collect();
    let (addresses, earlier): (Vec<Address>, Vec<Option<Entered>>) =
        changes.into_iter().map(|(address, entered)| (address.clone(), console.set(&address, Some(entered)))).unzip();
    let outcome = verify(console, &addresses);
    if outcome.is_err() {
        marks.into_iter().for_each(|(name, marks)| files.secrets.remember(&name, marks));
        addresses.iter().zip(earlier).for_each(|(address, entered)| drop(console.set(address, entered)));
    } else {
        console.claimed.extend(
            addresses.into_iter().filter(|address| address.category == Category::Variable).map(|address| address.name),
        );
    }
    outcome
}

fn verify(console: &Console, addresses: &[Address]) -> Result<(), Errors> {
    let (evaluation, module) = (&console.evaluation, console.root_module());
    console.overlay.check_cycles(&module, addresses)?;
    for (address, declaration) in addresses.iter().filter_map(|address| module.declarations.get_key_value(address)) {
        match declaration {
            Declaration::Local(_) => {}
            Declaration::Variable(variable) => {
                // Validations wait for a value or a question, as they may read what is declared next.
                if evaluation.inputs.assigned.contains_key(&variable.name) {
                    evaluation.value_at(&ModulePath::default().at(address, &Key::Single))?;
                } else {
                    variables::converted(evaluation, &evaluation.root, variable)?;
                }
            }
            _ => validate::check_declaration(evaluation, address, declaration)?,
        }
    }
    Ok(())
}
