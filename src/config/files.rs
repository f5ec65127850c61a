//! Reads files, and remembers which, so that a change to any of them can be noticed.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic, Source};
use crate::host::{Host, Kind, Metadata, cleaned, with_slashes};
use crate::limits;
use crate::secrecy::Secrets;

pub struct Files {
    pub host: Arc<dyn Host>,
    /// The root module's folder, as an absolute path. Names are relative to it.
    pub base: PathBuf,
    /// The working folder before `-chdir`.
    pub started_in: PathBuf,
    /// What the readings so far have shown to be secret.
    pub secrets: Rc<Secrets>,
    /// The path to `base` that messages put before names, if they are to be read from another folder.
    pub shown_in: OnceCell<String>,
    /// How each watched path looked when it was first used. `None` if nothing was there.
    seen: RefCell<HashMap<PathBuf, Option<Metadata>>>,
    /// The last reading of each file. Text that has not changed keeps its source, and so its identity.
    sources: RefCell<HashMap<String, Arc<Source>>>,
    /// The real path of each listed file whose name is not UTF-8, by the path that stands for it.
    misnamed: RefCell<HashMap<PathBuf, PathBuf>>,
}

type Decoder = fn(Vec<u8>) -> io::Result<String>;

impl Files {
    pub fn new(host: Arc<dyn Host>, base: PathBuf, started_in: PathBuf) -> Self {
        let (shown_in, secrets, seen, sources, misnamed) = Default::default();
        Self { host, base, started_in, shown_in, secrets, seen, sources, misnamed }
    }

    /// The same folder, with nothing read or watched yet.
    pub fn unread(&self) -> Self {
        Self::new(self.host.clone(), self.base.clone(), self.started_in.clone())
    }

    pub fn kind(&self, name: &str) -> io::Result<Kind> {
        Ok(self.host.metadata(&self.base.join(name))?.kind)
    }

    /// Notes that answers depend on this file or folder.
    pub fn watch(&self, path: &Path) {
        if !self.seen.borrow().contains_key(path) {
            self.seen.borrow_mut().insert(path.to_owned(), self.host.metadata(path).ok());
        }
    }

    /// The watched paths that have changed, which are then watched no more until they are used again.
    pub fn take_changes(&self) -> Vec<PathBuf> {
        let mut seen = self.seen.borrow_mut();
        seen.extract_if(|path, seen| self.host.metadata(path).ok() != *seen).map(|(path, _)| path).collect()
    }

    pub fn read(&self, name: &str) -> Result<Arc<Source>, Diagnostic> {
        self.load(name, utf8).map_err(|error| unreadable(name, &error))
    }

    pub fn read_if_present(&self, name: &str) -> Result<Option<Arc<Source>>, Diagnostic> {
        match self.load(name, utf8) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            outcome => outcome.map(Some).map_err(|error| unreadable(name, &error)),
        }
    }

    /// Reads a file that people make with `>`, which in PowerShell writes UTF-16 or a byte order mark.
    pub fn read_redirected(&self, name: &str) -> Result<Arc<Source>, Diagnostic> {
        self.load_redirected(name).map_err(|error| unreadable(name, &error))
    }

    pub fn load_redirected(&self, name: &str) -> io::Result<Arc<Source>> {
        self.load(name, by_byte_order_mark)
    }

    fn load(&self, name: &str, decode: Decoder) -> io::Result<Arc<Source>> {
        let path = self.base.join(name);
        let path = self.misnamed.borrow().get(&path).cloned().unwrap_or(path);
        let earlier = self.sources.borrow().get(name).cloned();
        match self.host.metadata(&path).map(|found| found.kind) {
            // What came through a pipe cannot be read again.
            Ok(Kind::Stream) if let Some(piped) = earlier => return Ok(piped),
            Ok(Kind::Stream) => {}
            _ => self.watch(&path),
        }
        let text = decode(read_bytes(&*self.host, &path)?)?;
        let source =
            earlier.filter(|earlier| earlier.text == text).unwrap_or_else(|| Source::new(self.shown(name), text));
        self.sources.borrow_mut().insert(name.to_owned(), source.clone());
        Ok(source)
    }

    fn shown(&self, name: &str) -> String {
        self.shown_in
            .get()
            .filter(|_| !Path::new(name).is_absolute())
            .map_or_else(|| name.to_owned(), |folder| join(folder, name))
    }

    /// The folder with its links resolved, as Terraform spells it: relative, unless a link is absolute.
    pub fn without_links(&self, folder: &str) -> String {
        const MOST_LINKS: usize = 255;
        let reversed = |path: &str| path.rsplit('/').map(str::to_owned).collect::<Vec<_>>();
        let (mut rest, mut links) = (reversed(folder), 0);
        let mut resolved = if folder.starts_with('/') { "/" } else { "." }.to_owned();
        while let Some(part) = rest.pop() {
            let next = join(&resolved, &part);
            match self.host.link_target(&self.base.join(&next)).filter(|_| links < MOST_LINKS) {
                Some(target) if target.is_absolute() => {
                    resolved = with_slashes(&self.host.resolve(&target).unwrap_or(target));
                }
                Some(target) => {
                    rest.extend(reversed(&with_slashes(&target)));
                    links += 1;
                }
                None => resolved = next,
            }
        }
        resolved
    }

    /// The wanted names of files in a folder, in byte order.
    pub fn list(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>, Diagnostic> {
        let path = self.base.join(folder);
        self.watch(&path);
        let entries = self.host.list(&path).map_err(|error| unreadable(&format!("the folder {folder}"), &error))?;
        let as_text = |name: OsString| {
            name.into_string().unwrap_or_else(|bytes| {
                let name = bytes.as_encoded_bytes().escape_ascii().to_string().replace('\\', "%");
                self.misnamed.borrow_mut().insert(path.join(&name), path.join(bytes));
                name
            })
        };
        let is_folder = |name: &str| self.host.metadata(&path.join(name)).is_ok_and(|found| found.kind == Kind::Folder);
        let mut names: Vec<String> =
            entries.into_iter().map(as_text).filter(|name| is_wanted(name) && !is_folder(name)).collect();
        names.sort();
        Ok(names)
    }
}

pub fn read_text(host: &dyn Host, path: &Path) -> io::Result<String> {
    utf8(read_bytes(host, path)?)
}

fn read_bytes(host: &dyn Host, path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(host.metadata(path)?.length.min(limits::FILE_BYTES) as usize);
    if host.open(path)?.take(limits::FILE_BYTES).read_to_end(&mut bytes)? as u64 == limits::FILE_BYTES {
        return Err(io::Error::other(format!("it passes tfsh's limit of {} MiB for a file", limits::FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

fn utf8(bytes: Vec<u8>) -> io::Result<String> {
    String::from_utf8(bytes).map_err(|error| {
        let sound = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let place = format!(" at line {}", sound.split(|byte| *byte == b'\n').count());
        io::Error::new(io::ErrorKind::InvalidData, place)
    })
}

fn by_byte_order_mark(bytes: Vec<u8>) -> io::Result<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed { Err(io::ErrorKind::InvalidData.into()) } else { Ok(text.into_owned()) }
}

pub fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let refuse =
        |cause: &dyn std::fmt::Display| Diagnostic::error(Code::Unreadable, format!("cannot read {name}: {cause}"));
    if error.kind() == io::ErrorKind::InvalidData {
        let place = error.get_ref().map(ToString::to_string).unwrap_or_default();
        return refuse(&format_args!("the text is not UTF-8{place}")).hint("save it as UTF-8");
    }
    refuse(error)
}

/// `folder/name`, with `.` and `..` worked out as text, as Terraform does.
pub fn join(folder: &str, name: &str) -> String {
    let folder = if folder.is_empty() { "." } else { folder };
    cleaned(&format!("{folder}/{}", name.replace('\\', "/")))
}
