//! Walks a configuration, and lists the value of everything in it.

use std::rc::Rc;

use super::bodies::Reader;
use super::meta;
use super::providers::provider_blocks;
use crate::config::moves::ModulesByCalls;
use crate::config::{Address, Declaration, FullAddress, Repeatable, Repetition};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::resolve::{Each, Evaluation, Expansion, Frame, Instance, Resource, expand};
use crate::value::{Text, Value};

#[derive(Default)]
pub struct Survey {
    /// In the order of their addresses.
    pub items: Vec<Item>,
    pub modules: ModulesByCalls,
    pub errors: Errors,
}

pub struct Item {
    pub address: FullAddress,
    pub value: Value,
    pub role: Role,
    /// It stands for all the instances of a block, as they are unknown. Its address then has no key.
    pub is_any_instance: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// A variable, a local, or an output whose users are compared instead.
    Working,
    Output,
    /// With a schema, the arguments have their final types.
    Resource {
        has_schema: bool,
    },
    Provider,
    Call {
        is_installed: bool,
    },
}

impl Item {
    /// The call of a local module, of which there is nothing to say but what is in it.
    pub fn is_bare_call(&self) -> bool {
        matches!(self.role, Role::Call { .. }) && self.value.entries().is_some_and(<[_]>::is_empty)
    }
}

impl Survey {
    /// The evaluation must record terms.
    pub fn of(evaluation: &Evaluation) -> Self {
        let mut surveyor = Surveyor { evaluation, survey: Self::default(), unknown_levels: 0 };
        surveyor.module(&evaluation.root, Role::Output);
        let mut survey = surveyor.survey;
        survey.items.sort_by(|a, b| a.address.cmp(&b.address));
        survey
    }
}

struct Surveyor<'a> {
    evaluation: &'a Evaluation,
    survey: Survey,
    /// How many of the enclosing blocks have unknown instances.
    unknown_levels: usize,
}

impl Surveyor<'_> {
    /// `outputs` is the role of the module's outputs.
    fn module(&mut self, instance: &Rc<Instance>, outputs: Role) {
        let (module, frame) = (instance.module(), Frame::new(self.evaluation, instance));
        self.survey.modules.insert(instance.path.0.iter().map(|(name, _)| name.clone()).collect(), module.clone());
        let mut declarations: Vec<_> = module.declarations.iter().collect();
        declarations.sort_by_key(|(address, _)| *address);
        for (address, declaration) in declarations {
            if self.survey.errors.is_fatal() {
                return;
            }
            let (outcome, role) = match declaration {
                Declaration::Resource(block) => {
                    (self.resource(&frame, block, declaration), Role::Resource { has_schema: false })
                }
                Declaration::Module(call) => (self.call(&frame, call), Role::Call { is_installed: false }),
                Declaration::Output(_) => (self.named_value(&frame, address, declaration, outputs), outputs),
                _ => (self.named_value(&frame, address, declaration, Role::Working), Role::Working),
            };
            if let Err(errors) = outcome {
                let failed = self.reader().failed(errors);
                self.add(&frame, address, failed, role, false);
            }
        }
        for (address, key, value) in provider_blocks(&frame, &mut self.reader()) {
            let address = instance.path.at(&address, &key);
            self.survey.items.push(Item { address, value, role: Role::Provider, is_any_instance: false });
        }
    }

    fn reader(&mut self) -> Reader<'_> {
        Reader::new(&mut self.survey.errors, self.unknown_levels)
    }

    fn add(&mut self, frame: &Frame, address: &Address, value: Value, role: Role, is_any_instance: bool) {
        self.survey.items.push(Item {
            address: frame.instance.path.at(address, &frame.each.key),
            value,
            role,
            is_any_instance,
        });
    }

    fn named_value(
        &mut self,
        frame: &Frame,
        address: &Address,
        declaration: &Declaration,
        role: Role,
    ) -> Result<(), Errors> {
        let value = self.evaluation.value(frame.instance, address, declaration)?;
        self.add(frame, address, value, role, false);
        Ok(())
    }

    fn resource(&mut self, frame: &Frame, block: &Repeatable, declaration: &Declaration) -> Result<(), Errors> {
        let schema = Resource::new(frame.clone(), block)?.schema;
        // Only a schema or a condition can find fault with a resource whose arguments are sound.
        if (schema.is_some() || block.lifecycle().is_some_and(|lifecycle| !lifecycle.blocks.is_empty()))
            && let Err(errors) = self.evaluation.value(frame.instance, &block.address, declaration)
        {
            self.reader().failed(errors);
        }
        self.each_instance(frame, block, &expand(frame, block)?, |this, frame, unknown| {
            let (is_any, mut entries, mut reader) = (unknown.is_some(), Vec::from_iter(unknown), this.reader());
            entries.extend(reader.entries(frame, &block.content, schema.as_deref()));
            entries.extend(meta::of_resource(frame, block, &mut reader));
            this.add(
                frame,
                &block.address,
                Value::object(entries),
                Role::Resource { has_schema: schema.is_some() },
                is_any,
            );
        })
    }

    fn call(&mut self, frame: &Frame, call: &Rc<Repeatable>) -> Result<(), Errors> {
        let children = self.evaluation.children(frame.instance, call)?;
        let is_installed = children.module.is_some();
        self.each_instance(frame, call, &children.expansion, |this, frame, unknown| {
            let (is_any, mut entries) = (unknown.is_some(), Vec::from_iter(unknown));
            entries.extend(meta::of_call(frame, call, is_installed, &mut this.reader()));
            this.add(frame, &call.address, Value::object(entries), Role::Call { is_installed }, is_any);
            if let Some(module) = &children.module {
                let any = || frame.instance.child(call, module, frame.each.clone());
                // What reads a module with unknown instances knows only its address, so there the outputs count too.
                let outputs = if is_any { Role::Output } else { Role::Working };
                limits::with_stack(|| {
                    this.module(&children.get(&frame.each.key).cloned().unwrap_or_else(any), outputs)
                });
            }
        })
    }

    /// If the instances are unknown, visits one that stands for any, with the `count`, `for_each` or `enabled`.
    fn each_instance(
        &mut self,
        frame: &Frame,
        block: &Repeatable,
        expansion: &Expansion,
        mut visit: impl FnMut(&mut Self, &Frame, Option<(Text, Value)>),
    ) -> Result<(), Errors> {
        for each in expansion.instances() {
            limits::spend(1).map_err(Diagnostic::from)?;
            if !self.survey.errors.is_fatal() {
                visit(self, &frame.for_instance(each), None);
            }
        }
        let (argument, formula) = match (&block.repetition, block.enabled()) {
            _ if !matches!(expansion, Expansion::Unknown(_)) => return Ok(()),
            (Repetition::Count(formula), _) => ("count", formula),
            (Repetition::ForEach(formula), _) => ("for_each", formula),
            (Repetition::Once, Some(formula)) => ("enabled", formula),
            (Repetition::Once, None) => return Ok(()),
        };
        let (repetition, each) = (frame.evaluate(formula)?, Each::any(argument, self.unknown_levels));
        self.unknown_levels += 1;
        visit(self, &frame.for_instance(&each), Some((argument.into(), repetition)));
        self.unknown_levels -= 1;
        Ok(())
    }
}
