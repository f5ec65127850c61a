//! The runs of one file, and the states and outputs that pass between them.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::config::GivenValues;
use crate::diagnostic::{Code, Diagnostic, Errors, Warnings};
use crate::objects::ProviderName;
use crate::resolve::Inputs;
use crate::suite::attempt::Attempt;
use crate::suite::file::TestFile;
use crate::suite::gaps::{INSTALL_IT, doubt, file_read};
use crate::suite::notes::Notes;
use crate::suite::options::replaced;
use crate::suite::order::Subject;
use crate::suite::providers::{Cast, State, given_providers, settings};
use crate::suite::stage::{Stage, Stages};
use crate::suite::variables::FileScope;
use crate::value::{Text, Value};

pub struct Series<'a> {
    pub file: Rc<TestFile>,
    /// Of each run.
    pub subjects: Vec<Subject>,
    pub scope: FileScope<'a>,
    /// Once a run has met something that tfsh lacks, later ones may meet it too.
    pub is_traced: bool,
    pub measures_coverage: bool,
    /// Of each real provider so far.
    settings: HashMap<ProviderName, Value>,
    /// By key. An error says why a state is in doubt.
    states: HashMap<Text, Result<Rc<State>, Diagnostic>>,
    /// Some apply has left out what may write files.
    has_left_undone: bool,
}

impl<'a> Series<'a> {
    /// Loads the module of each run.
    pub fn new(stages: &'a Stages, file: TestFile, given: &'a GivenValues) -> Result<Self, Errors> {
        let (main, mut errors, mut seen) = (&stages.inputs.configuration.root, Errors::default(), HashSet::default());
        let mut subjects = Vec::new();
        for run in &file.runs {
            let stage = errors.keep(stages.of(&file.path, run)).flatten();
            stage
                .iter()
                .filter(|stage| seen.insert(Rc::as_ptr(stage)))
                .for_each(|stage| file.conceal_for(stage.module()));
            let providers = stage.as_ref().map(|stage| given_providers(&file, run, main, stage.module()));
            subjects.push(Subject { stage, providers: providers.unwrap_or_default() });
        }
        let (file, scope) = (Rc::new(file), FileScope::new(&stages.inputs, given));
        let (is_traced, measures_coverage, settings, states, has_left_undone) = Default::default();
        errors.or(Self { file, subjects, scope, is_traced, measures_coverage, settings, states, has_left_undone })
    }

    /// Evaluates the settings of a `provider` block, or else the mocks of a `mock_provider`.
    pub fn configure(&mut self, name: &ProviderName) -> Result<(), Errors> {
        let (provider, mut errors) = (&self.file.providers[name], Errors::default());
        self.scope.limits.run(|| match &provider.mocks {
            Some(mocks) => mocks.iter().for_each(|(_, mock)| _ = errors.keep(mock.evaluate(&self.scope.outside))),
            None => _ = self.settings.insert(name.clone(), settings(&provider.block.body, &self.scope, &mut errors)),
        });
        errors.0.retain(|error| !error.is(Code::Undecided));
        errors.or(())
    }

    pub fn run(&mut self, position: usize) -> (Attempt, Rc<Notes>) {
        let (file, (mut attempt, mut notes)) = (self.file.clone(), self.attempt(position));
        if notes.has_gaps.get() && !self.is_traced {
            self.is_traced = true;
            (attempt, notes) = self.attempt(position);
        }
        let (run, stage) = (&file.runs[position], self.subjects[position].stage.as_ref());
        self.has_left_undone |= notes.has_left_undone.get();
        if let Some(span) = stage.filter(|_| self.has_left_undone).and_then(|stage| file_read(run, &stage.outline)) {
            attempt.withdraw(doubt("this reads the disk, which an apply by Terraform may have changed", &span));
        }
        self.scope.outputs.insert(run.name.clone(), attempt.outputs.clone());
        if run.applies && attempt.is_unsure_of_state {
            let reason = format!("this needs the state that run.{} leaves, which tfsh is not sure of", run.name);
            let earlier = self.states.remove(&run.state_key).and_then(Result::err);
            self.states.insert(run.state_key.clone(), Err(earlier.unwrap_or_else(|| doubt(reason, &run.span))));
        } else if let Some(state) = attempt.state.take() {
            self.states.insert(run.state_key.clone(), Ok(Rc::new(state)));
        }
        (attempt, notes)
    }

    fn attempt(&self, position: usize) -> (Attempt, Rc<Notes>) {
        let (notes, warnings) = (Rc::new(Notes::new(self.is_traced, self.measures_coverage)), Rc::default());
        let outcome = match &self.subjects[position].stage {
            Some(stage) => stage.inputs.limits.run(|| self.on_stage(stage, position, &notes, &warnings)),
            None => {
                Err(doubt("this run's module is not installed", &self.file.runs[position].span).hint(INSTALL_IT).into())
            }
        };
        let is_gap = |warning: &Diagnostic| warning.is(Code::ProviderFunction) || warning.is(Code::ModuleNotInstalled);
        notes.has_gaps.set(notes.has_gaps.get() || warnings.take().iter().any(is_gap));
        (outcome.unwrap_or_else(Attempt::stopped), notes)
    }

    fn on_stage(
        &self,
        stage: &Stage,
        position: usize,
        notes: &Rc<Notes>,
        warnings: &Rc<Warnings>,
    ) -> Result<Attempt, Errors> {
        let (run, given) = (&self.file.runs[position], self.subjects[position].providers.clone());
        stage.validate(given.keys().cloned().collect(), &run.span)?;
        let assigned = Rc::new(self.scope.assigned(run, stage.module())?);
        for (_, mock) in run.overrides.iter().chain(self.file.overrides.iter()) {
            mock.evaluate(&self.scope.outside)?;
        }
        let before = self.states.get(&run.state_key).cloned().transpose()?.unwrap_or_default();
        let cast = Cast {
            file: self.file.clone(),
            position,
            outline: stage.outline.clone(),
            given,
            settings: self.settings.clone(),
            replaced: replaced(run)?,
            computed: stage.inputs.objects.clone(),
            files: stage.inputs.configuration.files.clone(),
            notes: notes.clone(),
        };
        let inputs = Inputs { assigned, given: Rc::default(), warnings: warnings.clone(), ..stage.inputs.clone() };
        Attempt::make(Rc::new(cast), inputs, before, &self.scope)
    }
}
