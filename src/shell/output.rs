//! Standard output, for answers only, and standard error, for all else.

use std::io::{self, BufWriter, Stdout, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::outcome::Status;
use super::style::Look;
use crate::diagnostic::Diagnostic;
use crate::session::{Answer, Reply};
use crate::shell::interrupt::INTERRUPT;

/// After this many answers, they are written in batches.
const WRITTEN_ONE_BY_ONE: usize = 64;
/// How long an answer may then wait, even while a slow entry is evaluated.
const LONGEST_WAIT: Duration = Duration::from_millis(10);

type Shared = Arc<Mutex<BufWriter<Stdout>>>;

pub struct Output {
    stdout: Shared,
    answers_written: usize,
    look: Look,
    allows_colour: bool,
    /// The status so far, with which the run ends if its reader leaves.
    pub status: Status,
}

impl Output {
    pub fn new(allows_colour: bool) -> Self {
        Self {
            stdout: Arc::new(Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout()))),
            answers_written: 0,
            look: Look::of(&io::stdout(), allows_colour),
            allows_colour,
            status: Status::Success,
        }
    }

    /// What standard output can be sent.
    pub fn look(&self) -> Look {
        self.look
    }

    /// What the line editor can use, as it draws on the terminal wherever the answers go.
    pub fn terminal_look(&self) -> Look {
        Look::of_terminal(self.allows_colour)
    }

    pub fn reply(&mut self, reply: &Reply) -> io::Result<()> {
        self.report(reply.warnings())?;
        reply.answers.iter().try_for_each(|answer| self.answer(answer))?;
        self.report(reply.errors())
    }

    #[inline(always)]
    pub fn answer(&mut self, answer: &Answer) -> io::Result<()> {
        if self.look == Look::Exact { self.line(&answer.text) } else { self.show(&self.look.answer(answer)) }
    }

    /// Writes to a terminal, where Ctrl-C cuts a long answer short.
    fn show(&mut self, mut text: &str) -> io::Result<()> {
        const PIECE: usize = 4096;
        while text.len() > PIECE {
            let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE));
            lock(&self.stdout).write_all(piece.as_bytes())?;
            // Styled text ends by switching all styles off, also one that was cut.
            if INTERRUPT.is_cancelled() {
                return self.line(&self.look.styled(" … interrupted", super::style::FAINT));
            }
            text = rest;
        }
        self.line(text)
    }

    pub fn line(&mut self, text: &str) -> io::Result<()> {
        let mut stdout = lock(&self.stdout);
        stdout.write_all(text.as_bytes())?;
        stdout.write_all(b"\n")?;
        if self.look != Look::Exact {
            return stdout.flush();
        }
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
    #[inline(always)]
    pub fn report(&self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        if diagnostics.is_empty() { Ok(()) } else { self.report_some(diagnostics) }
    }

    #[cold]
    fn report_some(&self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        self.flush()?;
        match diagnostics.iter().try_for_each(|diagnostic| self.write_complaint(diagnostic)) {
            // A run that gives only errors would never find out by writing an answer.
            Err(_) if is_stdout_closed() => Err(io::ErrorKind::BrokenPipe.into()),
            _ => Ok(()),
        }
    }

    /// If standard error fails too, there is nowhere left to say so.
    pub fn complain(&self, diagnostic: &Diagnostic) {
        let _ = self.write_complaint(diagnostic);
    }

    fn write_complaint(&self, diagnostic: &Diagnostic) -> io::Result<()> {
        io::stderr().write_all((self.error_look().diagnostic(diagnostic) + "\n").as_bytes())
    }

    /// Writes a line that is neither an answer nor a complaint.
    pub fn remark(&self, text: &str, style: owo_colors::Style) {
        let _ = io::stderr().write_all((self.error_look().styled(text, style) + "\n").as_bytes());
    }

    fn error_look(&self) -> Look {
        Look::of(&io::stderr(), self.allows_colour)
    }
}

#[cfg(unix)]
fn is_stdout_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let stdout = io::stdout();
    let mut polled = [PollFd::new(&stdout, PollFlags::OUT)];
    poll(&mut polled, Some(&Timespec::default())).is_ok()
        && polled[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Here even a write of nothing fails on a closed pipe.
#[cfg(windows)]
fn is_stdout_closed() -> bool {
    use std::os::windows::io::AsHandle;

    io::stdout().as_handle().try_clone_to_owned().and_then(|handle| std::fs::File::from(handle).write(&[])).is_err()
}

fn lock(shared: &Shared) -> MutexGuard<'_, BufWriter<Stdout>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
