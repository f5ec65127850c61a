//! `tfsh test`.

mod coverage;
mod json;
mod junit;
mod report;
mod text;
mod watch;
mod workers;

use std::mem::ManuallyDrop;

use workers::Setup;

use super::console;
use super::flags::{Flags, usage};
use super::outcome::Outcome;
use super::output::Output;
use crate::folder::Folder;

pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    refuse_mixture(flags)?;
    let setup = Setup::of(flags)?;
    // Freeing a large configuration piece by piece takes time.
    let folder = ManuallyDrop::new(Folder::find(setup.options.clone())?);
    if let Some(address) = &flags.console {
        // A console outlasts a broken folder, but no edit mends a wrong name.
        setup.load(&folder)?.0.find(address)?;
        return console::run(flags, output);
    }
    if flags.watch {
        return watch::run(&setup, &folder, flags, output);
    }
    let (suite, paths, warnings) = match setup.load(&folder) {
        Ok(loaded) => loaded,
        Err(errors) => return report::refuse(&errors, flags, output),
    };
    output.report(&warnings)?;
    let suite = ManuallyDrop::new(suite);
    let reports = setup.run_files(&suite, &paths);
    report::show(&reports, flags, output)?;
    report::conclude(&suite, &reports, flags, output)
}

/// The console and the reports each have flags of their own.
fn refuse_mixture(flags: &Flags) -> Result<(), crate::diagnostic::Diagnostic> {
    let Flags { entries, scope, raw, partial, keep_going, filters, junit_xml, coverage, lcov, watch, .. } = flags;
    let (rule, given) = match flags.console {
        Some(_) => (
            "does not go",
            [
                ("filter", !filters.is_empty()),
                ("junit-xml", junit_xml.is_some()),
                ("coverage", *coverage),
                ("lcov", lcov.is_some()),
                ("watch", *watch),
            ],
        ),
        None => (
            "goes only",
            [
                ("e", !entries.is_empty()),
                ("scope", scope.is_some()),
                ("raw", *raw),
                ("partial", *partial),
                ("keep-going", *keep_going),
            ],
        ),
    };
    given
        .iter()
        .find(|(_, is_given)| *is_given)
        .map_or(Ok(()), |(flag, _)| Err(usage(format!("in `tfsh test`, -{flag} {rule} with -console"))))
}
