//! `tfsh schema`.

use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;
use std::sync::Arc;

use super::flags::{Flags, usage};
use super::outcome::{Outcome, Status};
use super::output::Output;
use crate::config::{Files, unreadable};
use crate::diagnostic::{Code, Diagnostic, Source, plural};
use crate::folder::Folder;
use crate::limits;
use crate::objects::{CacheEntry, cache_entries};

pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    let folder = Folder::find(flags.options()?)?;
    let no_cache = || Diagnostic::error(Code::Unwritable, "there is no home folder to keep the cache in");
    let cache = folder.options.schema_cache.as_ref().ok_or_else(no_cache)?;
    let schemas = read(flags.operands.first(), &folder.files)?;
    let entries = folder.limits.run(|| cache_entries(cache, schemas, &folder.files, &folder.warnings));
    output.report(&folder.warnings.take())?;
    for CacheEntry { provider, path, content, types } in entries? {
        write(&path, &content).map_err(|error| {
            Diagnostic::error(Code::Unwritable, format!("cannot write {}: {error}", path.display()))
        })?;
        output.line(&format!("kept {} {}: {}", provider.source, provider.version, plural(types, "type")))?;
    }
    Ok(Status::Success)
}

fn read(file: Option<&String>, files: &Files) -> Result<Arc<Source>, Diagnostic> {
    const NAME: &str = "the standard input";
    match file {
        Some(name) => files.read_redirected(name),
        None if io::stdin().is_terminal() => {
            Err(usage("`schema` needs schemas to keep").hint("run `terraform providers schema -json | tfsh schema`"))
        }
        None => {
            let mut bytes = Vec::new();
            io::stdin().take(limits::FILE_BYTES).read_to_end(&mut bytes).map_err(|error| unreadable(NAME, &error))?;
            match encoding_rs::UTF_8.decode(&bytes) {
                (text, _, false) => Ok(Source::new(NAME, text)),
                _ => Err(unreadable(NAME, &io::ErrorKind::InvalidData.into())),
            }
        }
    }
}

/// Whole or not at all, as another tfsh may be reading it.
fn write(path: &Path, content: &str) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    draft.write_all(content.as_bytes())?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
