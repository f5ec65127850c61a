//! From a reference to the formula that gives its value.

use std::rc::Rc;

use crate::config::{Address, Category, Declaration, Key, Repeatable, Repetition};
use crate::resolve::{Each, Evaluation, Frame, Instance, Mode, expand};
use crate::syntax::{Access, Formula, Reference};
use crate::value::Value;
use crate::value::convert::convert;

/// A local, an output, a variable that a module call sets, or an argument of a planned resource.
pub struct Named {
    pub address: Address,
    pub name: String,
    pub formula: Formula,
    /// Where the formula is evaluated.
    instance: Rc<Instance>,
    each: Each,
    pub is_secret: bool,
    /// The reference takes no further steps into the value.
    pub is_whole: bool,
}

impl Named {
    pub fn find(frame: &Frame, reference: Reference) -> Option<Self> {
        let (mut address, mut taken) = Address::of_reference(reference)?;
        let mut owner = frame.instance.clone();
        if let Declaration::Module(call) = owner.module().declarations.get(&address)? {
            let key = take_key(call, reference, &mut taken)?;
            (address, taken) = (Address::new(Category::Output, reference.part(taken)?.clone()), taken + 1);
            owner = frame.evaluation.children(&owner, call).ok()?.get(&key)?.clone();
        }
        let (mut name, mut each) = (owner.qualify(&address), Each::SINGLE);
        let (formula, is_secret) = match owner.module().declarations.get(&address)? {
            Declaration::Local(formula) => (formula.clone(), false),
            Declaration::Output(output) => (output.value.clone(), !output.marks.is_empty()),
            Declaration::Variable(variable) => {
                let caller = owner.caller.as_ref()?;
                let formula = caller.call.argument(&variable.name)?.clone();
                (each, owner) = (caller.each.clone(), owner.parent()?);
                (formula, variable.is_secret())
            }
            Declaration::Resource(block) if frame.evaluation.inputs.mode == Mode::Plan => {
                let (key, argument) = (take_key(block, reference, &mut taken)?, reference.part(taken)?);
                let expansion = expand(&Frame::new(frame.evaluation, &owner), block).ok()?;
                each = expansion.instances()[expansion.position(&key)?].clone();
                (name, taken) = (format!("{name}{key}.{argument}"), taken + 1);
                (block.argument(argument)?.clone(), false)
            }
            _ => return None,
        };
        Some(Self {
            address,
            name,
            formula,
            instance: owner,
            each,
            is_secret,
            is_whole: taken == reference.steps.len(),
        })
    }

    pub fn frame<'a>(&'a self, evaluation: &'a Evaluation) -> Frame<'a> {
        Frame::new(evaluation, &self.instance).for_instance(&self.each)
    }

    /// Whether a mock, a state or a provider stands in for the formula, so that it has no part in the answer.
    /// `own` is what the formula gives, and `answer` what the reference does.
    pub fn is_replaced(&self, evaluation: &Evaluation, own: Option<Value>, answer: Option<&Value>) -> bool {
        let Self { address, instance, .. } = self;
        match instance.module().declarations.get(address) {
            _ if address.category == Category::Variable => false,
            Some(declaration @ Declaration::Output(output)) if !instance.path.is_root() => {
                let own = own.and_then(|own| convert(&own, &output.ty).ok());
                evaluation.value(instance, address, declaration).is_ok_and(|value| Some(value) != own)
            }
            Some(Declaration::Resource(_)) => match (own, answer) {
                (Some(own), Some(answer)) => !convert(&own, &answer.ty()).is_ok_and(|own| own == *answer),
                (own, answer) => own.is_some() || answer.is_some(),
            },
            _ => evaluation.inputs.assignments.to(&instance.path, address).next().is_some(),
        }
    }
}

/// The key that the step at `taken` spells out, if the block has several instances.
fn take_key(block: &Repeatable, reference: Reference, taken: &mut usize) -> Option<Key> {
    if matches!(block.repetition, Repetition::Once) {
        return Some(Key::Single);
    }
    *taken += 1;
    reference.steps.get(*taken - 1).and_then(Access::literal_key).and_then(Key::of)
}
