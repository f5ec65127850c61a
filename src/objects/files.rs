//! The state, saved plan and schemas that the options name.

use std::rc::Rc;

use super::backend::{StateLocation, StoredState};
use super::computed::ComputedData;
use super::outline::outline;
use super::{Layers, Objects, SavedPlan, Schemas};
use crate::config::{Configuration, Files};
use crate::diagnostic::{Code, Diagnostic, Errors, Warnings};
use crate::options::Options;

pub struct ObjectFiles {
    pub location: StateLocation,
    pub layers: Layers,
    pub schemas: Rc<Schemas>,
    named_state: Option<Rc<StoredState>>,
}

impl ObjectFiles {
    /// Only a saved plan is read at once, as it has values for variables.
    pub fn open(
        options: &Options,
        location: StateLocation,
        files: &Rc<Files>,
        warnings: &Rc<Warnings>,
    ) -> Result<Self, Diagnostic> {
        let state = Rc::new(StoredState::new(location.clone(), files.clone(), warnings.clone()));
        let is_named = matches!(location, StateLocation::Named(_));
        let layers = match &options.plan_file {
            Some(_) if is_named => {
                let error = Diagnostic::error(Code::Usage, "-state and -plan-file cannot be used together");
                return Err(error.note("a plan holds the state that it starts from, which `:plan off` shows"));
            }
            Some(name) => Layers::default().with(SavedPlan::read(files, name, warnings)?),
            None if options.ignores_own_state && !is_named => Layers::default(),
            None => Layers(vec![state.clone()]),
        };
        let (environment, ignores_states) = (options.environment.clone(), options.ignores_other_states);
        let layers = layers.with(ComputedData { files: files.clone(), environment, ignores_states });
        let schemas = Schemas::new(files.clone(), options.schema.clone());
        let schemas = Rc::new(schemas.with_cache(options.schema_cache.clone(), warnings));
        Ok(Self { location, layers, schemas, named_state: is_named.then_some(state) })
    }

    /// In place of a configuration with no files, one that declares all that a named state or plan holds.
    pub fn outlined_if_empty(
        &self,
        configuration: Configuration,
        warnings: &Warnings,
    ) -> Result<Configuration, Errors> {
        if !configuration.root.files.is_empty() {
            return Ok(configuration);
        }
        let modules = match (self.layers.saved_plan(), self.named_state.as_ref().map(|state| state.state())) {
            (Some(plan), _) => {
                let passed_over = if plan.is_complete() { Vec::new() } else { plan.addresses()? };
                let addresses = [plan.after().addresses()?, passed_over].concat();
                outline(&addresses, plan.after().outputs()?, plan.variables())?
            }
            (None, Some(Ok(state))) => outline(&state.addresses()?, state.outputs()?, &[])?,
            // A broken state fails only the questions that need it.
            (None, Some(Err(error))) if !error.is_fatal() => {
                warnings.add(error.into_warning());
                return Ok(configuration);
            }
            (None, Some(Err(error))) => return Err(error.into()),
            (None, None) => return Ok(configuration),
        };
        Ok(configuration.with_modules(modules))
    }
}
