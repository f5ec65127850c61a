//! The regions of AWS's public, China and GovCloud partitions. Of any other, tfsh cannot be sure.

use super::arguments::Stop;
use super::reading::Reading;

#[derive(Clone, Copy)]
pub struct Region {
    pub name: &'static str,
    pub description: &'static str,
}

impl Region {
    pub fn all() -> impl Iterator<Item = Self> {
        REGIONS.iter().map(|&(name, description)| Self { name, description })
    }

    pub fn named(name: &str) -> Result<Self, Stop> {
        Self::all().find(|region| region.name == name).ok_or(Stop::Unsure)
    }

    /// A provider block with no `region` takes it from the environment or a profile, where tfsh does not look.
    pub fn of_provider(reading: &Reading) -> Result<Self, Stop> {
        let region = reading.provider_setting("region")?;
        Self::named(region.as_str().ok_or_else(|| Stop::at(&region))?)
    }

    pub fn is_in_china(self) -> bool {
        self.name.starts_with("cn-")
    }

    pub fn partition(self) -> &'static str {
        match self.name {
            _ if self.is_in_china() => "aws-cn",
            name if name.starts_with("us-gov-") => "aws-us-gov",
            _ => "aws",
        }
    }

    pub fn dns_suffix(self) -> &'static str {
        if self.is_in_china() { "amazonaws.com.cn" } else { "amazonaws.com" }
    }

    pub fn endpoint(self) -> String {
        format!("ec2.{}.{}", self.name, self.dns_suffix())
    }
}

const REGIONS: &[(&str, &str)] = &[
    ("af-south-1", "Africa (Cape Town)"),
    ("ap-east-1", "Asia Pacific (Hong Kong)"),
    ("ap-east-2", "Asia Pacific (Taipei)"),
    ("ap-northeast-1", "Asia Pacific (Tokyo)"),
    ("ap-northeast-2", "Asia Pacific (Seoul)"),
    ("ap-northeast-3", "Asia Pacific (Osaka)"),
    ("ap-south-1", "Asia Pacific (Mumbai)"),
    ("ap-south-2", "Asia Pacific (Hyderabad)"),
    ("ap-southeast-1", "Asia Pacific (Singapore)"),
    ("ap-southeast-2", "Asia Pacific (Sydney)"),
    ("ap-southeast-3", "Asia Pacific (Jakarta)"),
    ("ap-southeast-4", "Asia Pacific (Melbourne)"),
    ("ap-southeast-5", "Asia Pacific (Malaysia)"),
    ("ap-southeast-6", "Asia Pacific (New Zealand)"),
    ("ap-southeast-7", "Asia Pacific (Thailand)"),
    ("ca-central-1", "Canada (Central)"),
    ("ca-west-1", "Canada West (Calgary)"),
    ("cn-north-1", "China (Beijing)"),
    ("cn-northwest-1", "China (Ningxia)"),
    ("eu-central-1", "Europe (Frankfurt)"),
    ("eu-central-2", "Europe (Zurich)"),
    ("eu-north-1", "Europe (Stockholm)"),
    ("eu-south-1", "Europe (Milan)"),
    ("eu-south-2", "Europe (Spain)"),
    ("eu-west-1", "Europe (Ireland)"),
    ("eu-west-2", "Europe (London)"),
    ("eu-west-3", "Europe (Paris)"),
    ("il-central-1", "Israel (Tel Aviv)"),
    ("me-central-1", "Middle East (UAE)"),
    ("me-south-1", "Middle East (Bahrain)"),
    ("mx-central-1", "Mexico (Central)"),
    ("sa-east-1", "South America (Sao Paulo)"),
    ("us-east-1", "US East (N. Virginia)"),
    ("us-east-2", "US East (Ohio)"),
    ("us-gov-east-1", "AWS GovCloud (US-East)"),
    ("us-gov-west-1", "AWS GovCloud (US-West)"),
    ("us-west-1", "US West (N. California)"),
    ("us-west-2", "US West (Oregon)"),
];
