//! Stands in for every provider, and for the state, during one plan or one apply.

mod cast;
mod dice;
mod instance;
mod pending;
mod random;
mod shapes;
mod site;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cast::Role;
pub use cast::{Cast, given_providers};
use instance::Instance;
use pending::Pending;
pub use random::Model;
use shapes::is_same;

use super::gaps::{MOCK_IT, doubt};
use super::outline::without_host;
use crate::config::{Address, BUILT_IN_PROVIDER, Category, FullAddress, Key, ModulePath, Repeatable, flag};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::mocks::OutsideModules;
use crate::objects::{Objects, Outputs, Request, Schema, Stored};
use crate::resolve::ignoring_changes;
use crate::syntax::{AccessKind, Formula};
use crate::value::{Text, Trait, Value};

/// The objects that the applies so far have left.
pub type State = BTreeMap<FullAddress, Value>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Keep,
    Create,
    Update,
    Replace,
}

pub struct Providers {
    pub cast: Rc<Cast>,
    pub before: Rc<State>,
    /// The plan that is being applied, if one is.
    plan: Option<Rc<Providers>>,
    /// Each instance so far.
    pub after: RefCell<BTreeMap<FullAddress, (Action, Value)>>,
    /// The outputs of each module instance that a plan knows wholly. Its apply does not evaluate them again.
    pub settled: RefCell<BTreeMap<ModulePath, Vec<(Text, Value)>>>,
    pending: RefCell<Pending>,
}

impl Providers {
    pub fn planning(cast: Rc<Cast>, before: Rc<State>) -> Rc<Self> {
        Rc::new(Self {
            cast,
            before,
            plan: None,
            after: RefCell::default(),
            settled: RefCell::default(),
            pending: RefCell::default(),
        })
    }

    pub fn applying(self: &Rc<Self>) -> Rc<Self> {
        let (cast, before, (after, settled, pending)) = (self.cast.clone(), self.before.clone(), Default::default());
        Rc::new(Self { cast, before, plan: Some(self.clone()), after, settled, pending })
    }

    /// `None` in a plan.
    pub fn settled_outputs(&self, module: &ModulePath) -> Option<Vec<(Text, Value)>> {
        self.plan.as_ref()?.settled.borrow().get(module).cloned()
    }

    fn managed(&self, instance: &Instance, schema: Option<&Schema>) -> Result<(Action, Value), Errors> {
        let (Request { address, block, configured: written, .. }, prior) = (instance.request, instance.prior);
        let is_replaced = |prior: &&Value| match &self.plan {
            Some(plan) => plan.after.borrow().get(address).is_some_and(|(action, _)| *action == Action::Replace),
            None => {
                self.cast.replaced.contains(address)
                    || self.is_triggered(instance.request)
                    || schema.is_some_and(|schema| instance.must_replace(prior, schema))
            }
        };
        if let Some(prior) = prior.filter(|prior| !is_replaced(prior)) {
            let object = schema.map_or_else(|| instance.without_schema(), |schema| instance.updated(prior, schema));
            return Ok((if is_same(Some(&object), Some(prior)) { Action::Keep } else { Action::Update }, object));
        }
        let exists = prior.is_some();
        if exists && is_protected(block) {
            return Err(kept_from_harm(address, block).into());
        }
        let is_imported = !exists && self.is_imported(address);
        match instance.role {
            Role::Mocked(_) if is_imported => {
                let error = Diagnostic::error(Code::Declaration, format!("a mocked provider cannot import {address}"));
                return Err(error.at(block.span.clone()).hint("add an `override_resource` for it").into());
            }
            Role::Overridden(_) => {}
            _ if is_imported => self
                .cast
                .notes
                .doubt(doubt(format!("only its provider can import {address}"), &block.span).hint(MOCK_IT)),
            _ => {}
        }
        let configured = written.unwrap_or(&instance.configured).clone();
        let anew = Instance { configured, prior: None, proposed: instance.proposed.clone(), ..*instance };
        let object = schema.map_or_else(|| Ok(anew.without_schema()), |schema| anew.created(schema, is_imported))?;
        Ok((if exists { Action::Replace } else { Action::Create }, object))
    }

    fn data(&self, instance: &Instance, schema: Option<&Schema>, node: usize) -> Result<Value, Errors> {
        let Request { address, block, .. } = instance.request;
        let is_awaiting = self.plan.is_none() && self.pending.borrow().defers(&self.cast.outline, node, address, block);
        match schema {
            Some(schema) if is_awaiting => instance.blank(&instance.configured, schema),
            _ if !is_awaiting && instance.configured.is_wholly_known() => instance.read(schema),
            // Whether it is read now depends on whether Terraform knows those arguments.
            Some(schema) => {
                let (blank, causes) =
                    (instance.blank(&instance.configured, schema)?, instance.configured.origins(Trait::Unknown));
                Ok(blank.rewrite_origins(Trait::Unknown, &mut |_| causes.clone()))
            }
            None => Ok(instance.without_schema()),
        }
    }

    /// Whether something in `replace_triggered_by` changes.
    fn is_triggered(&self, request: &Request) -> bool {
        let Some(triggers) = request.block.lifecycle().and_then(|body| body.formula("replace_triggered_by")) else {
            return false;
        };
        triggers.expr.references().into_iter().any(|trigger| {
            let Some((address, taken)) = Address::of_reference(trigger) else { return false };
            let key = trigger.steps.get(taken).and_then(|step| match &step.kind {
                AccessKind::Index(key) => {
                    Key::of(&request.site.evaluate(&Formula::new(key.clone(), &triggers.source)).ok()?)
                }
                _ => None,
            });
            let (attribute, after) = (trigger.part(taken + usize::from(key.is_some())), self.after.borrow());
            let mut instances = instances_of(&after, &request.address.module, &address)
                .filter(|(other, _)| key.iter().all(|key| *key == other.key));
            instances.any(|(other, (action, object))| match attribute {
                Some(name) => !is_same(object.get(name), self.before.get(other).and_then(|earlier| earlier.get(name))),
                None => matches!(action, Action::Update | Action::Replace),
            })
        })
    }

    fn is_imported(&self, instance: &FullAddress) -> bool {
        let imports = self.cast.outline.parts[0].module.blocks.iter().filter(|block| block.kind == "import");
        let mut targets =
            imports.filter_map(|block| FullAddress::of_reference(block.body.formula("to")?.expr.as_reference()?));
        // A key that is computed is not part of the address.
        targets.any(|(to, rest)| {
            to == *instance || (!rest.is_empty() && to.module == instance.module && to.address == instance.address)
        })
    }

    /// An apply could fail in what only Terraform can do.
    fn doubt_apply(&self, instance: &Instance, action: Action) {
        let Request { address, block, .. } = instance.request;
        if action != Action::Keep && matches!(instance.role, Role::Real { .. }) {
            let reason = format!("only a real provider can apply {}", address.module.qualify(&address.address));
            self.cast.notes.leave_undone(doubt(reason, &block.span).hint(MOCK_IT));
        }
        for provisioner in
            block.meta.blocks_of("provisioner").filter(|_| matches!(action, Action::Create | Action::Replace))
        {
            let says = |name: &str, word: &str| {
                provisioner.body.formula(name).and_then(|set| set.expr.name()).is_some_and(|set| set == word)
            };
            if !says("when", "destroy") && !says("on_failure", "continue") {
                let doubt =
                    doubt("this provisioner could fail, and tfsh starts no program".to_owned(), &provisioner.header);
                self.cast.notes.leave_undone(doubt.hint("use `command = plan`, or run this with Terraform"));
            }
        }
    }
}

pub fn instances_of<'a, T>(
    all: &'a BTreeMap<FullAddress, T>,
    module: &'a ModulePath,
    block: &'a Address,
) -> impl Iterator<Item = (&'a FullAddress, &'a T)> {
    all.range(module.at(block, &Key::Single)..)
        .take_while(move |(found, _)| found.module == *module && found.address == *block)
}

pub fn is_protected(block: &Repeatable) -> bool {
    block.lifecycle().is_some_and(|lifecycle| matches!(flag(lifecycle, "prevent_destroy"), Ok(Some(true))))
}

pub fn kept_from_harm(instance: &FullAddress, block: &Repeatable) -> Diagnostic {
    Diagnostic::error(Code::Declaration, format!("{instance} would be destroyed, but has `prevent_destroy`"))
        .at(block.span.clone())
}

impl Objects for Providers {
    fn keys(&self, module: &ModulePath, resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        let keys: Vec<Key> = instances_of(&self.before, module, resource).map(|(found, _)| found.key.clone()).collect();
        Ok((!keys.is_empty() || self.cast.run().options.only_refreshes).then_some(keys))
    }

    fn addresses(&self) -> Result<Vec<FullAddress>, Diagnostic> {
        Ok(self.before.keys().cloned().collect())
    }

    fn stored(&self, instance: &FullAddress, _: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        // A plan reads each data source afresh.
        let is_kept = instance.address.category == Category::Resource || self.cast.run().options.only_refreshes;
        Ok(self
            .before
            .get(instance)
            .filter(|_| is_kept)
            .map(|value| Stored { value: value.clone(), is_tainted: false }))
    }

    fn complete(&self, request: &Request, proposed: Value) -> Result<Value, Errors> {
        let (Request { address, block, .. }, Cast { outline, notes, .. }) = (request, &*self.cast);
        let node = outline.part_at(&address.module).and_then(|part| outline.declared(part, &address.address));
        let Some((node, written)) = node.zip(request.configured) else { return Ok(proposed) };
        let (role, provider) = self.cast.role(outline.nodes[node].part, address, block)?;
        let is_managed = address.address.category == Category::Resource;
        let schema = request.schema;
        if provider != BUILT_IN_PROVIDER {
            notes.providers.borrow_mut().insert((without_host(&provider).to_owned(), schema.is_some()));
        }
        let prior = self.before.get(address).filter(|_| is_managed);
        let configured = prior
            .filter(|_| schema.is_some())
            .into_iter()
            .fold(written.clone(), |own, prior| ignoring_changes(block, own, prior));
        let instance =
            Instance { cast: &self.cast, request, role, prior, configured, proposed, is_applying: self.plan.is_some() };
        let (action, object) = if is_managed {
            self.managed(&instance, schema)?
        } else {
            (Action::Keep, self.data(&instance, schema, node)?)
        };
        if action != Action::Keep {
            self.pending.borrow_mut().add(node, address);
        }
        if instance.is_applying {
            self.doubt_apply(&instance, action);
        }
        self.after.borrow_mut().insert((*address).clone(), (action, object.clone()));
        Ok(object)
    }

    fn outputs(&self, request: &Request) -> Result<Option<Outputs>, Errors> {
        let given =
            self.cast.module_override(request.address).map(|mock| mock.outputs(&OutsideModules(&self.cast.files)));
        let FullAddress { module, address, key } = request.address;
        let settled = || self.settled_outputs(&module.child(address.name.clone(), key.clone()));
        given.or_else(|| Some(Ok(Outputs { values: settled()?, is_whole: false }))).transpose()
    }
}
