//! The files of a git revision, in place of the work tree's. All else comes from the system.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};

use super::git_objects::{Node, Repository, Shape, git_output};
use super::{Host, Kind, Metadata, Native};

pub struct Revision {
    /// The top of the work tree, with no link in it.
    top: PathBuf,
    tree: Node,
    /// Files and folders that the work tree supplies, if the revision has none of that name.
    lent: BTreeSet<PathBuf>,
}

enum Found {
    Committed(PathBuf, Node),
    OnDisk(PathBuf),
}

impl Revision {
    /// Opens a revision of the repository that holds `folder`. The untracked among `candidates` are lent to it.
    pub fn open(folder: &Path, name: &str, candidates: &[PathBuf]) -> io::Result<Self> {
        let up = git_output(folder, &["rev-parse", "--show-cdup"].map(OsStr::new))?;
        let top = Native.resolve(&folder.join(String::from_utf8_lossy(&up).trim_end()))?;
        let tree = Repository::start(&top)?.tree(name)?;
        let is_untracked = |path: &&PathBuf| {
            let listing = ["--literal-pathspecs", "ls-files", "--"].map(OsStr::new);
            git_output(&top, &[&listing[..], &[path.as_os_str()]].concat()).is_ok_and(|tracked| tracked.is_empty())
        };
        // Only the folder is resolved, as the file itself may be a link to somewhere else.
        let located = |path: &PathBuf| Some(Native.resolve(path.parent()?).ok()?.join(path.file_name()?));
        let present: Vec<PathBuf> =
            candidates.iter().filter_map(located).filter(|path| Native.has_entry(path)).collect();
        let lent = present.iter().filter(is_untracked).cloned().collect();
        Ok(Self { top, tree, lent })
    }

    /// Follows a path as the system would if the revision were checked out.
    fn find(&self, path: &Path) -> io::Result<Found> {
        const MOST_LINKS: usize = 40;
        let (mut path, mut links) = (path.to_owned(), 0);
        'path: loop {
            // The nodes from the top of the work tree down to `reached`, and none while outside it.
            let (mut reached, mut nodes) = (PathBuf::new(), Vec::<Node>::new());
            let mut parts = path.components();
            while let Some(part) = parts.next() {
                let target = match (part, nodes.last()) {
                    (Component::CurDir, _) => None,
                    (Component::ParentDir, _) => {
                        (_, _) = (reached.pop(), nodes.pop());
                        None
                    }
                    (name, Some(folder)) => {
                        reached.push(name);
                        match folder.child(name.as_os_str(), &reached)? {
                            Some(link) if link.shape == Shape::Link => {
                                Some(reached.with_file_name(&*String::from_utf8_lossy(&link.bytes()?)))
                            }
                            Some(node) => {
                                nodes.push(node);
                                None
                            }
                            None => return self.on_loan(&reached, parts.as_path()),
                        }
                    }
                    (name, None) => {
                        reached.push(name);
                        Native
                            .resolve(&reached)
                            .ok()
                            .filter(|real| *real != reached && matches!(name, Component::Normal(_)))
                    }
                };
                if let Some(target) = target {
                    links += 1;
                    if links > MOST_LINKS {
                        return Err(io::Error::other("its links lead in a circle"));
                    }
                    path = target.components().chain(parts).collect();
                    continue 'path;
                }
                if nodes.is_empty() && reached == self.top {
                    nodes.push(self.tree.clone());
                }
            }
            return Ok(match nodes.pop() {
                Some(node) => Found::Committed(reached, node),
                None => Found::OnDisk(reached),
            });
        }
    }

    /// The rest of a path whose start, `missing`, is not in the revision.
    fn on_loan(&self, missing: &Path, rest: &Path) -> io::Result<Found> {
        let path: PathBuf = missing.components().chain(rest.components()).collect();
        let is_lent = path.ancestors().any(|start| self.lent.contains(start));
        if is_lent {
            Ok(Found::OnDisk(path))
        } else {
            Err(io::Error::new(ErrorKind::NotFound, "the revision has no such file"))
        }
    }
}

impl std::fmt::Debug for Revision {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Revision").field("top", &self.top).finish_non_exhaustive()
    }
}

impl Host for Revision {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read>> {
        match self.find(path)? {
            Found::OnDisk(path) => Native.open(&path),
            Found::Committed(_, node) if node.shape == Shape::Folder => Err(ErrorKind::IsADirectory.into()),
            Found::Committed(_, node) => Ok(Box::new(Cursor::new(node.bytes()?))),
        }
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Ok(match self.find(path)? {
            Found::OnDisk(path) => Native.metadata(&path)?,
            Found::Committed(_, node) if node.shape == Shape::Folder => {
                Metadata { kind: Kind::Folder, length: 0, version: 0 }
            }
            Found::Committed(_, node) => Metadata { kind: Kind::File, length: node.bytes()?.len() as u64, version: 0 },
        })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        let (folder, node) = match self.find(folder)? {
            Found::OnDisk(path) => return Native.list(&path),
            Found::Committed(path, node) => (path, node),
        };
        let lent = self.lent.iter().filter(|path| path.parent() == Some(&folder)).filter_map(|path| path.file_name());
        let names: BTreeSet<OsString> = node.names()?.into_iter().chain(lent.map(OsStr::to_owned)).collect();
        Ok(names.into_iter().collect())
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        match self.find(path)? {
            Found::OnDisk(path) => Native.resolve(&path),
            Found::Committed(path, _) => Ok(path),
        }
    }

    fn create(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(ErrorKind::ReadOnlyFilesystem.into())
    }

    fn working_folder(&self) -> io::Result<PathBuf> {
        Native.working_folder()
    }

    fn home_folder(&self) -> Option<PathBuf> {
        Native.home_folder()
    }

    fn now(&self) -> i64 {
        Native.now()
    }

    fn fill_random(&self, bytes: &mut [u8]) -> io::Result<()> {
        Native.fill_random(bytes)
    }
}
