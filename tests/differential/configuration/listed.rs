//! Recognises the deliberate differences that `docs/differences.md` lists.

use super::question::{Answer, Question};

pub fn difference(_question: Question, theirs: &Answer, _ours: &Answer) -> Option<&'static str> {
    theirs.text().contains("TERRAFORM CRASH").then_some("Terraform crashes")
}
