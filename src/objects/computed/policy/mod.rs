//! `aws_iam_policy_document`: its sources, its own statements and its overrides, merged into JSON.

mod document;
mod parsed;
mod written;

use document::Document;

use super::arguments::{Stop, object};
use super::reading::Reading;
use crate::objects::checksum::checksum;
use crate::value::{Text, Type, Value};

const ARGUMENTS: &[&str] =
    &["override_policy_documents", "policy_id", "source_policy_documents", "statement", "version"];
const NEW_VERSION: &str = "2012-10-17";
const OLD_VERSION: &str = "2008-10-17";

pub fn read(reading: &Reading) -> Result<Value, Stop> {
    let arguments = reading.arguments(ARGUMENTS)?;
    let version = arguments.text("version")?.unwrap_or_else(|| NEW_VERSION.into());
    if version != NEW_VERSION && version != OLD_VERSION {
        return Err(Stop::Refused(format!(
            "`version` is {NEW_VERSION} or {OLD_VERSION}, not {}",
            reading.shown(&version)
        )));
    }
    let blocks = written::statements(arguments)?;
    let parse_all = |name: &str| {
        let texts = arguments.texts(name)?.unwrap_or_default();
        let parse = |(at, text): (usize, &Text)| parsed::document(text, &format!("{name}[{at}]"));
        texts.iter().enumerate().filter(|(_, text)| !text.is_empty()).map(parse).collect::<Result<Vec<_>, _>>()
    };
    let (sources, overrides) = (parse_all("source_policy_documents")?, parse_all("override_policy_documents")?);
    let statements = blocks.iter().map(|block| block.statement(version == NEW_VERSION)).collect::<Result<_, _>>()?;
    let own = Document { version: version.clone(), id: arguments.text("policy_id")?.unwrap_or_default(), statements };
    for (documents, place) in [(&sources[..], "source documents"), (std::slice::from_ref(&own), "`statement` blocks")] {
        if let Some(sid) = Document::repeated_sid(documents) {
            return Err(Stop::Refused(format!("its {place} use the Sid {} twice", reading.shown(sid))));
        }
    }
    let [json, minified] = Document::merged(sources.into_iter().chain([own]).chain(overrides)).to_json();
    let texts = Type::list(Type::String);
    Ok(object([
        ("id", Value::string(checksum(&json))),
        ("json", Value::string(json)),
        ("minified_json", Value::string(minified)),
        ("override_json", Value::Null(Type::String)),
        ("override_policy_documents", null_if_empty(arguments.typed("override_policy_documents", &texts)?)),
        ("policy_id", arguments.typed("policy_id", &Type::String)?),
        ("source_json", Value::Null(Type::String)),
        ("source_policy_documents", null_if_empty(arguments.typed("source_policy_documents", &texts)?)),
        ("statement", null_if_empty(written::read_back(&blocks))),
        ("version", Value::String(version)),
    ]))
}

fn null_if_empty(list: Value) -> Value {
    if list.children().next().is_some() { list } else { Value::Null(list.ty()) }
}
