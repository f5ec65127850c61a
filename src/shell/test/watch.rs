//! `tfsh test -watch`: after each change, runs the files that it affects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::report::{conclude, refuse, show};
use super::workers::Setup;
use crate::diagnostic::Source;
use crate::folder::Folder;
use crate::shell::flags::Flags;
use crate::shell::outcome::{Failure, Outcome};
use crate::shell::output::Output;
use crate::shell::style::FAINT;
use crate::suite::FileReport;

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// The last report of each test file, and the texts that it came from.
type Known = BTreeMap<String, (FileReport, Vec<Arc<Source>>)>;

pub fn run(setup: &Setup, folder: &Folder, flags: &Flags, output: &mut Output) -> Outcome {
    let (mut known, mut changed) = (Known::new(), Vec::new());
    loop {
        let has_spoken = match round(setup, folder, &mut known, &changed, flags, output) {
            Err(Failure::Errors(errors)) => {
                known.clear();
                refuse(&errors, flags, output).map(|_| true)?
            }
            outcome => outcome?,
        };
        if has_spoken {
            output.flush()?;
            output.remark("Waiting for a change. Ctrl-C ends.", FAINT);
        }
        changed = loop {
            std::thread::sleep(BETWEEN_LOOKS);
            if let Some(changed) = folder.take_changes() {
                break changed;
            }
        };
    }
}

/// Says whether there was anything to report. It runs on this thread, so that all that a run reads is watched.
fn round(
    setup: &Setup,
    folder: &Folder,
    known: &mut Known,
    changed: &[PathBuf],
    flags: &Flags,
    output: &mut Output,
) -> Result<bool, Failure> {
    let (suite, paths, warnings) = setup.load(folder)?;
    let sources = paths.iter().map(|path| suite.sources(path)).collect::<Result<Vec<_>, _>>()?;
    let texts: Vec<_> = sources.iter().chain(known.values().map(|(_, texts)| texts)).flatten().collect();
    let is_explained = |path: &PathBuf| texts.iter().any(|text| explains(&folder.files.base, text, path));
    // Any run may have read a template or a schema, or listed a folder.
    let affects_all = !changed.iter().all(is_explained)
        || (changed.iter().any(|path| path.is_dir()) && texts.iter().any(|text| text.text.contains("fileset")));
    let (mut earlier, mut fresh) = (std::mem::take(known), Vec::new());
    for (path, texts) in paths.into_iter().zip(sources) {
        let is_same = |(_, old): &(_, Vec<Arc<Source>>)| old.iter().map(Arc::as_ptr).eq(texts.iter().map(Arc::as_ptr));
        let kept = earlier.remove(&path).filter(|kept| !affects_all && is_same(kept));
        let report = kept.map(|(report, _)| report).unwrap_or_else(|| {
            let report = setup.run_file(&suite, &path);
            fresh.push(report.clone());
            report
        });
        known.insert(path, (report, texts));
    }
    if fresh.is_empty() && earlier.is_empty() && !changed.is_empty() {
        return Ok(false);
    }
    output.report(&warnings)?;
    show(&fresh, flags, output)?;
    let all: Vec<FileReport> = known.values().map(|(report, _)| report.clone()).collect();
    conclude(&suite, &all, flags, output).map(|_| true)
}

/// Whether a path is that of a text, or of its folder, which changes when an editor saves by renaming.
fn explains(base: &Path, text: &Source, changed: &Path) -> bool {
    let path = base.join(&*text.name);
    path == changed || path.parent() == Some(changed)
}
