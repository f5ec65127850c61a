//! `aws_region`: the region that is asked for, or else the provider's.

use super::arguments::{Stop, object};
use super::reading::Reading;
use super::regions::Region;
use crate::value::Value;

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    let arguments = reading.arguments(&["endpoint", "name", "region"])?;
    let region = match (arguments.text("region")?, arguments.text("name")?, arguments.text("endpoint")?) {
        (None, None, None) => Region::of_provider(reading)?,
        (Some(name), None, None) | (None, Some(name), None) => Region::named(&name)?,
        (None, None, Some(endpoint)) => {
            Region::all().find(|region| endpoint == region.endpoint()).ok_or(Stop::Unsure)?
        }
        _ => return Err(Stop::Unsure),
    };
    Ok(object([
        ("description", Value::string(region.description)),
        ("endpoint", Value::string(region.endpoint())),
        ("id", Value::string(region.name)),
        ("name", Value::string(region.name)),
        ("region", Value::string(region.name)),
    ]))
}
