//! Terraform's test files: each run is an evaluation whose variables and objects the file supplies.

mod aftermath;
mod assertions;
mod attempt;
mod console;
pub mod coverage;
mod discovery;
mod file;
mod gaps;
mod notes;
mod options;
mod order;
mod outline;
mod providers;
mod report;
mod runner;
mod stage;
mod variables;
mod walk;

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use coverage::Places;
pub use discovery::check_files;
use discovery::{automatic_values, directory, test_files};
use file::TestFile;
pub use report::{FileReport, RunReport, Summary, Verdict};
use runner::{Clock, Series};
use stage::Stages;

use crate::config::{Files, Given, GivenValues, join};
use crate::diagnostic::{Code, Diagnostic, Errors, Source};
use crate::options::Options;
use crate::resolve::Inputs;

/// The tests of one folder, for one thread.
pub struct Suite {
    stages: Stages,
    /// The folder of tests, from the main module's.
    pub directory: String,
    /// For the files in that folder, whose own tfvars beat even flags.
    given_in_directory: Rc<GivenValues>,
}

impl Suite {
    /// `inputs` are those of the main module, as read under `options`.
    pub fn open(inputs: Inputs, options: &Options) -> Result<Self, Errors> {
        let (files, cleaned) = (&inputs.configuration.files, directory(options)?);
        let own = automatic_values(files, &cleaned)?.into_iter().filter(|_| cleaned != ".").map(Given::File);
        let given: Vec<Given> = options.given.iter().cloned().chain(own).collect();
        let given = GivenValues::gather(files, &options.environment.0, &given, &inputs.configuration.root)?;
        Ok(Self { given_in_directory: Rc::new(given), directory: cleaned, stages: Stages::new(inputs) })
    }

    /// The path of every test file, in order. Fails if any of them, or any module that they test, cannot be loaded.
    pub fn paths(&self) -> Result<Vec<String>, Errors> {
        let (paths, mut errors) =
            (test_files(self.files(), &self.directory, self.stages.inputs.configuration.dialect())?, Errors::default());
        errors.keep(self.stages.main());
        paths.iter().for_each(|path| drop(errors.keep(self.series(path))));
        errors.or(paths)
    }

    /// The inputs of a console inside the run at `FILE::RUN`.
    pub fn enter(&self, address: &str) -> Result<Inputs, Errors> {
        let (path, position) = self.find(address)?;
        console::inputs(self.series(&path)?, position, &self.stages.inputs.warnings)
    }

    pub fn run(&self, path: &str, measures_coverage: bool, clock: Clock) -> FileReport {
        // The module of another file's run may need it.
        let is_required =
            |provider: &str| self.stages.may_need(provider) || self.paths().is_err() || self.stages.may_need(provider);
        match self.series(path) {
            Ok(mut series) => {
                series.measures_coverage = measures_coverage;
                runner::run_file(&mut series, &is_required, clock)
            }
            Err(errors) => {
                FileReport { path: path.to_owned(), diagnostics: errors.0, is_broken: true, ..FileReport::default() }
            }
        }
    }

    /// What a run could reach in the modules that have been loaded, but for helpers and downloaded ones.
    pub fn places(&self) -> Places {
        let data_folder = &self.stages.inputs.configuration.data_folder;
        let is_inside =
            |folder: &str, outer: &str| outer != "." && format!("{folder}/").starts_with(&format!("{outer}/"));
        let mut places = Places::new();
        for module in self.stages.modules() {
            if !is_inside(&module.folder, &self.directory) && !is_inside(&module.folder, &join(".", data_folder)) {
                coverage::add_places(&module, &mut places);
            }
        }
        places
    }

    /// The texts that a test file's verdicts come from, but for those that flags name and functions read.
    pub fn sources(&self, path: &str) -> Result<Vec<Arc<Source>>, Errors> {
        let (files, series) = (self.files(), self.series(path)?);
        let stages = series.subjects.iter().flat_map(|subject| &subject.stage);
        let mut names: BTreeSet<&String> =
            stages.flat_map(|stage| &stage.outline.parts).flat_map(|part| &part.module.files).collect();
        let values = [automatic_values(files, ".")?, automatic_values(files, &self.directory)?].concat();
        names.extend(values.iter().chain(&series.file.read_from));
        Ok(names.into_iter().map(|name| files.read(name)).collect::<Result<_, _>>()?)
    }

    /// The file and the position of the run at `FILE::RUN`. The file may be left out if only one has such a run.
    pub fn find(&self, address: &str) -> Result<(String, usize), Errors> {
        let mut all = Vec::new();
        for path in self.paths()? {
            let names =
                self.series(&path)?.file.runs.iter().map(|run| format!("{path}::{}", run.name)).collect::<Vec<_>>();
            all.extend(names.into_iter().enumerate().map(|(position, name)| (name, path.clone(), position)));
        }
        let wanted = address
            .split_once("::")
            .map_or_else(|| format!("::{address}"), |(path, run)| format!("/{}::{run}", join(".", path)));
        let (exact, others): (Vec<_>, Vec<_>) = all
            .iter()
            .filter(|(name, ..)| format!("/{name}").ends_with(&wanted))
            .partition(|(name, ..)| name == address);
        let error = |fault: &str| Diagnostic::error(Code::Usage, format!("{address} names {fault}"));
        match if exact.is_empty() { others } else { exact }[..] {
            [(_, path, position)] => Ok((path.clone(), *position)),
            [] => {
                let example = all.first().map_or("tests/main.tftest.hcl::defaults", |(name, ..)| name);
                let error = error("no run").hint(format!("a run is named like `{example}`"));
                Err(error.suggest("", address, all.iter().map(|(name, ..)| name.as_str())).into())
            }
            [(first, ..), ..] => Err(error("runs in several files").hint(format!("write `{first}`")).into()),
        }
    }

    pub fn files(&self) -> &Files {
        &self.stages.inputs.configuration.files
    }

    fn series(&self, path: &str) -> Result<Series<'_>, Errors> {
        let given = if path.contains('/') { &self.given_in_directory } else { &self.stages.inputs.given };
        Series::new(&self.stages, TestFile::load(self.files(), path)?, given)
    }
}
