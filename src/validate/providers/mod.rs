//! Providers: their names, which block serves each resource, and how modules pass them on.

pub mod names;
mod offers;
mod passing;

pub use offers::{ProviderId, Providers};
pub use passing::{check_calls, check_passed_on, check_root};
