//! All that an evaluation's values depend on.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::assignments::Assignments;
use super::listener::Listener;
use crate::config::{Configuration, GivenValues};
use crate::diagnostic::{Span, Warnings};
use crate::limits::Limits;
use crate::objects::{Layers, Schemas};
use crate::value::{Text, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Resources are what the state says.
    State,
    /// Resources follow the configuration.
    Plan,
    /// As in `terraform validate`: variables, resources and module calls are unknown, but for their shapes.
    Validate,
    /// As in `terraform init`: only `const` variables, locals and paths are known.
    Init,
    /// As in `tofu init`: all variables have their values, and reading a resource or a module is an error.
    Static,
}

/// Values for root variables, not yet converted, and where each was written.
pub type Assigned = BTreeMap<Text, (Value, Span)>;

#[derive(Clone)]
pub struct Inputs {
    /// Its files hold the host.
    pub configuration: Rc<Configuration>,
    /// From flags, tfvars files and the environment.
    pub given: Rc<GivenValues>,
    /// These beat the given values.
    pub assigned: Rc<Assigned>,
    pub objects: Layers,
    /// These beat the objects.
    pub assignments: Rc<Assignments>,
    pub schemas: Rc<Schemas>,
    pub mode: Mode,
    /// The plan is being carried out, in memory: `terraform.applying` is true, and `timestamp` and `uuid` have values.
    pub is_applying: bool,
    /// Whether a value fails with its validations, preconditions and postconditions.
    pub enforces_conditions: bool,
    pub listener: Option<Rc<dyn Listener>>,
    /// Further names that entries in the console can read.
    pub names_at_prompt: Rc<[(Text, Value)]>,
    /// Whether a block waits for what its `depends_on` names, and so fails with it. That changes no value.
    pub follows_depends_on: bool,
    /// Whether each unknown carries the operations that make it.
    pub records_terms: bool,
    /// What `plantimestamp` gives, in seconds since 1970.
    pub planned_at: i64,
    /// The client runs each question under them.
    pub limits: Limits,
    pub warnings: Rc<Warnings>,
}
