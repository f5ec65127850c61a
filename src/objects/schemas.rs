//! Provider schemas, as `terraform providers schema -json` prints them. Only the types in use are decoded.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::schema::Schema;
use super::typed_json::range_of;
use crate::config::{Address, BUILT_IN_PROVIDER, Category, Files, Module, Repeatable};
use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::value::{Text, Value, json};

/// The resource types that need no provider.
const BUILT_IN: &str = r#"{"provider_schemas": {"terraform.io/builtin/terraform": {
  "resource_schemas": {"terraform_data": {"block": {"attributes": {
    "id": {"type": "string", "computed": true},
    "input": {"type": "dynamic", "optional": true},
    "output": {"type": "dynamic", "computed": true},
    "triggers_replace": {"type": "dynamic", "optional": true}}}}},
  "data_source_schemas": {"terraform_remote_state": {"block": {"attributes": {
    "backend": {"type": "string", "required": true},
    "config": {"type": "dynamic", "optional": true},
    "defaults": {"type": "dynamic", "optional": true},
    "outputs": {"type": "dynamic", "computed": true},
    "workspace": {"type": "string", "optional": true}}}}}}}}"#;

/// The built-in schemas and those of `-schema`, each read when first needed.
pub struct Schemas {
    files: Rc<Files>,
    name: Option<String>,
    named: OnceCell<Result<SchemaFile, Diagnostic>>,
    built_in: OnceCell<Result<SchemaFile, Diagnostic>>,
}

impl Schemas {
    pub fn new(files: Rc<Files>, name: Option<String>) -> Self {
        Self { files, name, named: OnceCell::new(), built_in: OnceCell::new() }
    }

    pub fn find(&self, resource: &Repeatable, module: &Module) -> Result<Option<Rc<Schema>>, Diagnostic> {
        let chosen = resource.meta.formula("provider").and_then(|provider| Some(provider.expr.as_reference()?.root));
        let local_name = chosen.or_else(|| resource.address.resource_type.split('_').next()).unwrap_or_default();
        let provider = module.settings.provider_source(local_name);
        let file = match &self.name {
            _ if provider == BUILT_IN_PROVIDER => self.built_in.get_or_init(SchemaFile::built_in),
            Some(name) => self.named.get_or_init(|| SchemaFile::index(self.files.read_redirected(name)?)),
            None => return Ok(None),
        };
        let found = file.as_ref().map_err(Diagnostic::clone)?.find(&resource.address, &provider);
        found.map_err(|error| error.or_at(resource.span.clone()))
    }
}

#[derive(Deserialize)]
struct RawFile<'a> {
    #[serde(borrow, default)]
    provider_schemas: BTreeMap<String, RawProvider<'a>>,
    format_version: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RawProvider<'a> {
    #[serde(borrow)]
    resource_schemas: BTreeMap<Text, &'a RawValue>,
    #[serde(borrow)]
    data_source_schemas: BTreeMap<Text, &'a RawValue>,
    #[serde(borrow)]
    ephemeral_resource_schemas: BTreeMap<Text, &'a RawValue>,
}

/// A provider that has some type, and where in the text its schema for that type is.
type Offer = (Rc<str>, Range);

struct SchemaFile {
    source: Arc<Source>,
    index: HashMap<(Category, Text), Vec<Offer>>,
    providers: Vec<Rc<str>>,
    decoded: RefCell<HashMap<Range, Rc<Schema>>>,
}

impl SchemaFile {
    fn built_in() -> Result<Self, Diagnostic> {
        Self::index(Source::new("the built-in schema", BUILT_IN))
    }

    fn index(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let refuse = |cause: &dyn std::fmt::Display| {
            let error =
                Diagnostic::error(Code::Schema, format!("{} is not a file of provider schemas: {cause}", source.name));
            error.hint("write one with `terraform providers schema -json`")
        };
        let file: RawFile = serde_json::from_str(&source.text).map_err(|error| refuse(&error))?;
        match &file.format_version {
            Some(version) if !matches!(version.split('.').next(), Some("0" | "1")) => {
                return Err(refuse(&format!("its format version is {version}, and tfsh reads 1.x")));
            }
            _ if file.provider_schemas.is_empty() && !is_empty_schema(&source.text) => {
                return Err(refuse(&"it has no `provider_schemas`"));
            }
            _ => {}
        }
        let (mut index, mut providers) = (HashMap::<_, Vec<_>>::default(), Vec::new());
        for (name, provider) in file.provider_schemas {
            let name: Rc<str> = name.to_lowercase().into();
            let RawProvider { resource_schemas, data_source_schemas, ephemeral_resource_schemas } = provider;
            let kinds = [resource_schemas, data_source_schemas, ephemeral_resource_schemas];
            for (category, types) in [Category::Resource, Category::Data, Category::Ephemeral].into_iter().zip(kinds) {
                for (resource_type, raw) in types {
                    index
                        .entry((category, resource_type))
                        .or_default()
                        .push((name.clone(), range_of(raw, &source.text)));
                }
            }
            providers.push(name);
        }
        Ok(Self { source, index, providers, decoded: RefCell::default() })
    }

    /// The schema of a resource's type. It is an error if its provider is here and lacks the type.
    fn find(&self, address: &Address, provider: &str) -> Result<Option<Rc<Schema>>, Diagnostic> {
        let Address { category, resource_type, .. } = address;
        let is_meant =
            |name: &str| name == provider || name.strip_suffix(provider).is_some_and(|host| host.ends_with('/'));
        let Some(candidates) = self.index.get(&(*category, resource_type.clone())) else {
            if !self.providers.iter().any(|name| is_meant(name)) {
                return Ok(None);
            }
            let types = self.index.keys().filter(|key| key.0 == *category).map(|key| key.1.as_str());
            let summary = format!("the provider {provider} has no {} type `{resource_type}`", category.block_kind());
            return Err(Diagnostic::error(Code::UnknownResourceType, summary).suggest("", resource_type, types));
        };
        let (_, range) = candidates.iter().find(|(name, _)| is_meant(name)).unwrap_or(&candidates[0]);
        if let Some(schema) = self.decoded.borrow().get(range) {
            return Ok(Some(schema.clone()));
        }
        let raw = json::decode(self.source.span(*range).text())?;
        let schema = Rc::new(Schema::decode(raw.get("block").unwrap_or(&Value::NULL), "").map_err(|cause| {
            Diagnostic::error(
                Code::Schema,
                format!("{} has a malformed schema for {resource_type}: {cause}", self.source.name),
            )
        })?);
        self.decoded.borrow_mut().insert(*range, schema.clone());
        Ok(Some(schema))
    }
}

/// For a folder with no providers, Terraform prints only a format version. A state or a plan has that too, and more.
fn is_empty_schema(text: &str) -> bool {
    serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text).is_ok_and(|file| {
        file.contains_key("format_version")
            && file.keys().all(|key| key == "format_version" || key == "provider_schemas")
    })
}
