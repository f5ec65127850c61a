//! The order of a file's variables, providers and runs: each after what it refers to.

use std::rc::Rc;

use foldhash::HashMap;

use super::file::{FileVariable, Run, TestFile};
use super::outline::formulas_in;
use super::stage::Stage;
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::objects::ProviderName;
use crate::resolve::cycle_error;
use crate::syntax::Reference;
use crate::value::Text;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Task {
    Variable(Text),
    Provider(ProviderName),
    /// By its position in the file.
    Run(usize),
}

/// What a run is given: its module, if that is installed, and the file's provider for each of the module's.
pub struct Subject {
    pub stage: Option<Rc<Stage>>,
    pub providers: HashMap<ProviderName, ProviderName>,
}

/// Each task, with those that must not have ended in an error.
pub fn tasks(file: &TestFile, subjects: &[Subject]) -> Result<Vec<(Task, Vec<Task>)>, Diagnostic> {
    let positions = file.runs.iter().enumerate().map(|(position, run)| (&run.name, position)).collect();
    let mut sorter = Sorter {
        file,
        subjects,
        positions,
        earlier: earlier_runs(&file.runs),
        is_done: HashMap::default(),
        path: Vec::new(),
        order: Vec::new(),
    };
    let (variables, providers) = (file.variables.keys().cloned(), file.providers.keys().cloned());
    let all =
        (0..file.runs.len()).map(Task::Run).chain(variables.map(Task::Variable)).chain(providers.map(Task::Provider));
    all.into_iter().try_for_each(|task| sorter.visit(task))?;
    Ok(sorter.order)
}

/// For each run, the nearest that it follows. Two parallel runs with different states do not wait for each other.
fn earlier_runs(runs: &[Run]) -> Vec<Vec<usize>> {
    let (mut last_alone, mut parallel) = (None, HashMap::default());
    let earlier = runs.iter().enumerate().map(|(position, run)| {
        if run.is_parallel {
            return parallel.insert(&run.state_key, position).or(last_alone).into_iter().collect();
        }
        let mut earlier: Vec<usize> =
            parallel.drain().map(|(_, last)| last).chain(last_alone.replace(position)).collect();
        earlier.sort_unstable();
        earlier
    });
    earlier.collect()
}

struct Sorter<'a> {
    file: &'a TestFile,
    subjects: &'a [Subject],
    positions: HashMap<&'a Text, usize>,
    earlier: Vec<Vec<usize>>,
    is_done: HashMap<Task, bool>,
    path: Vec<Task>,
    order: Vec<(Task, Vec<Task>)>,
}

impl Sorter<'_> {
    fn visit(&mut self, task: Task) -> Result<(), Diagnostic> {
        match self.is_done.get(&task) {
            Some(true) => return Ok(()),
            Some(false) => return Err(self.cycle(&task)),
            None => self.is_done.insert(task.clone(), false),
        };
        limits::check_chain(self.path.len())?;
        let needs = self.needs(&task);
        self.path.push(task.clone());
        limits::with_stack(|| needs.iter().try_for_each(|need| self.visit(need.clone())))?;
        self.path.pop();
        self.is_done.insert(task.clone(), true);
        self.order.push((task, needs));
        Ok(())
    }

    fn needs(&self, task: &Task) -> Vec<Task> {
        let named = |references: Vec<Reference>| references.into_iter().filter_map(|found| self.named(found)).collect();
        match task {
            Task::Variable(name) => match &self.file.variables[name] {
                FileVariable::Set(formula) => named(formula.expr.references()),
                FileVariable::Declared(_) => Vec::new(),
            },
            Task::Provider(name) => {
                let provider = &self.file.providers[name];
                let formulas = formulas_in(&provider.block.body).into_iter().filter(|_| provider.mocks.is_none());
                named(formulas.flat_map(|formula| formula.expr.references()).collect())
            }
            Task::Run(position) => {
                let (run, Subject { stage, providers }) = (&self.file.runs[*position], &self.subjects[*position]);
                let takes = |name: &&Text| {
                    run.variables.argument(name).is_none()
                        && stage.iter().any(|stage| stage.module().variable(name).is_some())
                };
                let mut providers: Vec<ProviderName> = providers.values().cloned().collect();
                providers.sort();
                let mut needs: Vec<Task> = self.earlier[*position].iter().copied().map(Task::Run).collect();
                needs.extend(self.file.variables.keys().filter(takes).cloned().map(Task::Variable));
                needs.extend(providers.into_iter().map(Task::Provider));
                [needs, named(run.formulas().flat_map(|formula| formula.expr.references()).collect())].concat()
            }
        }
    }

    fn named(&self, reference: Reference<'_>) -> Option<Task> {
        let name = reference.part(0)?;
        match reference.root {
            "var" if self.file.variables.contains_key(name) => Some(Task::Variable(name.clone())),
            "run" => self.positions.get(name).copied().map(Task::Run),
            _ => None,
        }
    }

    fn cycle(&self, start: &Task) -> Diagnostic {
        let links = self.path.iter().skip_while(|task| *task != start).map(|task| match task {
            Task::Variable(name) => match &self.file.variables[name] {
                FileVariable::Set(formula) => (format!("var.{name}"), Some(formula.span())),
                FileVariable::Declared(_) => (format!("var.{name}"), None),
            },
            Task::Provider(name) => {
                (format!("the provider {name}"), Some(self.file.providers[name].block.header.clone()))
            }
            Task::Run(position) => {
                (format!("run.{}", self.file.runs[*position].name), Some(self.file.runs[*position].span.clone()))
            }
        });
        cycle_error(links.collect())
    }
}
