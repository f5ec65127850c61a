//! `statement` blocks: as they go into the policy, and as they read back.

use std::collections::{BTreeMap, BTreeSet};

use super::document::{Conditions, Principals, Statement, Strings};
use crate::objects::checksum::checksum;
use crate::objects::computed::arguments::{Arguments, Stop, object};
use crate::value::{Text, Type, Value};

const SETS: [&str; 4] = ["actions", "not_actions", "resources", "not_resources"];
const OTHERS: [&str; 5] = ["sid", "effect", "principals", "not_principals", "condition"];

#[derive(Default)]
pub struct Block {
    sid: Text,
    effect: Text,
    /// In the order of [`SETS`].
    sets: [BTreeSet<Text>; 4],
    principals: Vec<Principal>,
    not_principals: Vec<Principal>,
    conditions: Vec<Condition>,
}

#[derive(Default)]
struct Principal {
    kind: Text,
    identifiers: BTreeSet<Text>,
}

#[derive(Default)]
struct Condition {
    test: Text,
    variable: Text,
    values: Vec<Text>,
}

pub fn statements(policy: Arguments) -> Result<Vec<Block>, Stop> {
    policy.blocks("statement", &[&SETS[..], &OTHERS].concat())?.into_iter().map(Block::read).collect()
}

pub fn read_back(blocks: &[Block]) -> Value {
    Value::list(Block::default().value().ty(), blocks.iter().map(Block::value))
}

impl Block {
    fn read(block: Arguments) -> Result<Self, Stop> {
        let effect = block.text("effect")?.unwrap_or_else(|| "Allow".into());
        if effect != "Allow" && effect != "Deny" {
            return Err(Stop::Refused("a statement's `effect` is \"Allow\" or \"Deny\"".to_owned()));
        }
        let mut sets: [BTreeSet<Text>; 4] = Default::default();
        for (set, name) in sets.iter_mut().zip(SETS) {
            set.extend(block.texts(name)?.unwrap_or_default());
        }
        let principals = |kind: &str| {
            let blocks = block.blocks(kind, &["type", "identifiers"])?.into_iter().map(Principal::read);
            Ok::<_, Stop>(in_set_order(blocks.collect::<Result<Vec<_>, _>>()?, Principal::spelling))
        };
        let conditions = block.blocks("condition", &["test", "variable", "values"])?.into_iter().map(Condition::read);
        Ok(Self {
            sid: block.text("sid")?.unwrap_or_default(),
            effect,
            sets,
            principals: principals("principals")?,
            not_principals: principals("not_principals")?,
            conditions: in_set_order(conditions.collect::<Result<Vec<_>, _>>()?, Condition::spelling),
        })
    }

    pub fn statement(&self, has_variables: bool) -> Result<Statement, Stop> {
        let rewritten = |texts: &mut dyn Iterator<Item = &Text>| -> Result<Vec<Text>, Stop> {
            texts.map(|text| with_variables(text, has_variables)).collect()
        };
        let principals = |blocks: &[Principal]| {
            let mut by_type = BTreeMap::<Text, Strings>::new();
            for Principal { kind, identifiers } in blocks {
                let mut identifiers = rewritten(&mut identifiers.iter().rev())?;
                // Unlike resources, they are sorted once more after the rewriting.
                identifiers.sort_by(|a, b| b.cmp(a));
                let joined = match by_type.remove(kind) {
                    Some(Strings::Many(earlier)) => Strings::Many(earlier.into_iter().chain(identifiers).collect()),
                    Some(Strings::One(earlier)) => Strings::Many([earlier].into_iter().chain(identifiers).collect()),
                    None => Strings::shortest(identifiers),
                };
                by_type.insert(kind.clone(), joined);
            }
            Ok::<_, Stop>(if blocks.len() > 1 { Some(Principals::ByType(by_type)) } else { Principals::of(by_type) })
        };
        let mut joined = BTreeMap::<_, Vec<Text>>::new();
        for Condition { test, variable, values } in &self.conditions {
            joined.entry((test, variable)).or_default().extend(rewritten(&mut values.iter())?);
        }
        let mut condition = Conditions::new();
        for ((test, variable), values) in joined {
            condition.entry(test.clone()).or_default().insert(variable.clone(), Strings::shortest(values));
        }
        let unless_empty = |texts: Vec<Text>| (!texts.is_empty()).then(|| Strings::shortest(texts));
        let [actions, not_actions, resources, not_resources] = &self.sets;
        Ok(Statement {
            sid: self.sid.clone(),
            effect: self.effect.clone(),
            action: unless_empty(actions.iter().rev().cloned().collect()),
            not_action: unless_empty(not_actions.iter().rev().cloned().collect()),
            resource: unless_empty(rewritten(&mut resources.iter().rev())?),
            not_resource: unless_empty(rewritten(&mut not_resources.iter().rev())?),
            principal: principals(&self.principals)?,
            not_principal: principals(&self.not_principals)?,
            condition,
        })
    }

    fn value(&self) -> Value {
        let principals = |blocks: &[Principal]| set_of(blocks, Principal::value);
        let others = [
            Value::String(self.sid.clone()),
            Value::String(self.effect.clone()),
            principals(&self.principals),
            principals(&self.not_principals),
            set_of(&self.conditions, Condition::value),
        ];
        let names = SETS.into_iter().chain(OTHERS).map(Text::from);
        Value::object(names.zip(self.sets.iter().map(string_set).chain(others)))
    }
}

impl Principal {
    fn read(block: Arguments) -> Result<Self, Stop> {
        let identifiers = block.required_texts("identifiers")?.into_iter().collect();
        Ok(Self { kind: block.required_text("type")?, identifiers })
    }

    fn spelling(&self) -> String {
        let identifiers = in_set_order(self.identifiers.iter().map(|text| format!("{text};")), String::clone);
        format!("identifiers:{{{}}};type:{};", identifiers.concat(), self.kind)
    }

    fn value(&self) -> Value {
        object([("identifiers", string_set(&self.identifiers)), ("type", Value::String(self.kind.clone()))])
    }
}

impl Condition {
    fn read(block: Arguments) -> Result<Self, Stop> {
        let (test, variable) = (block.required_text("test")?, block.required_text("variable")?);
        Ok(Self { test, variable, values: block.required_texts("values")? })
    }

    fn spelling(&self) -> String {
        let values: String = self.values.iter().map(|text| format!("{text};")).collect();
        format!("test:{};values:({values});variable:{};", self.test, self.variable)
    }

    fn value(&self) -> Value {
        object([
            ("test", Value::String(self.test.clone())),
            ("values", Value::string_list(self.values.iter().cloned())),
            ("variable", Value::String(self.variable.clone())),
        ])
    }
}

/// The provider goes through a set by the CRC-32 of each element's spelling, in decimal and compared as text.
fn in_set_order<T>(items: impl IntoIterator<Item = T>, spelling: impl Fn(&T) -> String) -> Vec<T> {
    let keyed = items.into_iter().map(|item| (checksum(&spelling(&item)), item));
    keyed.collect::<BTreeMap<_, _>>().into_values().collect()
}

/// `&{…}` stands for IAM's own `${…}`, which would be a template in Terraform.
fn with_variables(text: &Text, has_variables: bool) -> Result<Text, Stop> {
    if !has_variables && text.contains("&{") {
        return Err(Stop::Refused("version 2008-10-17 has no variables, so it takes no `&{`".to_owned()));
    }
    Ok(text.replace("&{", "${"))
}

fn string_set(texts: &BTreeSet<Text>) -> Value {
    Value::set(Type::String, texts.iter().cloned().map(Value::String))
}

fn set_of<T: Default>(blocks: &[T], value: impl Fn(&T) -> Value) -> Value {
    Value::set(value(&T::default()).ty(), blocks.iter().map(value))
}
