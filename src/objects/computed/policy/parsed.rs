//! A source or override document, which the provider reads loosely and writes back in its own way.

use serde_json::{Map, Value as Json};

use super::document::{Conditions, Document, Principals, Statement, Strings};
use crate::objects::computed::arguments::Stop;
use crate::value::Text;
use crate::value::json::without_lone_surrogates;

/// No message quotes the text, which may be a secret.
pub fn document(text: &str, name: &str) -> Result<Document, Stop> {
    let json = serde_json::from_str(&without_lone_surrogates(text))
        .map_err(|error| Stop::Refused(format!("`{name}` is not valid JSON: {error}")))?;
    parse(&json).map_err(|stop| match stop {
        Stop::Refused(cause) => Stop::Refused(format!("in `{name}`, {cause}")),
        other => other,
    })
}

fn parse(json: &Json) -> Result<Document, Stop> {
    let statements = match field(json, "Statement")? {
        None | Some(Json::Null) => Vec::new(),
        Some(Json::Array(statements)) => statements.iter().map(statement).collect::<Result<_, _>>()?,
        Some(_) => return Err(misshapen("`Statement`", "a list")),
    };
    Ok(Document { version: text(json, "Version")?, id: text(json, "Id")?, statements })
}

fn statement(json: &Json) -> Result<Statement, Stop> {
    if json.is_null() {
        return Err(Stop::Unsure);
    }
    let verbatim = |name: &str| field(json, name)?.filter(|found| !found.is_null()).map(strings).transpose();
    Ok(Statement {
        sid: text(json, "Sid")?,
        effect: text(json, "Effect")?,
        action: verbatim("Action")?,
        not_action: verbatim("NotAction")?,
        resource: verbatim("Resource")?,
        not_resource: verbatim("NotResource")?,
        principal: principals(json, "Principal")?,
        not_principal: principals(json, "NotPrincipal")?,
        condition: conditions(field(json, "Condition")?.unwrap_or(&Json::Null))?,
    })
}

fn principals(statement: &Json, name: &str) -> Result<Option<Principals>, Stop> {
    let identifiers = |(kind, json): (&String, &Json)| {
        let mut identifiers = strings(json)?;
        if let Strings::Many(texts) = &mut identifiers {
            texts.sort_by(|a, b| b.cmp(a));
        }
        Ok((kind.into(), identifiers))
    };
    match field(statement, name)? {
        None => Ok(None),
        // Whatever the string says.
        Some(Json::String(_)) => Ok(Some(Principals::ANYONE)),
        Some(Json::Object(by_type)) => by_type.iter().map(identifiers).collect::<Result<_, _>>().map(Principals::of),
        Some(_) => Err(misshapen(&format!("`{name}`"), "a string or an object")),
    }
}

fn conditions(json: &Json) -> Result<Conditions, Stop> {
    let mut conditions = Conditions::new();
    for (test, variables) in members(json, "`Condition`")?.into_iter().flatten() {
        for (variable, values) in members(variables, "each test of `Condition`")?.into_iter().flatten() {
            let values = match values {
                Json::Bool(truth) => vec![truth.to_string().into()],
                Json::String(_) | Json::Array(_) => strings(values)?.as_slice().to_vec(),
                // The provider drops these without a word, numbers too.
                Json::Number(_) | Json::Null | Json::Object(_) => continue,
            };
            conditions.entry(test.into()).or_default().insert(variable.into(), Strings::shortest(values));
        }
    }
    Ok(conditions)
}

fn strings(json: &Json) -> Result<Strings, Stop> {
    let text = |json: &Json| json.as_str().map(Text::from).ok_or(Stop::Unsure);
    match json {
        Json::Array(items) => items.iter().map(text).collect::<Result<_, _>>().map(Strings::Many),
        single => text(single).map(Strings::One),
    }
}

fn text(object: &Json, name: &str) -> Result<Text, Stop> {
    match field(object, name)? {
        None | Some(Json::Null) => Ok(Text::new()),
        Some(json) => json.as_str().map(Text::from).ok_or_else(|| misshapen(&format!("`{name}`"), "a string")),
    }
}

/// Names ignore case.
fn field<'a>(object: &'a Json, name: &str) -> Result<Option<&'a Json>, Stop> {
    let members = members(object, "the policy and each statement")?.into_iter().flatten();
    let mut matching = members.filter(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, json)| json);
    let first = matching.next();
    matching.next().map_or(Ok(first), |_| Err(Stop::Unsure))
}

fn members<'a>(json: &'a Json, subject: &str) -> Result<Option<&'a Map<String, Json>>, Stop> {
    if json.is_object() || json.is_null() { Ok(json.as_object()) } else { Err(misshapen(subject, "an object")) }
}

fn misshapen(subject: &str, wanted: &str) -> Stop {
    Stop::Refused(format!("{subject} must be {wanted}"))
}
