//! References whose steps matter before there is a value.

use std::rc::Rc;

use super::Evaluation;
use super::instance::Instance;
use crate::config::{Address, Category, Declaration, Key, Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::objects::Schema;
use crate::syntax::{Access, AccessKind, Reference};
use crate::value::{Type, Value};

/// A reference that names one output needs only that one, so an output may feed its own module's input.
#[inline(never)]
pub fn module_call(
    evaluation: &Evaluation,
    parent: &Rc<Instance>,
    call: &Rc<Repeatable>,
    reference: Reference<'_>,
) -> Result<(Value, usize), Errors> {
    let children = evaluation.children(parent, call)?;
    let (key, position) = match call.repetition {
        Repetition::Once => (Some(Key::Single), 1),
        _ => (reference.steps.get(1).and_then(Access::literal_key).and_then(Key::of), 2),
    };
    if let (Some(instance), Some(name)) = (key.and_then(|key| children.get(&key)), reference.part(position)) {
        let address = Address::new(Category::Output, name.clone());
        let module = instance.module();
        return Ok(match module.declarations.get(&address) {
            Some(output) => (evaluation.value(instance, &address, output)?, position + 1),
            // The names alone give the error, which `try` may catch.
            None => {
                let outputs = module.all(Category::Output).into_iter();
                (Value::object(outputs.map(|(output, _)| (output.name.clone(), Value::NULL))), position)
            }
        });
    }
    Ok((evaluation.value(parent, &call.address, &Declaration::Module(call.clone()))?, 1))
}

/// What the block alone shows to be wrong with a reference, even if the resource is unknown.
#[inline(never)]
pub fn check_resource_reference(
    block: &Repeatable,
    schema: Option<&Schema>,
    reference: Reference<'_>,
    taken: usize,
    root: &Span,
) -> Result<(), Diagnostic> {
    let address = &block.address;
    let refuse = |steps: usize, summary: String| {
        Diagnostic::error(Code::Reference, summary).at(root.source.span(reference.range(steps)))
    };
    let next = reference.steps.get(taken);
    let position = match (&block.repetition, next.map(|step| &step.kind)) {
        (Repetition::Once, _) if next.is_some_and(|step| step.literal_key().is_some()) => {
            return Err(refuse(taken + 1, format!("{address} has no `count` or `for_each`, so it takes no index")));
        }
        (Repetition::Once, _) => taken,
        (repetition, Some(AccessKind::Attribute(name))) => {
            let (argument, key) =
                if matches!(repetition, Repetition::Count(_)) { ("count", "0") } else { ("for_each", "\"key\"") };
            let error = refuse(
                taken + 1,
                format!("{address} has `{argument}`, so an attribute belongs to one of its instances"),
            );
            return Err(error.hint(format!("write `{address}[{key}].{name}`")));
        }
        _ if next.is_some_and(|step| step.literal_key().is_some()) => taken + 1,
        _ => return Ok(()),
    };
    schema.map_or(Ok(()), |schema| check_attributes(block, schema, reference, position, root))
}

/// Follows the steps of a reference through a resource's schema, from this position on.
pub fn check_attributes(
    block: &Repeatable,
    schema: &Schema,
    reference: Reference<'_>,
    position: usize,
    root: &Span,
) -> Result<(), Diagnostic> {
    let mut ty = &schema.ty;
    for (at, step) in reference.steps.iter().enumerate().skip(position) {
        let name = step.attribute().map(|name| name.as_str()).or_else(|| step.literal_key()?.as_str());
        let refuse = |fault: String| {
            let summary = format!("by the schema of {}, {fault}", block.address.resource_type);
            Diagnostic::error(Code::Reference, summary).at(root.source.span(reference.range(at + 1)))
        };
        ty = match (ty, name) {
            _ if name.is_none() && step.literal_key().is_none() => break,
            (Type::Any | Type::Tuple(_), _) => break,
            (Type::Map(element), _) => element,
            (Type::List(element), _) if step.attribute().is_none() => element,
            (Type::Object(attributes), Some(name)) => {
                let names = attributes.iter().map(|known| known.name.as_str());
                &ty.attribute(name)
                    .ok_or_else(|| refuse(format!("there is no attribute `{name}`")).suggest("", name, names))?
                    .ty
            }
            _ => {
                let wanted = if step.attribute().is_some() { "attributes" } else { "indexes" };
                return Err(refuse(format!("this is {}, which has no {wanted}", ty.phrase())));
            }
        };
    }
    Ok(())
}

/// OpenTofu refuses a reference that `init` cannot follow, even where its value would not be used.
pub fn refuse_if_dynamic(reference: Reference<'_>, root: &Span) -> Result<(), Diagnostic> {
    let is_static = match reference.root {
        "terraform" | "tofu" => reference.part(0).is_none_or(|name| name != "applying"),
        other => matches!(other, "var" | "local" | "path"),
    };
    let error = Diagnostic::error(Code::NotAllowedHere, "this is not yet known when OpenTofu needs its value")
        .at(root.source.span(reference.range(reference.steps.len().min(1))))
        .note("module sources, backends, encryption and a provider's `for_each` can read only variables, locals, paths and the workspace");
    if is_static { Ok(()) } else { Err(error) }
}
