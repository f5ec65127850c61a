//! Provider schemas, as `terraform providers schema -json` prints them. Only the types in use are decoded.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::typed_json::{range_of, type_from_json};
use super::{Address, Category};
use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::value::{Attribute, Presence, Text, Type, Value, json};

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

/// A resource type, a nested block or a nested attribute's object.
#[derive(Debug)]
pub struct Schema {
    pub fields: BTreeMap<Text, Field>,
    /// The object type of its values.
    pub ty: Type,
    pub has_sensitive: bool,
}

#[derive(Debug, Default)]
pub struct Field {
    /// A constraint: the attributes of a nested attribute may be optional.
    pub ty: Type,
    pub is_required: bool,
    pub is_settable: bool,
    pub is_computed: bool,
    pub is_sensitive: bool,
    pub is_write_only: bool,
    pub is_block: bool,
    pub nested: Option<Nested>,
}

#[derive(Debug)]
pub struct Nested {
    pub mode: Nesting,
    pub schema: Schema,
    pub least: usize,
    pub most: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    Single,
    /// Like `Single`, but never null.
    Group,
    List,
    Set,
    Map,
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

pub struct Schemas {
    source: Arc<Source>,
    index: HashMap<(Category, Text), Vec<Offer>>,
    providers: Vec<Rc<str>>,
    decoded: RefCell<HashMap<Range, Rc<Schema>>>,
}

impl Schemas {
    pub fn built_in() -> Result<Self, Diagnostic> {
        Self::index(Source::new("the built-in schema", BUILT_IN))
    }

    pub fn index(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let refuse = |cause: &dyn std::fmt::Display| {
            let error =
                Diagnostic::error(Code::Schema, format!("{} is not a file of provider schemas: {cause}", source.name));
            error.hint("write one with `terraform providers schema -json`")
        };
        let file: RawFile =
            serde_json::from_str(crate::syntax::without_mark(&source.text)).map_err(|error| refuse(&error))?;
        match &file.format_version {
            Some(version) if !matches!(version.split('.').next(), Some("0" | "1")) => {
                return Err(refuse(&format!("its format version is {version}, and tfsh reads 1.x")));
            }
            None if file.provider_schemas.is_empty() => return Err(refuse(&"it has no `provider_schemas`")),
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
    pub fn find(&self, address: &Address, provider: &str) -> Result<Option<Rc<Schema>>, Diagnostic> {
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

impl Schema {
    fn decode(block: &Value, path: &str) -> Result<Self, String> {
        if block.entries().is_none() {
            return Err(format!("`{path}block` is not an object"));
        }
        let mut fields = BTreeMap::new();
        for (section, is_block) in [("attributes", false), ("block_types", true)] {
            for (name, raw) in block.get(section).and_then(Value::entries).unwrap_or_default() {
                fields.insert(name.clone(), Field::decode(raw, is_block, &format!("{path}{name}"))?);
            }
        }
        let ty = Type::object(fields.iter().map(|(name, field)| (name.clone(), field.ty.without_optional())));
        let is_sensitive =
            |field: &Field| field.is_sensitive || field.nested.iter().any(|inner| inner.schema.has_sensitive);
        Ok(Self { has_sensitive: fields.values().any(is_sensitive), fields, ty })
    }

    /// The type of a nested attribute's object as it may be written, with attributes left out.
    fn constraint(&self) -> Type {
        let attributes = self.fields.iter().map(|(name, field)| Attribute {
            name: name.clone(),
            ty: field.ty.clone(),
            presence: if field.is_required { Presence::Required } else { Presence::Optional },
        });
        Type::with_attributes(attributes.collect())
    }
}

impl Field {
    /// Older providers let an attribute that is a list or set of objects be written as blocks.
    /// They also fill in whatever such a block leaves out.
    pub fn as_blocks(&self) -> Option<Nested> {
        let (mode, object) = match &self.ty {
            Type::List(object) => (Nesting::List, object),
            Type::Set(object) => (Nesting::Set, object),
            _ => return None,
        };
        let field = |ty: &Type| Field { ty: ty.clone(), is_settable: true, is_computed: true, ..Field::default() };
        let fields =
            object.attributes().iter().map(|attribute| (attribute.name.clone(), field(&attribute.ty))).collect();
        let schema = Schema { fields, ty: object.without_optional(), has_sensitive: false };
        (self.nested.is_none() && matches!(**object, Type::Object(_))).then_some(Nested {
            mode,
            schema,
            least: 0,
            most: usize::MAX,
        })
    }

    fn decode(raw: &Value, is_block: bool, path: &str) -> Result<Self, String> {
        let says = |flag: &str| raw.get(flag) == Some(&Value::Bool(true));
        let nested = if is_block { Some(raw) } else { raw.get("nested_type") };
        let nested = nested.map(|nested| Nested::decode(nested, is_block, path)).transpose()?;
        let ty = match &nested {
            None => type_from_json(raw.get("type").unwrap_or(&Value::NULL))
                .map_err(|cause| format!("the attribute `{path}` has {cause}"))?,
            Some(Nested { mode, schema, .. }) => {
                let object = if is_block { schema.ty.clone() } else { schema.constraint() };
                match mode {
                    Nesting::Single | Nesting::Group => object,
                    // Blocks whose types may differ are held in a tuple or object instead.
                    Nesting::List | Nesting::Map if is_block && object.has_any() => Type::Any,
                    Nesting::List => Type::list(object),
                    Nesting::Set => Type::set(object),
                    Nesting::Map => Type::map(object),
                }
            }
        };
        Ok(Self {
            ty,
            is_required: says("required"),
            is_settable: says("required") || says("optional") || !says("computed"),
            is_computed: says("computed"),
            is_sensitive: says("sensitive"),
            is_write_only: says("write_only"),
            is_block,
            nested,
        })
    }
}

impl Nested {
    fn decode(raw: &Value, is_block: bool, path: &str) -> Result<Self, String> {
        let mode = match raw.get("nesting_mode").and_then(Value::as_str) {
            Some("single") => Nesting::Single,
            Some("group") => Nesting::Group,
            Some("list") => Nesting::List,
            Some("set") => Nesting::Set,
            Some("map") => Nesting::Map,
            _ => return Err(format!("`{path}` has no valid `nesting_mode`")),
        };
        let count = |name: &str| usize::try_from(raw.get(name)?.as_number()?.to_i64()?).ok().filter(|count| *count > 0);
        let schema =
            Schema::decode(if is_block { raw.get("block").unwrap_or(&Value::NULL) } else { raw }, &format!("{path}."))?;
        let most = if matches!(mode, Nesting::Single | Nesting::Group) { Some(1) } else { count("max_items") };
        Ok(Self { mode, schema, least: count("min_items").unwrap_or(0), most: most.unwrap_or(usize::MAX) })
    }
}
