//! Runs test files on all cores. Values cannot pass between threads, so each reads the folder for itself.

use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, SystemTime};

use crate::diagnostic::{Diagnostic, Errors};
use crate::folder::Folder;
use crate::host::{Kind, with_slashes};
use crate::limits;
use crate::options::Options;
use crate::shell::flags::{Flags, usage};
use crate::suite::{FileReport, Suite};

/// What a thread needs to open the suite.
pub struct Setup {
    pub options: Options,
    filters: Vec<String>,
    measures_coverage: bool,
}

impl Setup {
    pub fn of(flags: &Flags) -> Result<Self, Diagnostic> {
        Ok(Self {
            options: Options { ignores_own_state: true, test_run: None, ..flags.options()? },
            filters: flags.filters.iter().map(|filter| with_slashes(filter.as_ref())).collect(),
            measures_coverage: flags.coverage || flags.lcov.is_some(),
        })
    }

    fn open(&self, folder: &Folder) -> Result<Suite, Errors> {
        folder.limits.run(|| Suite::open(folder.read()?, &self.options))
    }

    /// Also gives the files that `-filter` leaves, and warnings if it or the folder has none.
    pub fn load(&self, folder: &Folder) -> Result<(Suite, Vec<String>, Vec<Diagnostic>), Errors> {
        let suite = self.open(folder)?;
        let mut paths = folder.limits.run(|| suite.paths())?;
        let unmatched = self.filters.iter().filter(|filter| !paths.contains(filter)).map(|filter| {
            usage(format!("-filter names {filter}, which is not the path of a test file")).suggest(
                "",
                filter,
                paths.iter().map(String::as_str),
            )
        });
        let empty = paths.is_empty().then(|| {
            let summary = format!("there is no .tftest.hcl file in this folder or in {}", suite.directory);
            usage(summary).hint("-test-directory names another folder of tests")
        });
        let warnings = unmatched.chain(empty).map(Diagnostic::into_warning).collect();
        paths.retain(|path| self.filters.is_empty() || self.filters.contains(path));
        Ok((suite, paths, warnings))
    }

    pub fn run_file(&self, suite: &Suite, path: &str) -> FileReport {
        suite.run(path, self.measures_coverage, &now)
    }

    /// The reports are in the order of the paths. `own` is this thread's suite.
    pub fn run_files(&self, own: &Suite, paths: &[String]) -> Vec<FileReport> {
        let next = AtomicUsize::new(0);
        let work = |suite: &Suite| -> Vec<FileReport> {
            let taken = std::iter::from_fn(|| paths.get(next.fetch_add(1, Ordering::Relaxed)));
            taken.map(|path| self.run_file(suite, path)).collect()
        };
        // A thread that cannot start, or cannot read the folder, leaves its share to the others.
        let help = || {
            let folder = Folder::find(self.options.clone()).ok()?;
            limits::with_stack(|| Some(work(&ManuallyDrop::new(self.open(&folder).ok()?))))
        };
        let mut reports = thread::scope(|threads| {
            let helpers = (1..self.threads(own).min(paths.len()))
                .flat_map(|_| thread::Builder::new().spawn_scoped(threads, help));
            let (helpers, mut reports): (Vec<_>, _) = (helpers.collect(), work(own));
            for helper in helpers {
                reports
                    .extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_default());
            }
            reports
        });
        reports.sort_by(|a, b| a.path.cmp(&b.path));
        reports
    }

    /// Only one can read a pipe.
    fn threads(&self, suite: &Suite) -> usize {
        let is_piped = self
            .options
            .clone()
            .named_files()
            .any(|name| suite.files().kind(name).is_ok_and(|kind| kind == Kind::Stream));
        if is_piped { 1 } else { thread::available_parallelism().map_or(1, usize::from) }
    }
}

/// The time since 1970.
pub fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}
