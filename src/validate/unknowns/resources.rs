//! A resource block, read for any one of its instances.

use super::{provisioners, remote_state};
use crate::config::{Condition, Module, Repeatable};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Each, Frame, Resource, check_attributes, expand, shapes};
use crate::syntax::{Access, AccessKind, Body, Formula, Reference};
use crate::validate::actions::{invoked, named_by, triggers};
use crate::validate::written::{Outcome, formulas, listed};
use crate::value::{Text, Value};

/// What is named must be declared, but need have no such instance or output.
pub fn check_dependencies(frame: &Frame, depends_on: Option<&Formula>) -> Outcome {
    let mut errors = Errors::default();
    listed(depends_on).iter().for_each(|item| _ = errors.keep(frame.resolve_references(item)));
    errors.or(())
}

pub fn check(frame: &Frame, block: &Repeatable) -> Outcome {
    let (resource, each) = (Resource::new(frame.clone(), block)?, Each::unknown(&block.repetition));
    let mut errors = Errors::default();
    errors.keep(expand(frame, block));
    errors.keep(check_dependencies(frame, block.meta.formula("depends_on")));
    if let Some(configured) = errors.keep(resource.configured(&each)) {
        errors.keep(remote_state::check(block, &configured));
    }
    let own =
        resource.schema.as_ref().map_or_else(Value::dynamic, |schema| shapes::with_unknown_attributes(&schema.ty));
    let (own, inside) = ([(Text::from("self"), own)], frame.for_instance(&each));
    let with_self = Frame { extras: &own, ..inside.clone() };
    if let Some(lifecycle) = block.lifecycle() {
        // Only a plan minds what they come to.
        for (kind, frame) in [("precondition", &inside), ("postcondition", &with_self)] {
            for Condition { test, message } in Condition::all(lifecycle, kind) {
                errors.keep(frame.evaluate(&test));
                errors.keep(frame.evaluate(&message));
            }
        }
        check_ignored(&resource, lifecycle, &mut errors);
        check_actions(&frame.instance.module(), block, &mut errors);
    }
    provisioners::check(&with_self, &block.meta, &mut errors);
    if errors.0.is_empty() {
        check_self(&resource, &mut errors);
    }
    errors.or(())
}

/// As with any resource, `try` does not hide an attribute that the schema lacks.
fn check_self(resource: &Resource, errors: &mut Errors) {
    let Some(schema) = &resource.schema else { return };
    let has_provisioner = resource.block.meta.blocks_of("provisioner").next().is_some();
    let blocks = resource.block.meta.blocks.iter().filter(|block| block.kind != "connection" || has_provisioner);
    for formula in blocks.flat_map(|block| formulas(&block.body)) {
        for reference in formula.expr.references().into_iter().filter(|reference| reference.root == "self") {
            errors.keep(check_attributes(resource.block, schema, reference, 0, &formula.span()));
        }
    }
}

fn check_ignored(resource: &Resource, lifecycle: &Body, errors: &mut Errors) {
    let Some(schema) = &resource.schema else { return };
    for path in listed(lifecycle.formula("ignore_changes")) {
        let Some(written) = path.expr.as_reference() else { continue };
        let first = Access { kind: AccessKind::Attribute(written.root.into()), range: written.root_range };
        let steps: Vec<Access> = [first].into_iter().chain(written.steps.iter().cloned()).collect();
        errors.keep(check_attributes(resource.block, schema, Reference { steps: &steps, ..written }, 0, &path.span()));
    }
}

fn check_actions(module: &Module, block: &Repeatable, errors: &mut Errors) {
    for action in triggers(block).flat_map(invoked) {
        let mut named = action.expr.references().into_iter().filter(|found| found.root == "action");
        if let Some(found) = named.find(|found| named_by(module, *found).is_none()) {
            let at = action.source.span(found.range(2));
            errors.add(Diagnostic::error(Code::Undeclared, format!("{} is not declared", at.text())).at(at));
        }
    }
}
