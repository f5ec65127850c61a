//! Files that exist only in memory, under the root `/`.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Host, Kind, Metadata};
use crate::limits::Bounds;

pub struct Memory {
    tree: Mutex<Tree>,
    clock: fn() -> i64,
    random: fn(&mut [u8]) -> io::Result<()>,
    bounds: Bounds,
    pub working_folder: PathBuf,
    /// What `~` stands for.
    pub home: Option<PathBuf>,
}

#[derive(Default)]
struct Tree {
    entries: BTreeMap<PathBuf, Entry>,
    changes: u128,
}

struct Entry {
    /// `None` for a folder.
    bytes: Option<Arc<[u8]>>,
    version: u128,
}

impl Memory {
    /// An empty root folder. Memory has no time or randomness of its own, so they are lent to it.
    pub fn new(clock: fn() -> i64, random: fn(&mut [u8]) -> io::Result<()>, bounds: Bounds) -> Self {
        let entries = BTreeMap::from([(PathBuf::from("/"), Entry { bytes: None, version: 0 })]);
        Self {
            tree: Mutex::new(Tree { entries, changes: 0 }),
            clock,
            random,
            bounds,
            working_folder: PathBuf::from("/"),
            home: None,
        }
    }

    /// Writes a file, and makes the folders that lead to it.
    pub fn write(&self, path: &Path, bytes: &[u8]) {
        self.put(path, Some(bytes.into()));
    }

    #[cfg(feature = "playground")]
    pub fn make_folder(&self, path: &Path) {
        self.put(path, None);
    }

    fn put(&self, path: &Path, mut bytes: Option<Arc<[u8]>>) {
        let (path, mut tree) = (rooted(path), self.tree());
        tree.changes += 1;
        let version = tree.changes;
        // Up to the first entry that was there: the file itself, or the folder whose names change.
        for part in path.ancestors() {
            if tree.entries.insert(part.to_owned(), Entry { bytes: bytes.take(), version }).is_some() {
                break;
            }
        }
    }

    fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look_at<T>(&self, path: &Path, look: impl FnOnce(&Entry) -> T) -> io::Result<T> {
        let (path, tree) = (rooted(path), self.tree());
        tree.entries.get(&path).map(look).ok_or_else(|| {
            let nearest = path.ancestors().find_map(|folder| tree.entries.get(folder));
            let is_under_file = nearest.is_some_and(|entry| entry.bytes.is_some());
            if is_under_file { ErrorKind::NotADirectory } else { ErrorKind::NotFound }.into()
        })
    }
}

/// With the system's time and randomness, where there is a system.
impl Default for Memory {
    #[cfg(not(target_family = "wasm"))]
    fn default() -> Self {
        Self::new(|| super::Native.now(), |bytes| super::Native.fill_random(bytes), Bounds::NATIVE)
    }

    #[cfg(target_family = "wasm")]
    fn default() -> Self {
        Self::new(|| 0, |_| Err(ErrorKind::Unsupported.into()), Bounds { depth: 200, chain: 200 })
    }
}

/// Without the files, which may hold secrets.
impl std::fmt::Debug for Memory {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Memory").finish_non_exhaustive()
    }
}

fn rooted(path: &Path) -> PathBuf {
    path_clean::clean(Path::new("/").join(path))
}

impl Host for Memory {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        let bytes = self.look_at(path, |entry| entry.bytes.clone())?.ok_or(ErrorKind::IsADirectory)?;
        Ok(Box::new(Cursor::new(bytes)))
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        self.look_at(path, |Entry { bytes, version }| Metadata {
            kind: if bytes.is_some() { Kind::File } else { Kind::Folder },
            length: bytes.as_ref().map_or(0, |bytes| bytes.len() as u64),
            version: *version,
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        if self.metadata(folder)?.kind != Kind::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        let (folder, tree) = (rooted(folder), self.tree());
        let below =
            tree.entries.range(folder.clone()..).map(|(path, _)| path).take_while(|path| path.starts_with(&folder));
        Ok(below
            .filter(|path| path.parent() == Some(&folder))
            .filter_map(|path| Some(path.file_name()?.to_owned()))
            .collect())
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.look_at(path, |_| rooted(path))
    }

    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        if self.has_entry(path) {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.write(path, bytes);
        Ok(())
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        Ok(self.working_folder.clone())
    }

    fn home_folder(&self) -> Option<PathBuf> {
        self.home.clone()
    }

    fn now(&self) -> i64 {
        (self.clock)()
    }

    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        (self.random)(bytes)
    }

    fn bounds(&self) -> Bounds {
        self.bounds
    }
}
