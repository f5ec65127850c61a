//! `aws_default_tags`: the tags in the provider block.

use super::arguments::{Arguments, Stop, object};
use super::reading::Reading;
use super::regions::Region;
use crate::value::{Type, Value};

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    reading.arguments(&[])?;
    let changes_tags = |name: &str| name.starts_with("TF_AWS_DEFAULT_TAGS_") || name.starts_with("TF_AWS_IGNORE_TAGS_");
    if reading.environment.iter().any(|(name, _)| changes_tags(name))
        || !reading.provider_setting("ignore_tags")?.is_null()
    {
        return Err(Stop::Unsure);
    }
    let blocks = reading.provider_setting("default_tags")?;
    let tags = match Arguments::of_each(&blocks, &["tags"])?[..] {
        [] => Value::NULL,
        [block] => block.typed("tags", &Type::map(Type::String))?,
        _ => return Err(Stop::Unsure),
    };
    let kept =
        tags.entries().unwrap_or_default().iter().filter(|(key, tag)| !key.starts_with("aws:") && !tag.is_null());
    let id = match Region::of_provider(reading) {
        Err(Stop::Unsure | Stop::Unknown(_)) => Value::unknown(Type::String),
        region => Value::string(region?.partition()),
    };
    Ok(object([("id", id), ("tags", Value::map(Type::String, kept.cloned()))]))
}
