//! What can be told of an `import` block before a plan. Terraform evaluates only the root module's.

use foldhash::HashMap;

use crate::config::{FullAddress, Key, Module, Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::resolve::{Each, Frame};
use crate::syntax::{AccessKind, Block, Formula};
use crate::validate::forms::import_target;
use crate::validate::providers::names::name_in;
use crate::validate::tree::{Destination, Tree};
use crate::validate::written::{Outcome, primary_blocks, refuse};
use crate::value::convert::convert;
use crate::value::{Type, Value};

pub fn check(frame: &Frame, tree: &Tree, errors: &mut Errors) {
    tree.distinct().for_each(|node| check_repeats(&node.module, errors));
    let root = &tree.nodes[0];
    let is_terraform = root.module.dialect == Dialect::Terraform;
    for import in primary_blocks(&root.module, "import") {
        let (Some(target), Some(to)) = (import_target(import), import.body.formula("to")) else { continue };
        let resource = match tree.follow(root, &target.module) {
            Destination::Module(home) => Some(home.block(&target.address)),
            Destination::Undeclared => Some(None),
            Destination::NotInstalled => None,
        };
        errors.keep(match resource {
            Some(Some(resource)) if is_terraform => check_provider(import, &target, resource).and_then(|()| {
                keys(frame, import, to, &target)?.iter().try_for_each(|key| check_key(to, key, resource))
            }),
            // OpenTofu leaves the target to the plan.
            Some(Some(resource)) => check_provider(import, &target, resource),
            // In the root module, `terraform plan -generate-config-out` may yet write a single one.
            Some(None) if is_terraform && (!target.module.is_root() || is_repeated(frame, import, &target)) => {
                let summary = format!("{} is imported, but not declared", target.module.qualify(&target.address));
                Err(Diagnostic::error(Code::Undeclared, summary).at(to.span()).into())
            }
            _ => Ok(()),
        });
        errors.keep(check_values(frame, import, to));
    }
}

fn check_repeats(module: &Module, errors: &mut Errors) {
    let mut earlier = HashMap::default();
    for import in primary_blocks(module, "import") {
        if let (Some(target), Some(to)) = (import_target(import), import.body.formula("to"))
            && to.expr.is_reference()
            && let Some(first) = earlier.insert(target.clone(), to)
        {
            let error = Diagnostic::error(Code::Duplicate, format!("{target} is imported twice")).at(to.span());
            errors.add(error.label(first.span(), "also here"));
        }
    }
}

fn is_repeated(frame: &Frame, import: &Block, target: &FullAddress) -> bool {
    let has_items = |all: Value| all.is_wholly_known() && all.bare().children().next().is_some();
    match import.body.formula("for_each") {
        Some(for_each) => frame.evaluate(for_each).is_ok_and(has_items),
        None => target.key != Key::Single,
    }
}

fn check_provider(import: &Block, target: &FullAddress, resource: &Repeatable) -> Outcome {
    let address = &target.address;
    if let Some(chosen) = import.body.formula("provider")
        && (!target.module.is_root() || resource.meta.formula("provider").and_then(name_in) != name_in(chosen))
    {
        let error = Diagnostic::error(Code::Provider, format!("this `provider` is not the one that {address} names"));
        return Err(error.at(chosen.span()).hint("leave it out: an import uses its resource's provider").into());
    }
    Ok(())
}

/// The keys that end `to`, as far as they are known.
fn keys(frame: &Frame, import: &Block, to: &Formula, target: &FullAddress) -> Result<Vec<Key>, Errors> {
    let last_step = to.expr.as_reference().and_then(|reference| reference.steps.last());
    let Some(AccessKind::Index(key)) = last_step.filter(|step| step.literal_key().is_none()).map(|step| &step.kind)
    else {
        return Ok(vec![target.key.clone()]);
    };
    // `check_values` reports what cannot be evaluated.
    let collection = import.body.formula("for_each").and_then(|for_each| frame.evaluate(for_each).ok());
    let Some((collection, _)) = collection.filter(Value::is_wholly_known).map(Value::unmark_deep) else {
        return Ok(Vec::new());
    };
    let key = Formula::new(key.clone(), &to.source);
    let values = collection.children().enumerate().filter_map(|(position, item)| {
        let each = Each { entry: Some((collection.key_at(position), item.clone())), ..Each::SINGLE };
        frame.for_instance(&each).evaluate(&key).ok().filter(Value::is_known)
    });
    let unfit = || Diagnostic::error(Code::Address, "a key in `to` needs a string or a whole number").at(key.span());
    values.map(|value| Ok(Key::of(value.bare()).ok_or_else(unfit)?)).collect()
}

fn check_key(to: &Formula, key: &Key, resource: &Repeatable) -> Outcome {
    let wanted = match (&resource.repetition, key) {
        (Repetition::Once, Key::Single)
        | (Repetition::Count(_), Key::Index(_))
        | (Repetition::ForEach(_), Key::Name(_)) => {
            return Ok(());
        }
        (Repetition::Once, _) => "no `count` or `for_each`, so `to` takes no key",
        (Repetition::Count(_), _) => "`count`, so `to` needs a number as its key",
        (Repetition::ForEach(_), _) => "`for_each`, so `to` needs a string as its key",
    };
    refuse(to.span(), format!("{} has {wanted}", resource.address))
}

pub fn check_values(frame: &Frame, import: &Block, to: &Formula) -> Outcome {
    let Some(for_each) = import.body.formula("for_each") else { return check_instance(frame, import, to) };
    let (collection, _) = frame.evaluate(for_each)?.unmark_deep();
    if !collection.is_wholly_known() || collection.is_null() {
        return Ok(());
    }
    if collection.ty().is_primitive() {
        let summary = format!("the `for_each` of an import needs a collection, but this is {}", collection.phrase());
        return Err(Diagnostic::error(Code::ForEach, summary).at(for_each.span()).into());
    }
    collection.children().enumerate().try_for_each(|(position, item)| {
        let each = Each { entry: Some((collection.key_at(position), item.clone())), ..Each::SINGLE };
        check_instance(&frame.for_instance(&each), import, to)
    })
}

fn check_instance(frame: &Frame, import: &Block, to: &Formula) -> Outcome {
    let is_terraform = frame.instance.module().dialect == Dialect::Terraform;
    for step in to.expr.as_reference().iter().flat_map(|reference| reference.steps) {
        if let AccessKind::Index(key) = &step.kind {
            if let Some(other) = key.references().iter().find(|found| is_terraform && found.root != "each") {
                return refuse(
                    to.source.span(other.range(1)),
                    "a key in `to` can read only `each.key` and `each.value`",
                );
            }
            if let Some(call) = key.calls().first().filter(|_| is_terraform) {
                return refuse(to.source.span(call.name_range), "a key in `to` cannot call functions");
            }
            frame.evaluate(&Formula::new(key.clone(), &to.source))?;
        }
    }
    import.body.formula("identity").map(|identity| frame.evaluate(identity)).transpose()?;
    let Some(id) = import.body.formula("id") else { return Ok(()) };
    let text =
        convert(&frame.evaluate(id)?, &Type::String).map_err(|mismatch| mismatch.report("`id`", Some(id.span())))?;
    match text.bare() {
        Value::Null(_) => refuse(id.span(), "the `id` of an import cannot be null"),
        _ if !is_terraform && text.is_marked() => {
            refuse(id.span(), format!("the `id` of an import cannot be {}", text.marks().adjective()))
        }
        Value::String(text) if is_terraform && text.is_empty() => {
            refuse(id.span(), "the `id` of an import cannot be empty")
        }
        _ => Ok(()),
    }
}
