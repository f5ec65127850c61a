//! `aws_partition`: the partition of the provider's region.

use super::arguments::{Stop, object};
use super::reading::Reading;
use super::regions::Region;
use crate::value::Value;

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    reading.arguments(&[])?;
    let region = Region::of_provider(reading)?;
    let reversed: Vec<&str> = region.dns_suffix().rsplit('.').collect();
    Ok(object([
        ("dns_suffix", Value::string(region.dns_suffix())),
        ("id", Value::string(region.partition())),
        ("partition", Value::string(region.partition())),
        ("reverse_dns_prefix", Value::string(reversed.join("."))),
    ]))
}
