//! `aws_service_principal`: the name under which a service appears in policies.

use super::arguments::{Stop, object};
use super::reading::Reading;
use super::regions::Region;
use crate::value::Value;

/// In China the suffix differs by service, so only those that were seen under the real provider are answered.
const WITH_CHINESE_SUFFIX: &[&str] = &["codedeploy", "ec2", "elasticmapreduce", "logs", "s3"];
const WITH_USUAL_SUFFIX: &str = "apigateway autoscaling cloudfront config delivery.logs dms ecs-tasks eks events \
    firehose kms lambda monitoring.rds pods.eks rds sns sqs ssm states vpc-flow-logs workspaces";

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    let arguments = reading.arguments(&["region", "service_name"])?;
    let service = arguments.required_text("service_name")?;
    let region = arguments.text("region")?.map_or_else(|| Region::of_provider(reading), |name| Region::named(&name))?;
    let suffix = match service.as_str() {
        "" => return Err(Stop::Unsure),
        service if !region.is_in_china() || WITH_CHINESE_SUFFIX.contains(&service) => region.dns_suffix(),
        service if WITH_USUAL_SUFFIX.split(' ').any(|listed| listed == service) => "amazonaws.com",
        _ => return Err(Stop::Unsure),
    };
    Ok(object([
        ("id", Value::string(format!("{service}.{}.{suffix}", region.name))),
        ("name", Value::string(format!("{service}.{suffix}"))),
        ("region", Value::string(region.name)),
        ("service_name", Value::String(service)),
        ("suffix", Value::string(suffix)),
    ]))
}
