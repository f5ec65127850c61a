//! What must hold for any input, tried on seeded random ones.

mod mutation;

use fastrand::Rng;
use mutation::{Corpus, Trial};
use tfsh::{Options, Session};

const NAMES: &[&str] = &["a", "b", "for", "null", "a-b", "é"];
/// Keys that are no identifiers, and so appear in values but not in declared types.
const ODD_KEYS: &[&str] = &["", "a b", "1", "$${x}", "\\\"\\n"];
const LEAVES: &[&str] = &[
    "1",
    "-0.5",
    "1/3",
    "\"1\"",
    "\"1.0\"",
    "\"true\"",
    "\"a\"",
    "true",
    "null",
    "tostring(null)",
    "tolist(null)",
    "tolist([])",
    "var.unknown",
    "tonumber(var.unknown)",
    "sensitive(1)",
];

fn session() -> Session {
    let folder = tempfile::tempdir().unwrap();
    let mut session = Session::open(Options::new(&folder)).unwrap();
    assert!(answer(&mut session, "var.unknown: any").is_ok());
    session
}

fn answer(session: &mut Session, text: &str) -> Result<String, String> {
    let reply = session.run(text);
    reply.errors().first().map_or_else(|| Ok(reply.answers().collect::<Vec<_>>().join("\n")), |e| Err(e.to_string()))
}

/// A value, and a type of much the same shape, so that the one often converts to the other.
fn value_and_type(rng: &mut Rng, depth: usize) -> (String, String) {
    let mut pick = |choices: &[&str]| rng.choice(choices).unwrap().to_string();
    let shape = pick(if depth == 0 { &["leaf"] } else { &["leaf", "list", "set", "tuple", "map", "object"] });
    if shape == "leaf" {
        return (pick(LEAVES), pick(&["any", "any", "string", "string", "number", "bool"]));
    }
    let (seed, length) = (rng.u64(..), rng.usize(..4));
    let mut part = |_| match shape.as_str() {
        "list" | "set" | "map" if rng.bool() => value_and_type(&mut Rng::with_seed(seed), depth - 1),
        _ => value_and_type(rng, depth - 1),
    };
    let (values, types): (Vec<String>, Vec<String>) = (0..length).map(&mut part).unzip();
    let mut keys = [NAMES, if shape == "map" { ODD_KEYS } else { &[] }].concat();
    rng.shuffle(&mut keys);
    let keyed = |parts: &[String]| {
        format!("{{{}}}", keys.iter().zip(parts).map(|(key, part)| format!("\"{key}\" = {part},")).collect::<String>())
    };
    let ty = match shape.as_str() {
        "tuple" => format!("tuple([{}])", types.join(", ")),
        "object" => {
            let optional = |ty: &String| match rng.u8(..4) {
                0 => format!("optional({ty})"),
                1 if !ty.contains('(') => format!("optional({ty}, \"1\")"),
                _ => ty.clone(),
            };
            format!("object({})", keyed(&types.iter().map(optional).collect::<Vec<_>>()))
        }
        _ => format!("{shape}({})", types.first().map_or("any", String::as_str)),
    };
    let value = match shape.as_str() {
        "map" | "object" => keyed(&values[..length.saturating_sub(rng.usize(..5) / 4)]),
        _ => format!("[{}]", values.join(", ")),
    };
    (value, ty)
}

/// Calls `check` with each of many values in `var.x`, converted to a type that took it.
fn for_converted_values(seed: u64, check: impl Fn(&mut Session, &str, &str)) {
    let (mut session, mut rng, mut converted) = (session(), Rng::with_seed(seed), 0);
    for _ in 0..2_000 {
        let (value, ty) = value_and_type(&mut rng, 3);
        let entry = format!("var.x: {ty} = {value}");
        if answer(&mut session, &entry).is_ok() {
            check(&mut session, &ty, &entry);
            converted += 1;
        }
    }
    assert!(converted > 800, "only {converted} values converted");
}

#[test]
fn converting_twice_equals_converting_once() {
    for_converted_values(1, |session, ty, entry| {
        let twice = answer(session, &format!("var.y: {ty} = var.x\nvar.y\n:type var.y"));
        let once = answer(session, "var.x\n:type var.x");
        // Terraform too may refuse an empty collection the second time: see `cases/reconverted.jsonl`.
        let has_empty = once.as_ref().is_ok_and(|text| text.contains("([])") || text.contains("({})"));
        if !(twice.is_err() && has_empty && ty.contains("any")) {
            assert_eq!(twice, once, "{entry}");
        }
    });
}

#[test]
fn a_printed_type_takes_its_value_unchanged() {
    for_converted_values(2, |session, _, entry| {
        let ty = answer(session, ":type var.x").unwrap();
        let again = answer(session, &format!("var.y: {ty} = var.x\n:type var.y"));
        assert_eq!(again, Ok(ty), "{entry}");
    });
}

#[test]
fn no_text_causes_a_panic() {
    let (corpus, mut rng) = (Corpus::load(), Rng::with_seed(3));
    let is_accepted = |trial: &Trial| std::panic::catch_unwind(|| trial.run()).unwrap_or_else(|_| panic!("{trial:?}"));
    let accepted = (0..2_000).map(|_| Trial::new(&corpus, &mut rng)).filter(is_accepted).count();
    assert!((100..1_900).contains(&accepted), "{accepted} inputs were accepted");
}
