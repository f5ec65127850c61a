//! Stands in for every provider, and for the state, during one plan or one apply.

mod cast;
mod dice;
mod instance;
mod lifecycle;
mod pending;
mod random;
mod shapes;
mod site;
mod state;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use cast::Role;
pub use cast::{Cast, given_providers, names_provider};
use instance::Instance;
pub use lifecycle::check_destruction;
use lifecycle::{decisive_provisioners, is_imported, is_triggered};
use pending::Pending;
pub use random::Model;
use shapes::{is_same, with};
pub use site::settings;
use state::{Action, Changes, Object};
pub use state::{State, instances_of};

use super::gaps::{MOCK_IT, doubt};
use super::outline::without_host;
use crate::config::{Address, BUILT_IN_PROVIDER, Category, FullAddress, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::mocks::OutsideModules;
use crate::objects::{Objects, Outputs, Request, Schema, Stored};
use crate::resolve::ignoring_changes;
use crate::value::{Text, Value};

/// These need no account and no network, so their applies are taken to succeed, as every real provider's plans are.
const SELF_CONTAINED: [&str; 4] = ["hashicorp/local", "hashicorp/random", "hashicorp/time", "hashicorp/tls"];

pub struct Providers {
    pub cast: Rc<Cast>,
    pub before: Rc<State>,
    /// The plan that is being applied, if one is.
    plan: Option<Rc<Providers>>,
    /// Each instance so far.
    pub after: RefCell<Changes>,
    /// The outputs of each module instance that a plan knows wholly. Its apply does not evaluate them again.
    pub settled: RefCell<BTreeMap<ModulePath, Vec<(Text, Value)>>>,
    pending: RefCell<Pending>,
}

impl Providers {
    pub fn planning(cast: Rc<Cast>, before: Rc<State>) -> Rc<Self> {
        Self::new(cast, before, None)
    }

    pub fn applying(self: &Rc<Self>) -> Rc<Self> {
        Self::new(self.cast.clone(), self.before.clone(), Some(self.clone()))
    }

    fn new(cast: Rc<Cast>, before: Rc<State>, plan: Option<Rc<Self>>) -> Rc<Self> {
        let (after, settled, pending) = Default::default();
        Rc::new(Self { cast, before, plan, after, settled, pending })
    }

    /// `None` in a plan.
    pub fn settled_outputs(&self, module: &ModulePath) -> Option<Vec<(Text, Value)>> {
        self.plan.as_ref()?.settled.borrow().get(module).cloned()
    }

    fn managed(&self, instance: &Instance) -> Result<(Action, Value), Errors> {
        let Request { address, block, configured: written, .. } = instance.request;
        let is_replaced = |prior: &Object| match &self.plan {
            Some(plan) => plan.after.borrow().get(address).is_some_and(|(action, _)| *action == Action::Replace),
            None => {
                self.cast.replaced.contains(address)
                    || is_triggered(instance.request, &self.before, &self.after.borrow())
                    || instance.must_replace(&prior.value)
            }
        };
        let action = match self.before.get(address) {
            None => Action::Create,
            Some(prior) if is_replaced(prior) => check_destruction(address, block).map(|()| Action::Replace)?,
            Some(prior)
                if !prior.value.is_wholly_known() && is_same(Some(&instance.configured), Some(&prior.arguments)) =>
            {
                return Ok((Action::Keep, prior.value.clone()));
            }
            Some(prior) => {
                let object = instance.updated(&prior.value);
                return Ok((
                    if is_same(Some(&object), Some(&prior.value)) { Action::Keep } else { Action::Update },
                    object,
                ));
            }
        };
        let is_imported = action == Action::Create && is_imported(&self.cast.outline.parts[0].module, address);
        let role = match instance.role {
            role if !is_imported => role,
            Role::Overridden(mock) => Role::Overridden(mock),
            // The evaluation has given it the imported id.
            Role::BuiltIn => {
                let imported = with(&instance.proposed, [("input", Value::NULL), ("output", Value::NULL)]);
                return Ok((Action::Update, instance.updated(&imported)));
            }
            Role::Mocked(_) => {
                let error = Diagnostic::error(Code::Declaration, format!("a mocked provider cannot import {address}"));
                return Err(error.at(block.span.clone()).hint("add an `override_resource` for it").into());
            }
            _ => {
                let reason = format!("only its provider can import {address}");
                self.cast.notes.doubt(doubt(reason, &block.span).hint(MOCK_IT));
                Role::Real { settings: None }
            }
        };
        // A new object ignores no changes.
        let configured = written.unwrap_or(&instance.configured).clone();
        let anew = Instance { role, configured, exists: false, proposed: instance.proposed.clone(), ..*instance };
        Ok((action, anew.created(is_imported)?))
    }

    /// Notes what only Terraform could do in applying a change.
    fn leave_undone(&self, instance: &Instance, provider: &str, action: Action) {
        let (Request { address, block, .. }, notes) = (instance.request, &self.cast.notes);
        let is_real = matches!(instance.role, Role::Real { .. });
        if is_real && !SELF_CONTAINED.contains(&provider) {
            let reason = format!("only a real provider can apply {}", address.module.qualify(&address.address));
            notes.doubt(doubt(reason, &block.span).hint(MOCK_IT));
        }
        for provisioner in decisive_provisioners(block).filter(|_| action != Action::Update) {
            let doubt = doubt("this provisioner could fail, and tfsh starts no program", &provisioner.header);
            notes.doubt(doubt.hint("use `command = plan`, or run this with Terraform"));
        }
        let may_write_files = is_real && !SELF_CONTAINED[1..].contains(&provider);
        if may_write_files || block.meta.blocks_of("provisioner").next().is_some() {
            notes.has_left_undone.set(true);
        }
    }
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
        let object = self.before.get(instance).filter(|_| is_kept);
        Ok(object.map(|object| Stored { value: object.value.clone(), is_tainted: false }))
    }

    fn complete(&self, request: &Request, proposed: Value) -> Result<Value, Errors> {
        let (Request { address, block, .. }, Cast { outline, notes, .. }) = (request, &*self.cast);
        let node = outline.part_at(&address.module).and_then(|part| outline.declared(part, &address.address));
        let Some((node, written)) = node.zip(request.configured) else { return Ok(proposed) };
        let (role, provider) = self.cast.role(outline.nodes[node].part, address, block)?;
        let (provider, is_managed) = (without_host(&provider), address.address.category == Category::Resource);
        if !BUILT_IN_PROVIDER.ends_with(provider) {
            notes.providers.borrow_mut().insert((provider.to_owned(), request.schema.is_some()));
        }
        let prior = self.before.get(address).filter(|_| is_managed);
        let configured = prior.iter().fold(written.clone(), |own, prior| {
            ignoring_changes(block, own, if prior.value.is_wholly_known() { &prior.value } else { &prior.arguments })
        });
        let (cast, exists, is_applying) = (&*self.cast, prior.is_some(), self.plan.is_some());
        let instance = Instance { cast, request, role, exists, configured, proposed, is_applying };
        let is_deferred = || !is_applying && self.pending.borrow().defers(outline, node, address, block);
        let (action, value) =
            if is_managed { self.managed(&instance)? } else { (Action::Keep, instance.data(is_deferred())?) };
        if action != Action::Keep && is_applying {
            self.leave_undone(&instance, provider, action);
        } else if action != Action::Keep {
            self.pending.borrow_mut().add(node, address);
        }
        let arguments = if action == Action::Replace { written.clone() } else { instance.configured };
        self.after.borrow_mut().insert((*address).clone(), (action, Object { value: value.clone(), arguments }));
        Ok(value)
    }

    fn outputs(&self, request: &Request) -> Result<Option<Outputs>, Errors> {
        let given =
            self.cast.module_override(request.address).map(|mock| mock.outputs(&OutsideModules(&self.cast.files)));
        let FullAddress { module, address, key } = request.address;
        let settled = || self.settled_outputs(&module.child(address.name.clone(), key.clone()));
        given.or_else(|| Some(Ok(Outputs { values: settled()?, is_whole: false }))).transpose()
    }
}
