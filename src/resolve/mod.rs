//! Declarations to values: by address, on demand, and each only once.

mod arguments;
mod calls;
mod check;
mod conditions;
mod expansion;
mod frame;
mod memo;
mod outputs;
mod place;
mod planned;
mod prior;
mod provenance;
mod resources;
mod variables;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use calls::Children;
use expansion::Each;
pub use frame::Frame;
pub use memo::cycle_error;
use memo::{Memo, Visit};
pub use place::Place;
pub use variables::Supply;

use crate::config::{Address, Declaration, Folder, Module, Repeatable};
use crate::diagnostic::{Errors, Span};
use crate::eval::trace::Trace;
use crate::value::{Text, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Resources are what the state says.
    State,
    /// Resources follow the configuration.
    Plan,
    /// Like `Plan`, but an unknown `count` or `for_each` is put aside, to be judged by its cause.
    Check,
}

/// The values given to variables in the session, not yet converted.
pub type Assigned = BTreeMap<Text, (Value, Span)>;

/// The values of one configuration. Anything that could change them calls for a new world.
pub struct World {
    pub folder: Rc<Folder>,
    pub root: Rc<Instance>,
    assigned: Rc<Assigned>,
    mode: Mode,
    planned_at: i64,
    pub trace: Option<Trace>,
    /// The declarations being resolved, outermost first.
    visiting: RefCell<Vec<Visit>>,
    instances_made: Cell<usize>,
    /// In `Check` mode, each unknown `count` or `for_each`, and the error that it would be.
    undecided: RefCell<Vec<(Value, crate::diagnostic::Diagnostic)>>,
}

/// The root module, or one instance of a module call.
pub struct Instance {
    pub module: Rc<Module>,
    /// `module.a[0].module.b`, and empty for the root.
    pub address: Text,
    caller: Option<Caller>,
    values: Memo<Value>,
    children: Memo<Rc<Children>>,
}

struct Caller {
    parent: Weak<Instance>,
    call: Rc<Repeatable>,
    each: Each,
}

impl Instance {
    fn new(module: Rc<Module>, address: Text, caller: Option<Caller>) -> Rc<Self> {
        Rc::new(Self { module, address, caller, values: Memo::default(), children: Memo::default() })
    }

    fn parent(&self) -> Option<Rc<Instance>> {
        self.caller.as_ref()?.parent.upgrade()
    }

    /// The full name of something in this instance.
    pub fn qualify(&self, name: impl std::fmt::Display) -> String {
        if self.address.is_empty() { name.to_string() } else { format!("{}.{name}", self.address) }
    }
}

impl World {
    pub fn new(folder: Rc<Folder>, root: Rc<Module>, assigned: Rc<Assigned>, mode: Mode) -> Self {
        Self {
            planned_at: folder.files.host.now(),
            folder,
            root: Instance::new(root, Text::new(), None),
            assigned,
            mode,
            trace: None,
            visiting: RefCell::default(),
            instances_made: Cell::new(0),
            undecided: RefCell::default(),
        }
    }

    /// The same world with nothing computed yet, which records conversions and origins.
    pub fn traced(&self) -> Self {
        let fresh = Self::new(self.folder.clone(), self.root.module.clone(), self.assigned.clone(), self.mode);
        Self { trace: Some(Trace::default()), ..fresh }
    }

    pub fn value(
        &self,
        instance: &Rc<Instance>,
        address: &Address,
        declaration: &Declaration,
    ) -> Result<Value, Errors> {
        instance.values.get_or_compute(self, instance, address, || {
            let value = match declaration {
                Declaration::Local(formula) => {
                    self.resolve_chain(instance, formula)?;
                    Frame::new(self, instance).evaluate(formula)?
                }
                Declaration::Variable(variable) => self.variable(instance, variable)?,
                Declaration::Output(output) => self.output(instance, address, output)?,
                Declaration::Module(call) => return self.module_call(instance, call),
                Declaration::Resource(resource) => return self.resource(instance, resource),
            };
            Ok(if self.trace.is_some() {
                provenance::passed_through(&value, instance.qualify(address), declaration.span())
            } else {
                value
            })
        })
    }
}
