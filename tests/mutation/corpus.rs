//! The cases in `tests/cases` and `tests/spec` and the lessons, as material to start from.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use fastrand::Rng;
use serde_json::Value;

pub struct Case {
    pub input: String,
    pub files: BTreeMap<String, String>,
}

pub struct Corpus {
    cases: Vec<Case>,
    types: Vec<String>,
    lessons: Vec<String>,
}

impl Corpus {
    pub fn load() -> Self {
        let text = [texts_in("tests/cases"), texts_in("tests/spec")].concat().concat();
        // The cases about limits are slow, and so would most of their mutants be.
        let lines = text.lines().filter(|line| !line.contains("limit") && !line.contains("bcrypt"));
        let cases: Vec<Case> = lines.map(|line| Case::read(&serde_json::from_str(line).unwrap())).collect();
        let lines = cases.iter().flat_map(|case| case.files.values()).flat_map(|text| text.lines());
        let types = lines.filter_map(|line| line.trim().strip_prefix("type")?.trim().strip_prefix("= "));
        Self { types: types.map(str::to_owned).collect(), cases, lessons: texts_in("history") }
    }

    pub fn some_case(&self, rng: &mut Rng) -> &Case {
        rng.choice(&self.cases).unwrap()
    }

    pub fn some_case_where(&self, rng: &mut Rng, fits: impl Fn(&Case) -> bool) -> &Case {
        (0..1_000_000).map(|_| self.some_case(rng)).find(|case| fits(case)).expect("some case fits")
    }

    pub fn some_lesson(&self, rng: &mut Rng) -> &str {
        rng.choice(&self.lessons).unwrap()
    }

    pub fn some_type(&self, rng: &mut Rng) -> &str {
        rng.choice(&self.types).unwrap()
    }

    /// The text of a string literal, from a case that contains `word`.
    pub fn some_string_near(&self, word: &str, rng: &mut Rng) -> String {
        let mut rest = self.some_case_where(rng, |case| case.input.contains(word)).input.as_str();
        let mut strings = Vec::new();
        while let Some(quote) = rest.find('"') {
            let mut reader = serde_json::Deserializer::from_str(&rest[quote..]).into_iter::<String>();
            let Some(Ok(string)) = reader.next() else { break };
            strings.push(string);
            rest = &rest[quote + reader.byte_offset()..];
        }
        rng.choice(strings).unwrap_or_default()
    }
}

/// In the order of their names, so that a seed gives the same run everywhere.
fn texts_in(folder: &str) -> Vec<String> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

impl Case {
    fn read(case: &Value) -> Self {
        let is_inside = |name: &str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let files = case["files"].as_object().into_iter().flatten().filter(|(name, _)| is_inside(name));
        Self {
            input: case["input"].as_str().unwrap_or_default().to_owned(),
            files: files.filter_map(|(name, text)| Some((name.clone(), text.as_str()?.to_owned()))).collect(),
        }
    }
}
