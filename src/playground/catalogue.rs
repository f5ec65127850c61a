//! The tables that the page lists: functions and lessons.

use serde_json::{Value as Json, json};

use crate::functions::FAMILIES;
use crate::functions::samples::SAMPLE_FILES;
use crate::session::LESSONS;

pub fn catalogue() -> Json {
    let mut functions = Vec::new();
    for family in FAMILIES {
        let mut members: Vec<_> = family.members().collect();
        members.sort_by_key(|function| function.name);
        functions.extend(members.into_iter().map(|function| {
            json!({
                "name": function.name,
                "family": family.title,
                "signature": function.signature(),
                "summary": function.summary,
                "example": function.example.0,
                "answer": function.example.1,
                "isExtension": function.is_extension,
            })
        }));
    }
    json!({ "version": env!("CARGO_PKG_VERSION"), "functions": functions, "samples": SAMPLE_FILES, "lessons": LESSONS })
}
