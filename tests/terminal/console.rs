//! The real binary on a pseudo-terminal, and the screen that a terminal would make of its output.

use std::fs;
use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::Child;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::time::{Duration, Instant};

use pty_process::blocking::{Command, Pty};

pub const COLUMNS: u16 = 80;
pub const UP: &str = "\x1b[A";
pub const LEFT: &str = "\x1b[D";
pub const CTRL_C: &str = "\x03";
pub const CTRL_D: &str = "\x04";
pub const CTRL_R: &str = "\x12";

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const UNREAD_PIECES: usize = 500;
/// The editor asks for bracketed pastes whenever it starts to read an entry.
const READING: &str = "\x1b[?2004h";

/// A working folder and a home, which outlive the consoles opened in them.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::create_dir(desk.path("")).unwrap();
        files.iter().for_each(|(name, text)| desk.write(name, text));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn home(&self) -> PathBuf {
        self.0.path().join("home")
    }

    pub fn history_path(&self) -> PathBuf {
        let data = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/share" };
        self.home().join(data).join("tfsh/history")
    }

    pub fn history(&self) -> Vec<String> {
        let text = fs::read_to_string(self.history_path()).unwrap_or_default();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn command(&self) -> Command {
        self.prepared(Command::new(env!("CARGO_BIN_EXE_tfsh")))
    }

    pub fn prepared(&self, command: Command) -> Command {
        command.current_dir(self.path("")).env_clear().env("HOME", self.home()).env("TERM", "xterm")
    }

    pub fn open(&self) -> Console {
        Console::start(self.command()).prompted()
    }
}

pub struct Console {
    child: Child,
    pty: Arc<Pty>,
    keys: Sender<Vec<u8>>,
    arriving: Receiver<Vec<u8>>,
    bytes: Vec<u8>,
    terminal: vt100::Parser,
}

impl Console {
    /// On a screen so tall that nothing scrolls away.
    pub fn start(command: Command) -> Self {
        Self::with_rows(command, 150)
    }

    pub fn with_rows(command: Command, rows: u16) -> Self {
        let (pty, other_end) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(rows, COLUMNS)).unwrap();
        let (child, pty) = (command.spawn(other_end).unwrap(), Arc::new(pty));
        // Bounded, so that a long answer waits for the test as it would for a slow terminal.
        let (sender, arriving) = sync_channel(UNREAD_PIECES);
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = (&*reader).read(&mut buffer) {
                let _ = sender.send(buffer[..count].to_vec());
            }
        });
        // A long paste must not block the test, which has to take in the output meanwhile.
        let (writer, (keys, pressed)) = (pty.clone(), channel::<Vec<u8>>());
        std::thread::spawn(move || pressed.iter().try_for_each(|keys| (&*writer).write_all(&keys)));
        let terminal = vt100::Parser::new(rows.try_into().unwrap(), COLUMNS.try_into().unwrap(), 0);
        Self { child, pty, keys, arriving, bytes: Vec::new(), terminal }
    }

    pub fn prompted(mut self) -> Self {
        self.wait_for_prompt(1);
        self
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.terminal.screen()
    }

    /// The screen's rows, without blank space at their ends.
    pub fn text(&self) -> String {
        let rows: Vec<String> = self.screen().rows(0, COLUMNS).map(|row| row.trim_end().to_owned()).collect();
        rows.join("\n").trim_end().to_owned()
    }

    /// All that the program has written, escape sequences included.
    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    /// The first cell of the last place where the screen shows this text.
    pub fn cell(&self, text: &str) -> &vt100::Cell {
        let screen = self.text();
        let before = &screen[..screen.rfind(text).unwrap_or_else(|| panic!("no {text:?} in\n{screen}"))];
        let (row, column) = (before.matches('\n').count(), before.rsplit('\n').next().unwrap().chars().count());
        self.screen().cell(row as u16, column as u16).unwrap()
    }

    pub fn press(&mut self, keys: impl AsRef<[u8]>) {
        self.keys.send(keys.as_ref().to_vec()).unwrap();
    }

    /// Takes in the next output, if any comes in time.
    pub fn receive(&mut self, time: Duration) -> Result<(), RecvTimeoutError> {
        let bytes = self.arriving.recv_timeout(time)?;
        self.terminal.process(&bytes);
        self.bytes.extend(bytes);
        Ok(())
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self) {
            let outcome = self.receive(deadline.saturating_duration_since(Instant::now()));
            assert!(outcome.is_ok(), "waited in vain for {what:?}; the screen is\n{}", self.text());
        }
    }

    /// Presses keys, and waits until the screen ends with this text.
    #[track_caller]
    pub fn expect(&mut self, keys: &str, ending: &str) {
        self.press(keys);
        self.wait_until(ending, |console| console.text().ends_with(ending));
    }

    #[track_caller]
    fn wait_for_prompt(&mut self, count: usize) {
        self.wait_until("a prompt", |console| {
            let written = console.written();
            written.matches(READING).count() >= count && written.rsplit(READING).next().unwrap().contains("> ")
        });
    }

    /// Presses keys that end one entry, and gives what is on the screen from its prompt to the next.
    #[track_caller]
    pub fn finish_entry(&mut self, keys: &str) -> String {
        let (prompts, row) = (self.written().matches(READING).count(), self.screen().cursor_position().0);
        self.press(keys);
        self.wait_for_prompt(prompts + 1);
        let text = self.text();
        let rows: Vec<&str> = text.lines().skip(row.into()).collect();
        rows[..rows.len().saturating_sub(1)].join("\n")
    }

    /// Types an entry, and gives what is shown under it.
    #[track_caller]
    pub fn enter(&mut self, entry: &str) -> String {
        let shown = self.finish_entry(&format!("{entry}\n").replace('\n', "\r"));
        shown.lines().skip(entry.lines().count()).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn paste(&mut self, text: &str) -> String {
        self.finish_entry(&format!("\x1b[200~{}\x1b[201~\r", text.replace('\n', "\r")))
    }

    /// Enters something slow, and waits until the editor has let go of it.
    pub fn start_evaluating(&mut self, entry: &str) {
        self.press(format!("\x1b[200~{entry}\x1b[201~\r"));
        self.wait_until("the editor to stop", |console| !console.screen().bracketed_paste());
    }

    /// Nothing shows when an evaluation has begun, so this presses as an impatient user would.
    #[track_caller]
    pub fn press_until(&mut self, key: &str, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        while !self.text().contains(text) {
            assert!(Instant::now() < deadline, "waited in vain for {text:?}; the screen is\n{}", self.text());
            self.press(key);
            while self.receive(Duration::from_millis(200)).is_ok() {}
        }
    }

    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
    }

    /// Waits for the program to end, and gives its status.
    #[track_caller]
    pub fn status(&mut self) -> Option<i32> {
        while let outcome @ (Ok(()) | Err(RecvTimeoutError::Timeout)) = self.receive(PATIENCE) {
            assert!(outcome.is_ok(), "the program did not end; the screen is\n{}", self.text());
        }
        self.child.wait().unwrap().code()
    }

    pub fn echoes(&self) -> bool {
        rustix::termios::tcgetattr(&*self.pty).unwrap().local_modes.contains(rustix::termios::LocalModes::ECHO)
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
