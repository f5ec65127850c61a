//! Tells the owner of secrecy what the session's names mean.

use std::sync::Arc;

use super::console::Console;
use crate::diagnostic::Source;
use crate::eval::Scope;
use crate::resolve::Frame;
use crate::secrecy::{self, Names};
use crate::syntax::Entry;

pub fn before_entry(console: &Console, entry: &Entry, source: &Arc<Source>) {
    if !matches!(entry, Entry::Expression(_) | Entry::Empty) {
        with_names(console, |names| secrecy::in_entry(entry, source, names, &console.comparisons));
    }
}

#[cold]
pub fn after_failure(console: &Console, source: &Arc<Source>) {
    with_names(console, |names| secrecy::in_failed_entry(source, names, &console.comparisons));
}

pub fn may_hold_secret(console: &Console, entry: &Arc<Source>) -> bool {
    // While the folder cannot be read, any variable may be a sensitive one.
    let is_broken = console.evaluation.inputs.configuration.fault.is_some();
    (is_broken && entry.text.contains("var") && entry.text.contains('='))
        || with_names(console, |names| secrecy::may_spell_a_secret(entry, names))
}

/// An entry's names are those of the scope, and an earlier declaration's those of the root module.
fn with_names<T>(console: &Console, work: impl FnOnce(&Names) -> T) -> T {
    let evaluation = &console.evaluation;
    let root = Frame { is_console_entry: true, ..Frame::new(evaluation, &evaluation.root) };
    let scoped = console.place().ok().map(|place| console.frame(place, evaluation));
    let scopes = scoped.iter().chain([&root]).map(|frame| frame as &dyn Scope).collect();
    work(&Names { secrets: &console.folder.files.secrets, scopes })
}
