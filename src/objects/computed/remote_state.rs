//! `terraform_remote_state` with the local backend: the outputs in another state file.

use super::arguments::{Arguments, Stop, object};
use super::reading::Reading;
use crate::objects::backend::local_state_path;
use crate::objects::snapshot::Snapshot;
use crate::value::{Type, Value};

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    let arguments = reading.arguments(&["backend", "config", "defaults", "workspace"])?;
    if arguments.required_text("backend")? != "local" {
        return Err(Stop::Unsure);
    }
    let (config, defaults) = (arguments.typed("config", &Type::Any)?, arguments.typed("defaults", &Type::Any)?);
    if !defaults.is_null() && defaults.entries().is_none() {
        return Err(Stop::Refused(format!("`defaults` needs an object, but this is {}", defaults.phrase())));
    }
    let none = object([]);
    let settings = Arguments::of(if config.is_null() { &none } else { &config }, &["path", "workspace_dir"])?;
    let name = local_state_path(
        settings.text("path")?.as_deref(),
        settings.text("workspace_dir")?.as_deref(),
        arguments.text("workspace")?.as_deref().unwrap_or("default"),
    );
    // A message about the file names it, and its name may be a secret.
    let refuse = |cause: &str| Stop::Refused(format!("{cause} {}", reading.shown(&name)));
    let conceal =
        |error| if reading.marks().is_empty() { Stop::from(error) } else { refuse("no state can be read from") };
    let source = reading.files.read_if_present(&name).map_err(conceal)?.filter(|source| !source.text.is_empty());
    let source = source.ok_or_else(|| refuse("there is no state in"))?;
    let stored = Snapshot::of_state(source).and_then(|state| state.outputs()).map_err(conceal)?;
    let outputs = defaults.entries().unwrap_or_default().iter().cloned().chain(stored);
    Ok(object([
        ("backend", Value::string("local")),
        ("outputs", Value::object(outputs)),
        ("workspace", arguments.typed("workspace", &Type::String)?),
        ("config", config),
        ("defaults", defaults),
    ]))
}
