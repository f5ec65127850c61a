//! Files and flags from the page, as a host in memory and the options of a session.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use base64::prelude::*;
use serde::Deserialize;

use crate::host::Memory;
use crate::limits::Bounds;
use crate::options::Options;

/// Where the page's files are. At `/`, a path that leads out of them with `..` would lead back in.
pub const TOP: &str = "/playground";

/// What the browser lends to a host in memory.
#[derive(Clone, Copy)]
pub struct Machine {
    pub clock: fn() -> i64,
    pub random: fn(&mut [u8]) -> io::Result<()>,
    pub bounds: Bounds,
}

#[derive(Deserialize)]
pub struct Setup {
    files: Vec<File>,
    root: String,
    flags: Vec<(String, String)>,
    #[serde(default)]
    environment: Vec<(String, String)>,
    home: Option<String>,
}

#[derive(Deserialize)]
struct File {
    path: String,
    text: Option<String>,
    base64: Option<String>,
}

impl Setup {
    pub fn install(self, Machine { clock, random, bounds }: Machine) -> Result<(Arc<Memory>, Options), String> {
        let mut memory = Memory::new(clock, random, bounds);
        let top = Path::new(TOP);
        (memory.working_folder, memory.home) =
            (top.join(&self.root).components().collect(), self.home.map(PathBuf::from));
        let memory = Arc::new(memory);
        memory.make_folder(top);
        for File { path, text, base64 } in self.files {
            let bytes = match base64 {
                Some(encoded) => BASE64_STANDARD.decode(encoded).map_err(|error| format!("{path}: {error}"))?,
                None => text.unwrap_or_default().into_bytes(),
            };
            memory.write(&top.join(path), &bytes);
        }
        let options = Options { host: memory.clone(), shortens_listings: true, ..Options::new(&memory.working_folder) };
        let options = self.environment.into_iter().fold(options, |options, (name, value)| options.env(name, value));
        Ok((memory, self.flags.into_iter().try_fold(options, with_flag)?))
    }
}

fn with_flag(options: Options, (flag, value): (String, String)) -> Result<Options, String> {
    Ok(match flag.as_str() {
        "var" if let Some((name, text)) = value.split_once('=') => options.var(name, text),
        "var-file" => options.var_file(value),
        "state" => options.state(value),
        "mock" => options.mock(value),
        "plan-file" => options.plan_file(value),
        "module" if let Some((source, folder)) = value.rsplit_once('=') => options.module(source, folder),
        "schema" => options.schema(value),
        "plan" => options.plan(value != "false"),
        "tofu" => options.tofu(value != "false"),
        _ => return Err(format!("the playground cannot use this -{flag}")),
    })
}
