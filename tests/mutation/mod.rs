//! Inputs made by damaging the project's own cases, for the fuzz command and the property tests.

mod corpus;
mod mutate;

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

pub use corpus::Corpus;
use fastrand::Rng;
use mutate::{mutate, some_operand};
use tfsh::{Options, Session};

/// The small languages inside strings: a name, a word that the cases to start from contain, and an
/// entry that reads `var.text` in that language.
const LANGUAGES: &[(&str, &str, &str)] = &[
    ("number", "tonumber", "[for n in [tonumber(var.text)] : [n, n * n, n % 7, floor(n), format(\"%g %e\", n, n)]]"),
    ("integer", "parseint", "[for base in [2, 10, 16, 62] : try(parseint(var.text, base), null)]"),
    (
        "format",
        "format(",
        "[for x in [-1.5, 12, \"é\", true, null, [1]] : try(format(var.text, x), format(var.text, x, x), 0)]",
    ),
    ("regex", "regex", "regexall(var.text, \"aB 1é.\\nfoo-bar\")"),
    ("replacement", "replace(", "replace(\"ab é\", \"/(?P<x>a)(b)?|é/\", var.text)"),
    ("duration", "timeadd", "timeadd(\"9999-12-31T23:59:59Z\", var.text)"),
    ("timestamp", "time", "[timecmp(var.text, timeadd(var.text, \"-1h\")), formatdate(\"EEEE MMM H ZZZ\", var.text)]"),
    ("date layout", "formatdate", "formatdate(var.text, \"2024-02-29T00:05:09-01:30\")"),
    ("address", "cidr", "[cidrhost(var.text, -1), cidrsubnets(var.text, 1, 3), cidrnetmask(var.text)]"),
    ("template", "%{", "templatestring(var.text, { a = 1, x = [\"é\", null], name = { k = true } })"),
    ("glob", "fileset", "fileset(\".\", \"tree/${replace(var.text, \".\", \"\")}\")"),
    ("JSON", "jsondecode", "jsonencode(jsondecode(var.text))"),
    ("YAML", "yamldecode", "yamlencode(yamldecode(var.text))"),
    ("CSV", "csvdecode", "csvdecode(var.text)"),
];

/// Sound texts, for the languages in which few of the cases' strings are.
const SAMPLES: &[(&str, &str)] = &[
    ("number", "-12.50e+3"),
    ("duration", "-1h30m0.5s12µs"),
    ("timestamp", "2024-02-29T23:59:59.5+01:30"),
    ("address", "10.1.2.0/23"),
    ("address", "fd00:1::ffff:10.0.0.0/100"),
    ("regex", r"(?i)^(?P<a>[^\d[:punct:]x-z]{1,3}?)|\p{Greek}\x{41}\Qa.\E\b$"),
];

/// Each kind of file, by how its name ends.
const FILES: &[&str] = &[".tf", ".tf.json", ".tfvars", ".tfvars.json", ".tfstate", "schema.json"];

const TRANSCRIPT: &str = "transcript";

/// Words through which a text could name a path: file functions, commands, modules and backends.
/// `\u00` could spell any of them in JSON.
const WAYS_OUT: &[&str] = &["file", ":save", ":load", "source", "backend", "\\u006", "\\u007"];

/// A folder, a value for `var.text`, and entries.
#[derive(Debug, Default)]
pub struct Trial {
    pub target: &'static str,
    files: BTreeMap<String, String>,
    text: String,
    input: String,
}

impl Trial {
    pub fn new(corpus: &Corpus, rng: &mut Rng) -> Self {
        let mut trial = match rng.u8(..10) {
            // Each of these takes a process of its own, so they are few.
            _ if rng.u8(..50) == 0 => {
                let files = [(TRANSCRIPT.to_owned(), mutate(corpus.some_lesson(rng), corpus, rng))].into();
                Self { target: TRANSCRIPT, files, ..Self::default() }
            }
            0..3 => Self::of_language(corpus, rng),
            3..5 => Self::of_file(corpus, rng),
            5 => {
                let ty = mutate(corpus.some_type(rng), corpus, rng);
                let input = format!("var.x: {ty}\nvar.x\n:type var.x\nvar.x = {}", some_operand(rng));
                Self { target: "type", input, ..Self::default() }
            }
            _ => Self::of_entry(corpus, rng),
        };
        if !LANGUAGES.iter().any(|language| language.0 == trial.target) {
            confine(&mut trial.input);
        }
        trial.files.iter_mut().filter(|(name, _)| !is_data(name)).for_each(|(_, text)| confine(text));
        trial
    }

    fn of_language(corpus: &Corpus, rng: &mut Rng) -> Self {
        let (target, word, entry) = LANGUAGES[rng.usize(..LANGUAGES.len())];
        let samples = SAMPLES.iter().filter(|sample| sample.0 == target).map(|sample| sample.1.to_owned());
        let starts: Vec<String> = samples.chain([corpus.some_string_near(word, rng)]).collect();
        let text = mutate(rng.choice(&starts).unwrap(), corpus, rng);
        let files = (target == "glob").then(|| ("tree/sub/é a-txt".to_owned(), String::new())).into_iter().collect();
        Self { target, files, text, input: format!("var.text: string\n{entry}") }
    }

    fn of_file(corpus: &Corpus, rng: &mut Rng) -> Self {
        let target = FILES[rng.usize(..FILES.len())];
        let case = corpus.some_case_where(rng, |case| case.files.keys().any(|name| name.ends_with(target)));
        let mut files = case.files.clone();
        for (_, text) in files.iter_mut().filter(|(name, _)| name.ends_with(target)) {
            *text = mutate(text, corpus, rng);
        }
        Self { target, files, input: format!("{}\n:vars\n:check", case.input), ..Self::default() }
    }

    fn of_entry(corpus: &Corpus, rng: &mut Rng) -> Self {
        let case = corpus.some_case(rng);
        let start = rng.choice(["", "", "", "", ":explain ", ":why ", ":type ", "var.x = ", "local.x = "]).unwrap();
        let input = format!("{start}{}", mutate(&case.input, corpus, rng));
        Self { target: "entry", files: case.files.clone(), input, ..Self::default() }
    }

    /// Runs it in a scratch folder, renders every message, and tells whether there was no error.
    pub fn run(&self) -> bool {
        let folder = tempfile::tempdir().unwrap();
        let mut options = Options::new(&folder).var("text", &self.text);
        for (name, text) in &self.files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
            if name.ends_with("schema.json") {
                options = options.schema(name);
            }
        }
        if self.target == TRANSCRIPT {
            let mut replay = Command::new(env!("CARGO_BIN_EXE_tfsh"));
            let run = replay.args(["replay", TRANSCRIPT]).current_dir(&folder).env_clear().output().unwrap();
            assert!(matches!(run.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&run.stderr));
            return run.status.success();
        }
        let (errors, warnings) = match Session::open(options).map(|mut session| session.run(&self.input)) {
            Ok(reply) => (reply.errors().to_vec(), reply.warnings().to_vec()),
            Err(errors) => (errors, Vec::new()),
        };
        for diagnostic in errors.iter().chain(&warnings) {
            assert!(!diagnostic.summary().is_empty() && !diagnostic.to_string().is_empty());
        }
        errors.is_empty()
    }
}

/// State and schemas hold no expressions.
fn is_data(name: &str) -> bool {
    name.ends_with(".tfstate") || name.ends_with("schema.json")
}

/// Keeps a text from reading or writing outside the scratch folder. `resource` is the one word let through.
fn confine(text: &mut String) {
    let pieces = text
        .split("resource")
        .map(|piece| WAYS_OUT.iter().fold(piece.to_owned(), |piece, word| piece.replace(word, &word.to_uppercase())));
    *text = pieces.collect::<Vec<_>>().join("resource");
}
