//! The inputs that an unknown waits for, read from the operations that make it.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use crate::config::{Category, Declaration, FullAddress, Key, ModulePath, Repeatable, Repetition};
use crate::limits;
use crate::objects::is_computed_source;
use crate::resolve::{Evaluation, Expansion, Frame, Instance, Mode, Resource, expand};
use crate::value::{Operation, Path, Step, Term, Text, Value};

/// A variable, or an attribute of a resource, data source or call.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    pub address: FullAddress,
    pub path: Vec<Text>,
    /// Terraform's own plan would not know it either.
    pub needs_apply: bool,
}

impl Input {
    pub fn needs_apply(&self) -> bool {
        self.needs_apply
    }

    pub fn is_within(&self, scope: &ModulePath) -> bool {
        self.address.module.0.starts_with(&scope.0)
    }

    /// As it is written in that scope, or else at the root.
    pub fn within(&self, scope: &ModulePath) -> String {
        let calls = self.address.module.0.strip_prefix(&*scope.0).unwrap_or(&self.address.module.0);
        let path = Path(self.path.iter().cloned().map(Step::Attribute).collect());
        format!("{}{path}", ModulePath(calls.into()).at(&self.address.address, &self.address.key))
    }
}

type Found = Rc<BTreeSet<Input>>;

pub struct Inputs<'a> {
    evaluation: &'a Evaluation,
    /// Each term is kept, so that no other takes its place in memory.
    by_term: HashMap<*const Term, (Rc<Term>, Found)>,
    by_block: HashMap<FullAddress, Option<Rc<Block>>>,
}

/// A resource or call in one module instance.
struct Block {
    instance: Rc<Instance>,
    declared: Rc<Repeatable>,
    expansion: Option<Expansion>,
    /// What its `count` or `for_each` waits for.
    instances_need: Found,
}

impl<'a> Inputs<'a> {
    pub fn new(evaluation: &'a Evaluation) -> Self {
        Self { evaluation, by_term: HashMap::default(), by_block: HashMap::default() }
    }

    pub fn of(&mut self, value: &Value) -> Found {
        let value = value.bare();
        if value.is_wholly_known() {
            return Found::default();
        }
        let inside = limits::with_stack(|| self.of_all(value.open_attributes().unwrap_or(value).children()));
        let Some(term) = value.term() else { return inside };
        if let Some((_, found)) = self.by_term.get(&Rc::as_ptr(term)) {
            return united(inside, found.clone());
        }
        let found = limits::with_stack(|| self.of_term(term));
        self.by_term.insert(Rc::as_ptr(term), (term.clone(), found.clone()));
        united(inside, found)
    }

    fn of_all<'v>(&mut self, values: impl Iterator<Item = &'v Value>) -> Found {
        values.fold(Found::default(), |all, value| united(all, self.of(value)))
    }

    fn of_term(&mut self, term: &Term) -> Found {
        let mut keys = Vec::new();
        let Some(address) = source_of(term, &mut keys).and_then(|source| FullAddress::parse(source)) else {
            return self.of_all(term.operands.iter());
        };
        let (block, category) = (self.block(&address), address.address.category);
        let mut input = Input { address, path: Vec::new(), needs_apply: category == Category::Resource };
        let mut steps = keys.iter().map(|key| key.as_ref().filter(|key| !key.is_marked()).and_then(Key::of));
        if input.address.key == Key::Single
            && block.as_ref().is_some_and(|block| !matches!(block.declared.repetition, Repetition::Once))
        {
            input.address.key = steps.next().flatten().unwrap_or(Key::Single);
        }
        // Another state's outputs are set one by one, like a module's.
        let depth = match category {
            Category::Variable => 0,
            _ => 1 + usize::from(input.address.address.resource_type == "terraform_remote_state"),
        };
        input.path =
            steps.map_while(|step| if let Key::Name(name) = step? { Some(name) } else { None }).take(depth).collect();
        let instances_need = block.as_ref().map(|block| block.instances_need.clone()).unwrap_or_default();
        let own = match category {
            Category::Data if self.evaluation.inputs.mode == Mode::Plan => self.of_reading(input, block.as_deref()),
            Category::Variable if !input.address.module.is_root() => Found::default(),
            // What the instances of a resource or module will hold shows once they are known.
            Category::Resource | Category::Module if !instances_need.is_empty() => Found::default(),
            _ => Rc::new([input].into()),
        };
        united(united(own, instances_need), self.of_all(keys.iter().flatten()))
    }

    /// A data source in a plan. One that tfsh computes waits only for its arguments, if any of those is unknown.
    fn of_reading(&mut self, mut input: Input, block: Option<&Block>) -> Found {
        let is_computed = is_computed_source(&input.address.address);
        let planned = block.and_then(|block| {
            let expansion = block.expansion.as_ref()?;
            let resource = Resource::new(Frame::new(self.evaluation, &block.instance), &block.declared).ok()?;
            let each = &expansion.instances()[expansion.position(&input.address.key)?];
            Some((resource.configured(each).ok()?, resource.is_deferred().ok()?))
        });
        let Some((arguments, is_deferred)) = planned else {
            return Rc::new((!is_computed).then_some(input).into_iter().collect());
        };
        let arguments_need = self.of(&arguments);
        input.needs_apply = is_deferred || arguments_need.iter().any(Input::needs_apply);
        if is_computed && !input.needs_apply && !arguments_need.is_empty() {
            arguments_need
        } else {
            Rc::new([input].into())
        }
    }

    fn block(&mut self, address: &FullAddress) -> Option<Rc<Block>> {
        let whole = FullAddress { key: Key::Single, ..address.clone() };
        if let Some(found) = self.by_block.get(&whole) {
            return found.clone();
        }
        let found = self.read_block(&whole).map(Rc::new);
        self.by_block.insert(whole, found.clone());
        found
    }

    fn read_block(&mut self, address: &FullAddress) -> Option<Block> {
        let instance = self.evaluation.instance_at(&address.module).ok()??;
        let (module, frame) = (instance.module(), Frame::new(self.evaluation, &instance));
        let (Declaration::Resource(declared) | Declaration::Module(declared)) =
            module.declarations.get(&address.address)?
        else {
            return None;
        };
        let expansion = expand(&frame, declared).ok();
        let instances_need = match (&expansion, &declared.repetition) {
            (Some(Expansion::Unknown(_)), Repetition::Count(formula) | Repetition::ForEach(formula)) => {
                self.of(&frame.evaluate(formula).ok()?)
            }
            _ => Found::default(),
        };
        Some(Block { instance: instance.clone(), declared: declared.clone(), expansion, instances_need })
    }
}

/// The source that a term is a part of, and the keys that lead there. A splat's key is `None`.
fn source_of<'t>(term: &'t Term, keys: &mut Vec<Option<Value>>) -> Option<&'t Text> {
    match (&term.operation, &term.operands[..]) {
        (Operation::Source(address), _) => Some(address),
        (Operation::Convert(_), [inner]) => source_of(inner.bare().term()?, keys),
        (Operation::Index, [owner, key]) => {
            let source = source_of(owner.bare().term()?, keys)?;
            keys.push((!term.is_secret).then(|| key.clone()));
            Some(source)
        }
        (Operation::Splat, [owner, each]) => {
            let source = source_of(owner.bare().term()?, keys)?;
            keys.extend([None, first_key(each)]);
            Some(source)
        }
        _ => None,
    }
}

/// The first step that a splat takes from each element.
fn first_key(value: &Value) -> Option<Value> {
    let term = value.bare().term().filter(|term| term.operation == Operation::Index && !term.is_secret)?;
    first_key(&term.operands[0]).or_else(|| Some(term.operands[1].clone()))
}

fn united(a: Found, b: Found) -> Found {
    let (mut larger, smaller) = if a.len() < b.len() { (b, a) } else { (a, b) };
    if !Rc::ptr_eq(&larger, &smaller) && !smaller.iter().all(|input| larger.contains(input)) {
        Rc::make_mut(&mut larger).extend(smaller.iter().cloned());
    }
    larger
}
