//! A resource's value: as stored, or as planned.

mod arguments;
mod computed;
mod data;
mod deferral;
mod existing;
mod ignored;
mod lost;
mod matching;
mod planned;
mod prior;
mod saved;
mod site;
mod stored;
mod triggers;
mod upstream;

use std::rc::Rc;

pub use arguments::{dynamic_parts, read_body, read_free_form};
pub use ignored::ignoring_changes;
use site::ResourceSite;

use super::Mode;
use super::assignments::with_assigned;
use super::frame::Frame;
use super::instance::Each;
use super::provenance::{declared_marks, due_to, passed_through, sourced};
use crate::config::{Category, FullAddress, Key, Repeatable};
use crate::diagnostic::{Diagnostic, Errors};
use crate::limits;
use crate::objects::{Objects, Request, Schema, Stored, is_outlined};
use crate::secrecy;
use crate::value::{Marks, Reason, Trait, Value};

/// A resource block in one module instance.
pub struct Resource<'a> {
    pub frame: Frame<'a>,
    pub block: &'a Repeatable,
    pub schema: Option<Rc<Schema>>,
}

impl<'a> Resource<'a> {
    pub fn new(frame: Frame<'a>, block: &'a Repeatable) -> Result<Self, Diagnostic> {
        let schema = frame.evaluation.schema(block, &frame.instance.module())?;
        schema.iter().for_each(|schema| secrecy::in_resource(block, schema));
        Ok(Self { frame, block, schema })
    }

    pub fn address(&self, key: &Key) -> FullAddress {
        self.frame.instance.path.at(&self.block.address, key)
    }

    fn is_built_in(&self) -> bool {
        self.block.address.resource_type == "terraform_data"
    }

    /// All its instances.
    pub(super) fn value(&self) -> Result<Value, Errors> {
        let evaluation = self.frame.evaluation;
        evaluation.objects().blind_spot().into_iter().for_each(|warning| evaluation.inputs.warnings.add(warning));
        let value = match self.saved()? {
            Some(value) => value,
            None if evaluation.inputs.mode == Mode::State || is_outlined(self.block) => stored::whole(self)?,
            None => planned::whole(self)?,
        };
        let marks = Marks { ephemeral: self.block.address.category == Category::Ephemeral, ..Marks::default() };
        Ok(declared_marks(evaluation, value, &marks, &self.block.span, || self.address(&Key::Single).to_string()))
    }

    /// All its instances from a saved plan, with no need of the configuration.
    fn saved(&self) -> Result<Option<Value>, Errors> {
        let inputs = &self.frame.evaluation.inputs;
        let plan = inputs.objects.saved_plan().filter(|plan| {
            // A client that follows `depends_on` is after errors, so it wants the arguments read too.
            inputs.mode == Mode::Plan && (is_outlined(self.block) || plan.is_complete() && !inputs.follows_depends_on)
        });
        plan.map_or(Ok(None), |plan| saved::whole(self, plan))
    }

    /// One instance's arguments and nested blocks, as the configuration has them.
    pub fn configured(&self, each: &Each) -> Result<Value, Errors> {
        let (frame, name) = (self.frame.for_instance(each), self.address(&each.key).to_string());
        let configured = arguments::read(&frame, self.block, self.schema.as_deref(), &name)?;
        Ok(match frame.evaluation.trace() {
            Some(_) => passed_through(&configured, name, self.block.span.clone()),
            None => configured,
        })
    }

    /// The object at an address that this resource has, or had before a move.
    fn stored(&self, address: &FullAddress) -> Result<Option<Stored>, Diagnostic> {
        limits::spend(1)?;
        self.frame.evaluation.inputs.objects.stored(address, self.schema.as_deref())
    }

    /// Whether a plan leaves the reading of this data source to the apply.
    pub fn is_deferred(&self) -> Result<bool, Errors> {
        deferral::is_deferred(&self.frame, self.block)
    }

    /// Whether a source of objects or an assignment has something to add to some instance.
    fn is_supplied(&self) -> bool {
        let (evaluation, module, address) = (self.frame.evaluation, &self.frame.instance.path, &self.block.address);
        evaluation.objects().supplies(module, address)
            || evaluation.inputs.assignments.to(module, address).next().is_some()
    }

    /// Lets each source of objects and each assignment add to an instance, and masks its secrets.
    fn complete(&self, each: &Each, object: Value, configured: Option<&Value>) -> Result<Value, Errors> {
        let (address, schema, site) = (
            &self.address(&each.key),
            self.schema.as_deref(),
            &ResourceSite { frame: self.frame.for_instance(each), resource: self },
        );
        let request = Request { address, block: self.block, schema, configured, site };
        let object = self.frame.evaluation.inputs.objects.complete(&request, object)?;
        let object = with_assigned(&site.frame, &self.block.address, schema, object)?;
        Ok(self.masked(&each.key, sourced(self.frame.evaluation, object, || address.to_string())))
    }

    fn masked(&self, key: &Key, object: Value) -> Value {
        let object = self.schema.iter().fold(object, |object, schema| schema.masked(&object));
        self.due_to(object, Trait::Marked, key, Reason::MarkedByProvider)
    }

    fn attribute_due_to(&self, value: Value, key: &Key, name: &str, reason: Reason) -> Value {
        let describe = || (format!("{}.{name}", self.address(key)), reason);
        due_to(self.frame.evaluation, value, Trait::Unknown, &self.block.span, describe)
    }

    fn due_to(&self, value: Value, which: Trait, key: &Key, reason: Reason) -> Value {
        due_to(self.frame.evaluation, value, which, &self.block.span, || (self.address(key).to_string(), reason))
    }
}
