//! Asks a console, Terraform's or ours, about many expressions in one run.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Terraform drops a piped line of 64 KiB.
const LONGEST_LINE: usize = 60_000;
const SEPARATOR: &str = "~case~";

/// What is shown of a value `x`. `convert` gathers all marks at the top, where they can be removed.
const PROBES: [&str; 9] = [
    "x",
    "nonsensitive(convert(x, any))",
    "issensitive(x)",
    "issensitive(convert(x, any))",
    "[for ok in [can([[for part in x : 0], 0][1])] : [for part in nonsensitive(x) : \
        [issensitive(part), part == null, try(length(part) > 0, null)]] if ok]",
    // An unknown prints alike whatever is known about it, so these ask.
    "nonsensitive(x == null)",
    "[for n in [0, 1, 2, 4] : nonsensitive(try(x > n, null))]",
    "[for n in [0, 1, 2, 4] : nonsensitive(try(length(x) > n, null))]",
    r#"nonsensitive(try(x == "a-b", null))"#,
];

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Value {
        probes: String,
        ty: String,
    },
    Error,
    /// The console itself failed, in a way that `can` does not catch.
    Failure(String),
}

/// One run of a console.
#[derive(Debug)]
pub struct Run {
    /// `None` if it failed.
    pub output: Option<String>,
    pub errors: String,
}

pub struct Console {
    pub program: PathBuf,
}

impl Console {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/differential/folder"));
        command.env_clear().env("CHECKPOINT_DISABLE", "1").env("HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    pub fn run(&self, line: &str) -> Run {
        let mut input = tempfile::tempfile().unwrap();
        writeln!(input, "{line}").unwrap();
        input.rewind().unwrap();
        // With a state path of its own, a run does not wait for the lock of another.
        let scratch = tempfile::tempdir().unwrap();
        let state = format!("-state={}", scratch.path().join("none.tfstate").display());
        let run = self.command().args(["console", "-no-color", &state]).stdin(input).output();
        let run = run.unwrap_or_else(|error| panic!("cannot run {}: {error}", self.program.display()));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { output: run.status.success().then(|| text(&run.stdout)), errors: text(&run.stderr) }
    }

    /// Halves the batch until it fits in a line and no expression spoils the answers to the others.
    pub fn answers(&self, expressions: &[&str]) -> Vec<Answer> {
        match self.batch(expressions) {
            Ok(answers) => answers,
            Err(reason) if expressions.len() <= 1 => vec![Answer::Failure(reason); expressions.len()],
            Err(_) => {
                let (first, second) = expressions.split_at(expressions.len() / 2);
                [self.answers(first), self.answers(second)].concat()
            }
        }
    }

    fn batch(&self, expressions: &[&str]) -> Result<Vec<Answer>, String> {
        // Each becomes `[value]`, or `[]` for an error. `try` would turn a partly unknown value into
        // an unknown, and `can` of the bare expression would be unknown too.
        let guard = |text: &&str| format!("[for ok in [can([{text}, 0][1])] : {text} if ok]");
        let guarded = expressions.iter().map(guard).collect::<Vec<_>>().join(",");
        let each = |shown: &str| {
            format!(r#"{{for i, r in [{guarded}] : "{SEPARATOR}${{100000 + i}}" => [for x in r : {shown}]}}"#)
        };
        let probes = self.sections(&each(&format!("[{}]", PROBES.join(", "))), expressions.len())?;
        let types = self.sections(&format!("type({})", each("x")), expressions.len())?;
        let answer = |(probes, ty): (String, String)| {
            if ty.starts_with("tuple([])") { Answer::Error } else { Answer::Value { probes, ty } }
        };
        Ok(probes.into_iter().zip(types).map(answer).collect())
    }

    /// What the console prints for each attribute of an object.
    fn sections(&self, line: &str, count: usize) -> Result<Vec<String>, String> {
        if line.len() > LONGEST_LINE {
            return Err("the line is too long".to_owned());
        }
        let Run { output, errors } = self.run(line);
        let section = |text: &str| {
            let text = text.split_once(' ').map_or(text, |(_key, rest)| rest);
            text.rsplit_once('\n').map_or(text, |(own, _next)| own).trim_end().to_owned()
        };
        let sections: Vec<String> =
            output.unwrap_or_default().trim_end().split(SEPARATOR).skip(1).map(section).collect();
        if sections.len() == count { Ok(sections) } else { Err(errors) }
    }
}
