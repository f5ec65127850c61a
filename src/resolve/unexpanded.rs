//! An unknown `count` or `for_each` fails only an answer that is unknown because of it.

use super::Evaluation;
use super::instance::FindingKind;
use crate::diagnostic::{Diagnostic, Errors};
use crate::value::{Trait, Value};

/// For an answer that is not wholly known. If some block's instances are unknown, `ask` puts the question
/// again to a traced copy, to see whether they are the reason.
pub fn refuse_unknown_instances(
    evaluation: &Evaluation,
    ask: impl FnOnce(&Evaluation) -> Result<Value, Errors>,
) -> Result<(), Errors> {
    const MOST_NAMED: usize = 5;
    if !evaluation.findings().iter().any(|finding| matches!(finding.kind, FindingKind::UnknownInstances(_))) {
        return Ok(());
    }
    let traced = evaluation.traced();
    let blocks = traced.inputs.limits.run(|| ask(&traced))?.origins(Trait::Unknown).unexpanded_blocks();
    let mut errors = Errors::default();
    for finding in traced.findings() {
        if let FindingKind::UnknownInstances(value) = &finding.kind
            && blocks.contains(&finding.address.to_string())
        {
            let sources = value.origins(Trait::Unknown).sources();
            let notes = sources.iter().take(MOST_NAMED).map(|way| format!("{} {}", way[0].name, way[0].reason_text()));
            let error = notes.fold(finding.error.clone(), Diagnostic::note);
            errors.add(error.hint("`:why` before the question tells what is missing"));
        }
    }
    errors.or(())
}
