//! Declarations to values: by address, on demand, and each only once.

mod assignments;
mod calls;
mod chain;
mod conditions;
mod context;
pub mod early;
mod expansion;
mod frame;
mod graph;
mod imported;
mod inputs;
mod instance;
mod listener;
mod lookup;
mod memo;
mod moved;
mod outputs;
mod place;
mod provenance;
mod resource;
pub mod shapes;
mod shared;
mod sources;
mod targets;
mod undeclared;
mod unexpanded;
pub mod variables;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub use assignments::{Assignment, Assignments, Target, key_covers, with_assigned};
pub use conditions::{complaint, judge};
pub use expansion::expand;
pub use frame::Frame;
use graph::Dependency;
pub use imported::imported;
pub use inputs::{Assigned, Inputs, Mode};
use instance::Computed;
pub use instance::{Children, Each, Expansion, Finding, FindingKind, Instance};
pub use listener::Listener;
pub use lookup::check_attributes;
use memo::Memo;
pub use memo::cycle_error;
use moved::Moved;
pub use place::{Place, places_in};
pub use resource::ignoring_changes;
pub use resource::{Resource, dynamic_parts, read_body, read_free_form};
pub use sources::child_module;
pub use targets::missing_target;
pub use unexpanded::refuse_unknown_instances;

use crate::config::{Address, Category, Declaration, FullAddress, Key, Module, ModulePath, Repeatable};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::trace::Trace;
use crate::objects::{Layers, Schema};
use crate::value::{Text, Value};

/// The values of one configuration under some inputs. It shares nothing with another, but what their inputs share.
pub struct Evaluation {
    pub inputs: Inputs,
    pub root: Rc<Instance>,
    memo: Memo,
    moved: RefCell<Option<Result<Rc<Moved>, Errors>>>,
}

impl Evaluation {
    /// `root` is the configuration's own root module, or one that stands in for it.
    pub fn new(inputs: Inputs, root: Rc<Module>) -> Self {
        Self { inputs, root: Instance::root(root), memo: Memo::default(), moved: RefCell::default() }
    }

    /// The same root module under other inputs, with nothing computed yet.
    pub fn with(&self, change: impl FnOnce(&mut Inputs)) -> Self {
        let mut inputs = self.inputs.clone();
        change(&mut inputs);
        Self::new(inputs, self.root.module())
    }

    /// A copy with nothing computed yet, which records conversions and origins.
    pub fn traced(&self) -> Self {
        Self { memo: Memo::traced(), ..self.with(|_| {}) }
    }

    pub fn trace(&self) -> Option<&Trace> {
        self.memo.trace.as_ref()
    }

    pub fn findings(&self) -> Vec<Rc<Finding>> {
        self.memo.findings()
    }

    /// A declaration's value or, with a key, that of one of its instances.
    pub fn value_at(&self, wanted: &FullAddress) -> Result<Value, Errors> {
        let missing = || Diagnostic::error(Code::Address, format!("there is no {wanted}"));
        let instance = self.instance_at(&wanted.module)?.ok_or_else(missing)?;
        let module = instance.module();
        let whole =
            self.value(&instance, &wanted.address, module.declarations.get(&wanted.address).ok_or_else(missing)?)?;
        let part = match &wanted.key {
            Key::Single => return Ok(whole),
            _ if !whole.is_known() => return Ok(whole),
            Key::Index(index) => whole.bare().items().and_then(|items| items.get(*index)),
            Key::Name(name) => whole.bare().get(name),
        };
        Ok(part.ok_or_else(missing)?.clone().with_marks(&whole.marks()))
    }

    pub fn instance_at(&self, path: &ModulePath) -> Result<Option<Rc<Instance>>, Errors> {
        let mut instance = self.root.clone();
        for (name, key) in path.0.iter() {
            let module = instance.module();
            let call = module.declarations.get(&Address::new(Category::Module, name.clone()));
            let Some(Declaration::Module(call)) = call else { return Ok(None) };
            let Some(child) = self.children(&instance, call)?.get(key).cloned() else { return Ok(None) };
            instance = child;
        }
        Ok(Some(instance))
    }

    pub fn value(
        &self,
        instance: &Rc<Instance>,
        address: &Address,
        declaration: &Declaration,
    ) -> Result<Value, Errors> {
        let computed = self.memo.get_or_compute(&instance.values, instance, address, || {
            let frame = Frame::new(self, instance);
            if let Some(shape) = shapes::of(&frame, declaration)? {
                return Ok(Computed::Value(shape));
            }
            let value = match declaration {
                Declaration::Local(_) if let Some(value) = assignments::assigned_local(&frame, address) => value?,
                Declaration::Local(formula) => {
                    chain::resolve_from_far_end(self, instance, formula)?;
                    frame.evaluate(formula)?
                }
                Declaration::Variable(variable) => variables::validated(&frame, variable)?,
                Declaration::Output(output) => outputs::value(&frame, address, output)?,
                Declaration::Module(call) => return calls::value(&frame, call).map(Computed::Value),
                Declaration::Resource(block) => return Resource::new(frame, block)?.value().map(Computed::Value),
            };
            Ok(Computed::Value(match self.trace() {
                Some(_) => provenance::passed_through(&value, instance.qualify(address), declaration.span()),
                None => value,
            }))
        });
        let Computed::Value(value) = computed? else { unreachable!("this table holds only values") };
        Ok(value)
    }

    pub fn children(&self, parent: &Rc<Instance>, call: &Rc<Repeatable>) -> Result<Rc<Children>, Errors> {
        let make = || Ok(Computed::Children(Rc::new(calls::children(&Frame::new(self, parent), call)?)));
        let computed = self.memo.get_or_compute(&parent.children, parent, &call.address, make);
        let Computed::Children(children) = computed? else { unreachable!("this table holds only children") };
        Ok(children)
    }

    // What is read through the next three is noted as a dependency.
    pub fn objects(&self) -> &Layers {
        self.memo.depend_on(Dependency::Objects);
        &self.inputs.objects
    }

    pub fn schema(&self, resource: &Repeatable, module: &Module) -> Result<Option<Rc<Schema>>, Diagnostic> {
        self.memo.depend_on(Dependency::Objects);
        self.inputs.schemas.find(resource, module)
    }

    fn watch(&self, path: &Path) {
        self.inputs.configuration.files.watch(path);
        self.memo.depend_on(Dependency::File(path.to_owned()));
    }

    /// Where the stored objects are in a plan.
    pub fn moved(&self) -> Result<Rc<Moved>, Errors> {
        self.memo.depend_on(Dependency::Objects);
        if let Some(known) = self.moved.borrow().clone() {
            return known;
        }
        let moved = Moved::of(self).map(Rc::new);
        if !moved.as_ref().is_err_and(Errors::is_fatal) {
            self.moved.replace(Some(moved.clone()));
        }
        moved
    }

    /// After a change to the configuration, drops what was planned only if some object now ends up elsewhere.
    fn follow_moves_anew(&self) {
        let Some(earlier) = self.moved.take() else { return };
        let now = self.inputs.limits.run(|| self.moved());
        if !matches!((earlier, now), (Ok(earlier), Ok(now)) if earlier.sources == now.sources) {
            self.memo.invalidate(&Dependency::Objects);
        }
    }

    /// Replaces or removes a declaration of the root module.
    pub fn declare(&mut self, address: &Address, declaration: Option<Declaration>) {
        self.invalidate(address);
        let mut module = self.root.module.borrow_mut();
        match declaration {
            Some(declaration) => Rc::make_mut(&mut module).declarations.insert(address.clone(), declaration),
            None => Rc::make_mut(&mut module).declarations.remove(address),
        };
        drop(module);
        if matches!(address.category, Category::Resource | Category::Module) {
            self.follow_moves_anew();
        }
    }

    /// Gives a root variable a value, or takes it back.
    pub fn assign(&mut self, name: &Text, value: Option<(Value, Span)>) {
        self.invalidate(&Address::new(Category::Variable, name.clone()));
        match value {
            Some(value) => Rc::make_mut(&mut self.inputs.assigned).insert(name.clone(), value),
            None => Rc::make_mut(&mut self.inputs.assigned).remove(name),
        };
        // It may choose a module's source.
        if self.root.module().variable(name).is_some_and(|variable| variable.is_const) {
            self.follow_moves_anew();
        }
    }

    /// `change` may add and remove only assignments to these targets.
    pub fn reassign<'a>(
        &mut self,
        targets: impl IntoIterator<Item = &'a FullAddress>,
        change: impl FnOnce(&mut Assignments),
    ) {
        change(Rc::make_mut(&mut self.inputs.assignments));
        for target in targets {
            self.memo.invalidate(&Dependency::Anything);
            assignments::invalidate(&self.root, &target.module.0, &target.address);
        }
    }

    /// Moves on to another reading of the folder, in which these paths have changed.
    pub fn reread(&mut self, inputs: Inputs, root: Rc<Module>, changed: &[PathBuf]) {
        let (earlier, earlier_root) =
            (std::mem::replace(&mut self.inputs, inputs), self.root.module.replace(root.clone()));
        if earlier.configuration.workspace != self.inputs.configuration.workspace
            || !earlier_root.has_same_surroundings(&root)
        {
            return *self = self.with(|_| {});
        }
        self.memo.invalidate(&Dependency::Anything);
        changed.iter().for_each(|path| self.memo.invalidate(&Dependency::File(path.clone())));
        if !earlier.objects.is_same(&self.inputs.objects) || !Rc::ptr_eq(&earlier.schemas, &self.inputs.schemas) {
            self.memo.invalidate(&Dependency::Objects);
        }
        for (address, declaration) in &earlier_root.declarations {
            let is_given_anew = address.category == Category::Variable
                && !earlier.given.gives_the_same(&self.inputs.given, &address.name);
            if is_given_anew || root.declarations.get(address).map(Declaration::span) != Some(declaration.span()) {
                self.invalidate(address);
            }
        }
        self.follow_moves_anew();
    }

    fn invalidate(&self, address: &Address) {
        self.memo.invalidate(&Dependency::Anything);
        for table in [&self.root.values, &self.root.children, &self.root.deferrals] {
            let node = table.borrow_mut().remove(address);
            node.inspect(|node| node.invalidate());
        }
    }
}
