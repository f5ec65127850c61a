//! Where the attributes of resources come from, when the configuration does not say them.

mod action;
mod backend;
mod checksum;
mod computed;
mod files;
pub mod mocks;
mod outline;
mod provider;
mod saved_plan;
mod scan;
mod schema;
mod schemas;
mod snapshot;
mod typed_json;

use std::rc::Rc;

pub use action::Action;
pub use backend::StateLocation;
pub use computed::is_computed_source;
pub use files::ObjectFiles;
pub use outline::is_outlined;
pub use provider::ProviderName;
pub use saved_plan::SavedPlan;
pub use schema::{Field, Nested, Nesting, Schema, Spot};
pub use schemas::{CacheEntry, Schemas, cache_entries};

use crate::config::{Address, FullAddress, Key, ModulePath, Repeatable};
use crate::diagnostic::{Diagnostic, Errors};
use crate::syntax::Formula;
use crate::value::{Text, Value};

/// A source of objects. It answers only what it knows, and decodes only what is asked for.
pub trait Objects {
    /// The instances of a resource that exist, in order. `None` if it has none here.
    fn keys(&self, _module: &ModulePath, _resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        Ok(None)
    }

    /// An instance that exists.
    fn stored(&self, _instance: &FullAddress, _schema: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        Ok(None)
    }

    /// Every instance that exists, in order.
    fn addresses(&self) -> Result<Vec<FullAddress>, Diagnostic> {
        Ok(Vec::new())
    }

    /// A plan that Terraform has made already. Under a plan, its objects stand in for the configuration's.
    fn saved_plan(&self) -> Option<&SavedPlan> {
        None
    }

    /// Whether [`Self::complete`] has something for this resource. Without a plan, one that is not stored
    /// then gets the instances that its configuration asks for.
    fn supplies(&self, _module: &ModulePath, _resource: &Address) -> bool {
        false
    }

    /// Adds what this source knows to an instance, which is stored, planned or unknown so far.
    fn complete(&self, _request: &Request, object: Value) -> Result<Value, Errors> {
        Ok(object)
    }

    /// Outputs that stand in for those of one instance of a module call.
    fn outputs(&self, _request: &Request) -> Result<Option<Outputs>, Errors> {
        Ok(None)
    }

    /// A warning, if objects may exist that this source cannot see.
    fn blind_spot(&self) -> Option<Diagnostic> {
        None
    }
}

pub struct Stored {
    pub value: Value,
    pub is_tainted: bool,
}

/// One instance of a resource or of a module call.
pub struct Request<'a> {
    pub address: &'a FullAddress,
    pub block: &'a Repeatable,
    pub schema: Option<&'a Schema>,
    /// A resource's arguments, if it is being planned.
    pub configured: Option<&'a Value>,
    pub site: &'a dyn Site,
}

/// The block that a request is about, as a place to evaluate in.
pub trait Site {
    /// With the instance's `each` and `count`.
    fn evaluate(&self, formula: &Formula) -> Result<Value, Errors>;

    /// The source of a resource's provider, as its module names it.
    fn provider_source(&self) -> Option<String> {
        None
    }

    /// One argument, or the blocks of one kind, of the provider block that applies.
    /// It is null if it is not set there, and unknown if there is no such block.
    fn provider_setting(&self, _name: &str) -> Result<Value, Errors> {
        Ok(Value::dynamic())
    }

    /// Says what becomes of a data source that cannot be read. With no error, it is unknown.
    fn read_has_failed(&self, error: Diagnostic) -> Result<(), Diagnostic> {
        Err(error)
    }

    /// Whether a data source is read only during the apply, since a resource that it depends on is to change.
    fn is_deferred(&self) -> Result<bool, Errors> {
        Ok(false)
    }
}

#[derive(Default)]
pub struct Outputs {
    /// Of two with the same name, the later wins.
    pub values: Vec<(Text, Value)>,
    /// The module is not evaluated at all, and its other outputs are null.
    pub is_whole: bool,
}

/// Several sources as one, weakest first.
#[derive(Clone, Default)]
pub struct Layers(pub Vec<Rc<dyn Objects>>);

impl Layers {
    pub fn with(mut self, stronger: impl Objects + 'static) -> Self {
        self.0.push(Rc::new(stronger));
        self
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.0.iter().zip(&other.0).all(|(a, b)| Rc::ptr_eq(a, b))
    }

    fn strongest<T>(
        &self,
        ask: impl Fn(&dyn Objects) -> Result<Option<T>, Diagnostic>,
    ) -> Result<Option<T>, Diagnostic> {
        self.0.iter().rev().find_map(|layer| ask(&**layer).transpose()).transpose()
    }
}

impl Objects for Layers {
    fn keys(&self, module: &ModulePath, resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        self.strongest(|layer| layer.keys(module, resource))
    }

    fn stored(&self, instance: &FullAddress, schema: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        self.strongest(|layer| layer.stored(instance, schema))
    }

    fn addresses(&self) -> Result<Vec<FullAddress>, Diagnostic> {
        let mut all = self.0.iter().map(|layer| layer.addresses()).collect::<Result<Vec<_>, _>>()?.concat();
        all.sort();
        all.dedup();
        Ok(all)
    }

    fn saved_plan(&self) -> Option<&SavedPlan> {
        self.0.iter().rev().find_map(|layer| layer.saved_plan())
    }

    fn supplies(&self, module: &ModulePath, resource: &Address) -> bool {
        self.0.iter().any(|layer| layer.supplies(module, resource))
    }

    fn complete(&self, request: &Request, object: Value) -> Result<Value, Errors> {
        self.0.iter().try_fold(object, |object, layer| layer.complete(request, object))
    }

    fn outputs(&self, request: &Request) -> Result<Option<Outputs>, Errors> {
        let mut all: Option<Outputs> = None;
        for layer in &self.0 {
            if let Some(Outputs { values, is_whole }) = layer.outputs(request)? {
                let all = all.get_or_insert_default();
                all.values.extend(values);
                all.is_whole |= is_whole;
            }
        }
        Ok(all)
    }

    fn blind_spot(&self) -> Option<Diagnostic> {
        self.0.iter().find_map(|layer| layer.blind_spot())
    }
}
