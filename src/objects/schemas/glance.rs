//! Finds a type in a file of schemas without parsing the rest, which would take most of a short run.
//!
//! It serves only text that is laid out as Terraform prints it, and only says what it finds. A `Listing` decides the rest.

use std::sync::Arc;

use foldhash::HashMap;
use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Found, TypeName, is_meant};
use crate::diagnostic::Source;

const FILE_START: &str = r#"{"format_version":"1.0","provider_schemas":{"#;
/// What follows the name of each schema, before a digit. No string can hold it, as its quotes would be escaped.
const SCHEMA_START: &str = r#"":{"version":"#;
const SECTIONS: [(&str, &str); 4] = [
    ("resource_schemas", "resource"),
    ("data_source_schemas", "data"),
    ("ephemeral_resource_schemas", "ephemeral"),
    ("action_schemas", "action"),
];

/// Where each of a provider's schemas starts, by its kind and type.
type Starts = HashMap<(&'static str, String), usize>;

pub struct Glance {
    pub source: Arc<Source>,
    providers: Vec<(String, Starts)>,
}

impl Glance {
    pub fn of(source: Arc<Source>) -> Self {
        let is_as_printed = source.text.starts_with(FILE_START) && source.text.trim_end().ends_with("}}");
        let text = if is_as_printed { source.text.as_str() } else { "" };
        let (mut providers, mut kind) = (Vec::<(String, Starts)>::new(), None);
        for at in memmem::find_iter(text.as_bytes(), SCHEMA_START) {
            let has_version = text[at + SCHEMA_START.len()..].starts_with(|next: char| next.is_ascii_digit());
            let Some((before, name)) = text[..at].rsplit_once('"').filter(|_| has_version) else { continue };
            // The first schema in an object shows what the object is.
            match before.strip_suffix("\":{").and_then(|rest| rest.rsplit('"').next()) {
                Some(provider) if name == "provider" && provider.contains('/') => {
                    providers.push((provider.to_lowercase(), Starts::default()));
                    kind = Some("provider");
                }
                Some(section) => kind = SECTIONS.iter().find(|known| known.0 == section).map(|known| known.1),
                None => {}
            }
            if let (Some(kind), Some((_, starts))) = (kind, providers.last_mut()) {
                starts.entry((kind, name.to_owned())).or_insert(at + "\":".len());
            }
        }
        Self { source, providers }
    }

    pub(super) fn find(&self, (provider, kind, name): &TypeName) -> Option<Found> {
        let (_, starts) = self.providers.iter().find(|(source, _)| is_meant(source, provider))?;
        let rest = &self.source.text[*starts.get(&(*kind, name.to_string()))?..];
        let schema = <&RawValue>::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()?;
        Some(Found::Schema(schema.get().to_owned(), self.source.name.to_string()))
    }
}

#[test]
fn a_glance_tells_kinds_and_providers_apart() {
    let schema =
        |version: u8| format!(r#"{{"version":{version},"block":{{"attributes":{{"version":{{"type":"string"}}}}}}}}"#);
    let [own, managed, data, identity, other] = [1, 2, 3, 4, 5].map(schema);
    let first = format!(
        r#""provider":{own},"resource_schemas":{{"a_x":{managed}}},"data_source_schemas":{{"a_w":{own},"a_x":{data}}},"resource_identity_schemas":{{"a_y":{identity}}}"#
    );
    let second = format!(r#""provider":{own},"resource_schemas":{{"a_x":{other}}}"#);
    let glance = Glance::of(Source::new("", format!(r#"{FILE_START}"h/n/a":{{{first}}},"h/n/b":{{{second}}}}}}}"#)));
    let find =
        |provider: &str, kind: &'static str, name: &str| match glance.find(&(provider.to_owned(), kind, name.into())) {
            Some(Found::Schema(text, _)) => Some(text),
            _ => None,
        };
    assert_eq!(find("n/a", "provider", "provider"), Some(own));
    assert_eq!(find("n/a", "resource", "a_x"), Some(managed));
    assert_eq!(find("n/a", "data", "a_x"), Some(data));
    assert_eq!(find("n/b", "resource", "a_x"), Some(other));
    assert_eq!(find("n/a", "data", "a_y"), None);
    assert_eq!(find("n/a", "resource", "a_w"), None);
}
