//! The inputs that an unknown waits for, read from the operations that make it.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use crate::config::{Category, Declaration, FullAddress, Key, ModulePath, Repetition};
use crate::limits;
use crate::resolve::{Evaluation, Frame};
use crate::value::{Operation, Path, Step, Term, Text, Value};

/// A variable, or an attribute of a resource, data source or call.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Input {
    pub address: FullAddress,
    pub path: Vec<Text>,
}

impl Input {
    pub fn needs_apply(&self) -> bool {
        self.address.address.category == Category::Resource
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
    by_source: HashMap<FullAddress, Source>,
}

/// What the configuration says of an address that an unknown comes from.
#[derive(Clone, Default)]
struct Source {
    /// The address is that of a whole block, so the next step is an instance's key.
    awaits_key: bool,
    /// What its `count` or `for_each` waits for.
    instances_need: Found,
}

impl<'a> Inputs<'a> {
    pub fn new(evaluation: &'a Evaluation) -> Self {
        Self { evaluation, by_term: HashMap::default(), by_source: HashMap::default() }
    }

    pub fn of(&mut self, value: &Value) -> Found {
        let value = value.bare();
        if value.is_wholly_known() {
            return Found::default();
        }
        let Some(term) = value.term() else { return limits::with_stack(|| self.of_all(value.children())) };
        if let Some((_, found)) = self.by_term.get(&Rc::as_ptr(term)) {
            return found.clone();
        }
        let found = limits::with_stack(|| self.of_term(term));
        self.by_term.insert(Rc::as_ptr(term), (term.clone(), found.clone()));
        found
    }

    fn of_all<'v>(&mut self, values: impl Iterator<Item = &'v Value>) -> Found {
        values.fold(Found::default(), |all, value| united(all, self.of(value)))
    }

    fn of_term(&mut self, term: &Term) -> Found {
        let mut keys = Vec::new();
        let Some(address) = source_of(term, &mut keys).and_then(|source| FullAddress::parse(source)) else {
            return self.of_all(term.operands.iter());
        };
        let (source, mut input) = (self.source(&address), Input { address, path: Vec::new() });
        let mut steps = keys.iter().map(|key| key.as_ref().filter(|key| !key.is_marked()).and_then(Key::of));
        if source.awaits_key {
            input.address.key = steps.next().flatten().unwrap_or(Key::Single);
        }
        // Another state's outputs are set one by one, like a module's.
        let depth = match input.address.address.category {
            Category::Variable => 0,
            _ => 1 + usize::from(input.address.address.resource_type == "terraform_remote_state"),
        };
        input.path =
            steps.map_while(|step| if let Key::Name(name) = step? { Some(name) } else { None }).take(depth).collect();
        // What the instances of a resource or module will hold shows once they are known.
        let is_shown = source.instances_need.is_empty() || input.address.address.category == Category::Data;
        let is_settable = input.address.address.category != Category::Variable || input.address.module.is_root();
        let own = Rc::new((is_shown && is_settable).then_some(input).into_iter().collect());
        united(united(own, source.instances_need), self.of_all(keys.iter().flatten()))
    }

    fn source(&mut self, address: &FullAddress) -> Source {
        if address.key != Key::Single {
            return Source::default();
        }
        if let Some(found) = self.by_source.get(address) {
            return found.clone();
        }
        let found = self.read_source(address).unwrap_or_default();
        self.by_source.insert(address.clone(), found.clone());
        found
    }

    fn read_source(&mut self, address: &FullAddress) -> Option<Source> {
        let instance = self.evaluation.instance_at(&address.module).ok()??;
        let module = instance.module();
        let (Declaration::Resource(block) | Declaration::Module(block)) = module.declarations.get(&address.address)?
        else {
            return None;
        };
        let (Repetition::Count(formula) | Repetition::ForEach(formula)) = &block.repetition else { return None };
        let value = Frame::new(self.evaluation, &instance).evaluate(formula).unwrap_or(Value::NULL);
        let has_keys = value.bare().entries().is_some();
        Some(Source { awaits_key: true, instances_need: if has_keys { Found::default() } else { self.of(&value) } })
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
