//! Gives the terminal back as it was found, whenever a signal ends or stops the program.

use std::fs::File;
use std::io::{self, Write, stdin};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustix::process::{Signal, getpgrp, getsid, kill_current_process_group};
use rustix::termios::{InputModes, OptionalActions, Termios, tcgetattr, tcsetattr};
use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

const ENDING: [i32; 3] = [SIGTERM, SIGHUP, SIGQUIT];
const MARK_PASTES: &str = "\x1b[?2004h";
const LEAVE_PASTES_UNMARKED: &str = "\x1b[?2004l";

/// Dropped once the program runs again after a stop.
static UNTIL_RESUMED: Mutex<Option<Sender<()>>> = Mutex::new(None);

/// Call before the terminal's modes are first changed. Later calls do nothing.
pub fn guard_terminal() -> io::Result<()> {
    static IS_GUARDED: OnceLock<()> = OnceLock::new();
    if IS_GUARDED.set(()).is_err() {
        return Ok(());
    }
    let (original, is_stopped) = (tcgetattr(stdin())?, Arc::new(AtomicBool::new(false)));
    for signal in ENDING {
        // A stopped job has given the terminal back, and would only stop again if it touched it.
        signal_hook::flag::register_conditional_default(signal, is_stopped.clone())?;
    }
    let mut signals = Signals::new(ENDING.iter().chain(&[SIGTSTP]))?;
    let watch = move || {
        for signal in signals.forever() {
            if signal == SIGTSTP {
                stop(&original, &is_stopped);
            } else {
                give_back(&original);
                let _ = emulate_default_handler(signal);
            }
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Does what Ctrl-Z does outside the line editor, and returns after `fg`.
pub fn suspend() {
    let (sender, resumed) = channel();
    *UNTIL_RESUMED.lock().unwrap_or_else(PoisonError::into_inner) = Some(sender);
    if kill_current_process_group(Signal::TSTP).is_ok() {
        let _ = resumed.recv();
    }
}

fn stop(original: &Termios, is_stopped: &AtomicBool) {
    // With no shell above, as under `docker run`, nothing could resume the program.
    let has_job_control = getsid(None) != Ok(getpgrp());
    if has_job_control && let Ok(current) = tcgetattr(stdin()) {
        give_back(original);
        is_stopped.store(true, Ordering::SeqCst);
        let _ = emulate_default_handler(SIGTSTP);
        let _ = tcsetattr(stdin(), OptionalActions::Now, &current);
        is_stopped.store(false, Ordering::SeqCst);
        if is_editing(&current) {
            tell_terminal(MARK_PASTES);
        }
    }
    UNTIL_RESUMED.lock().unwrap_or_else(PoisonError::into_inner).take();
}

fn give_back(original: &Termios) {
    if tcgetattr(stdin()).is_ok_and(|current| is_editing(&current)) {
        tell_terminal(LEAVE_PASTES_UNMARKED);
    }
    let _ = tcsetattr(stdin(), OptionalActions::Now, original);
}

/// Only the line editor tells Enter from a line feed.
fn is_editing(modes: &Termios) -> bool {
    !modes.input_modes.contains(InputModes::ICRNL)
}

/// After a hang-up there is no terminal left to tell.
fn tell_terminal(sequence: &str) {
    let _ =
        File::options().write(true).open("/dev/tty").and_then(|mut terminal| terminal.write_all(sequence.as_bytes()));
}
