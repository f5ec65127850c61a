//! A repository's trees and blobs, read on demand from one `git cat-file` process.

#![expect(clippy::disallowed_types, reason = "a host is the way to the system")]

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::limits;

pub struct Repository(Mutex<(Child, BufReader<ChildStdout>)>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    File,
    Link,
    Folder,
}

/// A file, link or folder of a revision. Copies share what has been read.
#[derive(Clone)]
pub struct Node {
    pub shape: Shape,
    object: Arc<Object>,
}

struct Object {
    repository: Arc<Repository>,
    id: String,
    bytes: OnceLock<Arc<[u8]>>,
    entries: OnceLock<BTreeMap<OsString, Entry>>,
}

enum Entry {
    Node(Node),
    /// A commit of another repository, and its tree once that is opened.
    Submodule(String, OnceLock<Node>),
}

/// Git, unable to fetch what a partial clone lacks, to refresh the index or to start a monitor of files.
fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).args(["-c", "core.fsmonitor=false"]).stdin(Stdio::null());
    command.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("GIT_OPTIONAL_LOCKS", "0")]);
    // A hook of git's sets these, relative to a folder that need not be ours.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
    command
}

fn cannot_start(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot run git: {error}"))
}

pub fn git_output(folder: &Path, arguments: &[&OsStr]) -> io::Result<Vec<u8>> {
    let output = git(folder).args(arguments).output().map_err(cannot_start)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(io::Error::other(format!("git says: {}", String::from_utf8_lossy(&output.stderr).trim_end())))
}

impl Repository {
    pub fn start(folder: &Path) -> io::Result<Arc<Self>> {
        let mut command = git(folder);
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().map_err(cannot_start)?;
        let answers = BufReader::new(process.stdout.take().ok_or(ErrorKind::BrokenPipe)?);
        Ok(Arc::new(Self(Mutex::new((process, answers)))))
    }

    /// The top folder of a commit, by any name that git has for it.
    pub fn tree(self: &Arc<Self>, revision: &str) -> io::Result<Node> {
        let unknown = || io::Error::other("git knows no commit of that name");
        if revision.is_empty() || revision.contains(char::is_control) {
            return Err(unknown());
        }
        // In two steps, as a name such as `:/fix` would take a suffix for more of its text.
        let (id, _) = self.read(revision)?.ok_or_else(unknown)?;
        let (id, _) = self.read(&format!("{id}^{{commit}}^{{tree}}"))?.ok_or_else(unknown)?;
        Ok(self.node(Shape::Folder, id))
    }

    fn node(self: &Arc<Self>, shape: Shape, id: String) -> Node {
        let object = Object { repository: self.clone(), id, bytes: OnceLock::new(), entries: OnceLock::new() };
        Node { shape, object: Arc::new(object) }
    }

    /// An object's id and content. Git answers `ID TYPE LENGTH`, or else the name and why it has none.
    fn read(&self, name: &str) -> io::Result<Option<(String, Vec<u8>)>> {
        let (process, answers) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut header = String::new();
        // If git has ended, that shows as an answer that is missing.
        let _ = process.stdin.as_mut().map(|questions| questions.write_all(format!("{name}\n").as_bytes()));
        answers.read_line(&mut header)?;
        let words: Vec<&str> = header.split_whitespace().collect();
        let [id, _, length] = words[..] else { return Ok(None) };
        let Ok(length) = length.parse::<u64>() else { return Ok(None) };
        let (mut content, mut bytes) = (answers.by_ref().take(length), Vec::new());
        // Whoever reads a file refuses one that reaches the limit.
        content.by_ref().take(limits::FILE_BYTES).read_to_end(&mut bytes)?;
        io::copy(&mut content, &mut io::sink())?;
        answers.read_exact(&mut [0])?;
        Ok(Some((id.to_owned(), bytes)))
    }
}

impl Drop for Repository {
    /// Waiting closes git's input, which ends it.
    fn drop(&mut self) {
        let _ = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait();
    }
}

impl Node {
    pub fn bytes(&self) -> io::Result<Arc<[u8]>> {
        let Object { repository, id, bytes, .. } = &*self.object;
        once(bytes, || match repository.read(id)? {
            Some((_, content)) => Ok(content.into()),
            None => Err(io::Error::other("this clone lacks its content, and tfsh fetches nothing")),
        })
        .cloned()
    }

    pub fn names(&self) -> io::Result<Vec<OsString>> {
        Ok(self.entries()?.keys().cloned().collect())
    }

    /// The entry of this name, whose place in the work tree is `path`.
    pub fn child(&self, name: &OsStr, path: &Path) -> io::Result<Option<Node>> {
        Ok(match self.entries()?.get(name) {
            None => None,
            Some(Entry::Node(node)) => Some(node.clone()),
            Some(Entry::Submodule(commit, tree)) => {
                let absent = |_| io::Error::other(format!("the submodule {} lacks commit {commit}", name.display()));
                Some(
                    once(tree, || Repository::start(path).and_then(|inner| inner.tree(commit)).map_err(absent))?
                        .clone(),
                )
            }
        })
    }

    /// A tree is a run of `MODE NAME`, a zero byte and an id in binary.
    fn entries(&self) -> io::Result<&BTreeMap<OsString, Entry>> {
        if self.shape != Shape::Folder {
            return Err(ErrorKind::NotADirectory.into());
        }
        let Object { repository, id, entries, .. } = &*self.object;
        once(entries, || {
            let (bytes, mut entries) = (self.bytes()?, BTreeMap::new());
            let mut rest = &bytes[..];
            while let Some(end) = memchr::memchr(0, rest) {
                let (child, after) = rest[end + 1..].split_at_checked(id.len() / 2).ok_or(ErrorKind::UnexpectedEof)?;
                let (label, child) = (String::from_utf8_lossy(&rest[..end]), hex::encode(child));
                let (mode, name) = label.split_once(' ').ok_or(ErrorKind::UnexpectedEof)?;
                let entry = match mode.trim_start_matches('0') {
                    "160000" => Entry::Submodule(child, OnceLock::new()),
                    "40000" => Entry::Node(repository.node(Shape::Folder, child)),
                    "120000" => Entry::Node(repository.node(Shape::Link, child)),
                    _ => Entry::Node(repository.node(Shape::File, child)),
                };
                entries.insert(name.into(), entry);
                rest = after;
            }
            Ok(entries)
        })
    }
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> io::Result<T>) -> io::Result<&T> {
    match cell.get() {
        Some(made) => Ok(made),
        None => make().map(|made| cell.get_or_init(|| made)),
    }
}
