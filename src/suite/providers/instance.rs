//! One resource instance, as whoever stands in for its provider plans or applies it.

use super::cast::{Cast, Role};
use super::dice::Dice;
use super::random::{Model, uuid};
use super::shapes::{carried_over, is_same, whatever_its_type, with};
use super::site::RunSite;
use crate::config::Category;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::objects::mocks::{Filler, Mock, OutsideModules};
use crate::objects::{Objects, Request, Schema};
use crate::suite::gaps::blamed;
use crate::value::{Reason, Trait, Type, Value};

pub struct Instance<'a> {
    pub cast: &'a Cast,
    pub request: &'a Request<'a>,
    pub role: Role<'a>,
    /// Whether it continues an object.
    pub exists: bool,
    /// Its arguments, with what `ignore_changes` keeps.
    pub configured: Value,
    /// What the evaluation itself makes of it.
    pub proposed: Value,
    pub is_applying: bool,
}

impl Instance<'_> {
    /// Whether the change to its arguments makes a new object.
    pub fn must_replace(&self, prior: &Value) -> bool {
        let planned = match self.role {
            Role::Modelled(model) => with(&self.configured, model.defaults(&self.configured)),
            _ => self.configured.clone(),
        };
        let differs = |name: &str| !is_same(planned.get(name), prior.get(name));
        match self.role {
            Role::BuiltIn => differs("triggers_replace"),
            Role::Modelled(_) => self
                .request
                .schema
                .iter()
                .flat_map(|schema| &schema.fields)
                .any(|(name, field)| field.is_settable && differs(name)),
            _ => false,
        }
    }

    pub fn created(&self, is_imported: bool) -> Result<Value, Errors> {
        let Some(schema) = self.request.schema else { return Ok(self.without_schema()) };
        match self.role {
            Role::Overridden(mock) if self.is_mocked_by_now() || is_imported => self.filled(schema, Some(mock)),
            Role::Mocked(mock) if self.is_mocked_by_now() => self.filled(schema, mock),
            Role::Overridden(_) | Role::Mocked(_) => self.blank(&self.configured, schema),
            Role::BuiltIn => {
                let id =
                    if self.is_applying { uuid(&mut self.dice()) } else { Value::unknown(Type::String).not_null() };
                Ok(self.built_in(id, self.configured.get("input").filter(|input| input.is_null())))
            }
            Role::Modelled(model) => self.modelled(model, schema),
            Role::Real { .. } => Ok(self.real(self.proposed.clone())),
        }
    }

    pub fn updated(&self, prior: &Value) -> Value {
        let Some(schema) = self.request.schema else { return self.without_schema() };
        match self.role {
            Role::BuiltIn => {
                let kept = prior.get("output").filter(|_| is_same(self.configured.get("input"), prior.get("input")));
                self.built_in(prior.get("id").cloned().unwrap_or(Value::NULL), kept)
            }
            Role::Real { .. } => self.real(self.proposed.clone()),
            _ => carried_over(&self.configured, prior, schema),
        }
    }

    /// A data source or an ephemeral resource.
    pub fn data(&self, is_deferred: bool) -> Result<Value, Errors> {
        match self.request.schema {
            Some(schema) if is_deferred => self.blank(&self.configured, schema),
            _ if !is_deferred && self.configured.is_wholly_known() => self.read(),
            // Whether it is read now depends on whether Terraform knows those arguments.
            Some(schema) => {
                let causes = self.configured.origins(Trait::Unknown);
                Ok(self.blank(&self.configured, schema)?.rewrite_origins(Trait::Unknown, &mut |_| causes.clone()))
            }
            None => Ok(self.without_schema()),
        }
    }

    fn read(&self) -> Result<Value, Errors> {
        match (self.role, self.request.schema) {
            (Role::Mocked(_), _) if self.request.address.address.category == Category::Ephemeral => {
                let error = Diagnostic::error(Code::Declaration, "a mocked provider has no ephemeral resources");
                Err(error.at(self.request.block.span.clone()).into())
            }
            (Role::Overridden(mock), Some(schema)) => self.filled(schema, Some(mock)),
            (Role::Mocked(mock), Some(schema)) => self.filled(schema, mock),
            (Role::Real { settings }, _) => {
                let site = &RunSite { site: self.request.site, settings };
                let object = self.cast.computed.complete(&Request { site, ..*self.request }, self.proposed.clone())?;
                Ok(if object.is_known() { self.real(object) } else { self.without_schema() })
            }
            (_, Some(_)) => Ok(self.real(self.proposed.clone())),
            (_, None) => Ok(self.without_schema()),
        }
    }

    /// The object with each computed attribute that it leaves null unknown, as it is to Terraform.
    fn blank(&self, object: &Value, schema: &Schema) -> Result<Value, Errors> {
        let name = self.request.address.to_string();
        let blank =
            Filler { mock: None, invent: &mut |ty| Value::unknown(ty.clone()) }.object(object, schema, None, &name)?;
        Ok(self.blame(&blank, Reason::SetByApply))
    }

    fn without_schema(&self) -> Value {
        let (is_real, written) =
            (matches!(self.role, Role::Real { .. }), self.configured.entries().unwrap_or_default());
        let may_keep_others = self.exists && self.request.block.lifecycle().is_some();
        // Providers end the names of write-only arguments so, and these read as null.
        let sure = written.iter().filter(|(name, _)| !may_keep_others && !name.ends_with("_wo"));
        let sure = Value::object(sure.map(|(name, value)| (name.clone(), whatever_its_type(value))));
        let reason = match (self.has_every_value(), is_real) {
            (true, true) => Reason::RealProvider,
            (true, false) => Reason::MissingSchema,
            (false, true) => Reason::OnlyProviderKnows,
            (false, false) => Reason::NoSchema,
        };
        self.cast.notes.has_gaps.set(true);
        self.blame(&Value::open_object(self.blame(&sure, Reason::MissingSchema)), reason)
    }

    /// Whether Terraform knows the whole object by now.
    fn has_every_value(&self) -> bool {
        self.is_mocked_by_now() || self.exists || self.request.address.address.category != Category::Resource
    }

    /// Whether a mock gives its values at this stage, as it would in any apply.
    fn is_mocked_by_now(&self) -> bool {
        let (Role::Overridden(_) | Role::Mocked(_)) = self.role else { return self.is_applying };
        self.is_applying
            || self.cast.dialect() == Dialect::OpenTofu
            || matches!(self.role, Role::Overridden(mock) | Role::Mocked(Some(mock)) if mock.is_known_to_plan)
    }

    /// Whatever is unknown in it, the provider may know.
    fn real(&self, object: Value) -> Value {
        if !object.is_wholly_known() {
            self.cast.notes.has_gaps.set(true);
        }
        let reason = if self.has_every_value() { Reason::RealProvider } else { Reason::OnlyProviderKnows };
        let left_out = object
            .entries()
            .unwrap_or_default()
            .iter()
            .filter(|(name, _)| self.configured.get(name).is_none_or(Value::is_null));
        let anew = left_out
            .map(|(name, value)| (name.clone(), value.rewrite_origins(Trait::Unknown, &mut |_| Default::default())));
        self.blame(&with(&object, anew), reason)
    }

    fn filled(&self, schema: &Schema, mock: Option<&Mock>) -> Result<Value, Errors> {
        let given = mock.map(|mock| mock.evaluate(&OutsideModules(&self.cast.files))).transpose()?;
        let mut dice = self.dice();
        let mut filler = Filler { mock, invent: &mut |ty| dice.value(ty) };
        Ok(filler.object(&self.configured, schema, given.as_ref(), &self.request.address.to_string())?)
    }

    /// `output` is unknown until an apply makes it the `input`, unless it is `kept`.
    fn built_in(&self, id: Value, kept: Option<&Value>) -> Value {
        let input = self.configured.get("input").cloned().unwrap_or(Value::NULL).unmark_deep().0;
        let output =
            kept.cloned().unwrap_or_else(|| if self.is_applying { input.clone() } else { Value::unknown(input.ty()) });
        self.blame(&with(&self.configured, [("id", id), ("output", output)]), Reason::SetByApply)
    }

    fn modelled(&self, model: &Model, schema: &Schema) -> Result<Value, Errors> {
        let planned = with(&self.configured, model.defaults(&self.configured));
        let Request { address, block, .. } = self.request;
        let refuse =
            |fault: String| Diagnostic::error(Code::Declaration, format!("{address} {fault}")).at(block.span.clone());
        // The provider refuses bad arguments while it plans, too.
        let can_create = planned.entries().unwrap_or_default().iter().all(|(_, value)| value.is_known());
        let made = can_create
            .then(|| (model.create)(&planned.clone().unmark_deep().0, &mut self.dice()))
            .transpose()
            .map_err(refuse)?;
        if !self.is_applying {
            return self.blank(&planned, schema);
        }
        let made = with(&planned, made.unwrap_or_default());
        let unmade =
            schema.fields.iter().filter(|(name, field)| field.is_computed && made.get(name).is_none_or(Value::is_null));
        Ok(self.real(with(&made, unmade.map(|(name, field)| (name.clone(), Value::unknown(field.ty.clone()))))))
    }

    fn dice(&self) -> Dice {
        Dice::new(&format!("{}::{}::{}", self.cast.file.path, self.cast.run().name, self.request.address))
    }

    /// Each attribute of an object is a source of its own.
    fn blame(&self, value: &Value, reason: Reason) -> Value {
        let (address, span) = (self.request.address, &self.request.block.span);
        match value.entries() {
            _ if !self.cast.notes.is_traced => value.clone(),
            Some(attributes) => Value::object(attributes.iter().map(|(name, value)| {
                (name.clone(), blamed(value, || format!("{address}.{name}"), reason.clone(), span))
            })),
            None => blamed(value, || address.to_string(), reason, span),
        }
    }
}
