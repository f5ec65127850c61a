//! What the page in `playground/` asks of the library, as JSON. `playground/page/engine/protocol.ts` has the types.

mod beside;
mod catalogue;
mod clues;
mod outcome;
mod problem;
mod setup;
mod text;
mod values;
mod workbench;

use std::io;

use serde::Deserialize;
use serde_json::{Value as Json, json};
use setup::{Machine, Setup};
use workbench::Workbench;

use crate::limits::Bounds;

/// A worker's stack cannot grow. Chromium's on x86-64 holds about 440 nested loops, or a chain of 310 resources.
const BOUNDS: Bounds = Bounds { depth: 320, chain: 200 };

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    Catalogue {},
    Colour { text: String, is_answer: bool },
    Split { text: String },
    Signature { before: String },
    Clues { text: String },
    ReadTranscript { name: String, text: String },
    Open { setup: Setup, entries: Vec<String> },
    Write { path: String, text: String },
    Run { text: String },
    Apart { setup: Setup, text: String },
    LookBack { earlier: Vec<String>, later: Vec<String>, text: String },
    Values { path: String },
    Problems {},
    Complete { before: String, after: String, in_file: bool },
    Transcribe { text: String },
}

/// Answers the page's requests, one at a time.
pub struct Playground {
    machine: Machine,
    workbench: Option<Workbench>,
}

impl Playground {
    /// The clock gives seconds since 1970.
    pub fn new(clock: fn() -> i64, random: fn(&mut [u8]) -> io::Result<()>) -> Self {
        Self { machine: Machine { clock, random, bounds: BOUNDS }, workbench: None }
    }

    /// Gives `{"Ok": ANSWER}` or `{"Err": MESSAGE}`.
    pub fn respond(&mut self, request: &[u8]) -> String {
        let request = serde_json::from_slice(request).map_err(|error| error.to_string());
        match request.and_then(|request| self.answer(request)) {
            Ok(answer) => format!("{{\"Ok\":{answer}}}"),
            Err(message) => json!({ "Err": message }).to_string(),
        }
    }

    fn answer(&mut self, request: Request) -> Result<Json, String> {
        let machine = self.machine;
        Ok(match request {
            Request::Catalogue {} => catalogue::catalogue(),
            Request::Colour { text, is_answer } => text::colour(&text, is_answer),
            Request::Split { text } => text::split(&text),
            Request::Signature { before } => text::signature(&before),
            Request::Clues { text } => json!(clues::find(&text)),
            Request::ReadTranscript { name, text } => json!(text::read_transcript(&name, &text)?),
            Request::Open { setup, entries } => {
                self.workbench = None;
                self.workbench.insert(Workbench::open(setup, machine, &entries)?).opening()
            }
            Request::Write { path, text } => {
                self.workbench()?.write(&path, &text);
                Json::Null
            }
            Request::Run { text } => json!(self.workbench()?.run(&text)),
            Request::Apart { setup, text } => json!(Workbench::open(setup, machine, &[])?.run(&text)),
            Request::LookBack { earlier, later, text } => json!(self.workbench()?.look_back(&earlier, &later, &text)?),
            Request::Values { path } => json!(self.workbench()?.values(&path)?),
            Request::Problems {} => json!(self.workbench()?.problems()?),
            Request::Complete { before, after, in_file } => self.workbench()?.complete(&before, &after, in_file),
            Request::Transcribe { text } => json!(self.workbench()?.transcribe(&text)?),
        })
    }

    fn workbench(&mut self) -> Result<&mut Workbench, String> {
        self.workbench.as_mut().ok_or_else(|| "no files are open".to_owned())
    }
}
