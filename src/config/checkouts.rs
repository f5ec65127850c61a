//! The local folders that `-module` stands in for modules that `terraform init` would download.

use std::path::Path;

use super::files::{Files, join, unreadable};
use super::source::ModuleSource;
use crate::diagnostic::{Code, Diagnostic};
use crate::host::{Kind, with_slashes};
use crate::value::text::quoted;

#[derive(Default)]
pub struct Checkouts(Vec<(ModuleSource, String)>);

impl Checkouts {
    /// Each pair is a source and a folder. Later ones win.
    pub fn read(pairs: &[(String, String)], files: &Files) -> Result<Self, Diagnostic> {
        let checkout = |(source, folder): &(String, String)| {
            let parsed = ModuleSource::parse(source).filter(|parsed| !matches!(parsed, ModuleSource::Local(_)));
            let parsed = parsed.ok_or_else(|| {
                let summary =
                    format!("-module needs the source of a module to download, but this is {}", quoted(source));
                Diagnostic::error(Code::Usage, summary).hint("write it as in the call's `source`")
            })?;
            match files.kind(folder).map_err(|error| unreadable(&format!("the folder {folder}"), &error))? {
                Kind::Folder => Ok((parsed, join(".", &with_slashes(Path::new(folder))))),
                _ => Err(Diagnostic::error(Code::Usage, format!("-module needs a folder, but {folder} is not one"))),
            }
        };
        pairs.iter().map(checkout).collect::<Result<_, _>>().map(Self)
    }

    pub fn folder_of(&self, source: &str) -> Option<String> {
        let wanted = ModuleSource::parse(source)?;
        self.0.iter().rev().find_map(|(given, folder)| Some(join(folder, below(given, &wanted)?)))
    }
}

/// The way from the given source down to the wanted one. A source with no `?ref` stands for any.
fn below<'a>(given: &ModuleSource, wanted: &'a ModuleSource) -> Option<&'a str> {
    use ModuleSource::{Registry, Remote};
    let (outer, inner) = match (given, wanted) {
        (Registry { host, package, subfolder }, Registry { host: other_host, package: other, subfolder: inner })
            if (host.is_none() || host == other_host) && package.eq_ignore_ascii_case(other) =>
        {
            (subfolder, inner)
        }
        (Remote { url, query, subfolder, .. }, Remote { url: other, query: other_query, subfolder: inner, .. })
            if url == other && (query.is_empty() || query == other_query) =>
        {
            (subfolder, inner)
        }
        _ => return None,
    };
    Path::new(inner).strip_prefix(outer).ok()?.to_str()
}
