//! What a plan refuses to do with objects that exist: import one to nowhere, or destroy one that is protected.

use crate::config::{Address, Category, Declaration, FullAddress, Key, Repeatable, Repetition, flag};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::Objects;
use crate::resolve::{Evaluation, Expansion, imported};
use crate::value::Value;

enum Planned {
    Absent,
    /// Or broken, which is reported elsewhere.
    Unknown,
    Object(Value),
}

pub fn check_existing(evaluation: &Evaluation) -> Result<(), Errors> {
    let mut errors = Errors::default();
    errors.keep(check_imports(evaluation));
    errors.keep(check_protected(evaluation));
    errors.or(())
}

fn check_imports(evaluation: &Evaluation) -> Result<(), Errors> {
    let (moved, mut errors) = (evaluation.moved()?, Errors::default());
    for resource in evaluation.root.module().imports.keys() {
        let Some(Some(imported)) = errors.keep(imported(evaluation, resource)) else { continue };
        // An import is done with once the state has its instance.
        let mut targets = imported.instances.iter().filter(|(to, _)| !moved.sources.contains_key(to));
        for (target, _) in targets.clone().filter(|(_, (id, _))| id.is_known()) {
            errors.keep(check_kept(evaluation, target));
        }
        if let Some((target, (_, span))) = targets.find(|(to, _)| matches!(planned(evaluation, to), Planned::Absent)) {
            let summary = format!("the configuration makes no {target}, so nothing can be imported to it");
            errors.add(Diagnostic::error(Code::Address, summary).at(span.clone()));
        }
    }
    errors.or(())
}

fn check_protected(evaluation: &Evaluation) -> Result<(), Errors> {
    let (moved, mut errors) = (evaluation.moved()?, Errors::default());
    for (address, source) in &moved.sources {
        let Some(block) = moved.block(address).filter(|block| is_protected(block)) else { continue };
        let Some(stored) = evaluation.objects().stored(source, None)? else { continue };
        let fate = match planned(evaluation, address) {
            Planned::Absent => "destroy",
            Planned::Object(object) if stored.is_tainted || is_made_anew(address, &object, &stored.value) => "replace",
            _ => continue,
        };
        errors.add(refusal(fate, address, block));
    }
    errors.or(())
}

/// An object may be replaced by the very plan that imports it.
fn check_kept(evaluation: &Evaluation, target: &FullAddress) -> Result<(), Errors> {
    let Planned::Object(object) = planned(evaluation, target) else { return Ok(()) };
    let Some(module) = evaluation.instance_at(&target.module)?.map(|home| home.module()) else { return Ok(()) };
    match module.declarations.get(&target.address) {
        Some(Declaration::Resource(block)) if is_protected(block) && is_made_anew(target, &object, &Value::NULL) => {
            Err(refusal("replace", target, block).into())
        }
        _ => Ok(()),
    }
}

/// Only a provider knows which changes replace any other type.
fn is_made_anew(address: &FullAddress, planned: &Value, stored: &Value) -> bool {
    let [now, before] = [planned, stored].map(|object| object.bare().get("triggers_replace").unwrap_or(&Value::NULL));
    // The state writes a null that has a type as an object. From one null to another, a new `id` is only an update.
    let is_retyped = now.is_null()
        && before.bare().get("value").unwrap_or(before).is_null()
        && !(now.is_untyped() && before.is_null());
    let has_new_id = planned.bare().get("id").is_some_and(|id| !id.is_known());
    address.address.resource_type == "terraform_data" && has_new_id && !is_retyped
}

fn refusal(fate: &str, address: &FullAddress, block: &Repeatable) -> Diagnostic {
    let summary = format!("a plan would {fate} {address}, which has `prevent_destroy`");
    Diagnostic::error(Code::Condition, summary).at(block.span.clone())
}

fn is_protected(block: &Repeatable) -> bool {
    block.lifecycle().is_some_and(|lifecycle| matches!(flag(lifecycle, "prevent_destroy"), Ok(Some(true))))
}

fn planned(evaluation: &Evaluation, wanted: &FullAddress) -> Planned {
    let mut instance = evaluation.root.clone();
    for (name, key) in wanted.module.0.iter() {
        let module = instance.module();
        let call = module.declarations.get(&Address::new(Category::Module, name.clone()));
        let Some(Declaration::Module(call)) = call else { return Planned::Absent };
        let Ok(children) = evaluation.children(&instance, call) else { return Planned::Unknown };
        instance = match (children.get(key), &children.expansion) {
            (Some(child), _) => child.clone(),
            (None, Expansion::Known(_)) if children.expansion.position(key).is_none() => return Planned::Absent,
            _ => return Planned::Unknown,
        };
    }
    let module = instance.module();
    let Some(declaration @ Declaration::Resource(block)) = module.declarations.get(&wanted.address) else {
        return Planned::Absent;
    };
    let Ok(whole) = evaluation.value(&instance, &wanted.address, declaration) else { return Planned::Unknown };
    let object = match (&block.repetition, &wanted.key) {
        (Repetition::Once, Key::Single) => Some(&whole).filter(|whole| !whole.is_null()),
        (Repetition::Count(_), Key::Index(_)) | (Repetition::ForEach(_), Key::Name(_)) if !whole.is_known() => {
            return Planned::Unknown;
        }
        (Repetition::Count(_), Key::Index(index)) => whole.bare().items().and_then(|items| items.get(*index)),
        (Repetition::ForEach(_), Key::Name(name)) => whole.bare().get(name),
        _ => None,
    };
    object.cloned().map_or(Planned::Absent, Planned::Object)
}
