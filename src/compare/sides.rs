//! Reads what is dumped or compared: a folder, a git revision, or the folder under a tfvars file.

use std::io::ErrorKind;
use std::path::PathBuf;
use std::sync::Arc;

use super::pairs::pairs;
use super::survey::{Role, Survey};
use crate::config::tofu::LOCK_FILE;
use crate::config::{Given, unreadable};
use crate::diagnostic::{Code, Diagnostic, Errors, plural};
use crate::folder::Folder;
use crate::host::{Host, Kind, Revision, with_slashes};
use crate::options::Options;
use crate::resolve::{Evaluation, Inputs};
use crate::value::text::quoted;

pub struct Sides {
    pub surveys: [Survey; 2],
    /// Both are one folder, under other variables.
    pub share_files: bool,
    /// The new side's. Most of the old side's would repeat them.
    pub warnings: Vec<Diagnostic>,
}

pub fn survey_folder(options: Options) -> Result<(Survey, Vec<Diagnostic>), Errors> {
    let folder = Folder::find(options.plan(true))?;
    Ok((survey(&read(&folder)?), condensed(folder.warnings.take())))
}

/// A folder may call a hundred remote modules, and one warning serves for them all.
fn condensed(mut warnings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let missing: Vec<_> = warnings.extract_if(.., |warning| warning.is(Code::ModuleNotInstalled)).collect();
    warnings.extend(missing.split_first().map(|(first, others)| match others.len() {
        0 => first.clone(),
        others => first.clone().note(format!("the same holds for {}", plural(others, "other module"))),
    }));
    warnings
}

fn read(folder: &Folder) -> Result<Inputs, Errors> {
    let inputs = folder.limits.run(|| folder.read())?;
    let root = &inputs.configuration.root;
    let (errors, warnings) = inputs.given.unclaimed(root, |name| root.variable(name).is_some());
    // A variable that only one side declares may be given to both.
    let unclaimed = errors.0.into_iter().map(Diagnostic::into_warning).chain(warnings);
    unclaimed.for_each(|warning| folder.warnings.add(warning));
    Ok(Inputs { records_terms: true, ..inputs })
}

fn survey(inputs: &Inputs) -> Survey {
    let evaluation = Evaluation::new(inputs.clone(), inputs.configuration.root.clone());
    let survey = inputs.limits.run(|| Survey::of(&evaluation));
    // The process is about to end, and freeing a large configuration piece by piece takes time.
    std::mem::forget(evaluation);
    survey
}

/// `None` names the working folder. An error in either side is an error of the whole.
pub fn compared_sides(options: Options, names: [Option<&str>; 2]) -> Result<Sides, Errors> {
    let working = Folder::find(Options { ignores_own_state: true, ignores_other_states: true, ..options.plan(true) })?;
    let on_side = |position: usize, errors: Errors| {
        let name = names[position].map_or("the working folder".to_owned(), quoted);
        errors.map(|error| error.note(format!("on the {} side, {name}", ["old", "new"][position])))
    };
    let open = |position: usize| -> Result<(Folder, Inputs), Errors> {
        let options =
            names[position].map_or_else(|| Ok(working.options.clone()), |name| side_options(&working, name))?;
        let folder = Folder::find(options).map_err(|error| on_side(position, error.into()))?;
        let inputs = read(&folder).map_err(|errors| on_side(position, errors))?;
        Ok((folder, inputs))
    };
    let ((old_folder, old), (new_folder, new)) = (open(0)?, open(1)?);
    if old_folder.options.folder.is_none() && new_folder.options.folder.is_none() {
        return Err(Diagnostic::error(Code::Unreadable, "neither revision has this folder").into());
    }
    let inputs = [Inputs { planned_at: new.planned_at, ..old }, new];
    loop {
        let surveys = inputs.each_ref().map(survey);
        let errors = [0, 1].map(|position| on_side(position, surveys[position].errors.clone()).0);
        Errors(errors.concat()).or(())?;
        if !withhold_lopsided_modules(&surveys, &inputs)? {
            let [old, new] = [&old_folder.files, &new_folder.files];
            let share_files = old.base == new.base && Arc::ptr_eq(&old.host, &new.host);
            return Ok(Sides {
                surveys,
                share_files,
                warnings: condensed([working.warnings.take(), new_folder.warnings.take()].concat()),
            });
        }
    }
}

/// After a change of version, the installed module serves only one side. All in it would seem to come or go,
/// so neither side is to have it. Tells whether there was such a module.
fn withhold_lopsided_modules([old, new]: &[Survey; 2], inputs: &[Inputs; 2]) -> Result<bool, Errors> {
    let mut is_withheld = false;
    for calls in pairs(old, new)?.into_values().filter_map(|[old, new]| Some([old?, new?])) {
        if matches!(calls[0].role, Role::Call { .. }) && calls[0].role != calls[1].role {
            for (call, inputs) in calls.iter().zip(inputs) {
                let outer = call.address.module.0.iter().map(|(name, _)| name.as_str());
                let key = outer.chain([call.address.address.name.as_str()]).collect::<Vec<_>>().join(".");
                is_withheld |= inputs.configuration.withhold(key);
            }
        }
    }
    Ok(is_withheld)
}

/// A folder or file of that name goes before a revision.
fn side_options(working: &Folder, name: &str) -> Result<Options, Diagnostic> {
    let (mut options, base) = (working.options.clone(), &working.files.base);
    match working.files.kind(name) {
        // Such as a shell's variable that is not set. As a path it would be the working folder, and show no change.
        _ if name.is_empty() => {
            return Err(Diagnostic::error(
                Code::Usage,
                "a side needs the name of a folder, a tfvars file or a git revision",
            ));
        }
        Ok(Kind::Folder) => {
            // A file that the working folder lacks is each side's own.
            for file in options.named_files().filter(|file| working.files.kind(file).is_ok()) {
                *file = with_slashes(&base.join(&file));
            }
            options.folder = Some(base.join(name));
        }
        Ok(_) => {
            let after_files = options.given.iter().rposition(|given| matches!(given, Given::File(_)));
            options.given.insert(after_files.map_or(0, |last| last + 1), Given::File(name.to_owned()));
        }
        Err(error) if name.contains(".tfvars") => return Err(unreadable(name, &error)),
        Err(_) => {
            let revision = Revision::open(base, name, &lendable(working)?).map_err(|error| {
                let summary = format!("{} is not a folder, a tfvars file or a git revision", quoted(name));
                Diagnostic::error(Code::Usage, summary).note(error.to_string())
            })?;
            if revision.metadata(base).is_err_and(|error| error.kind() == ErrorKind::NotFound) {
                let summary = format!("{} does not have this folder, so that side is empty", quoted(name));
                working.warnings.add(Diagnostic::warning(Code::Unreadable, summary));
                return Ok(Options::without_folder());
            }
            options.host = Arc::new(revision);
        }
    }
    Ok(options)
}

/// What is usually kept out of git, and is needed all the same.
fn lendable(working: &Folder) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut options = working.options.clone();
    let mut names = working.files.list(".", |name| name.contains(".tfvars"))?;
    names.extend([options.environment.data_folder(), LOCK_FILE].map(str::to_owned));
    names.extend(options.named_files().map(|file| file.clone()));
    Ok(names.iter().map(|name| working.files.base.join(name)).collect())
}
