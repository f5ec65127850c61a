//! `fileset`.

use std::path::{Component, Path, PathBuf};

use foldhash::HashSet;

use super::braces;
use super::glob::{self, Failure};
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, string};
use crate::host::{Kind, cleaned};
use crate::limits;
use crate::value::text::quoted;
use crate::value::{Type, Value};

const PARAMETERS: &[Parameter] = &[string("path"), string("pattern")];
const NAMES: Shape = Shape::Set(&Shape::String);

pub const FUNCTIONS: &[Function] =
    &[Function::new("fileset", PARAMETERS, NAMES, |call| file_set(call, |pattern| Ok(vec![pattern.to_owned()]))).doc(
        "Finds the files under a folder that match a pattern with `*`, `**`, `?`, `[a-z]` or `{a,b}`.",
        r#"fileset(".", "*.txt")"#,
        r#"["hello.txt"]"#,
    )];

pub const IN_OPENTOFU: &[Function] =
    &[Function::new("fileset", PARAMETERS, NAMES, |call| file_set(call, braces::expanded))];

/// Reading a folder takes about as long as this many turns of a loop. Links can make a search endless.
const STEPS_PER_FOLDER: usize = 200;

/// `spell_out` gives the patterns that the one stands for.
fn file_set(call: &Call, spell_out: fn(&str) -> Result<Vec<String>, Failure>) -> Outcome {
    let (folder, base) = (call.environment().folder, cleaned(call.text(0)));
    let pattern = cleaned(&format!("{base}/{}", call.text(1)));
    let (mut paths, mut names) = (Vec::new(), Vec::new());
    for pattern in spell_out(&pattern).map_err(reported)? {
        paths.extend(search(call, folder, &pattern)?);
    }
    for path in paths {
        let found = call.host().metadata(&folder.join(&path)).map_err(|error| {
            CallError::call(format!("found {}, but cannot look at it: {error}", quoted(&path.to_string_lossy())))
        })?;
        if found.kind == Kind::File {
            names.push(Value::string(relative(&path, Path::new(&base))));
        }
    }
    Ok(Value::set(Type::String, names))
}

/// The paths that match, spelled as the pattern is: from the root, or else from `folder`.
fn search(call: &Call, folder: &Path, pattern: &str) -> Outcome<Vec<PathBuf>> {
    // `/`, a drive's root on Windows, or nothing for a relative pattern.
    let root = Path::new(pattern).ancestors().last().and_then(Path::to_str).unwrap_or_default();
    let mut parts: Vec<&str> = glob::split(&pattern[root.len()..], '/').filter(|part| !part.is_empty()).collect();
    for at in 1..parts.len() {
        // The part after `**` always stands for exactly one name.
        if parts[at - 1..=at] == ["**", "**"] {
            parts[at] = "*";
        }
    }
    // Each holds a path, and how many parts of the pattern it has matched.
    let (mut pending, mut seen, mut found) = (vec![(PathBuf::from(root), 0)], HashSet::default(), Vec::new());
    while let Some((path, matched)) = pending.pop() {
        let Some(&part) = parts.get(matched) else {
            call.watch(&folder.join(path.parent().unwrap_or(&path)));
            found.extend(call.host().has_entry(&folder.join(&path)).then_some(path));
            continue;
        };
        if glob::is_literal(part) {
            pending.push((path.join(part), matched + 1));
            continue;
        }
        if !seen.insert((path.clone(), matched)) {
            continue;
        }
        limits::spend(STEPS_PER_FOLDER)?;
        call.watch(&folder.join(&path));
        let is_last = matched + 1 == parts.len();
        for name in call.host().list(&folder.join(&path)).unwrap_or_default() {
            if part != "**" {
                if glob::matches(part, &name.to_string_lossy()).map_err(reported)? {
                    pending.push((path.join(name), matched + 1));
                }
                continue;
            }
            match call.host().metadata(&folder.join(&path).join(&name)) {
                Ok(target) if target.kind == Kind::Folder => pending.push((path.join(name), matched)),
                Ok(_) if is_last => found.push(path.join(name)),
                _ => {}
            }
        }
        if part == "**" && !is_last {
            pending.push((path, matched + 1));
        }
    }
    Ok(found)
}

fn reported(failure: Failure) -> CallError {
    match failure {
        Failure::Malformed(cause) => CallError::argument(1, format!("is not a valid pattern: {cause}")),
        Failure::Limit(limit) => limit.into(),
    }
}

/// The way from `base` to `path`.
fn relative(path: &Path, base: &Path) -> String {
    let named = |part: &Component| *part != Component::CurDir;
    let (path, base) = (path.components().filter(named), base.components().filter(named));
    let shared = path.clone().zip(base.clone()).take_while(|(a, b)| a == b).count();
    let way: PathBuf = base.skip(shared).map(|_| Component::ParentDir).chain(path.skip(shared)).collect();
    cleaned(&way.to_string_lossy())
}
