//! What a declaration reads and what reads it, going by the text alone.

use crate::config::{Address, Category, Declaration, Module};
use crate::diagnostic::Span;
use crate::resolve::Instance;
use crate::syntax::{Access, AccessKind, Body, Formula, Reference};
use crate::value::Text;

pub struct Link {
    pub name: String,
    pub span: Span,
}

/// Each with the place where it is declared. A child module's variable reads what its argument does.
pub fn read(instance: &Instance, address: &Address, declaration: &Declaration) -> Vec<Link> {
    let mut links = declared_in(instance, declaration.formulas());
    links.retain(|link| link.span != declaration.span());
    if let (Category::Variable, Some(caller), Some(parent)) = (address.category, &instance.caller, instance.parent()) {
        links.extend(declared_in(&parent, caller.call.argument(&address.name).into_iter().collect()));
    }
    in_order(links)
}

/// Each with the place of its first reference. A child module's output is read in the module that calls it.
pub fn readers(instance: &Instance, address: &Address) -> Vec<Link> {
    let names = |reference: Reference, wanted: &Address| {
        Address::of_reference(reference).is_some_and(|(found, _)| found == *wanted)
    };
    let mut links = match (address.category, &instance.caller, instance.parent()) {
        (Category::Output, Some(caller), Some(parent)) => readers_in(&parent, |reference| {
            names(reference, &caller.call.address)
                && first_name(&reference.steps[1..]).is_none_or(|name| *name == address.name)
        }),
        _ => readers_in(instance, |reference| names(reference, address)),
    };
    links.retain(|link| link.name != instance.qualify(address));
    in_order(links)
}

fn declared_in(instance: &Instance, formulas: Vec<&Formula>) -> Vec<Link> {
    let module = instance.module();
    let addresses = formulas.iter().flat_map(|formula| formula.expr.references()).filter_map(Address::of_reference);
    let link =
        |(address, _)| Some(Link { span: module.declarations.get(&address)?.span(), name: instance.qualify(address) });
    addresses.filter_map(link).collect()
}

fn readers_in(instance: &Instance, is_wanted: impl Fn(Reference) -> bool) -> Vec<Link> {
    let module = instance.module();
    let place = |formula: &Formula| {
        let found = formula.expr.references().into_iter().find(|reference| is_wanted(*reference))?;
        Some(formula.source.span(found.root_range))
    };
    let link = |(name, formulas): (String, Vec<&Formula>)| {
        let span = formulas.into_iter().filter_map(place).min_by_key(|span| span.range.start)?;
        Some(Link { name: instance.qualify(name), span })
    };
    all_readers(&module).filter_map(link).collect()
}

/// The declarations, and the blocks that read values but declare none.
fn all_readers(module: &Module) -> impl Iterator<Item = (String, Vec<&Formula>)> {
    let others =
        module.blocks.iter().filter(|block| matches!(&*block.kind, "provider" | "check" | "import" | "action"));
    let others = others.map(|block| {
        let words: Vec<&str> = [&block.kind].into_iter().chain(&block.labels).map(Text::as_str).collect();
        (words.join("."), formulas_in(&block.body).collect())
    });
    module.declarations.iter().map(|(address, declaration)| (address.to_string(), declaration.formulas())).chain(others)
}

fn formulas_in(body: &Body) -> impl Iterator<Item = &Formula> {
    body.all_arguments().into_iter().map(|argument| &argument.value)
}

/// The first attribute among the steps, past any keys and splats.
fn first_name(steps: &[Access]) -> Option<&Text> {
    steps.iter().find_map(|step| match &step.kind {
        AccessKind::Attribute(name) => Some(name),
        AccessKind::Index(_) => None,
        AccessKind::Splat(each) => first_name(each),
    })
}

fn in_order(mut links: Vec<Link>) -> Vec<Link> {
    links.sort_by(|a, b| (&a.name, a.span.range.start).cmp(&(&b.name, b.span.range.start)));
    links.dedup_by(|a, b| a.name == b.name && a.span == b.span);
    links
}
