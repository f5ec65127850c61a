//! Terraform's test files: each run is an evaluation whose variables and objects the file supplies.

mod assertions;
mod attempt;
mod console;
pub mod coverage;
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
use std::time::Duration;

use coverage::Places;
use file::TestFile;
pub use report::{FileReport, RunReport, Summary, Verdict};
use runner::Runner;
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
        let (paths, mut errors) = (test_files(self.files(), &self.directory)?, Errors::default());
        errors.keep(self.stages.main());
        paths.iter().for_each(|path| drop(errors.keep(self.runner(path))));
        errors.or(paths)
    }

    /// The inputs of a console inside the run at `FILE::RUN`.
    pub fn enter(&self, address: &str) -> Result<Inputs, Errors> {
        let (path, position) = self.find(address)?;
        console::inputs(self.runner(&path)?, position, &self.stages.inputs.warnings)
    }

    /// `clock` gives the time since 1970.
    pub fn run(&self, path: &str, measures_coverage: bool, clock: &dyn Fn() -> Duration) -> FileReport {
        match self.runner(path) {
            Ok(runner) => runner.run_all(measures_coverage, clock),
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
        let (files, runner) = (self.files(), self.runner(path)?);
        let stages = runner.subjects.iter().flat_map(|subject| &subject.stage);
        let mut names: BTreeSet<&String> =
            stages.flat_map(|stage| &stage.outline.parts).flat_map(|part| &part.module.files).collect();
        let values = [automatic_values(files, ".")?, automatic_values(files, &self.directory)?].concat();
        names.extend(values.iter().chain(&runner.file.read_from));
        Ok(names.into_iter().map(|name| files.read(name)).collect::<Result<_, _>>()?)
    }

    /// The file and the position of the run at `FILE::RUN`. The file may be left out if only one has such a run.
    pub fn find(&self, address: &str) -> Result<(String, usize), Errors> {
        let mut all = Vec::new();
        for path in self.paths()? {
            let names =
                self.runner(&path)?.file.runs.iter().map(|run| format!("{path}::{}", run.name)).collect::<Vec<_>>();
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

    fn runner(&self, path: &str) -> Result<Runner<'_>, Errors> {
        let given = if path.contains('/') { &self.given_in_directory } else { &self.stages.inputs.given };
        Runner::new(&self.stages, TestFile::load(self.files(), path)?, given)
    }
}

/// The tfvars files that Terraform reads unasked, weakest first.
fn automatic_values(files: &Files, folder: &str) -> Result<Vec<String>, Diagnostic> {
    let usual = listed(files, folder, &[], &["terraform.tfvars", "terraform.tfvars.json"])?;
    Ok([usual, listed(files, folder, &[".auto.tfvars", ".auto.tfvars.json"], &[])?].concat())
}

/// The paths of the files that have one of these endings or names, in a folder that need not exist.
fn listed(files: &Files, folder: &str, endings: &[&str], names: &[&str]) -> Result<Vec<String>, Diagnostic> {
    files.watch(&files.base.join(folder));
    if files.kind(folder).is_err() {
        return Ok(Vec::new());
    }
    let is_wanted = |name: &str| names.contains(&name) || endings.iter().any(|ending| name.ends_with(ending));
    Ok(files.list(folder, is_wanted)?.iter().map(|name| join(folder, name)).collect())
}

/// Reads each test file as `terraform validate` does, without the modules that it tests.
pub fn check_files(files: &Files, options: &Options) -> Result<(), Errors> {
    let mut errors = Errors::default();
    test_files(files, &directory(options)?)?.iter().for_each(|path| drop(errors.keep(TestFile::load(files, path))));
    errors.or(())
}

fn directory(options: &Options) -> Result<String, Diagnostic> {
    let written = options.test_directory.as_deref().unwrap_or("tests");
    let cleaned = join(".", written);
    if written.starts_with('/') || cleaned.split('/').next() == Some("..") {
        return Err(Diagnostic::error(Code::Usage, "the folder of tests must be inside the main module's"));
    }
    Ok(cleaned)
}

fn test_files(files: &Files, directory: &str) -> Result<Vec<String>, Errors> {
    let endings = [".tftest.hcl", ".tftest.json"];
    let mut paths = [listed(files, ".", &endings, &[])?, listed(files, directory, &endings, &[])?].concat();
    paths.sort();
    paths.dedup();
    Ok(paths)
}
