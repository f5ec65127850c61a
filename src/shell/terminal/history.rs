//! The history file: one JSON string a line, only ever appended to. `docs/prompt.md` promises this format.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic};

pub struct History {
    /// `None` if there is no data folder, or once writing there has failed.
    path: Option<PathBuf>,
    last_saved: String,
}

impl History {
    pub fn new() -> Self {
        Self { path: dirs::data_dir().map(|folder| folder.join("tfsh").join("history")), last_saved: String::new() }
    }

    /// Every entry, oldest first. A damaged line costs only itself.
    pub fn load(&self) -> Vec<String> {
        let bytes = self.path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        crate::syntax::without_mark(&text).lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    /// Gives a warning the first time that it fails, and then stops trying.
    pub fn save(&mut self, entry: &str) -> Result<(), Diagnostic> {
        let Some(path) = self.path.take_if(|_| !entry.is_empty() && entry != self.last_saved) else { return Ok(()) };
        append(&path, entry).map_err(|error| {
            Diagnostic::warning(Code::Unwritable, "the history will not be saved")
                .note(format!("{}: {error}", path.display()))
        })?;
        (self.path, self.last_saved) = (Some(path), entry.to_owned());
        Ok(())
    }
}

/// One write to the end of the file, so that consoles need no lock between them.
fn append(path: &Path, entry: &str) -> io::Result<()> {
    let mut file = open_privately(path)?;
    let mut last_byte = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        let _ = file.read_exact(&mut last_byte);
    }
    // A full disk or an editor may have left the last line unfinished.
    let start = if last_byte == [b'\n'] { "" } else { "\n" };
    file.write_all(format!("{start}{}\n", serde_json::to_string(entry)?).as_bytes())
}

fn open_privately(path: &Path) -> io::Result<File> {
    let (mut folders, mut options) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    let _ = (folders.mode(0o700), options.mode(0o600));
    path.parent().map_or(Ok(()), |folder| folders.recursive(true).create(folder))?;
    let file = options.read(true).append(true).create(true).open(path)?;
    // A link to /dev/null switches the history off, and that file's mode is not ours to change.
    #[cfg(unix)]
    if file.metadata().is_ok_and(|found| found.is_file() && found.permissions().mode() & 0o077 != 0) {
        file.set_permissions(fs::Permissions::from_mode(0o600))?;
    }
    Ok(file)
}
