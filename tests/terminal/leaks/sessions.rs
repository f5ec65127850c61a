//! A session through a pipe or at the prompt, with broken edits between its entries.

use std::io::{BufRead, BufReader, PipeReader, Read, Write};
use std::process::{Child, Stdio};

use super::planted::Planted;
use super::tables::Row;
use crate::console::{CTRL_C, Console};

pub trait Session {
    /// All that the program shows in reply.
    fn enter(&mut self, entry: &str) -> String;
}

/// Gives the first word of each entry that succeeded.
pub fn converse(session: &mut dyn Session, planted: &mut Planted, commands: &[Row]) -> Vec<String> {
    let mut answered = Vec::new();
    let mut enter = |planted: &mut Planted, entry: &str| {
        planted.log.push(format!("> {entry}"));
        let shown = session.enter(entry);
        planted.assert_hidden(&shown);
        answered.extend(entry.split(' ').next().filter(|_| !has_failed(&shown)).map(str::to_owned));
        shown
    };
    // If the entry that plants the secret fails, there is none.
    if planted.route.entries.iter().any(|entry| has_failed(&enter(planted, &planted.filled(entry)))) {
        assert!(planted.round > 0, "{}", planted.log.join("\n"));
        return answered;
    }
    let shown = enter(planted, &planted.filled("SECRET"));
    if planted.round == 0 {
        assert!(shown.contains("sensitive") && !shown.contains("not shown"), "{}\n{shown}", planted.log.join("\n"));
    }
    for entry in planted.entries(commands) {
        enter(planted, &entry);
    }
    for entry in planted.entries(commands) {
        match planted.rng.u8(..8) {
            0 => planted.break_a_file(),
            1 => planted.mend_files(),
            2 if !planted.route.entries.is_empty() => {
                let again = planted.filled(planted.route.entries[planted.route.entries.len() - 1]);
                enter(planted, &again);
            }
            _ => {}
        }
        enter(planted, &entry);
    }
    planted.mend_files();
    answered
}

fn has_failed(shown: &str) -> bool {
    shown.lines().any(|line| line.starts_with("error:") || line.contains("\x1b[31merror"))
}

pub struct Piped {
    child: Child,
    output: BufReader<PipeReader>,
}

impl Piped {
    pub fn start(planted: &Planted, form: &[&str]) -> Self {
        let (output, writer) = std::io::pipe().unwrap();
        let mut program = planted.program();
        program.args(planted.words().0).args(form).arg("-keep-going").stdin(Stdio::piped());
        let child = program.stderr(writer.try_clone().unwrap()).stdout(writer).spawn().unwrap();
        Self { child, output: BufReader::new(output) }
    }
}

impl Session for Piped {
    /// A mistake follows each entry, as its error comes in any scope and whatever is broken.
    fn enter(&mut self, entry: &str) -> String {
        const END: &str = "there is no command `:over`";
        self.child.stdin.as_mut().unwrap().write_all(format!("{entry}\n:over\n").as_bytes()).unwrap();
        let lines = self.output.by_ref().lines().map(Result::unwrap);
        lines.take_while(|line| !line.contains(END)).collect::<Vec<_>>().join("\n")
    }
}

impl Drop for Piped {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub struct Prompt(Console);

impl Prompt {
    pub fn start(planted: &Planted) -> Self {
        let (flags, settings) = planted.words();
        Self(Console::start(planted.desk.command().args(flags).envs(settings)).prompted())
    }

    pub fn complete(&mut self, start: &str) -> String {
        let earlier = self.0.written().len();
        self.0.finish_entry(&format!("{start}\t{CTRL_C}"));
        self.0.written().split_off(earlier)
    }
}

impl Session for Prompt {
    /// Leaves out the editor's echo of the entry.
    fn enter(&mut self, entry: &str) -> String {
        const EDITOR_DONE: &str = "\x1b[?2004l";
        self.0.paste(entry);
        self.0.written().rsplit(EDITOR_DONE).next().unwrap().to_owned()
    }
}
