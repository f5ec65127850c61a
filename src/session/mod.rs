//! An entry to a reply. Nothing here knows of terminals or pipes.

mod answer;
mod argument;
mod assertion;
mod commands;
mod complete;
mod console;
mod contents;
mod cursor;
mod declare;
mod doc;
mod entries;
mod explain;
mod last;
mod layout;
mod lessons;
mod listing;
mod mocks;
mod modules;
mod needs;
mod overlay;
#[cfg(test)]
mod reference;
mod reply;
mod resources;
mod save;
mod secrecy;
mod show;
mod steps;
#[cfg(test)]
mod tests;
mod why;

use std::sync::Arc;

pub use answer::Value;
use complete::Completions;
pub(crate) use console::Console;
pub(crate) use cursor::Cursor;
pub(crate) use entries::Entries;
pub(crate) use lessons::lesson;
pub use reply::Reply;
pub(crate) use reply::{Answer, Request};
#[cfg(feature = "playground")]
pub(crate) use {complete::complete, lessons::LESSONS};

use crate::diagnostic::{Code, Diagnostic, Errors, Source, Span};
use crate::options::Options;
use crate::syntax::{Entry, Formula, parse_entry};

/// A Terraform folder, and the declarations that have been entered over it.
pub struct Session {
    console: Console,
    /// What a reload for the sake of completion found wrong, kept for the next entry.
    unreported: Errors,
}

impl Session {
    /// Reads the folder's configuration and variable values. It writes nothing and starts nothing.
    ///
    /// # Errors
    ///
    /// Every reason why the folder cannot be read or a given value does not fit its variable.
    pub fn open(options: Options) -> Result<Self, Vec<Diagnostic>> {
        let (session, faults) = Self::open_anyway(options).map_err(|error| vec![error])?;
        faults.or(session).map_err(|faults| faults.0)
    }

    /// Opens a session even if the folder's files are broken, and says how they are.
    pub(crate) fn open_anyway(options: Options) -> Result<(Self, Errors), Diagnostic> {
        Console::open(options).map(|(console, faults)| (Self { console, unreported: Errors::default() }, faults))
    }

    /// Runs each entry in the text, as a script would, and stops at the first that fails.
    pub fn run(&mut self, text: &str) -> Reply {
        let mut reply = Reply::default();
        run_script("<input>", text, &mut reply, |entry| self.run_entry(entry));
        reply
    }

    /// The value of one expression. Warnings wait for the next [`Session::run`].
    ///
    /// # Errors
    ///
    /// Every reason why the expression has no value.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value, Vec<Diagnostic>> {
        // A heredoc needs its last line end.
        let span = Source::new("<input>", format!("{expression}\n")).whole();
        let outcome = self.limited(|console| {
            let value = argument::expression_argument(&span)
                .map_err(Errors::from)
                .and_then(|formula| console.evaluate(&formula));
            let value = value.inspect_err(|_| secrecy::after_failure(console, &span.source))?;
            reply::refuse_type_inside(&value).map_err(|error| error.at(span.clone()))?;
            Ok(Value(value))
        });
        outcome.map_err(|errors| errors.0)
    }

    pub(crate) fn run_entry(&mut self, source: &Arc<Source>) -> Reply {
        let mut reply = Reply::default();
        self.fill(&mut reply, |console, reply| execute(console, source, 0, reply));
        reply
    }

    /// Like [`Self::run_entry`] for an entry that is already parsed. It fills an empty reply, which a loop can reuse.
    pub(crate) fn run_expression(&mut self, formula: Formula, reply: &mut Reply) {
        self.fill(reply, |console, reply| {
            let value = answer(console, &formula, reply);
            let value = value.inspect_err(|_| secrecy::after_failure(console, &formula.source))?;
            console.last.keep(value, formula);
            Ok(())
        });
    }

    fn fill(&mut self, reply: &mut Reply, work: impl FnOnce(&mut Console, &mut Reply) -> Result<(), Errors>) {
        reply.format = self.console.folder.options.format;
        if let Err(errors) = self.limited(|console| work(console, reply)) {
            reply.errors.add(errors);
        }
        let warnings = self.take_warnings();
        if !warnings.is_empty() {
            reply.warnings.splice(..0, warnings);
        }
    }

    /// Runs one entry's work, with its own allowance of steps.
    pub(crate) fn limited<T>(&mut self, work: impl FnOnce(&mut Console) -> Result<T, Errors>) -> Result<T, Errors> {
        let limits = self.console.folder.limits.clone();
        limits.cancellation.reset();
        limits.run_once(|| {
            let outcome = work(&mut self.console);
            // What was computed on the way to a limit would count against the next entry.
            if outcome.as_ref().is_err_and(Errors::is_fatal) {
                self.console.forget_values();
            }
            outcome
        })
    }

    /// Reads the folder again if any file that an answer has depended on has changed.
    pub(crate) fn refresh(&mut self) -> Errors {
        let earlier = std::mem::take(&mut self.unreported);
        self.console.reload().unwrap_or(earlier)
    }

    /// `before` and `after` are the text on either side of the cursor.
    pub(crate) fn complete(&mut self, before: &str, after: &str) -> Completions {
        self.unreported = self.refresh();
        self.limited(|console| Ok(complete::complete(console, before, after))).unwrap_or_default()
    }

    pub(crate) fn may_hold_secret(&self, entry: &Arc<Source>) -> bool {
        self.console.folder.limits.run(|| secrecy::may_hold_secret(&self.console, entry))
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<Diagnostic> {
        self.console.folder.warnings.take()
    }

    /// Errors for each `-var`, and warnings for each tfvars entry, that no variable has taken.
    pub(crate) fn unclaimed_inputs(&self) -> (Errors, Vec<Diagnostic>) {
        let (Console { evaluation, claimed, .. }, root) = (&self.console, self.console.root_module());
        let is_claimed = |name: &_| claimed.contains(name) || root.variable(name).is_some();
        evaluation.inputs.limits.run(|| evaluation.inputs.given.unclaimed(&root, is_claimed))
    }

    /// The address that `:scope` has moved to.
    pub(crate) fn scope(&self) -> Option<String> {
        self.console.scope().map(|scope| scope.span().text().to_owned())
    }
}

fn run_script(name: &str, text: &str, all: &mut Reply, mut run_entry: impl FnMut(&Arc<Source>) -> Reply) {
    for entry in Entries::split(name, text) {
        let Reply { answers, warnings, errors, request, .. } = run_entry(&entry);
        all.answers.extend(answers);
        all.warnings.extend(warnings);
        (all.errors, all.request) = (errors, request);
        if !all.errors.0.is_empty() || all.request == Some(Request::Quit) {
            break;
        }
    }
}

/// `scripts_open` counts the `:load`s that have led here.
fn execute(console: &mut Console, source: &Arc<Source>, scripts_open: usize, reply: &mut Reply) -> Result<(), Errors> {
    let outcome = parse_entry(source).map_err(Errors::from).and_then(|entry| {
        secrecy::before_entry(console, &entry, source);
        dispatch(console, entry, scripts_open, reply)
    });
    outcome.inspect_err(|_| secrecy::after_failure(console, source))
}

fn dispatch(console: &mut Console, entry: Entry, scripts_open: usize, reply: &mut Reply) -> Result<(), Errors> {
    match entry {
        Entry::Empty => Ok(()),
        Entry::Expression(formula) => answer(console, &formula, reply).map(|value| console.last.keep(value, formula)),
        Entry::Blocks(body) => declare::declare_blocks(console, &body),
        Entry::Local { name, formula } if console.is_in_child_module() => {
            mocks::replace_local(console, &name, &formula)
        }
        Entry::Local { name, formula } => declare::declare_local(console, name, formula),
        Entry::Assignment { target, formula } => mocks::assign(console, &target, &formula),
        Entry::Variable { name, span, ty, value } => declare::declare_variable(console, name, span, ty, value),
        Entry::Command { name, argument } => {
            commands::run(console, &name, &argument, reply)?;
            reply.script.take().map_or(Ok(()), |(name, text)| load(console, &name, &text, scripts_open + 1, reply))
        }
    }
}

#[inline(always)]
fn answer(console: &mut Console, formula: &Formula, reply: &mut Reply) -> Result<crate::value::Value, Errors> {
    let value = console.evaluate(formula)?;
    reply.add_value(&value, formula)?;
    Ok(value)
}

fn load(console: &mut Console, name: &Span, text: &str, scripts_open: usize, all: &mut Reply) -> Result<(), Errors> {
    const DEEPEST: usize = 16;
    if scripts_open > DEEPEST {
        let summary = format!("this passes tfsh's limit of {DEEPEST} scripts that load one another");
        return Err(Diagnostic::fatal(Code::Limit, summary).at(name.clone()).into());
    }
    let format = all.format;
    run_script(argument::file_argument(name), text, all, |entry| {
        let mut reply = Reply { format, ..Reply::default() };
        let outcome = execute(console, entry, scripts_open, &mut reply);
        reply.errors.keep(outcome);
        reply
    });
    // `exit` ends the script, not the console that loaded it.
    all.request = None;
    std::mem::take(&mut all.errors).or(())
}
