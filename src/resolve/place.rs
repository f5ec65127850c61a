//! The spot that typed expressions are evaluated at: the root, or what `:scope` names.

use std::rc::Rc;

use super::expansion::Each;
use super::{Frame, Instance, World};
use crate::config::{Address, Category, Declaration, Key, Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::syntax::{Access, Formula, Reference};
use crate::value::Text;

#[derive(Clone)]
pub struct Place {
    pub instance: Rc<Instance>,
    each: Each,
}

impl Place {
    pub fn frame<'a>(&'a self, world: &'a World) -> Frame<'a> {
        Frame { each: &self.each, is_typed: true, ..Frame::new(world, &self.instance) }
    }
}

impl World {
    /// The root, or the module or resource instance at an address such as `module.a[0].aws_subnet.b["x"]`.
    pub fn place(&self, address: Option<&Formula>) -> Result<Place, Errors> {
        let mut place = Place { instance: self.root.clone(), each: Each::SINGLE };
        let Some(formula) = address else { return Ok(place) };
        let refuse = |summary: String| Diagnostic::error(Code::Address, summary).at(formula.span());
        let malformed = || {
            refuse("this is not the address of a module or resource instance".to_owned())
                .hint("one looks like `module.net` or `aws_subnet.app[0]`")
        };
        let mut rest = formula.expr.as_reference().filter(|_| formula.expr.is_reference()).ok_or_else(malformed)?;
        loop {
            let (address, taken) = Address::of_reference(rest).ok_or_else(malformed)?;
            let written_key = rest.steps.get(taken).and_then(Access::literal_key);
            let key = written_key.map_or(Some(Key::Single), Key::of).ok_or_else(malformed)?;
            let name = place.instance.qualify(&address);
            let no_instance = |keys: Vec<Key>| {
                let error = refuse(format!("there is no instance {name}{key}"));
                match keys.first() {
                    Some(first) => error.hint(format!("the first of {} is `{name}{first}`", keys.len())),
                    None => error.note(format!("{name} has no instances")),
                }
            };
            let following = &rest.steps[taken + usize::from(written_key.is_some())..];
            place = match place.instance.module.declarations.get(&address) {
                Some(Declaration::Module(call)) => {
                    let children = self.children(&place.instance, call)?;
                    let all = children.instances.as_ref().ok_or_else(|| refuse(format!("{name} is not installed")))?;
                    let instance = children
                        .get(&key)
                        .ok_or_else(|| no_instance(all.iter().map(|(key, _)| key.clone()).collect()))?;
                    // The caller's `count.index` or `each` tells which instance this is.
                    Place {
                        each: instance.caller.as_ref().map_or(Each::SINGLE, |caller| caller.each.clone()),
                        instance: instance.clone(),
                    }
                }
                Some(Declaration::Resource(block)) if following.is_empty() => {
                    let all = self.instances_of(&place.instance, block)?;
                    let each = all
                        .iter()
                        .find(|each| each.key == key)
                        .ok_or_else(|| no_instance(all.iter().map(|each| each.key.clone()).collect()))?;
                    Place { each: each.clone(), instance: place.instance.clone() }
                }
                None if address.category.has_type() || address.category == Category::Module => {
                    let declared: Vec<String> =
                        place.instance.module.declarations.keys().map(Address::to_string).collect();
                    let error = refuse(format!("{name} is not declared"));
                    return Err(error.suggest("", &address.to_string(), declared.iter().map(String::as_str)).into());
                }
                _ => return Err(malformed().into()),
            };
            let Some((next, steps)) = following.split_first() else { return Ok(place) };
            rest = Reference { root: next.attribute().ok_or_else(malformed)?, root_range: next.range, steps };
        }
    }

    fn instances_of(&self, instance: &Rc<Instance>, block: &Repeatable) -> Result<Rc<[Each]>, Errors> {
        let instances = Frame::new(self, instance).expand(&block.repetition, &block.address)?.unwrap_or_default();
        // These are only looked at, however often, and so do not add up to the limit.
        if !matches!(block.repetition, Repetition::Once) {
            self.instances_made.set(self.instances_made.get() - instances.len());
        }
        Ok(instances)
    }

    /// The full address of each module and resource instance directly inside a module instance.
    pub fn places_in(&self, instance: &Rc<Instance>) -> Vec<Text> {
        let mut addresses = Vec::new();
        for declaration in instance.module.declarations.values() {
            if let Declaration::Module(block) | Declaration::Resource(block) = declaration {
                let all = self.instances_of(instance, block).unwrap_or_default();
                addresses.extend(
                    all.iter().map(|each| instance.qualify(format_args!("{}{}", block.address, each.key)).into()),
                );
            }
        }
        addresses.sort();
        addresses
    }
}
