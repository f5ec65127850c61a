//! The page's files, the console's session over them, and the sessions that look at them on the side.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::beside::{is_lasting, session_after, session_like, uses_last_answer};
use super::outcome::{self, CreatedFile, Outcome};
use super::problem::{Problem, page_path, problems};
use super::setup::{Machine, Setup, TOP};
use super::text::utf16_length;
use super::values::{self, Values};
use crate::config::read_text;
use crate::diagnostic::{Errors, Source};
use crate::host::{Host, Memory};
use crate::options::Options;
use crate::session::{self, Session};
use crate::transcript::Transcript;

pub struct Workbench {
    memory: Arc<Memory>,
    options: Options,
    root: PathBuf,
    console: Session,
    faults: Errors,
    /// From when the files could last be read. Half a reference breaks its file, just when completion is wanted.
    last_sound: Option<Session>,
}

impl Workbench {
    pub fn open(setup: Setup, machine: Machine, entries: &[String]) -> Result<Self, String> {
        let (memory, options) = setup.install(machine)?;
        let (console, faults) = session_after(&options, entries, false)?;
        let root = options.folder.clone().unwrap_or_default();
        Ok(Self { memory, options, root, console, faults, last_sound: None })
    }

    /// What the program would refuse at the start and at the end of a run.
    pub fn opening(&self) -> Json {
        let (faults, unclaimed) = (&self.faults.0, &self.console.unclaimed_inputs().0.0);
        json!({ "faults": problems(faults, &self.root), "unclaimed": problems(unclaimed, &self.root) })
    }

    pub fn write(&self, path: &str, text: &str) {
        self.memory.write(&Path::new(TOP).join(path), text.as_bytes());
    }

    pub fn run(&mut self, text: &str) -> Outcome {
        // The page shows these beside the files, and an entry that needs a broken file repeats its error.
        drop(self.console.refresh());
        let before = text.trim_start().starts_with(':').then(|| self.files_below(TOP.as_ref()));
        let mut outcome = outcome::run(&mut self.console, text, &self.root);
        for path in before.iter().flat_map(|before| &self.files_below(TOP.as_ref()) - before) {
            let text = read_text(&*self.memory, &path).unwrap_or_default();
            outcome.created.push(CreatedFile { path: page_path(&path, ""), text });
        }
        outcome
    }

    fn files_below(&self, path: &Path) -> BTreeSet<PathBuf> {
        match self.memory.list(path) {
            Ok(names) => names.iter().flat_map(|name| self.files_below(&path.join(name))).collect(),
            Err(_) => BTreeSet::from([path.to_owned()]),
        }
    }

    /// Runs a command that only looks, as things stood between the `earlier` entries and the `later`.
    pub fn look_back(&mut self, earlier: &[String], later: &[String], text: &str) -> Result<Outcome, String> {
        if !uses_last_answer(text) && !later.iter().any(|entry| is_lasting(&mut self.console, entry)) {
            return Ok(self.run(text));
        }
        let (mut session, _) = session_after(&self.options, earlier, uses_last_answer(text))?;
        drop(session.take_warnings());
        Ok(outcome::run(&mut session, text, &self.root))
    }

    pub fn values(&mut self, path: &str) -> Result<Option<Values>, String> {
        let mut session = session_like(&self.options, &mut self.console)?;
        let values = values::in_file(&mut session, &self.root, path);
        if values.is_some() {
            self.last_sound = Some(session);
        }
        Ok(values)
    }

    pub fn problems(&mut self) -> Result<Vec<Problem>, String> {
        let mut session = session_like(&self.options, &mut self.console)?;
        let reply = session.run(":check");
        let unclaimed = session.unclaimed_inputs().1;
        Ok(problems(&[reply.errors(), reply.warnings(), &unclaimed].concat(), &self.root))
    }

    pub fn complete(&mut self, before: &str, after: &str, in_file: bool) -> Json {
        let found = match self.last_sound.as_mut().filter(|_| in_file) {
            Some(sound) => sound.limited(|console| Ok(session::complete(console, before, after))).unwrap_or_default(),
            None => self.console.complete(before, after),
        };
        let typed = before.get(before.len().saturating_sub(found.typed)..).map_or(0, utf16_length);
        let candidates = found.candidates.iter().map(|next| json!({ "label": next.label, "text": next.text }));
        json!({ "typed": typed, "candidates": candidates.collect::<Vec<_>>() })
    }

    /// As `tfsh replay -update` would.
    pub fn transcribe(&self, text: &str) -> Result<String, String> {
        let source = Source::new("the console", text);
        let transcript = Transcript::parse(&source).map_err(|error| error.summary().to_owned())?;
        let (mut session, _) = session_after(&self.options, &[], false)?;
        Ok(transcript.replayed(&mut session))
    }
}
