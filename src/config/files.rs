//! Reads files, and remembers which, so that a change to any of them can be noticed.

use std::cell::RefCell;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;
use std::{fs, io};

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Source};
use crate::limits;

/// When a file or folder was last written, and its size. `None` if it is not there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Files {
    /// The root module's folder, as an absolute path. Names are relative to it.
    pub base: PathBuf,
    /// The working folder before `-chdir`.
    pub started_in: PathBuf,
    seen: RefCell<HashMap<PathBuf, Stamp>>,
    /// What came through pipes, which cannot be read again on a reload.
    piped: RefCell<HashMap<PathBuf, Rc<Source>>>,
    /// The real path of each listed file whose name is not UTF-8, by the path that stands for it.
    misnamed: RefCell<HashMap<PathBuf, PathBuf>>,
}

impl Files {
    pub fn new(base: PathBuf, started_in: PathBuf) -> Self {
        Self { base, started_in, seen: RefCell::default(), piped: RefCell::default(), misnamed: RefCell::default() }
    }

    /// Notes that answers depend on this file or folder.
    pub fn watch(&self, path: &Path) {
        if !self.seen.borrow().contains_key(path) {
            self.seen.borrow_mut().insert(path.to_owned(), stamp(path));
        }
    }

    /// Whether anything read so far has changed. If so, watching starts afresh.
    pub fn take_change(&self) -> bool {
        let has_changed = self.seen.borrow().iter().any(|(path, seen)| stamp(path) != *seen);
        if has_changed {
            self.seen.borrow_mut().clear();
        }
        has_changed
    }

    pub fn read(&self, name: &str) -> Result<Rc<Source>, Diagnostic> {
        self.load(name).map_err(|error| unreadable(name, &error))
    }

    pub fn read_if_present(&self, name: &str) -> Result<Option<Rc<Source>>, Diagnostic> {
        match self.load(name) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            outcome => outcome.map(Some).map_err(|error| unreadable(name, &error)),
        }
    }

    fn load(&self, name: &str) -> io::Result<Rc<Source>> {
        let path = self.base.join(name);
        let path = self.misnamed.borrow().get(&path).cloned().unwrap_or(path);
        if let Some(source) = self.piped.borrow().get(&path) {
            return Ok(source.clone());
        }
        self.watch(&path);
        let source = Source::new(name, read_text(&path)?);
        if !path.is_file() {
            self.seen.borrow_mut().remove(&path);
            self.piped.borrow_mut().insert(path, source.clone());
        }
        Ok(source)
    }

    /// The names of the files in a folder, in byte order.
    pub fn list(&self, folder: &str) -> Result<Vec<String>, Diagnostic> {
        let path = self.base.join(folder);
        self.watch(&path);
        let entries = fs::read_dir(&path).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(|error| unreadable(&format!("the folder {folder}"), &error))?;
        let files = entries.iter().filter(|entry| !entry.file_type().is_ok_and(|kind| kind.is_dir()));
        let name_of = |entry: &fs::DirEntry| {
            entry.file_name().into_string().unwrap_or_else(|bytes| {
                let name = bytes.as_encoded_bytes().escape_ascii().to_string().replace('\\', "%");
                self.misnamed.borrow_mut().insert(path.join(&name), entry.path());
                name
            })
        };
        let mut names: Vec<String> = files.map(name_of).collect();
        names.sort();
        Ok(names)
    }
}

pub fn read_text(path: &Path) -> io::Result<String> {
    let file = fs::File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limits::FILE_BYTES) as usize);
    if file.take(limits::FILE_BYTES).read_to_end(&mut bytes)? as u64 == limits::FILE_BYTES {
        return Err(io::Error::other(format!("it passes tfsh's limit of {} MiB for a file", limits::FILE_BYTES >> 20)));
    }
    String::from_utf8(bytes).map_err(|error| {
        let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let place = format!(" at line {}", sound.split(|byte| *byte == b'\n').count());
        io::Error::new(io::ErrorKind::InvalidData, place)
    })
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).and_then(|metadata| Ok((metadata.modified()?, metadata.len()))).ok()
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    if error.kind() == io::ErrorKind::InvalidData {
        let place = error.get_ref().map(ToString::to_string).unwrap_or_default();
        return Diagnostic::error(format!("cannot read {name}: the text is not UTF-8{place}")).hint("save it as UTF-8");
    }
    Diagnostic::error(format!("cannot read {name}: {error}"))
}

/// `folder/name`, with `.` and `..` worked out as text, as Terraform does.
pub fn join(folder: &str, name: &str) -> String {
    let folder = if folder.is_empty() { "." } else { folder };
    path_clean::clean(format!("{folder}/{}", name.replace('\\', "/"))).to_string_lossy().into_owned()
}
