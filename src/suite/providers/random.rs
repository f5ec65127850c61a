//! The resources of the `random` and `null` providers, which suites often leave unmocked.

use std::collections::BTreeMap;

use base64::prelude::*;
use dashu_int::UBig;

use super::dice::{DIGITS, Dice, LOWER};
use crate::config::{Address, Category};
use crate::limits;
use crate::objects::{Field, Schema};
use crate::value::{Text, Type, Value};

const PUNCTUATION: &str = "!@#$%&*()-_=+[]{}<>:?";
const ADVERBS: [&str; 8] = ["ably", "boldly", "calmly", "duly", "evenly", "fondly", "gladly", "highly"];
const ADJECTIVES: [&str; 8] = ["amber", "brisk", "clever", "daring", "eager", "fleet", "gentle", "hardy"];
const ANIMALS: [&str; 8] = ["avocet", "bison", "civet", "dingo", "egret", "ferret", "gecko", "heron"];

type Attributes = Vec<(&'static str, Value)>;

/// A resource type whose every argument replaces it when changed.
pub struct Model {
    attributes: &'static [(&'static str, Role)],
    /// Takes the arguments, defaults included. Its error follows the instance's name.
    pub create: fn(&Value, &mut Dice) -> Result<Attributes, String>,
}

enum Role {
    Number,
    Text,
    Map,
    Defaulted(fn() -> Value),
    Made,
    MadeNumber,
    MadeSecret,
}

use Role::{Defaulted, Made, MadeNumber, MadeSecret};

const YES: Role = Defaulted(|| true.into());
const NONE: Role = Defaulted(|| 0i64.into());

macro_rules! letters_with {
    ($($more:expr),*) => {
        &[
            ("keepers", Role::Map), ("length", Role::Number), ("override_special", Role::Text), ("id", Made),
            ("lower", YES), ("upper", YES), ("numeric", YES), ("number", YES), ("special", YES),
            ("min_lower", NONE), ("min_upper", NONE), ("min_numeric", NONE), ("min_special", NONE), $($more),*
        ]
    };
}

#[rustfmt::skip]
const MODELS: [(&str, Model); 7] = [
    ("null_resource", Model { attributes: &[("triggers", Role::Map), ("id", Made)], create: |_, dice| Ok(vec![("id", Value::string(dice.0.i64(0..).to_string()))]) }),
    ("random_uuid", Model { attributes: &[("keepers", Role::Map), ("id", Made), ("result", Made)], create: |_, dice| { let id = uuid(dice); Ok(vec![("id", id.clone()), ("result", id)]) } }),
    ("random_id", Model { attributes: &[("keepers", Role::Map), ("byte_length", Role::Number), ("prefix", Role::Text), ("id", Made), ("b64_url", Made), ("b64_std", Made), ("hex", Made), ("dec", Made)], create: identifier }),
    ("random_pet", Model { attributes: &[("keepers", Role::Map), ("length", Defaulted(|| 2i64.into())), ("prefix", Role::Text), ("separator", Defaulted(|| Value::string("-"))), ("id", Made)], create: pet }),
    ("random_integer", Model { attributes: &[("keepers", Role::Map), ("min", Role::Number), ("max", Role::Number), ("seed", Role::Text), ("id", Made), ("result", MadeNumber)], create: integer }),
    ("random_string", Model { attributes: letters_with![("result", Made)], create: |own, dice| letters(own, dice).map(|text| vec![("id", text.clone()), ("result", text)]) }),
    ("random_password", Model { attributes: letters_with![("result", MadeSecret), ("bcrypt_hash", MadeSecret)], create: |own, dice| letters(own, dice).map(|text| vec![("id", Value::string("none")), ("result", text)]) }),
];

impl Model {
    pub fn of(provider: &str, resource_type: &str) -> Option<&'static Self> {
        let owner = provider.rsplit_once("hashicorp/").map(|(_, name)| name)?;
        let models: &'static [(&str, Model)] = &MODELS;
        models.iter().find(|(name, _)| *name == resource_type && name.starts_with(owner)).map(|(_, model)| model)
    }

    /// It serves where the user has given none.
    pub fn schema_of(provider: &str, address: &Address) -> Option<Schema> {
        let model = Self::of(provider, &address.resource_type).filter(|_| address.category == Category::Resource)?;
        let field = |role: &Role| Field {
            ty: match role {
                Role::Number | MadeNumber => Type::Number,
                Role::Map => Type::map(Type::String),
                Defaulted(default) => default().ty(),
                Role::Text | Made | MadeSecret => Type::String,
            },
            is_required: matches!(role, Role::Number),
            is_settable: !matches!(role, Made | MadeNumber | MadeSecret),
            is_computed: !matches!(role, Role::Number | Role::Text | Role::Map),
            is_sensitive: matches!(role, MadeSecret),
            ..Field::default()
        };
        let fields: BTreeMap<Text, Field> =
            model.attributes.iter().map(|(name, role)| ((*name).into(), field(role))).collect();
        Some(Schema::of(fields))
    }

    /// What the provider plans for the arguments that are left out.
    pub fn defaults(&self, own: &Value) -> Attributes {
        let is_set = |name: &str| own.get(name).filter(|value| !value.is_null());
        let defaults = self.attributes.iter().filter(|(name, _)| is_set(name).is_none()).filter_map(|(name, role)| {
            let Defaulted(default) = role else { return None };
            // These are two names for one setting.
            let twin = [("number", "numeric"), ("numeric", "number")]
                .iter()
                .find(|pair| pair.0 == *name)
                .and_then(|pair| is_set(pair.1));
            Some((*name, twin.cloned().unwrap_or_else(default)))
        });
        defaults.collect()
    }
}

pub fn uuid(dice: &mut Dice) -> Value {
    Value::string(uuid::Uuid::from_u128(dice.0.u128(..)).to_string())
}

fn text<'a>(own: &'a Value, name: &str) -> &'a str {
    own.get(name).and_then(Value::as_str).unwrap_or_default()
}

fn whole(own: &Value, name: &str) -> Result<i64, String> {
    own.get(name)
        .and_then(|value| value.as_number()?.to_i64())
        .ok_or_else(|| format!("needs a whole number for `{name}`"))
}

fn size(own: &Value, name: &str, least: usize) -> Result<usize, String> {
    let size = usize::try_from(whole(own, name)?).ok().filter(|size| *size >= least && limits::spend(*size).is_ok());
    size.ok_or_else(|| format!("has a `{name}` that is less than {least}, or too large"))
}

fn identifier(own: &Value, dice: &mut Dice) -> Result<Attributes, String> {
    let bytes = dice.bytes(size(own, "byte_length", 1)?);
    let (id, prefixed) =
        (BASE64_URL_SAFE_NO_PAD.encode(&bytes), |rest: String| Value::string(text(own, "prefix").to_owned() + &rest));
    Ok(vec![
        ("id", Value::string(id.as_str())),
        ("b64_url", prefixed(id)),
        ("b64_std", prefixed(BASE64_STANDARD.encode(&bytes))),
        ("hex", prefixed(hex::encode(&bytes))),
        ("dec", prefixed(UBig::from_be_bytes(&bytes).to_string())),
    ])
}

fn pet(own: &Value, dice: &mut Dice) -> Result<Attributes, String> {
    let mut words: Vec<String> =
        Some(text(own, "prefix").to_owned()).into_iter().filter(|prefix| !prefix.is_empty()).collect();
    for following in (0..size(own, "length", 1)?).rev() {
        let kind = [ANIMALS, ADJECTIVES, ADVERBS][following.min(2)];
        // The lists are short, and two pets must still differ.
        words.push(kind[dice.0.usize(..kind.len())].chars().chain(dice.letters(LOWER, 2)).collect());
    }
    Ok(vec![("id", Value::string(words.join(text(own, "separator"))))])
}

fn integer(own: &Value, dice: &mut Dice) -> Result<Attributes, String> {
    let (least, most) = (whole(own, "min")?, whole(own, "max")?);
    if least > most {
        return Err("has a `min` above its `max`".to_owned());
    }
    // A seed asks for one particular number, which only the provider can give.
    let drawn = text(own, "seed").is_empty().then(|| dice.0.i64(least..=most));
    Ok(drawn
        .into_iter()
        .flat_map(|drawn| [("id", Value::string(drawn.to_string())), ("result", drawn.into())])
        .collect())
}

fn letters(own: &Value, dice: &mut Dice) -> Result<Value, String> {
    let special = Some(text(own, "override_special")).filter(|special| !special.is_empty()).unwrap_or(PUNCTUATION);
    let (upper, length) = (LOWER.to_uppercase(), size(own, "length", 1)?);
    let (mut letters, mut allowed) = (Vec::new(), String::new());
    for (kind, alphabet) in [("lower", LOWER), ("upper", &upper), ("numeric", DIGITS), ("special", special)] {
        letters.extend(dice.letters(alphabet, size(own, &format!("min_{kind}"), 0)?));
        allowed += if own.get(kind) == Some(&true.into()) { alphabet } else { "" };
    }
    let rest = length.checked_sub(letters.len()).ok_or("has a `length` below the sum of its `min_…` arguments")?;
    if allowed.is_empty() {
        return Err("allows no kind of character".to_owned());
    }
    letters.extend(dice.letters(&allowed, rest));
    dice.0.shuffle(&mut letters);
    Ok(Value::string(String::from_iter(letters)))
}
