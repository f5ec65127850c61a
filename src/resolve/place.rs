//! The spot that the console's entries are evaluated at: the root, or what `:scope` names.

use std::rc::Rc;

use super::Evaluation;
use super::expansion::expand;
use super::frame::Frame;
use super::instance::{Each, Expansion, Instance};
use crate::config::{Address, Category, Declaration, FullAddress, Key};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::syntax::Formula;
use crate::value::Text;

#[derive(Clone)]
pub struct Place {
    pub instance: Rc<Instance>,
    pub each: Each,
}

impl Place {
    /// The root, or the module or resource instance at an address such as `module.a[0].aws_subnet.b["x"]`.
    pub fn find(evaluation: &Evaluation, address: Option<&Formula>) -> Result<Self, Errors> {
        let mut place = Self { instance: evaluation.root.clone(), each: Each::SINGLE };
        let Some(formula) = address else { return Ok(place) };
        let found = formula.expr.as_reference().and_then(FullAddress::of_reference).filter(|(found, rest)| {
            rest.is_empty() && (found.address.category.has_type() || found.address.category == Category::Module)
        });
        let Some((FullAddress { module, address, key }, _)) = found else {
            let error = Diagnostic::error(Code::Address, "this is not the address of a module or resource instance");
            return Err(error.at(formula.span()).hint("one looks like `module.net` or `aws_subnet.app[0]`").into());
        };
        let calls = module.0.iter().map(|(name, key)| (Address::new(Category::Module, name.clone()), key));
        for (address, key) in calls.chain([(address, &key)]) {
            place = place.enter(evaluation, &address, key, &formula.span())?;
        }
        Ok(place)
    }

    pub fn frame<'a>(&'a self, evaluation: &'a Evaluation) -> Frame<'a> {
        Frame { each: &self.each, is_console_entry: true, ..Frame::new(evaluation, &self.instance) }
    }

    /// In a module instance, `count.index` and `each` are its call's, and tell which instance it is.
    fn enter(&self, evaluation: &Evaluation, address: &Address, key: &Key, span: &Span) -> Result<Self, Errors> {
        let refuse = |code: Code, summary: String| Diagnostic::error(code, summary).at(span.clone());
        let (module, name) = (self.instance.module(), self.instance.qualify(address));
        let (expansion, instance) = match module.declarations.get(address) {
            Some(Declaration::Module(call)) => {
                let children = evaluation.children(&self.instance, call)?;
                children
                    .module
                    .as_ref()
                    .ok_or_else(|| refuse(Code::ModuleNotInstalled, format!("{name} is not installed")))?;
                (children.expansion.clone(), children.get(key).cloned())
            }
            Some(Declaration::Resource(block)) => {
                (expand(&Frame::new(evaluation, &self.instance), block)?, Some(self.instance.clone()))
            }
            _ => {
                let declared: Vec<String> = module.declarations.keys().map(Address::to_string).collect();
                let error = refuse(Code::Undeclared, format!("{name} is not declared"));
                return Err(error.suggest("", &address.to_string(), declared.iter().map(String::as_str)).into());
            }
        };
        if let Some((position, instance)) = expansion.position(key).zip(instance) {
            return Ok(Self { instance, each: expansion.instances()[position].clone() });
        }
        let error = refuse(Code::Address, format!("there is no instance {name}{key}"));
        Err(match (&expansion, expansion.instances()) {
            (Expansion::Unknown(_), _) => {
                refuse(Code::UnknownInstances, format!("the instances of {name} are unknown"))
                    .hint(format!("`:why {address}` tells what is missing"))
            }
            (_, all @ [first, ..]) => error.hint(format!("the first of {} is `{name}{}`", all.len(), first.key)),
            _ => error.note(format!("{name} has no instances")),
        }
        .into())
    }
}

/// The full address of each module and resource instance directly inside a module instance.
pub fn places_in(evaluation: &Evaluation, instance: &Rc<Instance>) -> Vec<Text> {
    let mut addresses = Vec::new();
    for declaration in instance.module().declarations.values() {
        if let Declaration::Module(block) | Declaration::Resource(block) = declaration
            && let Ok(expansion) = expand(&Frame::new(evaluation, instance), block)
        {
            let all = expansion.instances().iter();
            addresses.extend(all.map(|each| instance.path.at(&block.address, &each.key).to_string().into()));
        }
    }
    addresses.sort();
    addresses
}
