//! The instances that `import` blocks bring into a plan.

use std::rc::Rc;

use super::Evaluation;
use super::frame::Frame;
use super::instance::{Computed, Each, Finding, FindingKind};
use crate::config::{Address, Import, Imported, ImportedResource, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::syntax::Formula;
use crate::value::convert::convert;
use crate::value::{Type, Value};

/// `None` if no block is for this resource.
pub fn imported(evaluation: &Evaluation, resource: &ImportedResource) -> Result<Option<Rc<Imported>>, Errors> {
    let root = evaluation.root.module();
    let Some(imports) = root.imports.get(resource) else { return Ok(None) };
    let (calls, address) = resource;
    let modules: String = calls.iter().map(|name| format!("module.{name}.")).collect();
    // The name under which it shows in a cycle.
    let resource_type = format!("the import to {modules}{}", address.resource_type).into();
    let name = Address { resource_type, ..address.clone() };
    let computed = evaluation.memo.get_or_compute(&evaluation.root.planning, &evaluation.root, &name, || {
        let (frame, mut imported) = (Frame::new(evaluation, &evaluation.root), Imported::default());
        imports.iter().try_for_each(|import| add(&mut imported, &frame, resource, import))?;
        Ok(Computed::Imported(Rc::new(imported)))
    });
    let Computed::Imported(imported) = computed? else { unreachable!("this name is only that of an import") };
    Ok(Some(imported))
}

fn add(imported: &mut Imported, frame: &Frame, resource: &ImportedResource, import: &Import) -> Result<(), Errors> {
    let Some(formula) = &import.for_each else { return add_one(imported, frame, resource, import) };
    let (collection, marks) = frame.evaluate(formula)?.unmark();
    if matches!(collection, Value::String(_) | Value::Number(_) | Value::Bool(_)) {
        let summary = format!("an import's `for_each` needs a collection, but this is {}", collection.phrase());
        return Err(Diagnostic::error(Code::ForEach, summary).at(formula.span()).into());
    }
    note_if_unknown(frame, resource, formula, &collection);
    imported.is_open |= !collection.is_known();
    for (position, item) in collection.children().enumerate() {
        limits::spend(1).map_err(Diagnostic::from)?;
        let entry = Some((collection.key_at(position), item.clone().with_marks(&marks)));
        add_one(imported, &frame.for_instance(&Each { entry, ..Each::SINGLE }), resource, import)?;
    }
    Ok(())
}

fn add_one(imported: &mut Imported, frame: &Frame, resource: &ImportedResource, import: &Import) -> Result<(), Errors> {
    let ((calls, address), id) = (resource, id(frame, import)?);
    import.id.iter().for_each(|formula| note_if_unknown(frame, resource, formula, &id));
    let keys = import.keys.iter().map(|formula| key(frame, formula.as_ref()));
    let keys = keys.collect::<Result<Option<Vec<Key>>, Errors>>()?;
    match keys.as_deref() {
        Some([of_calls @ .., key]) => {
            let module = ModulePath(calls.iter().cloned().zip(of_calls.iter().cloned()).collect());
            imported.instances.insert(module.at(address, key), (id, import.to.span()));
        }
        _ => imported.is_open = true,
    }
    Ok(())
}

/// A plan must know what it imports, as it must know a `count`.
fn note_if_unknown(frame: &Frame, (_, address): &ImportedResource, formula: &Formula, value: &Value) {
    if !value.is_wholly_known() {
        let summary = format!("a plan must know what to import to {address}, but this is unknown");
        frame.evaluation.memo.record(Finding {
            address: ModulePath::default().at(address, &Key::Single),
            error: Diagnostic::error(Code::UnknownInstances, summary).at(formula.span()),
            kind: FindingKind::UnknownInstances(value.clone()),
        });
    }
}

/// `None` if it is unknown.
fn key(frame: &Frame, formula: Option<&Formula>) -> Result<Option<Key>, Errors> {
    let Some(formula) = formula else { return Ok(Some(Key::Single)) };
    let value = frame.evaluate(formula)?;
    if !value.is_known() && !value.is_marked() {
        return Ok(None);
    }
    let found = || if value.is_marked() { value.marks().adjective().to_owned() } else { value.brief() };
    let refusal = || {
        let summary = format!("a key in an import's `to` needs a string or a whole number, but this is {}", found());
        Diagnostic::error(Code::Address, summary).at(formula.span())
    };
    Ok(Some(Key::of(&value).ok_or_else(refusal)?))
}

/// The provider gets it without its marks. It is null for an import by `identity`.
fn id(frame: &Frame, import: &Import) -> Result<Value, Errors> {
    let Some(formula) = &import.id else {
        import.identity.as_ref().map(|formula| frame.evaluate(formula)).transpose()?;
        return Ok(Value::NULL);
    };
    let (place, span) = ("an import's `id`", formula.span());
    let id = convert(&frame.evaluate(formula)?, &Type::String);
    let (id, _) = id.map_err(|mismatch| mismatch.report(place, Some(span.clone())))?.unmark();
    if id.is_null() || id.as_str() == Some("") {
        return Err(Diagnostic::error(Code::Null, format!("{place} cannot be null or empty")).at(span).into());
    }
    Ok(id)
}
