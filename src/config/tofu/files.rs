//! Which files make up a module, and which dialect a folder is in.

use crate::config::files::{Files, join};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// Each of OpenTofu's endings, and the one that it hides.
const ENDINGS: [(&str, &str); 2] = [(".tofu", ".tf"), (".tofu.json", ".tf.json")];

/// The name of a configuration file of either dialect, taken apart.
pub struct FileName<'a> {
    stem: &'a str,
    /// OpenTofu's ending and Terraform's, of which it has one.
    endings: (&'static str, &'static str),
    is_tofu: bool,
}

impl<'a> FileName<'a> {
    pub fn of(name: &'a str) -> Option<Self> {
        let endings =
            ENDINGS.into_iter().find(|(tofu, terraform)| name.ends_with(tofu) || name.ends_with(terraform))?;
        let stem = name.strip_suffix(endings.0).or(name.strip_suffix(endings.1))?;
        (!name.starts_with('.')).then_some(Self { stem, endings, is_tofu: name.ends_with(endings.0) })
    }

    /// Whether the dialect reads it, in native syntax and as no override.
    pub fn is_plain_in(&self, dialect: Dialect) -> bool {
        self.endings == ENDINGS[0] && !self.is_override() && (!self.is_tofu || dialect == Dialect::OpenTofu)
    }

    pub fn is_override(&self) -> bool {
        self.stem == "override" || self.stem.ends_with("_override")
    }
}

/// The files that a dialect reads in a folder, in order, and a warning if it passes over any `.tofu` file.
pub fn module_files(
    files: &Files,
    folder: &str,
    dialect: Dialect,
) -> Result<(Vec<String>, Option<Diagnostic>), Diagnostic> {
    let all = files.list(folder, |name| FileName::of(name).is_some())?;
    let is_read = |name: &&String| {
        FileName::of(name).is_some_and(|FileName { stem, endings, is_tofu }| match dialect {
            Dialect::Terraform => !is_tofu,
            Dialect::OpenTofu => is_tofu || all.binary_search(&format!("{stem}{}", endings.0)).is_err(),
        })
    };
    let (read, ignored): (Vec<&String>, Vec<&String>) = all.iter().partition(is_read);
    let warning = ignored.first().filter(|_| dialect == Dialect::Terraform).map(|first| {
        let summary = format!("{} is ignored, as Terraform reads no .tofu files", join(folder, first));
        Diagnostic::warning(Code::IgnoredFile, summary).hint("for OpenTofu's dialect, pass -tofu")
    });
    Ok((read.into_iter().cloned().collect(), warning))
}

/// The dialect of a root module, where no option says: OpenTofu's if it wrote the lock file, or has all the files.
pub fn dialect_of(files: &Files) -> Dialect {
    let names = files.list(".", |name| FileName::of(name).is_some()).unwrap_or_default();
    let has_only_tofu =
        !names.is_empty() && names.iter().filter_map(|name| FileName::of(name)).all(|name| name.is_tofu);
    let is_locked_by_tofu =
        || files.read_if_present(LOCK_FILE).ok().flatten().is_some_and(|lock| is_by_tofu(&lock.text));
    if has_only_tofu || is_locked_by_tofu() { Dialect::OpenTofu } else { Dialect::Terraform }
}

/// Each program names itself in a comment at the top, and has a registry of its own.
fn is_by_tofu(lock: &str) -> bool {
    let has_provider_of = |registry: &str| lock.contains(&format!("provider \"{registry}/"));
    lock.lines().next().is_some_and(|comment| comment.contains("\"tofu init\""))
        || (has_provider_of("registry.opentofu.org") && !has_provider_of("registry.terraform.io"))
}
