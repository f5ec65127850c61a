//! Terraform's verdict on a configuration, in the three stages at which it gives one: `init`, `validate` and `plan`.

mod actions;
mod cycles;
mod forms;
mod graph;
mod outputs;
mod plan;
mod providers;
mod stages;
mod tofu;
mod tree;
mod unknowns;
mod written;

pub use stages::{Stage, check_declaration, verdict};
pub use tofu::read_provider;
