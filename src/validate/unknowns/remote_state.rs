//! What the built-in provider asks of `terraform_remote_state`, beyond its schema.

use crate::config::{Category, Repeatable};
use crate::validate::forms::{BACKENDS, LOCAL_BACKEND};
use crate::validate::written::{Outcome, refuse};
use crate::value::Value;
use crate::value::text::quoted;

pub fn check(block: &Repeatable, configured: &Value) -> Outcome {
    if block.address.category != Category::Data || block.address.resource_type != "terraform_remote_state" {
        return Ok(());
    }
    let at = |name: &str| block.argument(name).map_or_else(|| block.span.clone(), |formula| formula.span());
    let is_object = |value: &Value| value.is_null() || value.ty().is_any() || value.ty().is_mapping();
    if configured.get("defaults").is_some_and(|defaults| !is_object(defaults)) {
        return refuse(at("defaults"), "`defaults` needs an object or a map");
    }
    let (Some(backend), Some(config)) = (configured.get("backend").and_then(Value::as_str), configured.get("config"))
    else {
        return Ok(());
    };
    let mut names = config.entries().unwrap_or_default().iter().map(|(name, _)| name.as_str());
    match backend {
        _ if !config.is_wholly_known() => Ok(()),
        _ if !is_object(config) => refuse(at("config"), "`config` needs an object or a map"),
        "local" if let Some(name) = names.find(|name| !LOCAL_BACKEND.contains(name)) => {
            refuse(at("config"), format!("the local backend has no argument `{name}`"))
        }
        _ if backend == "cloud" || BACKENDS.contains(&backend) => Ok(()),
        _ => refuse(at("backend"), format!("there is no backend {}", quoted(backend))),
    }
}
