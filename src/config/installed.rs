//! The modules that `terraform init` has downloaded.

use foldhash::HashMap;
use serde::Deserialize;

use super::files::{Files, join};
use super::source::ModuleSource;
use super::version::{Version, VersionConstraint};
use crate::diagnostic::{Code, Diagnostic};

/// What Terraform and OpenTofu record for a source that names no registry.
const DEFAULT_REGISTRIES: [&str; 2] = ["registry.terraform.io", "registry.opentofu.org"];

/// The records by their keys.
#[derive(Default)]
pub struct Installed(HashMap<String, Record>);

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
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
        let manifest: Manifest = serde_json::from_str(&source.text).map_err(|error| {
            Diagnostic::error(Code::Unreadable, format!("cannot read {}: {error}", source.name))
                .hint("run `terraform init` to write it anew")
        })?;
        Ok(Self(manifest.modules.into_iter().flatten().map(|record| (record.key.clone(), record)).collect()))
    }

    /// Where the module for a call is, if what was installed is still what it asks for.
    pub fn folder(&self, key: &str, source: &str, version: Option<&str>) -> Option<String> {
        let record = self.0.get(key)?;
        let is_allowed =
            |constraint| Some(VersionConstraint::parse(constraint)?.allows(&Version::parse(&record.version)?));
        let is_current = is_same(ModuleSource::parse(source)?, ModuleSource::parse(&record.source)?)
            && version.is_none_or(|constraint| is_allowed(constraint) == Some(true));
        is_current.then(|| join(if record.dir.starts_with('/') { "/" } else { "." }, &record.dir))
    }
}

fn is_same(mut wanted: ModuleSource, mut recorded: ModuleSource) -> bool {
    for source in [&mut wanted, &mut recorded] {
        if let ModuleSource::Registry { host, .. } = source {
            host.take_if(|host| DEFAULT_REGISTRIES.contains(&host.as_str()));
        }
    }
    wanted == recorded
}
