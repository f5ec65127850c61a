//! Data sources that are pure functions of their arguments, the provider block and local files.

mod arguments;
mod arn;
mod default_tags;
mod local_file;
mod partition;
mod policy;
mod reading;
mod region;
mod regions;
mod remote_state;
mod service_principal;

use std::rc::Rc;

use arguments::Stop;
use reading::Reading;

use super::{Objects, Request, Schema};
use crate::config::{Address, BUILT_IN_PROVIDER, Category, EnvironmentVariables, Files};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::value::convert::convert;
use crate::value::{Origin, Origins, Reason, Trait, Value};

const AWS: &str = "hashicorp/aws";
const LOCAL: &str = "hashicorp/local";

struct DataSource {
    provider: &'static str,
    name: &'static str,
    read: fn(&Reading) -> Result<Value, Stop>,
}

const ALL: &[DataSource] = &[
    DataSource { provider: AWS, name: "aws_arn", read: arn::read },
    DataSource { provider: AWS, name: "aws_default_tags", read: default_tags::read },
    DataSource { provider: AWS, name: "aws_iam_policy_document", read: policy::read },
    DataSource { provider: AWS, name: "aws_partition", read: partition::read },
    DataSource { provider: AWS, name: "aws_region", read: region::read },
    DataSource { provider: AWS, name: "aws_service_principal", read: service_principal::read },
    DataSource { provider: LOCAL, name: "local_file", read: local_file::read },
    DataSource { provider: LOCAL, name: "local_sensitive_file", read: local_file::read_sensitive },
    DataSource { provider: BUILT_IN_PROVIDER, name: "terraform_remote_state", read: remote_state::read },
];

/// Whether tfsh computes data sources of this type.
pub fn is_computed_source(address: &Address) -> bool {
    address.category == Category::Data && ALL.iter().any(|row| row.name == address.resource_type)
}

/// Reads the data sources that are being planned, where the provider's answer is certain.
pub struct ComputedData {
    pub files: Rc<Files>,
    pub environment: EnvironmentVariables,
    pub ignores_states: bool,
}

impl Objects for ComputedData {
    fn complete(&self, request: &Request, object: Value) -> Result<Value, Errors> {
        let (Some(configured), Some(source)) = (request.configured, DataSource::of(request)) else { return Ok(object) };
        if self.ignores_states && source.provider == BUILT_IN_PROVIDER {
            return Ok(object);
        }
        let due_to = |origins: Origins| match origins.is_empty() {
            true => object.clone(),
            false => object.rewrite_origins(Trait::Unknown, &mut |_| origins.clone()),
        };
        if request.site.is_deferred()? {
            let (name, span) = (request.address.to_string(), Some(request.block.span.clone()));
            return Ok(due_to(Origins::one(Origin {
                name,
                span,
                reason: Some(Reason::ReadByApply),
                from: Origins::default(),
            })));
        }
        let provider = |name: &str| request.site.provider_setting(name);
        let reading = Reading::new(configured, &provider, &self.files, &self.environment.0);
        match (source.read)(&reading) {
            Ok(read) => {
                read.check_limits().map_err(Diagnostic::from)?;
                let read = read.map_children(|attribute| attribute.clone().with_marks(&reading.marks()));
                Ok(request.schema.iter().fold(read, |read, schema| fitted(&read, &object, schema)))
            }
            Err(Stop::Unsure) => Ok(object),
            Err(Stop::Unknown(origins)) => Ok(due_to(origins)),
            Err(Stop::Failed(errors)) => Err(errors),
            Err(Stop::Refused(cause)) => {
                let error = Diagnostic::error(Code::DataSource, format!("cannot read {}: {cause}", request.address));
                request.site.read_has_failed(error.at(request.block.span.clone()))?;
                Ok(object)
            }
        }
    }
}

impl DataSource {
    /// A fork of a provider may answer otherwise, so the provider's source counts as well as the type.
    fn of(request: &Request) -> Option<&'static Self> {
        let Address { category: Category::Data, resource_type, .. } = &request.address.address else { return None };
        let (row, source) = (ALL.iter().find(|row| row.name == *resource_type)?, request.site.provider_source()?);
        let hosts = ["registry.terraform.io/", "registry.opentofu.org/", ""];
        hosts.iter().any(|host| source.strip_prefix(host) == Some(row.provider)).then_some(row)
    }
}

/// With the attributes of the provider's release that is in use. One that was not read stays as it was planned.
fn fitted(read: &Value, planned: &Value, schema: &Schema) -> Value {
    Value::object(schema.fields.iter().map(|(name, field)| {
        let read = read.get(name).and_then(|value| convert(value, &field.ty).ok());
        (name.clone(), read.or_else(|| planned.get(name).cloned()).unwrap_or(Value::NULL))
    }))
}
