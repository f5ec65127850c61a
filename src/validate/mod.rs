//! Terraform's verdict on a configuration, in the three stages at which it gives one: `init`, `validate` and `plan`.

mod cycles;
mod forms;
mod outputs;
mod plan;
mod providers;
mod report;
mod stages;
mod tree;
mod unknowns;
mod written;

pub use report::Report;
pub use stages::{Stage, check_declaration, verdict};
