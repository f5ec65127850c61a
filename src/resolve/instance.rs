//! Module instances, and what has been computed in them.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use foldhash::{HashMap, HashSet};

use super::graph::{Node, State};
use crate::config::{Address, FullAddress, Imported, Key, Module, ModulePath, Repeatable, Repetition};
use crate::diagnostic::{Diagnostic, Errors};
use crate::eval::trace::Event;
use crate::value::{Binder, Operation, Text, Type, Value};

/// The root module, or one instance of a module call.
pub struct Instance {
    /// Only the root's is ever replaced.
    pub(super) module: RefCell<Rc<Module>>,
    pub path: ModulePath,
    pub caller: Option<Caller>,
    pub(super) values: Table,
    pub(super) children: Table,
    /// What a plan works out on the way to its resources: imports, and whether a trigger changes.
    pub(super) planning: Table,
    /// For a data source or a call, whether it waits for a resource that is to change.
    pub(super) deferrals: Table,
    /// Of the resources that are planned now, those that the apply would leave alone.
    pub(super) unchanged: RefCell<HashSet<Address>>,
}

pub struct Caller {
    parent: Weak<Instance>,
    pub call: Rc<Repeatable>,
    pub each: Each,
    pub(super) shared: Option<Rc<Shared>>,
}

/// The arguments that are the same for all instances of a call, each computed once.
pub(super) struct Shared {
    pub names: HashSet<Text>,
    pub values: Table,
}

impl Instance {
    pub fn root(module: Rc<Module>) -> Rc<Self> {
        Self::new(module, ModulePath::default(), None)
    }

    pub fn child(self: &Rc<Self>, call: &Rc<Repeatable>, module: &Rc<Module>, each: Each) -> Rc<Self> {
        self.child_sharing(call, module, each, None)
    }

    pub(super) fn child_sharing(
        self: &Rc<Self>,
        call: &Rc<Repeatable>,
        module: &Rc<Module>,
        each: Each,
        shared: Option<Rc<Shared>>,
    ) -> Rc<Self> {
        let path = self.path.child(call.address.name.clone(), each.key.clone());
        Self::new(module.clone(), path, Some(Caller { parent: Rc::downgrade(self), call: call.clone(), each, shared }))
    }

    fn new(module: Rc<Module>, path: ModulePath, caller: Option<Caller>) -> Rc<Self> {
        Rc::new(Self {
            module: RefCell::new(module),
            path,
            caller,
            values: Table::default(),
            children: Table::default(),
            planning: Table::default(),
            deferrals: Table::default(),
            unchanged: RefCell::default(),
        })
    }

    pub fn module(&self) -> Rc<Module> {
        self.module.borrow().clone()
    }

    pub fn parent(&self) -> Option<Rc<Instance>> {
        self.caller.as_ref()?.parent.upgrade()
    }

    /// The full name of something in this instance.
    pub fn qualify(&self, name: impl std::fmt::Display) -> String {
        self.path.qualify(name)
    }

    /// The instances of a call, if they have been made.
    pub(super) fn computed_children(&self, call: &Address) -> Vec<Rc<Instance>> {
        match self.children.borrow().get(call).map(|node| node.state.borrow()).as_deref() {
            Some(State::Done(Outcome { result: Ok(Computed::Children(children)), .. })) => children.instances.clone(),
            _ => Vec::new(),
        }
    }

    /// Drops a value, and all that has read it.
    pub(super) fn forget_value(&self, address: &Address) {
        let node = self.values.borrow_mut().remove(address);
        node.inspect(|node| node.invalidate());
    }
}

/// One instance of a block, and what `count` and `each` mean in it.
#[derive(Clone)]
pub struct Each {
    pub key: Key,
    pub index: Option<Value>,
    pub entry: Option<(Value, Value)>,
    /// Not a real instance, but a way to read a block that has none. Every reference in it is
    /// unknown, since the block may rely on values that it would have if it had instances.
    pub is_stand_in: bool,
}

impl Each {
    pub const SINGLE: Each = Each { key: Key::Single, index: None, entry: None, is_stand_in: false };

    pub fn single() -> &'static Each {
        const { &Self::SINGLE }
    }

    /// This, with the `count` or `each` of an enclosing block where it has none.
    pub(super) fn within(self, outer: &Each) -> Each {
        Each {
            index: self.index.or_else(|| outer.index.clone()),
            entry: self.entry.or_else(|| outer.entry.clone()),
            ..self
        }
    }

    /// Any one instance of a block whose `count` or `for_each` is unknown, inside `level` others like it.
    pub fn any(argument: &str, level: usize) -> Each {
        let part = |root: &str, name: &str, ty: Type| {
            let iterator = Value::made_by(Operation::Bound(Binder::Instance(level)), [Value::string(root)]);
            Value::unknown(ty).not_null().defined_as(&iterator.part(Value::string(name)))
        };
        match argument {
            "count" => Each { index: Some(part("count", "index", Type::Number)), ..Each::SINGLE },
            "for_each" => Each {
                entry: Some((part("each", "key", Type::String), part("each", "value", Type::Any))),
                ..Each::SINGLE
            },
            _ => Each::SINGLE,
        }
    }

    /// An instance whose key and value are unknown.
    pub fn unknown(repetition: &Repetition) -> Each {
        Each { is_stand_in: false, ..Self::stand_in(repetition) }
    }

    pub fn stand_in(repetition: &Repetition) -> Each {
        Each {
            key: Key::Single,
            index: matches!(repetition, Repetition::Count(_)).then(|| Value::unknown(Type::Number)),
            entry: matches!(repetition, Repetition::ForEach(_))
                .then(|| (Value::unknown(Type::String), Value::dynamic())),
            is_stand_in: true,
        }
    }
}

#[derive(Clone)]
pub enum Expansion {
    /// In the order of their keys.
    Known(Rc<[Each]>),
    /// With the unknown that stands for the whole block.
    Unknown(Value),
}

impl Expansion {
    /// None if they are unknown.
    pub fn instances(&self) -> &[Each] {
        if let Self::Known(instances) = self { instances } else { &[] }
    }

    pub fn position(&self, key: &Key) -> Option<usize> {
        self.instances().binary_search_by(|each| each.key.cmp(key)).ok()
    }
}

/// What a module call has made.
pub struct Children {
    /// `None` if it is not installed.
    pub module: Option<Rc<Module>>,
    pub expansion: Expansion,
    /// One for each of the expansion's, if the module is installed.
    pub instances: Vec<Rc<Instance>>,
}

impl Children {
    pub fn get(&self, key: &Key) -> Option<&Rc<Instance>> {
        self.instances.get(self.expansion.position(key)?)
    }
}

/// Something met on the way to a value, of which each client makes what it will.
pub struct Finding {
    pub address: FullAddress,
    pub error: Diagnostic,
    pub kind: FindingKind,
}

pub enum FindingKind {
    /// A `count` or `for_each` is this unknown. The error has not been raised.
    UnknownInstances(Value),
    /// A validation, precondition or postcondition is false. The error has been raised.
    FailedCondition,
}

pub(super) type Table = RefCell<HashMap<Address, Rc<Node<Outcome>>>>;

/// A node's result, with all that goes when it is dropped.
pub(super) struct Outcome {
    pub result: Result<Computed, Errors>,
    /// What the trace recorded on the way, to be replayed at each use.
    pub events: Option<Rc<Vec<Event>>>,
    pub _belongings: Option<Box<Belongings>>,
}

#[derive(Clone)]
pub(super) enum Computed {
    Value(Value),
    Children(Rc<Children>),
    Imported(Rc<Imported>),
}

pub(super) struct Belongings {
    pub findings: Vec<Rc<Finding>>,
    /// How many instances the node has made, and the evaluation's count of them all.
    pub instances: usize,
    pub all_instances: Rc<Cell<usize>>,
}

impl Drop for Belongings {
    fn drop(&mut self) {
        self.all_instances.set(self.all_instances.get() - self.instances);
    }
}
