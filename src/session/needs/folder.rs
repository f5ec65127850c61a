//! What each declaration of a folder waits for, through all its modules.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::inputs::{Input, Inputs};
use crate::config::{Address, Category, Declaration, Key, Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::resolve::{Each, Evaluation, Expansion, Frame, Instance, Resource, expand};
use crate::value::Value;

/// A declaration that waits for an input. The order is that of how much it matters.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Waiting {
    part: Part,
    /// Its address, without keys.
    pub name: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Instances,
    Arguments,
    Output,
    Local,
}

impl Waiting {
    pub fn holds_up_instances(&self) -> bool {
        self.part == Part::Instances
    }
}

pub fn waiting_in_folder(
    evaluation: &Evaluation,
    inputs: &mut Inputs,
    warnings: &mut Vec<Diagnostic>,
) -> Result<BTreeMap<Input, BTreeSet<Waiting>>, Errors> {
    let mut survey = Survey { evaluation, inputs, waiting: BTreeMap::new(), has_failures: false };
    survey.instance(&evaluation.root)?;
    if survey.has_failures {
        let warning = Diagnostic::warning(Code::LeftOut, "some values fail, and what those need is left out");
        warnings.push(warning.hint("`:check` shows the errors"));
    }
    Ok(survey.waiting)
}

struct Survey<'a, 'e> {
    evaluation: &'a Evaluation,
    inputs: &'a mut Inputs<'e>,
    waiting: BTreeMap<Input, BTreeSet<Waiting>>,
    has_failures: bool,
}

impl Survey<'_, '_> {
    /// A value that fails waits for nothing. Only a limit ends the survey.
    fn passed<T>(&mut self, outcome: Result<T, Errors>) -> Result<Option<T>, Errors> {
        self.has_failures |= outcome.is_err();
        outcome.map(Some).or_else(|errors| if errors.is_fatal() { Err(errors) } else { Ok(None) })
    }

    fn instance(&mut self, instance: &Rc<Instance>) -> Result<(), Errors> {
        let frame = Frame::new(self.evaluation, instance);
        for (address, declaration) in &instance.module().declarations {
            match declaration {
                Declaration::Variable(_) => {}
                Declaration::Resource(block) => self.resource(&frame, block)?,
                Declaration::Module(call) => self.call(&frame, call)?,
                _ => {
                    let part = if address.category == Category::Output { Part::Output } else { Part::Local };
                    self.note(instance, address, part, self.evaluation.value(instance, address, declaration))?;
                }
            }
        }
        Ok(())
    }

    fn resource(&mut self, frame: &Frame, block: &Repeatable) -> Result<(), Errors> {
        let Some(resource) = self.passed(Resource::new(frame.clone(), block).map_err(Errors::from))? else {
            return Ok(());
        };
        let Some(expansion) = self.passed(expand(frame, block))? else { return Ok(()) };
        let any = self.any_instance(frame, block, &expansion)?;
        for each in expansion.instances().iter().chain(&any) {
            self.note(frame.instance, &block.address, Part::Arguments, resource.configured(each))?;
            // Blocks of an unknown number are one unknown, which does not say what made it.
            for formula in block.content.blocks_of("dynamic").filter_map(|dynamic| dynamic.body.formula("for_each")) {
                self.note(frame.instance, &block.address, Part::Arguments, frame.for_instance(each).evaluate(formula))?;
            }
        }
        Ok(())
    }

    fn call(&mut self, frame: &Frame, call: &Rc<Repeatable>) -> Result<(), Errors> {
        let Some(children) = self.passed(self.evaluation.children(frame.instance, call))? else { return Ok(()) };
        let any = self.any_instance(frame, call, &children.expansion)?;
        let any = children.module.as_ref().zip(any).map(|(module, each)| frame.instance.child(call, module, each));
        children.instances.iter().chain(&any).try_for_each(|child| limits::with_stack(|| self.instance(child)))
    }

    /// If a block's instances are unknown, notes why, and gives one that stands for them all.
    fn any_instance(
        &mut self,
        frame: &Frame,
        block: &Repeatable,
        expansion: &Expansion,
    ) -> Result<Option<Each>, Errors> {
        let (argument, formula) = match (expansion, &block.repetition) {
            (Expansion::Unknown(_), Repetition::Count(formula)) => ("count", formula),
            (Expansion::Unknown(_), Repetition::ForEach(formula)) => ("for_each", formula),
            _ => return Ok(None),
        };
        self.note(frame.instance, &block.address, Part::Instances, frame.evaluate(formula))?;
        Ok(Some(Each::any(argument, frame.instance.path.0.len())))
    }

    fn note(
        &mut self,
        instance: &Instance,
        address: &Address,
        part: Part,
        outcome: Result<Value, Errors>,
    ) -> Result<(), Errors> {
        let Some(value) = self.passed(outcome)?.filter(|value| !value.is_wholly_known()) else { return Ok(()) };
        let reader = Waiting { part, name: instance.path.at(address, &Key::Single).without_keys().to_string() };
        for input in self.inputs.of(&value).iter() {
            self.waiting.entry(input.clone()).or_default().insert(reader.clone());
        }
        Ok(())
    }
}
