//! An entry to a reply. Nothing here knows of terminals or pipes.

mod commands;
mod complete;
mod cursor;
mod declare;
mod doc;
mod entries;
mod explain;
mod lessons;
mod listing;
mod options;
mod overlay;
#[cfg(test)]
mod reference;
mod reply;
mod save;
mod secrecy;
mod why;

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use cursor::Cursor;
pub(crate) use entries::Entries;
use foldhash::HashSet;
pub(crate) use lessons::lesson;
pub(crate) use options::Format;
pub use options::Options;
use overlay::Overlay;
pub use reply::Reply;
pub(crate) use reply::{Answer, Request};

use crate::config::{Files, Folder, conceal_if_suspect, unreadable};
use crate::diagnostic::{Diagnostic, Errors, Range, Source};
use crate::limits;
use crate::resolve::{Mode, Place, World};
use crate::syntax::{Entry, Formula, parse_entry};
use crate::value::text::continues_identifier;
use crate::value::{Text, Value};

/// A Terraform folder, and the declarations that have been entered over it.
pub struct Session {
    options: Options,
    limits: limits::Limits,
    folder: Rc<Folder>,
    overlay: Overlay,
    /// The address given to `:scope`.
    scope: Option<Formula>,
    /// The values computed so far, dropped whenever they might change.
    world: OnceCell<World>,
    place: OnceCell<Place>,
    /// The variables that the session has declared at some time, which a `-var` may be meant for.
    claimed: HashSet<Text>,
    warnings: Vec<Diagnostic>,
    /// What a reload for the sake of completion found wrong, kept for the next entry.
    unreported: Errors,
    scripts_open: usize,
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
        let started_in = options.host.working_folder().map_err(|error| unreadable("the working folder", &error))?;
        let base = match &options.folder {
            Some(folder) => options
                .host
                .resolve(&started_in.join(folder))
                .map_err(|error| unreadable(&format!("the folder {}", folder.display()), &error))?,
            None => started_in.clone(),
        };
        let folder = Rc::new(Folder::empty(Rc::new(Files::new(options.host.clone(), base, started_in))));
        let mut session = Self {
            limits: limits::Limits {
                bounds: options.host.bounds(),
                cancellation: options.cancellation.clone().unwrap_or_default(),
            },
            options,
            overlay: Overlay::new(folder.root.clone()),
            folder,
            scope: None,
            world: OnceCell::new(),
            place: OnceCell::new(),
            claimed: HashSet::default(),
            warnings: Vec::new(),
            unreported: Errors::default(),
            scripts_open: 0,
        };
        let faults = session.load();
        Ok((session, faults))
    }

    /// Runs each entry in the text, as a script would, and stops at the first that fails.
    pub fn run(&mut self, text: &str) -> Reply {
        let mut reply = Reply::default();
        self.run_script("<input>", text, &mut reply);
        reply
    }

    fn run_script(&mut self, name: &str, text: &str, all: &mut Reply) {
        for entry in Entries::split(name, text) {
            let Reply { answers, warnings, errors, request } = self.run_entry(&entry);
            all.answers.extend(answers);
            all.warnings.extend(warnings);
            (all.errors, all.request) = (errors, request);
            if !all.errors.0.is_empty() || all.request == Some(Request::Quit) {
                break;
            }
        }
    }

    pub(crate) fn run_entry(&mut self, source: &Arc<Source>) -> Reply {
        let mut reply = Reply::default();
        self.as_entry(source, &mut reply, |session, reply| session.execute(source, reply));
        reply
    }

    /// Like [`Self::run_entry`] for an entry that is already parsed. It fills an empty reply, which a loop can reuse.
    pub(crate) fn run_expression(&mut self, formula: &Formula, reply: &mut Reply) {
        self.as_entry(&formula.source, reply, |session, reply| session.answer(formula, reply));
    }

    fn as_entry(
        &mut self,
        source: &Arc<Source>,
        reply: &mut Reply,
        work: impl FnOnce(&mut Self, &mut Reply) -> Result<(), Errors>,
    ) {
        if self.scripts_open == 0 {
            self.limits.cancellation.reset();
        }
        if self.sets_secret_variable(&source.text) {
            source.whole().conceal();
        }
        if let Err(errors) =
            if self.scripts_open == 0 { self.limits.clone().run(|| work(self, reply)) } else { work(self, reply) }
        {
            reply.errors.add(errors);
        }
        // What was computed on the way to a limit would count against the next entry.
        if reply.errors.is_fatal() {
            limits::with_stack(|| self.forget_values());
        }
        reply.warnings.splice(..0, self.take_warnings());
    }

    fn execute(&mut self, source: &Arc<Source>, reply: &mut Reply) -> Result<(), Errors> {
        match parse_entry(source).inspect_err(|_| conceal_broken_entry(source))? {
            Entry::Empty => Ok(()),
            Entry::Expression(formula) => self.answer(&formula, reply),
            Entry::Blocks(body) => self.declare_blocks(&body),
            Entry::Local { name, formula } => self.declare_local(name, formula),
            Entry::Variable { name, span, ty, value } => self.declare_variable(name, span, ty, value),
            Entry::Command { name, argument } => self.command(&name, &argument, reply),
        }
    }

    fn answer(&self, formula: &Formula, reply: &mut Reply) -> Result<(), Errors> {
        Ok(reply.add_value(&self.evaluate(formula)?, &formula.span(), self.options.format)?)
    }

    /// Judged by the text alone, as an entry that does not parse may spell out a secret too.
    fn sets_secret_variable(&self, text: &str) -> bool {
        let Some(rest) = text.trim_start().strip_prefix("var.") else { return false };
        let (name, rest) = rest.split_at(rest.find(|c| !continues_identifier(c)).unwrap_or(rest.len()));
        let rest = rest.trim_start();
        let is_assignment = rest.starts_with(':')
            || (rest.contains('=') && !rest.starts_with("==") && rest.starts_with(['=', '.', '[']));
        is_assignment && self.overlay.merged.variable(&name.into()).is_some_and(|variable| variable.is_secret())
    }

    fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        self.place()?.frame(self.world()).evaluate(formula)
    }

    fn world(&self) -> &World {
        self.world.get_or_init(|| self.new_world(if self.options.is_planning { Mode::Plan } else { Mode::State }))
    }

    fn new_world(&self, mode: Mode) -> World {
        World::new(self.folder.clone(), self.overlay.merged.clone(), self.overlay.assigned.clone(), mode)
    }

    fn place(&self) -> Result<&Place, Errors> {
        if let Some(place) = self.place.get() {
            return Ok(place);
        }
        let place = self.world().place(self.scope.as_ref())?;
        Ok(self.place.get_or_init(|| place))
    }

    fn forget_values(&mut self) {
        self.place.take();
        self.world.take();
    }

    /// Reads the folder anew, and returns what is wrong with it.
    fn load(&mut self) -> Errors {
        if self.options.folder.is_none() {
            return Errors::default();
        }
        self.limits.cancellation.reset();
        self.limits.clone().run(|| {
            let files = self.folder.files.clone();
            let loaded = Folder::load(files.clone(), &self.options.surroundings);
            let mut faults = loaded.as_ref().err().cloned().unwrap_or_default();
            let folder = loaded.unwrap_or_else(|fault| Folder::broken(files, fault));
            self.forget_values();
            self.folder = Rc::new(folder.after(&self.folder));
            self.overlay = self.overlay.moved_onto(self.folder.root.clone());
            let world = self.world();
            let given = || {
                self.overlay.merged.variables().filter(|variable| self.folder.inputs.winner(&variable.name).is_some())
            };
            given().for_each(|variable| self.folder.inputs.conceal_for(variable));
            given().for_each(|variable| drop(faults.keep(world.converted_variable(&world.root, variable))));
            faults
        })
    }

    /// Reads the folder again if any file that an answer has depended on has changed.
    pub(crate) fn refresh(&mut self) -> Errors {
        let earlier = std::mem::take(&mut self.unreported);
        if !self.folder.files.take_changes().is_empty() { self.load() } else { earlier }
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<Diagnostic> {
        let mut warnings = self.folder.take_warnings();
        warnings.append(&mut self.warnings);
        warnings
    }

    /// Errors for each `-var`, and warnings for each tfvars entry, that no variable has taken.
    pub(crate) fn unclaimed_inputs(&self) -> (Errors, Vec<Diagnostic>) {
        let root = &self.overlay.merged;
        self.folder.inputs.unclaimed(root, |name| self.claimed.contains(name) || root.variable(name).is_some())
    }

    /// The address that `:scope` has moved to.
    pub(crate) fn scope(&self) -> Option<String> {
        self.scope.as_ref().map(|scope| scope.span().text().to_owned())
    }
}

fn conceal_broken_entry(source: &Arc<Source>) {
    conceal_if_suspect(source.whole());
    // A mistake can end a block early, before the line that says it is sensitive.
    let is_cut_short = source.text.trim_start().starts_with("variable") && !source.text.trim_end().ends_with('}');
    if let Some(start) = source.text.find("default").filter(|_| is_cut_short) {
        source.span(Range::new(start, source.text.len())).conceal();
    }
}

/// Freeing nested syntax and values recurses as deeply as making them did.
impl Drop for Session {
    fn drop(&mut self) {
        limits::with_stack(|| {
            self.forget_values();
            self.folder = Rc::new(Folder::empty(self.folder.files.clone()));
            (self.overlay, self.scope) = (Overlay::new(self.folder.root.clone()), None);
        });
    }
}
