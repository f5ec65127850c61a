//! Recognises the deliberate differences that `docs/differences.md` lists.

use super::question::{Answer, Question};

pub fn difference(question: Question, theirs: &Answer) -> Option<&'static str> {
    let is_cycle = |line: &str| line.starts_with("Error: Cycle: ") || line.starts_with("Error: Self reference: ");
    let is_cycle_of_destruction =
        |line: &str| is_cycle(line) && (line.contains("(destroy") || line.contains("(forget"));
    match theirs.text() {
        text if text.contains("TERRAFORM CRASH") => Some("Terraform crashes"),
        text if question == Question::CanBePlanned && text.lines().any(is_cycle_of_destruction) => {
            Some("a cycle in the order of destruction")
        }
        _ => None,
    }
}
