//! A console for Terraform's expression and type language, with Terraform 1.15.5's answers.
//!
//! A [`Session`] takes the entries that the `tfsh` program takes, and gives a [`Reply`] to each.
//!
//! ```
//! use tfsh::{Options, Session};
//!
//! # let folder = tempfile::tempdir().unwrap();
//! let mut session = Session::open(Options::new(&folder).var("zones", "3")).unwrap();
//! session.run("var.zones: number");
//! assert_eq!(session.run("var.zones + 1").answers().next(), Some("4"));
//!
//! let value = session.evaluate("range(var.zones)").unwrap();
//! assert_eq!(serde_json::to_string(&value).unwrap(), "[0,1,2]");
//!
//! let reply = session.run("var.zones = true");
//! assert_eq!(reply.errors()[0].summary(), "var.zones needs a number, but this is a bool");
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(test), deny(clippy::disallowed_methods, clippy::disallowed_types))]
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports, reason = "some of the core serves only the shell"))]
#![expect(clippy::mutable_key_type, reason = "the cells in a Value are a cache and origins, which its hash ignores")]

#[cfg(feature = "cli")]
mod compare;
mod config;
mod diagnostic;
mod dialect;
mod eval;
mod folder;
mod functions;
mod highlight;
mod host;
mod limits;
mod memory;
mod objects;
mod options;
#[cfg(feature = "playground")]
mod playground;
mod resolve;
mod secrecy;
mod session;
#[cfg(feature = "cli")]
mod shell;
mod suite;
mod syntax;
mod transcript;
mod validate;
mod value;

pub use diagnostic::{Diagnostic, Position};
/// The allocator that enforces the limit of memory. Not part of the library's API.
#[doc(hidden)]
pub use memory::Metered;
pub use options::Options;
/// For the page in `playground/`. Not part of the library's API.
#[cfg(feature = "playground")]
#[doc(hidden)]
pub use playground::Playground;
pub use session::{Reply, Session, Value};
/// The whole `tfsh` program, for its thin binary. Not part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use shell::main;
/// For the release script. Not part of the library's API.
#[cfg(feature = "manuals")]
#[doc(hidden)]
pub use shell::manuals::write_manuals;
