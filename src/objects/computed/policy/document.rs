//! A policy, how several merge, and its JSON. Fields are written in the order in which they are declared.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::value::Text;

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Document {
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub version: Text,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub id: Text,
    #[serde(rename = "Statement", skip_serializing_if = "Vec::is_empty")]
    pub statements: Vec<Statement>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Statement {
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub sid: Text,
    #[serde(skip_serializing_if = "Text::is_empty")]
    pub effect: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub action: Option<Strings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_action: Option<Strings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<Strings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_resource: Option<Strings>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub principal: Option<Principals>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_principal: Option<Principals>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub condition: Conditions,
}

/// By test, and then by variable.
pub type Conditions = BTreeMap<Text, BTreeMap<Text, Strings>>;

#[derive(Serialize)]
#[serde(untagged)]
pub enum Strings {
    One(Text),
    Many(Vec<Text>),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Principals {
    Anyone(&'static str),
    ByType(BTreeMap<Text, Strings>),
}

impl Strings {
    /// A list, unless there is exactly one.
    pub fn shortest(texts: Vec<Text>) -> Self {
        <[Text; 1]>::try_from(texts).map_or_else(Self::Many, |[only]| Self::One(only))
    }

    pub fn as_slice(&self) -> &[Text] {
        match self {
            Self::One(only) => std::slice::from_ref(only),
            Self::Many(texts) => texts,
        }
    }
}

impl Principals {
    pub const ANYONE: Self = Self::Anyone("*");

    pub fn of(by_type: BTreeMap<Text, Strings>) -> Option<Self> {
        match by_type.get("*") {
            Some(identifiers) if by_type.len() == 1 && identifiers.as_slice() == ["*"] => Some(Self::ANYONE),
            _ => (!by_type.is_empty()).then_some(Self::ByType(by_type)),
        }
    }
}

impl Document {
    pub fn repeated_sid(documents: &[Self]) -> Option<&Text> {
        let mut seen = HashSet::default();
        let mut sids = documents.iter().flat_map(|document| &document.statements).map(|statement| &statement.sid);
        sids.find(|sid| !sid.is_empty() && !seen.insert(*sid))
    }

    /// A statement takes the place of an earlier one with its Sid. The last Id and the newest version win.
    pub fn merged(documents: impl Iterator<Item = Self>) -> Self {
        let (mut merged, mut places) = (Self::default(), HashMap::default());
        for Self { version, id, statements } in documents {
            merged.version = merged.version.max(version);
            if !id.is_empty() {
                merged.id = id;
            }
            for statement in statements {
                let end = merged.statements.len();
                let place =
                    if statement.sid.is_empty() { end } else { *places.entry(statement.sid.clone()).or_insert(end) };
                match merged.statements.get_mut(place) {
                    Some(earlier) => *earlier = statement,
                    None => merged.statements.push(statement),
                }
            }
        }
        merged
    }

    /// Indented, and minified.
    pub fn to_json(&self) -> [String; 2] {
        // These characters can only be inside strings.
        let escape = |json: String, c: char| json.replace(c, &format!("\\u{:04x}", u32::from(c)));
        [serde_json::to_string_pretty(self), serde_json::to_string(self)]
            .map(|json| "<>&\u{2028}\u{2029}".chars().fold(json.unwrap_or_default(), escape))
    }
}
