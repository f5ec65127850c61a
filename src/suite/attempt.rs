//! One run: its plan, its apply, and then its assertions.

use std::rc::Rc;

use super::aftermath::Aftermath;
use super::assertions;
use super::options::{Expected, targeted};
use super::providers::{Cast, Providers, State};
use super::report::Verdict;
use super::variables::FileScope;
use super::walk::{Checkable, Walk};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::objects::Layers;
use crate::resolve::{Evaluation, Inputs, Mode};
use crate::value::Value;

/// All that a run has come to.
#[derive(Default)]
pub struct Attempt {
    /// These end the file.
    pub errors: Errors,
    /// Expected failures that did not come.
    pub missing: Vec<Diagnostic>,
    /// The assertions that are false, with their messages.
    pub failures: Vec<(String, Diagnostic)>,
    pub doubts: Errors,
    /// Whether more than an assertion is in doubt.
    pub is_unsure_of_state: bool,
    pub outputs: Option<Value>,
    /// What an apply has left.
    pub state: Option<State>,
    /// Those of its last evaluation.
    pub inputs: Option<Inputs>,
}

impl Attempt {
    /// A run that did not get as far as a plan.
    pub fn stopped(faults: Errors) -> Self {
        let mut attempt = Self { is_unsure_of_state: true, ..Self::default() };
        attempt.add(faults);
        attempt
    }

    /// `inputs` hold the run's variables.
    pub fn make(cast: Rc<Cast>, inputs: Inputs, before: Rc<State>, file: &FileScope) -> Result<Self, Errors> {
        let (run, notes) = (cast.run(), &cast.notes);
        let (expected, order) = (Expected::of(run)?, targeted(run, &cast.outline)?);
        let before = moved(&cast, before, &inputs)?;
        let walk = |providers: Rc<Providers>, is_applying: bool| {
            let mode = if run.options.only_refreshes { Mode::State } else { Mode::Plan };
            let (objects, listener) = (Layers(vec![providers.clone()]), Some(notes.clone() as _));
            let inputs = Inputs { mode, objects, listener, is_applying, ..inputs.clone() };
            let evaluation = Evaluation::new(inputs, cast.outline.parts[0].module.clone());
            Walk::through(&order, if notes.is_traced { evaluation.traced() } else { evaluation }, providers)
        };
        let (mut attempt, mut last) = (Self::default(), walk(Providers::planning(cast.clone(), before.clone()), false));
        let mut is_finished = true;
        if run.applies {
            // Checks count only once the apply is over.
            for failure in last.failures.iter().filter(|failure| !matches!(failure.owner, Checkable::Check(_))) {
                attempt.add(match expected.matching(failure) {
                    Some(_) => failure
                        .error
                        .clone()
                        .hint("this is expected, but leaves no plan to apply: use `command = plan`"),
                    None => failure.error.clone(),
                });
            }
            is_finished = attempt.errors.0.is_empty() && last.errors.0.is_empty();
            if is_finished {
                // What the plan could not know, the apply may.
                notes.forget_doubts_about_conditions();
                last = walk(last.providers.applying(), true);
                attempt.state = Some(last.state());
            }
        }
        attempt.add(last.errors.clone());
        if is_finished {
            let (unexpected, missing) = expected.compare(&last.failures);
            attempt.add(Errors(unexpected));
            attempt.missing = if attempt.errors.0.is_empty() { missing } else { Vec::new() };
        }
        attempt.add(notes.take_doubts());
        attempt.is_unsure_of_state = !attempt.doubts.0.is_empty();
        attempt.conclude(&last, file);
        attempt.add(notes.take_doubts());
        Ok(attempt)
    }

    fn conclude(&mut self, walk: &Walk, file: &FileScope) {
        let (run, aftermath) = (walk.providers.cast.run(), Aftermath::new(walk, file));
        self.inputs = Some(walk.evaluation.inputs.clone());
        if !self.errors.0.is_empty() {
            return;
        }
        self.outputs = Some(aftermath.outputs());
        // A failure that is missing may come from what is in doubt.
        if !self.missing.is_empty() && self.is_unsure_of_state {
            return self.missing.clear();
        }
        if !self.missing.is_empty() && (!run.applies || walk.providers.cast.dialect() == Dialect::OpenTofu) {
            return self.errors.add(Errors(std::mem::take(&mut self.missing)));
        }
        for assertion in &run.assertions {
            match assertions::check(assertion, walk, &aftermath) {
                Ok(failure) => self.failures.extend(failure),
                Err(faults) => self.add(faults),
            }
        }
    }

    fn add(&mut self, faults: impl Into<Errors>) {
        for fault in faults.into().0 {
            // A limit of tfsh's, or a broken file of schemas, says nothing of Terraform's verdict.
            let is_doubt = fault.is(Code::Undecided) || fault.is(Code::Schema) || fault.is_fatal();
            if is_doubt { &mut self.doubts } else { &mut self.errors }.add(fault);
        }
    }

    /// Takes back all that it has found, as any of it may be due to what is in doubt.
    pub fn withdraw(&mut self, doubt: Diagnostic) {
        let (doubts, inputs) = (std::mem::take(&mut self.doubts), self.inputs.take());
        *self = Self { doubts, inputs, is_unsure_of_state: true, ..Self::default() };
        self.doubts.add(doubt);
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            _ if !self.errors.0.is_empty() => Verdict::Error,
            _ if !self.failures.is_empty() || !self.missing.is_empty() => Verdict::Fail,
            _ if !self.doubts.0.is_empty() => Verdict::Undecided,
            _ => Verdict::Pass,
        }
    }

    /// Why it has its verdict.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        const MOST_DOUBTS: usize = 3;
        let failures = self.failures.iter().map(|(_, error)| error);
        let doubts = self.doubts.0.iter().take(MOST_DOUBTS);
        failures.chain(&self.missing).chain(&self.errors.0).chain(doubts).cloned().collect()
    }
}

/// The state with each object at the address that `moved` blocks give it.
fn moved(cast: &Rc<Cast>, state: Rc<State>, inputs: &Inputs) -> Result<Rc<State>, Errors> {
    let objects = Layers(vec![Providers::planning(cast.clone(), state.clone())]);
    let evaluation = Evaluation::new(Inputs { objects, ..inputs.clone() }, inputs.configuration.root.clone());
    Ok(Rc::new(evaluation.moved()?.sources.iter().map(|(to, from)| (to.clone(), state[from].clone())).collect()))
}
