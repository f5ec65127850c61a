//! What the arguments that hold addresses may name.

use super::rules::Place;
use crate::config::moves::Move;
use crate::config::{Address, Category, Condition, FullAddress, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::syntax::{Access, AccessKind, Block, Expr, Formula, Kind, Reference};
use crate::validate::written::{Outcome, formulas, items, listed, refuse, runs_at_destruction};
use crate::value::Value;

fn every<T>(things: impl IntoIterator<Item = T>, rule: impl Fn(T) -> Outcome) -> Outcome {
    let mut errors = Errors::default();
    things.into_iter().for_each(|thing| _ = errors.keep(rule(thing)));
    errors.or(())
}

pub fn condition(formula: &Formula) -> Outcome {
    match formula.expr.references().is_empty() {
        true => refuse(formula.span(), "this `condition` refers to nothing, so it checks nothing"),
        false => Ok(()),
    }
}

pub fn depends_on(formula: &Formula) -> Outcome {
    every(listed(Some(formula)), |item| {
        let reference = item.expr.as_reference().filter(|_| item.expr.is_reference());
        let Some((reference, (address, taken))) = reference.zip(reference.and_then(Address::of_reference)) else {
            return refuse(item.span(), "`depends_on` takes a list of plain references");
        };
        let is_module = address.category == Category::Module;
        let is_keyed = reference.steps.get(taken).is_some_and(|step| step.literal_key().is_some());
        let taken = taken + usize::from(is_keyed && (is_module || address.category.has_type()));
        let taken = taken + usize::from(is_module && reference.part(taken).is_some());
        if reference.root == "action" || reference.steps.len() > taken {
            return refuse(item.span(), "`depends_on` takes whole resources and modules, and no part of one");
        }
        Ok(())
    })
}

pub fn ignored(formula: &Formula) -> Outcome {
    const WANTED: &str = "`ignore_changes` takes `all`, or a list of attributes with constant keys";
    match items(formula) {
        None if formula.expr.name().is_some_and(|word| word == "all") => Ok(()),
        None => refuse(formula.span(), WANTED),
        Some(paths) => {
            every(paths, |path| if path.unquoted().expr.is_reference() { Ok(()) } else { refuse(path.span(), WANTED) })
        }
    }
}

pub fn triggers(formula: &Formula) -> Outcome {
    const WANTED: &str = "`replace_triggered_by` takes a list of resources or their attributes";
    let Some(triggers) = items(formula) else { return refuse(formula.span(), WANTED) };
    every(triggers, |trigger| {
        let mut resources = 0;
        for reference in trigger.expr.references() {
            let at = trigger.source.span(reference.range(1));
            match (reference.root, Address::of_reference(reference)) {
                ("count" | "each", _) if matches!(at.text(), "count.index" | "each.key") => {}
                ("count" | "each", _) => {
                    return refuse(at, "a key in `replace_triggered_by` can read only `count.index` or `each.key`");
                }
                ("path" | "terraform" | "self", _) => return refuse(at, WANTED),
                (_, Some((address, _))) if address.category.has_type() => resources += 1,
                _ => return refuse(at, WANTED),
            }
        }
        if resources == 1 { Ok(()) } else { refuse(trigger.span(), WANTED) }
    })
}

pub fn own_address_in_conditions(block: &Block, _: Place) -> Outcome {
    let (Some(own), Some(lifecycle)) = (Address::of_block(block), block.body.blocks_of("lifecycle").next()) else {
        return Ok(());
    };
    let conditions =
        ["precondition", "postcondition"].into_iter().flat_map(|kind| Condition::all(&lifecycle.body, kind));
    every(conditions.flat_map(|Condition { test, message }| [test, message]), |formula| {
        let is_own = |found: &Reference| Address::of_reference(*found).is_some_and(|(address, _)| address == own);
        formula.expr.references().into_iter().find(is_own).map_or(Ok(()), |found| {
            let error = Diagnostic::error(Code::Reference, format!("a condition of {own} cannot refer to {own}"));
            Err(error.at(formula.source.span(found.range(2))).hint("a postcondition reads it as `self`").into())
        })
    })
}

/// When a resource is destroyed, all that it referred to may be gone.
pub fn at_destruction(block: &Block, _: Place) -> Outcome {
    let mut parts: Vec<&Block> =
        block.body.blocks_of("provisioner").filter(|found| runs_at_destruction(found)).collect();
    if !parts.is_empty() && block.kind == "resource" {
        parts.extend(block.body.blocks_of("connection"));
    }
    let arguments = parts.into_iter().flat_map(|part| part.body.all_arguments());
    every(arguments.filter(|argument| !matches!(argument.name.as_str(), "when" | "on_failure")), |argument| {
        every(argument.value.expr.references(), |found| match (found.root, found.part(0).map(|name| name.as_str())) {
            ("self" | "path" | "terraform" | "tofu", _) | ("count", Some("index")) | ("each", Some("key")) => Ok(()),
            _ => {
                let at = argument.value.source.span(found.range(1));
                let name = at.public_text().unwrap_or("this");
                let error =
                    Diagnostic::error(Code::Reference, format!("a destroy-time provisioner cannot read {name}"));
                Err(error.at(at).hint("it and its connection can read `self`, `count.index` and `each.key`").into())
            }
        })
    })
}

pub fn moved(block: &Block, _: Place) -> Outcome {
    Ok(Move::read(block, &[]).map(drop)?)
}

/// The resource or module call that a `removed` block names, if it names one.
pub fn removed_object(block: &Block) -> Option<FullAddress> {
    FullAddress::written(&block.body.formula("from")?.expr).filter(|found| {
        let has_keys = found.key != Key::Single || found.module.0.iter().any(|(_, key)| *key != Key::Single);
        !has_keys && !matches!(found.address.category, Category::Data | Category::Ephemeral)
    })
}

pub fn removed(block: &Block, _: Place) -> Outcome {
    let Some(from) = block.body.formula("from") else { return Ok(()) };
    let Some(object) = removed_object(block) else {
        return refuse(from.span(), "`from` needs the address of a managed resource or a module, with no keys");
    };
    every(block.body.blocks.iter().filter(|inner| inner.kind != "lifecycle"), |inner| {
        if object.address.category == Category::Module {
            refuse(inner.header.clone(), format!("a removed module cannot have a `{}`", inner.kind))
        } else if inner.kind == "provisioner" && !runs_at_destruction(inner) {
            refuse(inner.header.clone(), "a provisioner in a `removed` block needs `when = destroy`")
        } else {
            Ok(())
        }
    })
}

/// The resource that an `import` block names. A key that has to be computed stands as 0.
pub fn import_target(block: &Block) -> Option<FullAddress> {
    let reference = block.body.formula("to")?.expr.as_reference()?;
    let constant = |step: &Access| match &step.kind {
        AccessKind::Index(key) if key.literal().is_none() => {
            Access { kind: AccessKind::Index(Expr::new(Kind::Literal(Value::from(0usize)), key.range)), ..*step }
        }
        _ => step.clone(),
    };
    let steps: Vec<Access> = reference.steps.iter().map(constant).collect();
    let (target, rest) = FullAddress::of_reference(Reference { steps: &steps, ..reference })?;
    (rest.is_empty() && target.address.category == Category::Resource).then_some(target)
}

pub fn import(block: &Block, place: Place) -> Outcome {
    let (body, Some(to)) = (&block.body, block.body.formula("to")) else { return Ok(()) };
    let Some(target) = import_target(block) else {
        return refuse(to.span(), "the `to` of an import needs the address of a managed resource");
    };
    if place.module.dialect == Dialect::Terraform && body.argument("for_each").is_none() && !to.expr.is_reference() {
        return refuse(to.span(), "the keys in `to` must be constant, unless the import has `for_each`");
    }
    if body.argument("id").is_some() == body.argument("identity").is_some() {
        return refuse(block.header.clone(), "an import needs `id` or `identity`, and not both");
    }
    let is_target = |found: &Reference| {
        Address::of_reference(*found).is_some_and(|(address, _)| address == target.address)
            && target.module == ModulePath::default()
    };
    every(formulas(body).filter(|formula| formula.span() != to.span()), |formula| {
        formula.expr.references().iter().find(|found| is_target(found)).map_or(Ok(()), |found| {
            let summary = format!("an import cannot depend on {}, which it imports", target.address);
            Err(Diagnostic::error(Code::Cycle, summary).at(formula.source.span(found.range(1))).into())
        })
    })
}
