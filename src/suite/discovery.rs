//! Finds the test files of a folder, and the tfvars files beside them.

use super::file::TestFile;
use crate::config::tofu::dialect_of;
use crate::config::{Files, join};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::Dialect;
use crate::options::Options;

/// Each of OpenTofu's endings, and the one that it hides.
const ENDINGS: [(&str, &str); 2] = [(".tofutest.hcl", ".tftest.hcl"), (".tofutest.json", ".tftest.json")];

/// Reads each test file as `terraform validate` does, without the modules that it tests.
pub fn check_files(files: &Files, options: &Options) -> Result<(), Errors> {
    let (dialect, mut errors) = (options.dialect.unwrap_or_else(|| dialect_of(files)), Errors::default());
    test_files(files, &directory(options)?, dialect)?
        .iter()
        .for_each(|path| drop(errors.keep(TestFile::load(files, path))));
    errors.or(())
}

/// The folder of tests, from the main module's.
pub fn directory(options: &Options) -> Result<String, Diagnostic> {
    let written = options.test_directory.as_deref().unwrap_or("tests");
    let cleaned = join(".", written);
    if written.starts_with('/') || cleaned.split('/').next() == Some("..") {
        return Err(Diagnostic::error(Code::Usage, "the folder of tests must be inside the main module's"));
    }
    Ok(cleaned)
}

/// In the order of their paths. Unlike OpenTofu, Terraform reads hidden ones.
pub fn test_files(files: &Files, directory: &str, dialect: Dialect) -> Result<Vec<String>, Diagnostic> {
    let is_tofu = dialect == Dialect::OpenTofu;
    let is_wanted = |name: &str| {
        !(is_tofu && name.starts_with('.'))
            && ENDINGS.iter().any(|(own, usual)| name.ends_with(usual) || (is_tofu && name.ends_with(own)))
    };
    let mut paths = [listed(files, ".", is_wanted)?, listed(files, directory, is_wanted)?].concat();
    paths.sort();
    paths.dedup();
    let is_hidden = |path: &String| {
        let twin = ENDINGS.iter().find_map(|(own, usual)| Some(format!("{}{own}", path.strip_suffix(usual)?)));
        twin.is_some_and(|twin| paths.binary_search(&twin).is_ok())
    };
    Ok(paths.iter().filter(|path| !is_hidden(path)).cloned().collect())
}

/// The tfvars files that Terraform reads unasked, weakest first.
pub fn automatic_values(files: &Files, folder: &str) -> Result<Vec<String>, Diagnostic> {
    let usual = listed(files, folder, |name| matches!(name, "terraform.tfvars" | "terraform.tfvars.json"))?;
    let others = listed(files, folder, |name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json"))?;
    Ok([usual, others].concat())
}

/// The paths of the wanted files in a folder that need not exist.
fn listed(files: &Files, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>, Diagnostic> {
    files.watch(&files.base.join(folder));
    if files.kind(folder).is_err() {
        return Ok(Vec::new());
    }
    Ok(files.list(folder, is_wanted)?.iter().map(|name| join(folder, name)).collect())
}
