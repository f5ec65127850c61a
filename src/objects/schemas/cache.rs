//! The user's cache of schemas: a file for each release of a provider, chosen by the folder's lock file.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::listing::Listing;
use super::lock::{LOCK_FILE, Locked};
use super::packed::{Packed, pack};
use super::{Found, TypeName, is_meant};
use crate::config::{BUILT_IN_PROVIDER, Files};
use crate::diagnostic::{Code, Diagnostic, Source, Warnings};
use crate::host::{self, Host};

pub struct Cache {
    folder: PathBuf,
    /// The cache is the user's, even where the configuration comes from a git revision.
    host: Arc<dyn Host>,
    files: Rc<Files>,
    warnings: Rc<Warnings>,
    locked: OnceCell<Vec<(Locked, OnceCell<Option<Packed>>)>>,
}

/// A file to write into the cache.
pub struct CacheEntry {
    pub provider: Locked,
    pub path: PathBuf,
    pub content: String,
    pub types: usize,
}

impl Cache {
    pub fn new(folder: PathBuf, files: Rc<Files>, warnings: Rc<Warnings>) -> Self {
        Self { folder, host: host::of_platform(), files, warnings, locked: OnceCell::new() }
    }

    pub(super) fn find(&self, wanted: &TypeName) -> Found {
        let locked =
            self.locked.get_or_init(|| self.read_lock().into_iter().map(|one| (one, OnceCell::new())).collect());
        let mut meant = locked.iter().filter(|(provider, _)| is_meant(&provider.source, &wanted.0));
        let Some(file) = meant.find_map(|(provider, file)| file.get_or_init(|| self.open(provider)).as_ref()) else {
            return Found::Nothing;
        };
        file.find(&*self.host, wanted).unwrap_or_else(|| {
            self.warnings.add(damaged(&file.path));
            Found::Nothing
        })
    }

    fn read_lock(&self) -> Vec<Locked> {
        // Those who keep no schemas need not hear of a broken lock file.
        if !self.host.has_entry(&self.folder) {
            self.files.watch(&self.folder);
            return Vec::new();
        }
        Locked::all(&self.files).unwrap_or_else(|error| {
            self.warnings.add(error.into_warning().note("so no schema is taken from the cache"));
            Vec::new()
        })
    }

    fn open(&self, provider: &Locked) -> Option<Packed> {
        let path = path_of(&self.folder, provider);
        self.files.watch(&path);
        if !self.host.has_entry(&path) {
            return None;
        }
        let file = Packed::open(&*self.host, path.clone());
        if file.is_none() {
            self.warnings.add(damaged(&path));
        }
        file
    }
}

/// What to keep of some schemas for the providers that a folder locks. It warns of those that are only on one side.
pub fn cache_entries(
    cache: &Path,
    schemas: Arc<Source>,
    files: &Files,
    warnings: &Warnings,
) -> Result<Vec<CacheEntry>, Diagnostic> {
    let (mut listing, mut entries) = (Listing::of(schemas)?, Vec::new());
    let (name, locked) = (listing.source.name.clone(), Locked::all(files)?);
    if locked.is_empty() {
        let error =
            Diagnostic::error(Code::Schema, format!("no {LOCK_FILE} here says which versions these schemas are of"));
        return Err(
            error.hint("run `tfsh schema` in the folder where `terraform init` ran, or pass the file to -schema")
        );
    }
    let left_out = |summary: String| warnings.add(Diagnostic::warning(Code::Schema, summary));
    for provider in locked {
        match listing.providers.remove(&provider.source) {
            Some(types) => {
                let (path, content) = (path_of(cache, &provider), pack(&types, &listing.source.text));
                entries.push(CacheEntry { provider, path, content, types: types.len() });
            }
            None => left_out(format!("{} is locked, but {name} has no schema for it", provider.source)),
        }
    }
    for source in listing.providers.keys().filter(|source| *source != BUILT_IN_PROVIDER) {
        left_out(format!("{source} is not in {LOCK_FILE}, so its schema is not kept"));
    }
    if entries.is_empty() {
        return Err(Diagnostic::error(Code::Schema, format!("{name} has no schema for any provider in {LOCK_FILE}")));
    }
    Ok(entries)
}

fn path_of(cache: &Path, provider: &Locked) -> PathBuf {
    // A host may have a port, and not every file system takes a colon.
    cache.join(format!("{}/{}", provider.source, provider.version).replace(':', "%3a"))
}

fn damaged(path: &Path) -> Diagnostic {
    Diagnostic::warning(Code::Schema, format!("the schema cache {} is damaged, so it is ignored", path.display()))
        .hint("write it again with `terraform providers schema -json | tfsh schema`")
}
