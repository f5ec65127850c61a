//! The instances of modules and resources that a configuration asks for.

use std::rc::Rc;

use crate::config::{Category, Declaration, FullAddress, Key, Repeatable};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::resolve::{Each, Evaluation, Expansion, Frame, Instance, expand};
use crate::value::Value;

/// What a module instance holds.
#[derive(Default)]
pub struct Contents {
    pub resources: Vec<Item>,
    pub modules: Vec<Called>,
}

/// One instance, or a whole block whose instances cannot be listed.
pub struct Item {
    /// From the root module, with `[*]` for a key that is unknown.
    pub name: String,
    /// Without the keys that are unknown.
    pub address: FullAddress,
    /// It stands for exactly one instance in its module.
    pub is_one: bool,
    pub gap: Option<Gap>,
}

pub struct Called {
    pub item: Item,
    /// Within its parent: `module.app["a"]`.
    pub own_name: String,
    /// With its version.
    pub source: String,
    pub contents: Contents,
}

#[derive(Clone)]
pub enum Gap {
    NoInstances,
    UnknownInstances,
    NotInstalled,
    Failed(Diagnostic),
}

pub fn contents(evaluation: &Evaluation, instance: &Rc<Instance>) -> Result<Contents, Errors> {
    Walk { evaluation, instance, prefix: instance.qualify(""), is_certain: true }.contents()
}

struct Walk<'a> {
    evaluation: &'a Evaluation,
    instance: &'a Rc<Instance>,
    prefix: String,
    /// The key of every module on the way here is known.
    is_certain: bool,
}

impl Walk<'_> {
    fn contents(&self) -> Result<Contents, Errors> {
        let (module, mut contents) = (self.instance.module(), Contents::default());
        let categories = [Category::Resource, Category::Data, Category::Ephemeral, Category::Module];
        for (_, declaration) in categories.into_iter().flat_map(|category| module.all(category)) {
            match declaration {
                Declaration::Resource(block) => {
                    let expansion = expand(&Frame::new(self.evaluation, self.instance), block);
                    let items = self.items(block, expansion)?.into_iter();
                    contents.resources.extend(items.filter(|item| !matches!(item.gap, Some(Gap::NoInstances))));
                }
                Declaration::Module(call) => contents.modules.extend(self.called(call)?),
                _ => {}
            }
        }
        Ok(contents)
    }

    fn items(&self, block: &Repeatable, expansion: Result<Expansion, Errors>) -> Result<Vec<Item>, Errors> {
        let name = format!("{}{}", self.prefix, block.address);
        let (name, gap) = match expansion {
            Err(errors) if errors.is_fatal() => return Err(errors),
            Err(mut errors) => (name, Gap::Failed(errors.0.swap_remove(0))),
            Ok(Expansion::Unknown(_)) => (name + "[*]", Gap::UnknownInstances),
            Ok(known) if known.instances().is_empty() => (name, Gap::NoInstances),
            Ok(known) => {
                let item = |each: &Each| Item {
                    name: format!("{name}{}", each.key),
                    address: self.instance.path.at(&block.address, &each.key),
                    is_one: true,
                    gap: (!self.is_certain).then_some(Gap::UnknownInstances),
                };
                return Ok(known.instances().iter().map(item).collect());
            }
        };
        Ok(vec![Item {
            name,
            address: self.instance.path.at(&block.address, &Key::Single),
            is_one: false,
            gap: Some(gap),
        }])
    }

    fn called(&self, call: &Rc<Repeatable>) -> Result<Vec<Called>, Errors> {
        let children = self.evaluation.children(self.instance, call);
        let items = self.items(call, children.clone().map(|children| children.expansion.clone()))?;
        let (children, source) = (children.ok(), self.source(call));
        let mut all = Vec::new();
        for (position, mut item) in items.into_iter().enumerate() {
            let inner = children.as_ref().and_then(|children| match (&children.module, &children.expansion) {
                (Some(module), Expansion::Unknown(_)) => {
                    Some(self.instance.child(call, module, Each::unknown(&call.repetition)))
                }
                _ => children.instances.get(position).cloned(),
            });
            if inner.is_none() && matches!(item.gap, None | Some(Gap::UnknownInstances)) {
                item.gap = Some(Gap::NotInstalled);
            }
            let walk = |instance| Walk {
                instance,
                prefix: format!("{}.", item.name),
                is_certain: item.gap.is_none(),
                ..*self
            };
            let contents = inner.as_ref().map(|inner| limits::with_stack(|| walk(inner).contents())).transpose()?;
            let own_name = item.name[self.prefix.len()..].to_owned();
            all.push(Called { item, own_name, source: source.clone(), contents: contents.unwrap_or_default() });
        }
        Ok(all)
    }

    fn source(&self, call: &Repeatable) -> String {
        let setting = |name| match Frame::new(self.evaluation, self.instance).evaluate(call.meta.formula(name)?).ok()? {
            Value::String(text) => Some(text.as_str().replace(char::is_control, " ")),
            other => Some(other.brief()),
        };
        ["source", "version"].into_iter().filter_map(setting).collect::<Vec<_>>().join(" ")
    }
}
