//! The backend that `terraform init` has recorded. Only there do the values of `-backend-config` show.

use serde::Deserialize;
use serde_json::Value;

use super::configuration::Configuration;
use super::files::join;
use super::settings::Backend;

#[derive(Deserialize)]
struct Record {
    backend: Option<Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    #[serde(rename = "type", default)]
    kind: String,
    #[serde(default)]
    config: Value,
}

/// The state is where the record says until the next `init`, even if the configuration has changed since.
pub fn backend_in_use(configuration: &Configuration) -> Result<Backend, String> {
    let declared = configuration.root.settings.backend.clone();
    if let Backend::Remote(_) = declared {
        return Ok(declared);
    }
    let name = join(&configuration.data_folder, "terraform.tfstate");
    let source = configuration.files.read_if_present(&name).map_err(|error| error.summary().to_owned())?;
    let Some(source) = source.filter(|source| !source.text.is_empty()) else { return Ok(declared) };
    // The library's message may quote a credential.
    let record: Record = serde_json::from_str(&source.text)
        .map_err(|error| format!("cannot tell where the state is, as {name} is damaged at line {}", error.line()))?;
    let Some(Recorded { kind, config }) = record.backend.filter(|backend| !backend.kind.is_empty()) else {
        return Ok(declared);
    };
    let setting = |name: &str| config[name].as_str().map(str::to_owned);
    Ok(match kind.as_str() {
        "local" => Backend::Local { path: setting("path"), workspace_dir: setting("workspace_dir") },
        _ => Backend::Remote(kind.into()),
    })
}
