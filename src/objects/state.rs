//! State files. One pass finds the instances; each one's attributes are decoded when asked for.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::typed_json::{range_of, with_type};
use super::{Objects, Schema, Stored};
use crate::config::{Address, Category, FullAddress, Key, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Source};
use crate::value::{Marks, Text, Value, Visit, json};

const FORMAT_VERSION: u64 = 4;

#[derive(Deserialize)]
struct RawState<'a> {
    version: Option<u64>,
    encrypted_data: Option<IgnoredAny>,
    #[serde(borrow)]
    resources: Option<Vec<RawResource<'a>>>,
}

#[derive(Deserialize)]
struct RawResource<'a> {
    #[serde(default)]
    module: Text,
    mode: Mode,
    #[serde(rename = "type")]
    resource_type: Text,
    name: Text,
    #[serde(borrow)]
    instances: Option<Vec<RawInstance<'a>>>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Managed,
    Data,
}

#[derive(Deserialize)]
struct RawInstance<'a> {
    #[serde(borrow)]
    index_key: Option<&'a RawValue>,
    status: Option<Text>,
    deposed: Option<Text>,
    #[serde(borrow)]
    attributes: Option<Skimmed<'a>>,
    #[serde(borrow)]
    sensitive_attributes: Option<&'a RawValue>,
}

/// An object that is passed over, but for its first key. As a `RawValue`, the library would scan it twice.
#[derive(Default)]
struct Skimmed<'a> {
    first_key: Option<&'a RawValue>,
}

impl<'de: 'a, 'a> Deserialize<'de> for Skimmed<'a> {
    fn deserialize<D: Deserializer<'de>>(reader: D) -> Result<Self, D::Error> {
        reader.deserialize_map(Self::default())
    }
}

impl<'de: 'a, 'a> Visitor<'de> for Skimmed<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut reader: A) -> Result<Self, A::Error> {
        while let Some((key, IgnoredAny)) = reader.next_entry()? {
            self.first_key.get_or_insert(key);
        }
        Ok(self)
    }
}

impl Skimmed<'_> {
    fn place_in(&self, text: &str) -> Attributes {
        let start = self.first_key.and_then(|key| text[..range_of(key, text).start].rfind('{'));
        start.map_or(Attributes::Empty, Attributes::At)
    }
}

enum Attributes {
    Missing,
    Empty,
    At(usize),
}

struct Record {
    attributes: Attributes,
    /// Where in the text they start.
    sensitive_paths: Option<usize>,
    is_tainted: bool,
}

pub struct State {
    source: Arc<Source>,
    /// By the address of the module instance, and that of the resource in it.
    resources: HashMap<(ModulePath, Address), BTreeMap<Key, Record>>,
}

impl State {
    pub fn empty() -> Self {
        Self { source: Source::new("", ""), resources: HashMap::default() }
    }

    pub fn index(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let source = match json::without_lone_surrogates(&source.text) {
            Cow::Borrowed(_) => source.clone(),
            Cow::Owned(mended) => Source::new(source.name.clone(), mended),
        };
        let (text, mut resources) = (&source.text, HashMap::<_, BTreeMap<_, _>>::default());
        let refuse = |cause: String| {
            Diagnostic::error(Code::State, format!("cannot read the state in {}: {cause}", source.name))
        };
        if text.is_empty() {
            return Ok(Self::empty());
        }
        for resource in
            parse(text).map_err(refuse)?.into_iter().filter(|raw| raw.instances.iter().flatten().next().is_some())
        {
            let category = if resource.mode == Mode::Data { Category::Data } else { Category::Resource };
            let address = Address { category, resource_type: resource.resource_type, name: resource.name };
            let module = ModulePath::parse(&resource.module);
            let module = module.ok_or_else(|| refuse(format!("the `module` of {address} is not an address")))?;
            let instances = resources.entry((module, address)).or_default();
            for raw in
                resource.instances.into_iter().flatten().filter(|raw| raw.deposed.as_ref().is_none_or(Text::is_empty))
            {
                let key = raw.index_key.map_or(Some(Key::Single), |key| Key::of(&json::decode(key.get()).ok()?));
                let key = key.ok_or_else(|| refuse("an `index_key` is neither an index nor a string".to_owned()))?;
                let record = Record {
                    attributes: raw.attributes.map_or(Attributes::Missing, |object| object.place_in(text)),
                    sensitive_paths: raw.sensitive_attributes.map(|paths| range_of(paths, text).start),
                    is_tainted: raw.status.is_some_and(|status| status == "tainted"),
                };
                instances.insert(key, record);
            }
        }
        Ok(Self { source, resources })
    }

    /// An instance's attributes, with the types of its schema or else those that its JSON shows.
    fn value(&self, stored: &Record, address: &Address, schema: Option<&Schema>) -> Result<Value, Diagnostic> {
        let refuse = |cause: &str| {
            Diagnostic::error(Code::State, format!("cannot read {address} from {}: {cause}", self.source.name))
        };
        let decode = |start: usize| {
            // The decoder's own message could quote a key from a secret.
            json::decode_first(&self.source.text[start..])
                .map_err(|error| if error.is_fatal() { error } else { refuse("an object repeats a key") })
        };
        let raw = match stored.attributes {
            Attributes::Missing => return Err(refuse("it has no `attributes`, as before Terraform 0.12")),
            Attributes::Empty => Value::object([]),
            Attributes::At(start) => decode(start)?,
        };
        let value = match schema {
            Some(schema) => with_type(&raw, &schema.ty)
                .map_err(|path| refuse(&format!("{address}{path} does not fit its schema")))?,
            None => raw,
        };
        let paths = stored.sensitive_paths.map(decode).transpose()?.unwrap_or(Value::NULL);
        Ok(if paths.children().next().is_some() { masked(&value, &paths) } else { value })
    }
}

impl Objects for State {
    fn keys(&self, module: &ModulePath, resource: &Address) -> Result<Option<Vec<Key>>, Diagnostic> {
        let instances = self.resources.get(&(module.clone(), resource.clone()));
        Ok(instances.map(|instances| instances.keys().cloned().collect()))
    }

    fn stored(&self, instance: &FullAddress, schema: Option<&Schema>) -> Result<Option<Stored>, Diagnostic> {
        let instances = self.resources.get(&(instance.module.clone(), instance.address.clone()));
        let Some(record) = instances.and_then(|instances| instances.get(&instance.key)) else { return Ok(None) };
        Ok(Some(Stored { value: self.value(record, &instance.address, schema)?, is_tainted: record.is_tainted }))
    }
}

fn parse(text: &str) -> Result<Vec<RawResource<'_>>, String> {
    if text.starts_with('\u{feff}') {
        return Err("it starts with a byte order mark, which Terraform refuses".to_owned());
    }
    let state: RawState = serde_json::from_str(text).map_err(|error| {
        // The library's message may quote the text.
        let (line, column) = (error.line(), error.column());
        match error.classify() {
            serde_json::error::Category::Eof => format!("it is truncated: the JSON stops short at line {line}"),
            serde_json::error::Category::Data => format!("line {line}, column {column} is not as a state file has it"),
            _ => format!("it is not valid JSON at line {line}, column {column}"),
        }
    })?;
    match state.version {
        _ if state.encrypted_data.is_some() => {
            Err("it is encrypted; pass the output of `tofu state pull` to -state".to_owned())
        }
        Some(FORMAT_VERSION) => Ok(state.resources.unwrap_or_default()),
        Some(version) => {
            Err(format!("its format version {version} is unsupported; tfsh reads version {FORMAT_VERSION}"))
        }
        None => Err("it has no format `version`, so it is not a state file".to_owned()),
    }
}

/// Marks what the paths of `sensitive_attributes` lead to.
fn masked(object: &Value, paths: &Value) -> Value {
    // For each place on the way, the steps that lead on from it. `None` is a path's end, or a step that is no key.
    let mut steps: HashMap<Vec<Key>, HashSet<Option<Key>>> = HashMap::default();
    for path in paths.children() {
        let keys =
            path.children().map(|step| step.get("value").and_then(|key| Key::of(key.get("value").unwrap_or(key))));
        let mut place = Vec::new();
        for key in keys.take_while(Option::is_some).chain([None]) {
            steps.entry(place.clone()).or_default().insert(key.clone());
            place.extend(key);
        }
    }
    object.rewrite(|path, value| {
        let Some(steps) = steps.get(&path.0.iter().map(Key::from).collect::<Vec<_>>()) else { return Visit::Keep };
        // A step that cannot be followed, such as one into a set, marks all that it starts from.
        let can_follow = |step: &Option<Key>| {
            matches!(
                (value, step),
                (Value::Map(_) | Value::Object(_), Some(Key::Name(_)))
                    | (Value::List(_) | Value::Tuple(_), Some(Key::Index(_)))
                    | (Value::Null(_), Some(_))
            )
        };
        match steps.iter().all(can_follow) {
            true => Visit::Enter,
            false => Visit::Replace(value.clone().with_marks(&Marks::sensitive())),
        }
    })
}
