//! From a name to its declaration, through any module calls.

use std::rc::Rc;

use crate::config::{Address, Category, Declaration, FullAddress, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Errors, Source, Span};
use crate::resolve::{Each, Evaluation, Frame, Instance, child_module};
use crate::session::console::Console;
use crate::syntax::Formula;

/// The module instances on the way to the declaration, as each lives only while its parent does, and its address.
pub fn find(console: &Console, name: &Formula) -> Result<(Vec<Rc<Instance>>, Address), Errors> {
    console.evaluation.inputs.configuration.fault.clone().unwrap_or_default().or(())?;
    if let Some(word) = name.expr.name() {
        let instance = &console.place()?.instance;
        return Ok((vec![instance.clone()], by_word(instance, word, &name.span())?));
    }
    let Some((FullAddress { mut module, mut address, key }, rest)) =
        name.expr.as_reference().and_then(FullAddress::of_reference)
    else {
        let error = Diagnostic::error(Code::Address, "this is not the name of a declaration").at(name.span());
        return Err(error.hint("one looks like `local.tags`, `aws_vpc.main` or `module.net.var.cidr`").into());
    };
    if let Some(output) =
        rest.first().and_then(|step| step.attribute()).filter(|_| address.category == Category::Module)
    {
        (module, address) = (module.child(address.name, key), Address::new(Category::Output, output.clone()));
    }
    let instances = instances_to(console, &module, &name.span())?;
    let owner = &instances[instances.len() - 1];
    if !owner.module().declarations.contains_key(&address) {
        return Err(undeclared(owner, &address, &name.span()).into());
    }
    Ok((instances, address))
}

/// All instances of a call have the same text, so with no key, or no instances, one that stands for any will do.
fn enter(
    evaluation: &Evaluation,
    parent: &Rc<Instance>,
    address: &Address,
    key: &Key,
    span: &Span,
) -> Result<Rc<Instance>, Errors> {
    let module = parent.module();
    let Some(Declaration::Module(call)) = module.declarations.get(address) else {
        return Err(undeclared(parent, address, span).into());
    };
    if let Some(instance) = evaluation.children(parent, call).ok().and_then(|children| children.get(key).cloned()) {
        return Ok(instance);
    }
    let summary = format!("{} is not installed", parent.qualify(address));
    let child = child_module(&Frame::new(evaluation, parent), call)?
        .ok_or_else(|| Diagnostic::error(Code::ModuleNotInstalled, summary).at(span.clone()))?;
    Ok(parent.child(call, &child, Each::unknown(&call.repetition)))
}

fn by_word(instance: &Instance, word: &str, span: &Span) -> Result<Address, Diagnostic> {
    let module = instance.module();
    let mut found: Vec<&Address> = module.declarations.keys().filter(|address| address.name == word).collect();
    found.sort();
    match found.as_slice() {
        [only] => Ok((*only).clone()),
        [first, second, ..] => Err(Diagnostic::error(Code::Command, format!("this could be {first} or {second}"))
            .at(span.clone())
            .hint("write the whole name")),
        [] => Err(Diagnostic::error(Code::Undeclared, "nothing of this name is declared").at(span.clone()).suggest(
            "",
            word,
            module.declarations.keys().map(|address| address.name.as_str()),
        )),
    }
}

fn undeclared(instance: &Instance, address: &Address, span: &Span) -> Diagnostic {
    let declared: Vec<String> = instance.module().declarations.keys().map(Address::to_string).collect();
    let error = Diagnostic::error(Code::Undeclared, format!("{} is not declared", instance.qualify(address)));
    error.at(span.clone()).suggest(&instance.qualify(""), &address.to_string(), declared.iter().map(String::as_str))
}

/// For completion: the names in the scope's module, and in each module that the typed name has reached.
pub fn names_towards(console: &Console, typed: &str) -> Vec<String> {
    let prefixes = typed.match_indices('.').map(|(at, _)| &typed[..=at]);
    let names = |prefix: &str| {
        let path = ModulePath::parse(prefix.trim_end_matches('.'))?;
        let module = instances_to(console, &path, &Source::new("", prefix).whole()).ok()?.pop()?.module();
        Some(module.declarations.keys().map(|address| format!("{prefix}{address}")).collect::<Vec<_>>())
    };
    [""].into_iter().chain(prefixes).filter_map(names).flatten().collect()
}

fn instances_to(console: &Console, path: &ModulePath, span: &Span) -> Result<Vec<Rc<Instance>>, Errors> {
    let mut instances = vec![console.place()?.instance.clone()];
    for (call, key) in path.0.iter() {
        let call = Address::new(Category::Module, call.clone());
        instances.push(enter(&console.evaluation, &instances[instances.len() - 1], &call, key, span)?);
    }
    Ok(instances)
}
