use fastrand::Rng;
use serde_json::Value as Json;

use super::{Escapes, Failure, decode, decode_argument, encode};

const KEYS: [&str; 9] = ["b", "a", "ab", "", "a key that is too long to be inline", r#"a\""#, r"\u0063", "é", r"a\\"];
const LEAVES: [&str; 11] = [
    "null",
    "true",
    "false",
    "0",
    "-12",
    "1.5",
    "123456789012345678901234567890",
    r#""""#,
    r#""]}, :""#,
    r#""\"\\\n\ud83d\ude00""#,
    r#""naïve""#,
];
const BLANKS: [&str; 5] = ["", "", " ", "\r\n\t", "\n                  "];

/// Objects mostly repeat the keys of earlier ones, with some left out.
fn document(rng: &mut Rng, depth: usize) -> String {
    let padded = |rng: &mut Rng, text: &str| [rng.choice(BLANKS).unwrap(), text, rng.choice(BLANKS).unwrap()].concat();
    let text = match rng.u8(..if depth == 0 { 1 } else { 4 }) {
        0 => rng.choice(LEAVES).unwrap().to_owned(),
        1 => format!("[{}]", (0..rng.u8(..4)).map(|_| document(rng, depth - 1)).collect::<Vec<_>>().join(",")),
        _ => {
            let keys: Vec<_> =
                KEYS[rng.usize(..3)..rng.usize(3..=KEYS.len())].iter().filter(|_| rng.u8(..9) > 0).collect();
            let member = |key| format!("{}:{}", padded(rng, &format!("\"{key}\"")), document(rng, depth - 1));
            format!("{{{}}}", keys.into_iter().map(member).collect::<Vec<_>>().join(","))
        }
    };
    padded(rng, &text)
}

fn refusal(text: &str) -> String {
    match decode_argument(text) {
        Err(Failure::Invalid(cause)) => cause,
        _ => panic!("{text} is not refused as invalid"),
    }
}

#[test]
fn reads_what_serde_json_reads() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let text = format!("[{}]", (0..40).map(|_| document(&mut rng, 3)).collect::<Vec<_>>().join(","));
        let value = decode(&text).unwrap();
        let theirs: Json = text.parse().unwrap();
        assert_eq!(encode(&value, Escapes::Minimal).0, theirs.to_string(), "seed {seed}");
    }
}

#[test]
fn finds_a_repeated_key_after_known_ones() {
    let text = format!(r#"[{}{{"b": 1, "a": 2, "b": "x"}}]"#, r#"{"b": 1, "a": 2}, "#.repeat(100));
    assert!(refusal(&text).starts_with(r#"the key "b" repeats with another type at line 1"#));
}

#[test]
fn names_a_trailing_comma() {
    assert_eq!(refusal("[1,\n ]"), "trailing comma at line 2 column 2");
    assert_eq!(refusal(r#"{"a": 1,}"#), "trailing comma at line 1 column 9");
}

#[test]
fn refuses_each_start_of_a_document() {
    let text = r#"{"é": [1.5e3, "a\n", {"b": null}], "c": true}"#;
    for (end, _) in text.char_indices() {
        assert!(refusal(&text[..end]).contains(" at line 1 "));
    }
}
