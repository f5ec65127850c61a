//! A generated folder with a secret in it, and the entries and edits to try there.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use super::routes::{EXPRESSIONS, LITERALS, QUESTIONS, Route, STATEMENTS, TEST, USES};
use super::tables::Row;
use crate::console::Desk;

const MARKERS: [&str; 2] = ["zq7x", "734561"];

pub struct Planted {
    pub route: &'static Route,
    pub round: u64,
    pub desk: Desk,
    pub rng: Rng,
    /// Every file that the test has written, with its unbroken text.
    pub files: BTreeMap<String, String>,
    /// What has been done so far, for the report of a leak.
    pub log: Vec<String>,
    fillings: [(&'static str, &'static str); 5],
}

impl Planted {
    /// In round 0 nothing is wrong with the secret.
    pub fn new(route: &'static Route, round: u64) -> Self {
        let mut rng =
            Rng::with_seed(route.name.bytes().fold(round, |seed, byte| seed.rotate_left(7) ^ u64::from(byte)));
        let (value, json) = rng.choice(LITERALS).unwrap();
        let (made, mark) = match round {
            0 => (rng.choice(&EXPRESSIONS[..4]).unwrap(), "sensitive"),
            _ => (rng.choice(&EXPRESSIONS).unwrap(), rng.choice(["sensitive", "ephemeral"]).unwrap()),
        };
        let fillings = [("VALUE", value), ("JSON", json), ("MADE", *made), ("MARK", mark), ("SECRET", route.reference)];
        let log = vec![format!("{}, round {round}", route.name)];
        let mut planted = Self { route, round, desk: Desk::with(&[]), rng, files: BTreeMap::new(), log, fillings };
        let common = [("main.tf", USES), ("secret.json", json), ("tests/a.tftest.hcl", TEST)];
        common.iter().chain(route.files).for_each(|(name, text)| planted.add(name, &planted.filled(text)));
        planted
    }

    pub fn filled(&self, text: &str) -> String {
        self.fillings.iter().fold(text.to_owned(), |text, (word, filling)| text.replace(word, filling))
    }

    pub fn add(&mut self, name: &str, text: &str) {
        self.desk.write(name, text);
        self.files.insert(name.to_owned(), text.to_owned());
    }

    /// The route's flags, and its settings of the environment.
    pub fn words(&self) -> (Vec<String>, Vec<(String, String)>) {
        let (flags, settings): (Vec<_>, Vec<_>) =
            self.route.words.iter().map(|word| self.filled(word)).partition(|word| word.starts_with('-'));
        let settings = settings.iter().filter_map(|setting| setting.split_once('='));
        (flags, settings.map(|(name, text)| (name.to_owned(), text.to_owned())).collect())
    }

    pub fn program(&self) -> Command {
        let mut program = Command::new(env!("CARGO_BIN_EXE_tfsh"));
        program.current_dir(self.desk.path("")).env_clear().env("HOME", self.desk.home()).envs(self.words().1);
        program
    }

    /// Each command and each statement once, in a random order.
    pub fn entries(&mut self, commands: &[Row]) -> Vec<String> {
        let commands = commands.iter().filter(|command| !matches!(command.name.as_str(), "quit" | "lesson"));
        let mut entries: Vec<String> = commands.map(|row| format!(":{} {}", row.name, self.argument(row))).collect();
        entries.extend(STATEMENTS.iter().map(|statement| statement.to_string()));
        self.rng.shuffle(&mut entries);
        let mut asked = |entry: &String| entry.replace("QUESTION", self.rng.choice(QUESTIONS).unwrap());
        let asked: Vec<String> = entries.iter().map(&mut asked).collect();
        asked.iter().map(|entry| self.filled(entry)).collect()
    }

    fn argument(&mut self, Row { name, takes }: &Row) -> String {
        let declared = self.route.reference.split(['.', '[']).take(2).collect::<Vec<_>>().join(".");
        let names = [declared.as_str(), "local.s", "local.asked", "var.stored"];
        match takes.trim_matches(['[', ']']) {
            _ if takes.is_empty() || (takes.starts_with('[') && self.rng.bool()) => String::new(),
            "FILE" if name == "save" => {
                let folder = format!("saved{}", self.rng.u32(..));
                self.add(&format!("{folder}/main.tf"), &self.filled(USES));
                format!("{folder}/a.{}", self.rng.choice(["tf", "tf", "tfmock.hcl"]).unwrap())
            }
            "FILE" => {
                self.add("empty.tfsh", "");
                self.values_file().filter(|_| self.rng.bool()).unwrap_or("empty.tfsh").to_owned()
            }
            "on|off" => "on".to_owned(),
            // Once its variable is taken back, a value that the session gives is plain again.
            "NAME" if name == "unset" => self.rng.choice(&names[2..]).unwrap().to_string(),
            "NAME" | "ADDRESS" | "PATTERN" => self.rng.choice(names).unwrap().to_owned(),
            _ => "QUESTION".to_owned(),
        }
    }

    /// The file of values that holds the secret, which people name in the wrong place.
    pub fn values_file(&self) -> Option<&'static str> {
        self.route.files.iter().map(|file| file.0).find(|name| name.contains(".tfvars") || name.ends_with(".tfstate"))
    }

    /// Makes a slip of the hand in some file, more often than not in one of the route's.
    pub fn break_a_file(&mut self) {
        let own = self.route.files.iter().map(|file| file.0);
        let name = self.rng.choice(own.clone().chain(own).chain(["main.tf"]).collect::<Vec<_>>()).unwrap();
        let mut text = self.files[name].clone();
        let (at, mark) = self.rng.choice(text.match_indices(['"', '{', '}', '=', '\n']).collect::<Vec<_>>()).unwrap();
        match (self.rng.u8(..3), mark) {
            (0, _) => text.insert_str(at, " @ "),
            (1, "\n") => text.insert_str(at, " +"),
            _ => drop(text.remove(at)),
        }
        self.desk.write(name, &text);
        self.log.push(format!("{name} becomes\n{text}"));
    }

    pub fn mend_files(&mut self) {
        self.files.iter().for_each(|(name, text)| self.desk.write(name, text));
        self.log.push("the files are mended".to_owned());
    }

    #[track_caller]
    pub fn assert_hidden(&self, shown: &str) {
        let lowered = shown.to_lowercase();
        let is_hidden = !MARKERS.iter().any(|marker| lowered.contains(marker));
        assert!(is_hidden && !shown.contains("panicked"), "{}\n--- shows ---\n{shown}", self.log.join("\n"));
    }

    /// Looks through the history and all else that the program has written, and counts those files.
    pub fn assert_files_hidden(&self) -> usize {
        self.assert_written_hidden(&self.desk.path("")) + self.assert_written_hidden(&self.desk.home())
    }

    fn assert_written_hidden(&self, path: &Path) -> usize {
        if let Ok(entries) = fs::read_dir(path) {
            return entries.map(|entry| self.assert_written_hidden(&entry.unwrap().path())).sum();
        }
        let is_ours = self.files.keys().any(|name| self.desk.path(name) == path);
        let text = fs::read_to_string(path).ok().filter(|_| !is_ours);
        text.inspect(|text| self.assert_hidden(&format!("{}\n{text}", path.display()))).iter().count()
    }
}
