//! What entries and commands work on: a folder, the session's declarations over it, and their values.

use std::cell::OnceCell;
use std::rc::Rc;

use foldhash::HashSet;

use super::argument::expression_argument;
use super::last::Last;
use super::layout::COLUMNS;
use super::overlay::{Entered, Overlay};
use crate::config::{Address, Category, Declaration, FullAddress, Module};
use crate::diagnostic::{Diagnostic, Errors, Span};
use crate::folder::Folder;
use crate::limits;
use crate::options::Options;
use crate::resolve::{Assignments, Evaluation, Frame, Inputs, Mode, Place, refuse_unknown_instances, variables};
use crate::secrecy::{self, Comparisons};
use crate::syntax::Formula;
use crate::value::{Text, Value};

pub struct Console {
    pub folder: Folder,
    pub overlay: Overlay,
    pub evaluation: Evaluation,
    /// The address given to `:scope`.
    scope: Option<Formula>,
    /// Where that address leads, until something changes.
    place: OnceCell<Place>,
    /// The variables that the session has declared at some time, which a `-var` may be meant for.
    pub claimed: HashSet<Text>,
    pub comparisons: Comparisons,
    pub last: Last,
}

impl Console {
    /// Opens even if the folder's files are broken, and says how they are.
    pub fn open(options: Options) -> Result<(Self, Errors), Diagnostic> {
        let folder = Folder::find(options)?;
        folder.limits.cancellation.reset();
        folder.limits.clone().run(|| {
            let inputs = folder.read().unwrap_or_else(|fault| folder.broken(fault));
            let root = inputs.configuration.root.clone();
            let (overlay, scope, place, claimed, comparisons, last) = Default::default();
            let mut console = Self {
                folder,
                overlay,
                evaluation: Evaluation::new(inputs, root),
                scope,
                place,
                claimed,
                comparisons,
                last,
            };
            console.keep_all_marks();
            let faults = console.faults();
            Ok((console, faults))
        })
    }

    /// Reads the folder again if any file that an answer has depended on has changed, and says what is wrong with it.
    pub fn reload(&mut self) -> Option<Errors> {
        let changed = self.folder.take_changes()?;
        self.folder.limits.cancellation.reset();
        self.folder.limits.clone().run(|| {
            let read = self.folder.read().unwrap_or_else(|fault| self.folder.broken(fault));
            let Inputs { assigned, assignments, mode, planned_at, .. } = self.evaluation.inputs.clone();
            let root = self.overlay.laid_over(&read.configuration.root);
            self.place.take();
            self.evaluation.reread(Inputs { assigned, assignments, mode, planned_at, ..read }, root, &changed);
            self.keep_all_marks();
            Some(self.faults())
        })
    }

    /// Why the folder cannot be read, or a given value does not fit its variable.
    fn faults(&self) -> Errors {
        let (Evaluation { inputs, root, .. }, module) = (&self.evaluation, self.root_module());
        let mut faults = inputs.configuration.fault.clone().unwrap_or_default();
        let given = module.variables().filter(|variable| inputs.given.winner(&variable.name).is_some());
        given.for_each(|variable| drop(faults.keep(variables::converted(&self.evaluation, root, variable))));
        faults
    }

    /// The folder's root module, with the session's declarations in it.
    pub fn root_module(&self) -> Rc<Module> {
        self.evaluation.root.module()
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        let value = self.frame(self.place()?, &self.evaluation).evaluate(formula)?;
        if !value.is_wholly_known() {
            refuse_unknown_instances(&self.evaluation, |traced| self.evaluate_in(traced, formula))?;
        }
        Ok(value)
    }

    /// Puts a question to a copy of the console's evaluation.
    pub fn evaluate_in(&self, evaluation: &Evaluation, formula: &Formula) -> Result<Value, Errors> {
        self.frame(&Place::find(evaluation, self.scope())?, evaluation).evaluate(formula)
    }

    /// What names mean in an entry.
    pub fn frame<'a>(&'a self, place: &'a Place, evaluation: &'a Evaluation) -> Frame<'a> {
        Frame { extras: self.last.bindings(), ..place.frame(evaluation) }
    }

    /// What a command is to explain. For `_`, that is the last question, as long as it has the same answer.
    pub fn question(&self, argument: &Span) -> Result<Formula, Diagnostic> {
        let formula = expression_argument(argument)?;
        let earlier = self.last.behind(&formula);
        let still_true = earlier.filter(|(question, answer)| self.evaluate(question).is_ok_and(|now| now == **answer));
        Ok(still_true.map_or(formula, |(question, _)| question.clone()))
    }

    /// The width that a command's answer is cut to. `None` away from a terminal, where it is whole.
    pub fn columns(&self) -> Option<usize> {
        self.folder.options.shortens_listings.then_some(COLUMNS)
    }

    pub fn scope(&self) -> Option<&Formula> {
        self.scope.as_ref()
    }

    pub fn set_scope(&mut self, scope: Option<Formula>) -> Result<(), Errors> {
        self.place = Place::find(&self.evaluation, scope.as_ref())?.into();
        self.scope = scope;
        Ok(())
    }

    #[inline]
    pub fn place(&self) -> Result<&Place, Errors> {
        self.place.get().map_or_else(|| self.find_place(), Ok)
    }

    #[cold]
    fn find_place(&self) -> Result<&Place, Errors> {
        let place = Place::find(&self.evaluation, self.scope())?;
        Ok(self.place.get_or_init(|| place))
    }

    pub fn is_in_child_module(&self) -> bool {
        self.scope().and_then(|scope| scope.expr.as_reference()).is_some_and(|scope| scope.root == "module")
    }

    /// `change` may add and remove only assignments to these targets.
    pub fn reassign<'a>(
        &mut self,
        targets: impl IntoIterator<Item = &'a FullAddress>,
        change: impl FnOnce(&mut Assignments),
    ) {
        self.place.take();
        self.evaluation.reassign(targets, change);
    }

    pub fn set_mode(&mut self, mode: Mode) {
        if mode != self.evaluation.inputs.mode {
            self.evaluation.inputs.mode = mode;
            self.forget_values();
        }
    }

    pub fn forget_values(&mut self) {
        self.place.take();
        self.evaluation = self.evaluation.with(|_| {});
    }

    /// Replaces what the session has entered for an address, and returns what it had before.
    pub fn set(&mut self, address: &Address, entered: Option<Entered>) -> Option<Entered> {
        self.place.take();
        if address.category == Category::Variable {
            self.evaluation.assign(&address.name, entered.as_ref().and_then(|entered| entered.value.clone()));
        }
        let earlier = self.overlay.set(address, entered);
        let declaration = self.overlay.declaration(address, &self.evaluation.inputs.configuration.root);
        self.evaluation.declare(address, declaration);
        self.keep_marks(address);
        earlier
    }

    /// Gives the variable that is now in force at an address the marks that it has had.
    fn keep_marks(&mut self, address: &Address) {
        let Some(Declaration::Variable(declared)) = self.root_module().declarations.get(address).cloned() else {
            return;
        };
        let (Inputs { given, assigned, warnings, .. }, name) = (&self.evaluation.inputs, &address.name);
        let kept = self.folder.files.secrets.kept(&declared, warnings);
        let supplies = given.spans(name).chain(assigned.get(name).map(|(_, span)| span.clone()));
        secrecy::in_supplies(kept.as_ref().unwrap_or(&declared), supplies);
        if let Some(kept) = kept {
            self.evaluation.declare(address, Some(Declaration::Variable(Rc::new(kept))));
        }
    }

    fn keep_all_marks(&mut self) {
        for name in self.folder.files.secrets.names() {
            self.keep_marks(&Address::new(Category::Variable, name));
        }
    }
}

/// Freeing nested syntax and values recurses as deeply as making them did.
impl Drop for Console {
    fn drop(&mut self) {
        limits::with_stack(|| {
            self.place.take();
            (self.overlay, self.scope, self.comparisons, self.last) = Default::default();
            self.evaluation = Evaluation::new(self.folder.broken(Errors::default()), Rc::default());
        });
    }
}
