//! Provider schemas, from `-schema` or the user's cache. Only the types in use are decoded.

mod cache;
mod glance;
mod listing;
mod lock;
mod packed;

use std::cell::{Cell, OnceCell, RefCell};
use std::path::PathBuf;
use std::rc::Rc;

pub use cache::{CacheEntry, cache_entries};
use foldhash::HashMap;

use self::cache::Cache;
use self::glance::Glance;
use self::listing::Listing;
use super::ProviderName;
use super::schema::Schema;
use crate::config::{Address, BUILT_IN_PROVIDER, Files, Module, Repeatable};
use crate::diagnostic::{Code, Diagnostic, Source, Span, Warnings};
use crate::value::{Text, Value, json};

/// The resource types that need no provider.
const BUILT_IN: &str = r#"{"provider_schemas": {"terraform.io/builtin/terraform": {
  "provider": {"block": {}},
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

/// A provider's source, and a kind and type of block. The provider's own settings are `provider` twice.
type TypeName = (String, &'static str, Text);

/// Gives the schema for a block, by its provider's source.
type Fallback = fn(&str, &Address) -> Option<Schema>;

/// Each source of schemas is read when first needed.
pub struct Schemas {
    files: Rc<Files>,
    name: Option<String>,
    glance: OnceCell<Result<Glance, Diagnostic>>,
    named: OnceCell<Result<Listing, Diagnostic>>,
    built_in: OnceCell<Result<Listing, Diagnostic>>,
    cache: Option<Cache>,
    fallback: Cell<Fallback>,
    decoded: RefCell<HashMap<TypeName, Option<Rc<Schema>>>>,
}

/// What a source of schemas has for one type.
enum Found {
    /// The type's schema in JSON, and the name of the file that has it.
    Schema(String, String),
    /// The provider has only these types of that kind.
    OtherTypes(Vec<String>),
    Nothing,
}

impl Schemas {
    pub fn new(files: Rc<Files>, name: Option<String>) -> Self {
        let (glance, named, built_in, decoded) = Default::default();
        Self { files, name, glance, named, built_in, cache: None, fallback: Cell::new(|_, _| None), decoded }
    }

    /// Unless a file is named, takes the schemas of the locked providers from this folder.
    pub fn with_cache(self, folder: Option<PathBuf>, warnings: &Rc<Warnings>) -> Self {
        Self { cache: folder.map(|folder| Cache::new(folder, self.files.clone(), warnings.clone())), ..self }
    }

    /// For the types that no source has, and that have not been asked for yet.
    pub fn fall_back_on(&self, fallback: Fallback) {
        self.fallback.set(fallback);
    }

    /// The schema of a resource's type. It is an error if its provider is known and lacks the type.
    pub fn find(&self, resource: &Repeatable, module: &Module) -> Result<Option<Rc<Schema>>, Diagnostic> {
        let Address { category, resource_type, .. } = &resource.address;
        let provider = module.settings.provider_source(&ProviderName::of(resource).local_name);
        let fallback = |source: &str| self.fallback.get()(source, &resource.address);
        self.find_type((provider, category.block_kind(), resource_type.clone()), &resource.span, fallback)
    }

    /// The schema of an `action` or a `provider` block, from the provider with this source.
    pub fn find_other(
        &self,
        source: String,
        kind: &'static str,
        name: &str,
        at: &Span,
    ) -> Result<Option<Rc<Schema>>, Diagnostic> {
        self.find_type((source, kind, name.into()), at, |_| None)
    }

    fn find_type(
        &self,
        name: TypeName,
        at: &Span,
        fallback: impl Fn(&str) -> Option<Schema>,
    ) -> Result<Option<Rc<Schema>>, Diagnostic> {
        if let Some(schema) = self.decoded.borrow().get(&name) {
            return Ok(schema.clone());
        }
        let found = self.look_up(&name)?;
        let schema = decode(found, &name).map_err(|error| error.or_at(at.clone()))?;
        let schema = schema.or_else(|| fallback(&name.0)).map(Rc::new);
        self.decoded.borrow_mut().insert(name, schema.clone());
        Ok(schema)
    }

    fn look_up(&self, wanted: &TypeName) -> Result<Found, Diagnostic> {
        let listing = match (&self.name, &self.cache) {
            _ if wanted.0 == BUILT_IN_PROVIDER => {
                self.built_in.get_or_init(|| Listing::of(Source::new("the built-in schema", BUILT_IN)))
            }
            (Some(name), _) => {
                let glance = self.glance.get_or_init(|| self.files.read_redirected(name).map(Glance::of));
                let glance = glance.as_ref().map_err(Diagnostic::clone)?;
                if let Some(found) = glance.find(wanted) {
                    return Ok(found);
                }
                self.named.get_or_init(|| Listing::of(glance.source.clone()))
            }
            (None, Some(cache)) => return Ok(cache.find(wanted)),
            (None, None) => return Ok(Found::Nothing),
        };
        Ok(listing.as_ref().map_err(Diagnostic::clone)?.find(wanted))
    }
}

fn decode(found: Found, (provider, kind, resource_type): &TypeName) -> Result<Option<Schema>, Diagnostic> {
    match found {
        Found::Nothing => Ok(None),
        // A file may leave these out.
        Found::OtherTypes(_) if *kind == "provider" => Ok(None),
        Found::OtherTypes(types) => {
            let summary = format!("the provider {provider} has no {kind} type `{resource_type}`");
            let error = Diagnostic::error(Code::UnknownResourceType, summary);
            Err(error.suggest("", resource_type, types.iter().map(String::as_str)))
        }
        Found::Schema(text, file) => {
            let malformed = |cause: String| {
                Diagnostic::error(Code::Schema, format!("{file} has a malformed schema for {resource_type}: {cause}"))
            };
            Schema::decode(json::decode(&text)?.get("block").unwrap_or(&Value::NULL), "").map(Some).map_err(malformed)
        }
    }
}

/// Whether a provider's full source is the one that a module names, which may lack the registry's host.
fn is_meant(full_source: &str, provider: &str) -> bool {
    full_source == provider || full_source.strip_suffix(provider).is_some_and(|host| host.ends_with('/'))
}
