//! Where each type's schema is in what `terraform providers schema -json` prints.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::{Found, TypeName, is_meant};
use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::objects::typed_json::range_of;
use crate::value::Text;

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
    provider: Option<&'a RawValue>,
    #[serde(borrow)]
    action_schemas: BTreeMap<Text, &'a RawValue>,
    #[serde(borrow)]
    resource_schemas: BTreeMap<Text, &'a RawValue>,
    #[serde(borrow)]
    data_source_schemas: BTreeMap<Text, &'a RawValue>,
    #[serde(borrow)]
    ephemeral_resource_schemas: BTreeMap<Text, &'a RawValue>,
}

pub type Types = BTreeMap<(&'static str, Text), Range>;

pub struct Listing {
    pub source: Arc<Source>,
    /// By their full sources, in lower case.
    pub providers: BTreeMap<String, Types>,
}

impl Listing {
    pub fn of(source: Arc<Source>) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| {
            let error =
                Diagnostic::error(Code::Schema, format!("{} is not a file of provider schemas: {cause}", source.name));
            error.hint("write one with `terraform providers schema -json`")
        };
        if source.text.trim_start().is_empty() {
            return Err(refuse("it is empty"));
        }
        let file: RawFile = crate::objects::scan::parse(&source.text, "such a file").map_err(|cause| refuse(&cause))?;
        match &file.format_version {
            Some(version) if !matches!(version.split('.').next(), Some("0" | "1")) => {
                return Err(refuse(&format!("its format version is {version}, and tfsh reads 1.x")));
            }
            _ if file.provider_schemas.is_empty() && !is_empty_schema(&source.text) => {
                return Err(refuse("it has no `provider_schemas`"));
            }
            _ => {}
        }
        let providers = file.provider_schemas.into_iter();
        let providers = providers.map(|(name, raw)| (name.to_lowercase(), raw.types(&source.text))).collect();
        Ok(Self { providers, source })
    }

    /// If the provider that is meant lacks the type, a fork of the same name serves. So does any provider where the one
    /// that the type's name implies is not listed. `google` never serves for `google-beta`, whose types differ.
    pub(super) fn find(&self, (provider, kind, resource_type): &TypeName) -> Found {
        let meant = || self.providers.iter().filter(|(source, _)| is_meant(source, provider)).map(|(_, types)| types);
        let name = provider.rsplit('/').next().unwrap_or_default();
        let may_be_any = meant().next().is_none() && resource_type.split('_').next() == Some(name);
        let serves = |source: &str| *kind != "provider" && (may_be_any || is_meant(source, name));
        let others = self.providers.iter().filter(|(source, _)| serves(source)).map(|(_, types)| types);
        let key = (*kind, resource_type.clone());
        match (meant().chain(others).find_map(|types| types.get(&key)), meant().next()) {
            (Some(range), _) => Found::Schema(self.source.span(*range).text().to_owned(), self.source.name.to_string()),
            (None, Some(types)) => {
                Found::OtherTypes(types.keys().filter(|key| key.0 == *kind).map(|key| key.1.to_string()).collect())
            }
            (None, None) => Found::Nothing,
        }
    }
}

impl RawProvider<'_> {
    fn types(self, text: &str) -> Types {
        let kinds = [
            ("resource", self.resource_schemas),
            ("data", self.data_source_schemas),
            ("ephemeral", self.ephemeral_resource_schemas),
            ("action", self.action_schemas),
            ("provider", self.provider.map(|own| ("provider".into(), own)).into_iter().collect()),
        ];
        let all = kinds
            .into_iter()
            .flat_map(|(kind, types)| types.into_iter().map(move |(name, raw)| ((kind, name), range_of(raw, text))));
        all.collect()
    }
}

/// For a folder with no providers, Terraform prints only a format version. A state or a plan has that too, and more.
fn is_empty_schema(text: &str) -> bool {
    serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text).is_ok_and(|file| {
        file.contains_key("format_version")
            && file.keys().all(|key| key == "format_version" || key == "provider_schemas")
    })
}
