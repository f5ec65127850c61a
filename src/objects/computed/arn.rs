//! `aws_arn`: the parts of an ARN.

use super::arguments::{Stop, object};
use super::reading::Reading;
use crate::value::Value;

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    let arn = reading.arguments(&["arn"])?.required_text("arn")?;
    let parts: Vec<&str> = arn.splitn(6, ':').collect();
    let ["arn", partition, service, region, account, resource] = parts[..] else {
        let form = "arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE";
        return Err(Stop::Refused(format!("{} does not have the form {form}", reading.shown(&arn))));
    };
    Ok(object([
        ("account", Value::string(account)),
        ("arn", Value::String(arn.clone())),
        ("id", Value::String(arn.clone())),
        ("partition", Value::string(partition)),
        ("region", Value::string(region)),
        ("resource", Value::string(resource)),
        ("service", Value::string(service)),
    ]))
}
