//! All that comes from outside: files, links, the home folder, time and randomness.

#[cfg(feature = "cli")]
mod git;
#[cfg(feature = "cli")]
mod git_objects;
mod memory;
#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_os = "linux")]
mod stream;

use std::ffi::OsString;
use std::io::{self, Read};
use std::panic::RefUnwindSafe;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

#[cfg(feature = "cli")]
pub use git::Revision;
pub use memory::Memory;
#[cfg(not(target_family = "wasm"))]
pub use native::Native;

use crate::limits::Bounds;

/// Paths are absolute. Links are followed, except where a method says otherwise.
pub trait Host: Send + Sync + RefUnwindSafe + std::fmt::Debug {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>>;

    /// At most `length` bytes, from `start` on.
    fn read_part(&self, path: &Path, start: u64, length: u64) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (self.open(path)?, Vec::new());
        io::copy(&mut file.by_ref().take(start), &mut io::sink())?;
        file.take(length).read_to_end(&mut bytes).map(|_| bytes)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata>;

    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;

    /// Where a link leads, as it is written. `None` for all else.
    fn link_target(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// Whether the name is taken, if only by a link that leads nowhere.
    fn has_entry(&self, path: &Path) -> bool {
        self.metadata(path).is_ok() || self.link_target(path).is_some()
    }

    /// The path with no link in it.
    fn resolve(&self, path: &Path) -> io::Result<PathBuf>;

    /// Writes a new file, whole or not at all. It never replaces one.
    fn create(&self, path: &Path, bytes: &[u8]) -> io::Result<()>;

    fn working_folder(&self) -> io::Result<PathBuf>;

    fn home_folder(&self) -> Option<PathBuf>;

    /// In seconds since 1970.
    fn now(&self) -> i64;

    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()>;

    /// How deep evaluation may recurse here.
    fn bounds(&self) -> Bounds {
        Bounds::NATIVE
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: Kind,
    pub length: u64,
    /// Changes when the file is written, or when a folder's names change.
    pub version: u128,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe, device or socket.
    Stream,
}

/// The operating system, or an empty folder where there is none.
pub fn of_platform() -> Arc<dyn Host> {
    #[cfg(not(target_family = "wasm"))]
    return Arc::new(Native);
    #[cfg(target_family = "wasm")]
    Arc::new(Memory::default())
}

/// The shortest path with the same meaning, if no part is a link.
pub fn cleaned(path: &str) -> String {
    with_slashes(&path_clean::clean(path))
}

/// A path as values have it: with `/` on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(MAIN_SEPARATOR, "/")
}
