//! The modules that `terraform init` has downloaded.

use serde::Deserialize;

use super::files::{Files, join};
use crate::diagnostic::{Code, Diagnostic};

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct Installed {
    modules: Option<Vec<Record>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", default)]
struct Record {
    /// The names of the calls that lead to the module, joined by dots.
    key: String,
    source: String,
    version: String,
    dir: String,
}

impl Installed {
    pub fn read(files: &Files, data_folder: &str) -> Result<Self, Diagnostic> {
        let Some(source) = files.read_if_present(&join(data_folder, "modules/modules.json"))? else {
            return Ok(Self::default());
        };
        serde_json::from_str(&source.text).map_err(|error| {
            Diagnostic::error(Code::Unreadable, format!("cannot read {}: {error}", source.name))
                .hint("run `terraform init` to write it anew")
        })
    }

    /// Where the module for a call is, unless what was installed is plainly no longer what it asks for.
    pub fn folder(&self, key: &str, source: &str, version: Option<&str>) -> Option<String> {
        let record = self.modules.iter().flatten().find(|record| record.key == key)?;
        let pinned = version.map(|version| version.trim_start_matches(['=', ' ', 'v']).trim_end());
        let pinned = pinned.filter(|version| {
            version.split('.').map(str::parse::<u64>).filter(Result::is_ok).count() == 3 && !version.contains(',')
        });
        let is_recorded = |word: &str| words(&record.source).any(|recorded| recorded.eq_ignore_ascii_case(word));
        // The shorthands for storage buckets are rewritten beyond recognition.
        let is_bucket = record.source.starts_with("s3::") || record.source.starts_with("gcs::");
        let is_current = (is_bucket || words(source).all(is_recorded))
            && pinned.is_none_or(|pinned| record.version.trim_start_matches('v') == pinned);
        is_current.then(|| join(if record.dir.starts_with('/') { "/" } else { "." }, &record.dir))
    }
}

/// Terraform records a source with a host, a scheme or `.git` added, or its query escaped or reordered.
/// Every word survives that, while a new name or `ref` brings a new word.
fn words(source: &str) -> impl Iterator<Item = &str> {
    let pieces = source.split("%2F").flat_map(|piece| piece.split(['/', ':', '?', '&', '=', '@']));
    pieces.map(|word| word.trim_end_matches(".git")).filter(|word| !matches!(*word, "" | "."))
}
