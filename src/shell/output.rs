//! Standard output, for answers only, and standard error, for all else.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::session::{Answer, Reply};

/// After this many answers, they are written in batches.
const WRITTEN_ONE_BY_ONE: usize = 64;
/// How long an answer may then wait, even while a slow entry is evaluated.
const LONGEST_WAIT: Duration = Duration::from_millis(10);

type Shared = Arc<Mutex<BufWriter<Stdout>>>;

pub struct Output {
    stdout: Shared,
    answers_written: usize,
    colours_errors: bool,
}

impl Output {
    pub fn new(allows_colour: bool) -> Self {
        let allows_colour = allows_colour && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        Self {
            stdout: Arc::new(Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout()))),
            answers_written: 0,
            colours_errors: allows_colour && io::stderr().is_terminal(),
        }
    }

    pub fn reply(&mut self, reply: &Reply) -> io::Result<()> {
        self.report(reply.warnings())?;
        reply.answers.iter().try_for_each(|answer| self.answer(answer))?;
        self.report(reply.errors())
    }

    pub fn answer(&mut self, answer: &Answer) -> io::Result<()> {
        self.line(&answer.text)
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        let mut stdout = lock(&self.stdout);
        stdout.write_all(text.as_bytes())?;
        stdout.write_all(b"\n")?;
        self.answers_written += 1;
        if self.answers_written == WRITTEN_ONE_BY_ONE {
            let shared = self.stdout.clone();
            // A failed flush keeps its bytes, so the main thread meets the same error later.
            std::thread::Builder::new().spawn(move || {
                while lock(&shared).flush().is_ok() {
                    std::thread::sleep(LONGEST_WAIT);
                }
            })?;
        }
        if self.answers_written <= WRITTEN_ONE_BY_ONE { stdout.flush() } else { Ok(()) }
    }

    pub fn flush(&self) -> io::Result<()> {
        lock(&self.stdout).flush()
    }

    /// Writes errors or warnings, after the answers that came before them.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        if diagnostics.is_empty() {
            return Ok(());
        }
        self.flush()?;
        diagnostics.iter().for_each(|diagnostic| self.complain(diagnostic));
        Ok(())
    }

    /// If standard error fails too, there is nowhere left to say so.
    pub fn complain(&self, diagnostic: &Diagnostic) {
        let _ = io::stderr().write_all((diagnostic.render(self.colours_errors) + "\n").as_bytes());
    }
}

fn lock(shared: &Shared) -> MutexGuard<'_, BufWriter<Stdout>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
