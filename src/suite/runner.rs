//! Takes one file's variables, providers and runs in their order, and carries states and outputs between them.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use foldhash::{HashMap, HashSet};

use super::attempt::Attempt;
use super::file::{Run, TestFile};
use super::gaps::{INSTALL_IT, doubt, file_read};
use super::notes::Notes;
use super::options::{Expected, replaced};
use super::order::{Subject, Task, tasks};
use super::providers::{Cast, State, given_providers};
use super::report::{FileReport, RunReport, Verdict};
use super::stage::Stages;
use super::variables::FileScope;
use crate::config::GivenValues;
use crate::diagnostic::{Code, Diagnostic, Errors, Warnings};
use crate::resolve::Inputs;
use crate::value::Text;

pub struct Runner<'a> {
    pub file: Rc<TestFile>,
    pub subjects: Vec<Subject>,
    pub scope: FileScope<'a>,
    /// By key. An error says why a state is in doubt.
    states: HashMap<Text, Result<Rc<State>, Diagnostic>>,
    /// Once a run has met something that tfsh lacks, later ones may meet it too.
    pub is_traced: bool,
    /// Some apply has left out a provisioner or a real provider, so the disk may not be as Terraform would leave it.
    has_left_undone: bool,
    measures_coverage: bool,
    report: FileReport,
}

impl<'a> Runner<'a> {
    pub fn new(stages: &'a Stages, file: TestFile, given: &'a GivenValues) -> Result<Self, Errors> {
        let (configuration, mut errors, mut subjects) = (&stages.inputs.configuration, Errors::default(), Vec::new());
        let mut concealed_for = HashSet::default();
        for run in &file.runs {
            let stage = errors.keep(stages.of(&file.path, run)).flatten();
            if let Some(stage) = stage.as_ref().filter(|stage| concealed_for.insert(Rc::as_ptr(stage))) {
                file.conceal_for(stage.module());
            }
            let providers =
                stage.as_ref().map(|stage| given_providers(&file, run, &configuration.root, stage.module()));
            subjects.push(Subject { stage, providers: providers.unwrap_or_default() });
        }
        let run_names = file.runs.iter().map(|run| run.name.to_string()).collect();
        let report = FileReport { path: file.path.clone(), run_names, ..FileReport::default() };
        let (scope, states) = (FileScope::new(&stages.inputs, given), HashMap::default());
        errors.or(Self {
            file: Rc::new(file),
            subjects,
            scope,
            states,
            is_traced: false,
            has_left_undone: false,
            measures_coverage: false,
            report,
        })
    }

    pub fn run_all(mut self, measures_coverage: bool, clock: &dyn Fn() -> Duration) -> FileReport {
        self.measures_coverage = measures_coverage;
        let fault = |run: &Run| Expected::of(run).err().or_else(|| self.file.missing_provider(run));
        // Terraform reports no other run of such a file.
        if let Some((position, error)) = self.file.runs.iter().enumerate().find_map(|(at, run)| Some((at, fault(run)?)))
        {
            self.record(position, &Attempt::stopped(error.into()), (clock(), Duration::ZERO));
        } else if let Err(error) = self.run_until(None, clock) {
            self.break_file(error.into());
        }
        self.report
    }

    /// Stops before the run at this position.
    pub fn run_until(&mut self, stop: Option<usize>, clock: &dyn Fn() -> Duration) -> Result<(), Diagnostic> {
        let (file, mut verdicts) = (self.file.clone(), HashMap::<Task, Verdict>::default());
        for (task, needs) in tasks(&file, &self.subjects)? {
            let is_skipped = needs.iter().any(|need| verdicts[need].stops_later_runs());
            let verdict = match &task {
                Task::Run(position) if stop == Some(*position) => break,
                Task::Run(position) if is_skipped => {
                    self.report.runs.push(RunReport::skipped(&file.runs[*position].name));
                    Verdict::Skip
                }
                Task::Run(position) => {
                    let (started, attempt) = (clock(), self.run(*position));
                    self.record(*position, &attempt, (started, clock().saturating_sub(started)));
                    attempt.verdict()
                }
                _ if is_skipped => Verdict::Skip,
                Task::Variable(name) => {
                    let outcome = self.scope.define(name, &file.variables[name]);
                    outcome.map_or_else(|errors| self.break_file(errors), |()| Verdict::Pass)
                }
                Task::Provider(name) => {
                    let outcome = self.scope.configure(name, &file.providers[name]);
                    outcome.map_or_else(|errors| self.break_file(errors), |()| Verdict::Pass)
                }
            };
            verdicts.insert(task, verdict);
        }
        Ok(())
    }

    /// What has kept some run so far from starting or ending.
    pub fn earlier_errors(&self) -> Vec<Diagnostic> {
        let broken = self.report.runs.iter().filter(|run| run.verdict == Verdict::Error);
        self.report.diagnostics.iter().chain(broken.flat_map(|run| &run.diagnostics)).cloned().collect()
    }

    fn break_file(&mut self, errors: Errors) -> Verdict {
        self.report.is_broken = true;
        self.report.diagnostics.extend(errors.0);
        Verdict::Error
    }

    pub fn run(&mut self, position: usize) -> Attempt {
        let (file, mut notes) = (self.file.clone(), self.notes());
        let (run, mut attempt) = (&file.runs[position], self.attempt(position, &notes));
        if notes.has_gaps.get() && !self.is_traced {
            self.is_traced = true;
            notes = self.notes();
            attempt = self.attempt(position, &notes);
        }
        self.has_left_undone |= notes.has_left_undone.get();
        if self.has_left_undone
            && let Some(span) = self.subjects[position].stage.as_ref().and_then(|stage| file_read(run, &stage.outline))
        {
            attempt.withdraw(doubt(
                "this reads the disk, which an apply that tfsh has left out may have changed".to_owned(),
                &span,
            ));
        }
        self.scope.outputs.insert(run.name.clone(), attempt.outputs.clone());
        if run.applies && attempt.is_unsure_of_state {
            let reason = format!("this needs the state that run.{} leaves, which tfsh is not sure of", run.name);
            let state = self.states.remove(&run.state_key).and_then(Result::err);
            self.states.insert(run.state_key.clone(), Err(state.unwrap_or_else(|| doubt(reason, &run.span))));
        } else if let Some(state) = attempt.state.take() {
            self.states.insert(run.state_key.clone(), Ok(Rc::new(state)));
        }
        self.report.absorb(&notes);
        attempt
    }

    fn notes(&self) -> Rc<Notes> {
        Rc::new(Notes::new(self.is_traced, self.measures_coverage.then(RefCell::default)))
    }

    fn attempt(&self, position: usize, notes: &Rc<Notes>) -> Attempt {
        let (run, Subject { stage, providers }) = (&self.file.runs[position], &self.subjects[position]);
        let Some(stage) = stage else {
            return Attempt::stopped(
                doubt("this run's module is not installed".to_owned(), &run.span).hint(INSTALL_IT).into(),
            );
        };
        let warnings = Rc::new(Warnings::default());
        let outcome = stage.inputs.limits.run(|| {
            stage.validate()?;
            let assigned = Rc::new(self.scope.assigned(run, stage.module())?);
            for (_, mock) in run.overrides.iter().chain(self.file.overrides.iter()) {
                mock.evaluate(&self.scope.outside)?;
            }
            let before = self.states.get(&run.state_key).cloned().transpose()?.unwrap_or_default();
            let cast = Cast {
                file: self.file.clone(),
                position,
                outline: stage.outline.clone(),
                given: providers.clone(),
                settings: self.scope.settings.clone(),
                replaced: replaced(run)?,
                computed: stage.inputs.objects.clone(),
                files: stage.inputs.configuration.files.clone(),
                notes: notes.clone(),
            };
            let inputs = Inputs { assigned, given: Rc::default(), warnings: warnings.clone(), ..stage.inputs.clone() };
            Attempt::make(Rc::new(cast), inputs, before, &self.scope)
        });
        let is_gap = |warning: &Diagnostic| warning.is(Code::ProviderFunction) || warning.is(Code::ModuleNotInstalled);
        notes.has_gaps.set(notes.has_gaps.get() || warnings.take().iter().any(is_gap));
        outcome.unwrap_or_else(Attempt::stopped)
    }

    fn record(&mut self, position: usize, attempt: &Attempt, time: (Duration, Duration)) {
        let run = &self.file.runs[position];
        self.report.runs.push(RunReport {
            name: run.name.to_string(),
            verdict: attempt.verdict(),
            diagnostics: attempt.diagnostics(),
            assertions: run.assertions.len(),
            failures: attempt.failures.iter().map(|(message, _)| message.clone()).collect(),
            time: Some(time),
        });
    }
}
