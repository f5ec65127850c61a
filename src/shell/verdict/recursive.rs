//! `-recursive`: the verdicts of all the folders below one, on every core.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::HashSet;

use super::report::{Extent, Report};
use crate::config::{join, tofu::FileName};
use crate::diagnostic::{Diagnostic, Errors};
use crate::folder::Folder;
use crate::host::with_slashes;
use crate::options::Options;

pub fn judge(top: &Folder, extent: Extent) -> Report {
    let (base, mut options) = (&top.files.base, top.options.clone());
    let mut unreadable = Errors::default();
    let names = folders_below(top, &mut unreadable);
    if names.is_empty() && unreadable.0.is_empty() {
        return Report::of(top, extent, &mut None);
    }
    options.named_files().for_each(|name| *name = with_slashes(&base.join(&*name)));
    let next = AtomicUsize::new(0);
    let work = || {
        let (mut reports, mut schemas) = (Vec::new(), None);
        while let Some(name) = names.get(next.fetch_add(1, Ordering::Relaxed)) {
            let report = match Folder::find(Options { folder: Some(base.join(name)), ..options.clone() }) {
                Ok(folder) => {
                    folder.files.shown_in.get_or_init(|| name.clone());
                    Report::of(&folder, extent, &mut schemas)
                }
                Err(error) => Report::of_errors(error),
            };
            reports.push((name, report));
        }
        reports
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from).min(names.len());
    let mut reports = std::thread::scope(|threads| {
        let helpers: Vec<_> =
            (1..cores).filter_map(|_| std::thread::Builder::new().spawn_scoped(threads, work).ok()).collect();
        let mut reports = work();
        helpers.into_iter().for_each(|helper| reports.extend(helper.join().expect("a verdict does not panic")));
        reports
    });
    reports.sort_by_key(|(name, _)| *name);
    merged(reports, unreadable)
}

/// Those with a configuration, by their paths from the top. Hidden folders hold downloads, and links lead to duplicates.
fn folders_below(top: &Folder, errors: &mut Errors) -> Vec<String> {
    let (host, mut waiting, mut found) = (&top.files.host, vec![".".to_owned()], Vec::new());
    while let Some(folder) = waiting.pop() {
        let path = top.files.base.join(&folder);
        let listing =
            host.list(&path).map_err(|error| crate::config::unreadable(&format!("the folder {folder}"), &error));
        let names = errors.keep(listing).unwrap_or_default();
        let is_folder = |path: &Path| path.is_dir() && host.link_target(path).is_none();
        let (folders, files): (Vec<_>, Vec<_>) = names.iter().partition(|name| is_folder(&path.join(name)));
        let folders = folders.into_iter().map(|name| name.to_string_lossy()).filter(|name| !name.starts_with('.'));
        waiting.extend(folders.map(|name| join(&folder, &name)));
        if files.iter().any(|name| FileName::of(&name.to_string_lossy()).is_some()) {
            found.push(folder);
        }
    }
    found
}

/// A mistake in a module is met again from each folder that calls it.
fn merged(reports: Vec<(&String, Report)>, unreadable: Errors) -> Report {
    let (mut all, mut seen) = (Report::of_errors(unreadable), HashSet::default());
    let identity = |found: &Diagnostic| match found.span() {
        Some(span) => (found.code(), span.source.name.to_string(), Some(span.range)),
        None => (found.code(), found.summary().to_owned(), None),
    };
    for (folder, Report { errors, warnings }) in reports {
        let identities: Vec<_> = errors.iter().chain(&warnings).map(identity).collect();
        let located = |found: Diagnostic| {
            let home = found.span().map(|span| join(&span.source.name, ".."));
            if home.as_ref() == Some(folder) { found } else { found.note(format!("met in the folder {folder}")) }
        };
        all.errors.extend(errors.into_iter().filter(|found| !seen.contains(&identity(found))).map(located));
        all.warnings.extend(warnings.into_iter().filter(|found| !seen.contains(&identity(found))).map(located));
        seen.extend(identities);
    }
    all
}
