//! An unknown `count` or `for_each` is a mistake only if Terraform's plan could not know it either.

use crate::diagnostic::Errors;
use crate::resolve::{Evaluation, FindingKind};
use crate::value::{Origin, Reason, Trait};

const CALLED_BY_APPLY: [&str; 3] = ["timestamp(", "uuid(", "bcrypt("];
/// Its provider can work out every attribute while it plans.
const FORESEEN: &str = "time_static";

/// If the evaluation has met any, `repeat` does its work again in a copy that traces their causes.
pub fn errors(evaluation: &Evaluation, repeat: &dyn Fn(&Evaluation)) -> Errors {
    let mut errors = Errors::default();
    if !evaluation.findings().iter().any(|found| matches!(found.kind, FindingKind::UnknownInstances(_))) {
        return errors;
    }
    let traced = evaluation.traced();
    traced.inputs.limits.run(|| repeat(&traced));
    for finding in traced.findings() {
        let FindingKind::UnknownInstances(value) = &finding.kind else { continue };
        let sources = value.origins(Trait::Unknown).sources();
        if let Some(first) = sources.first().filter(|_| sources.iter().all(|way| waits_for_apply(&way[0]))) {
            let note = format!("it depends on {}, which is known only after apply", first[0].name);
            errors.add_new_places(finding.error.clone().note(note));
        }
    }
    errors
}

fn waits_for_apply(source: &Origin) -> bool {
    match source.reason {
        Some(Reason::UnknownCall) => CALLED_BY_APPLY.iter().any(|call| source.name.starts_with(call)),
        Some(Reason::SetByApply) => !source.name.split('.').any(|word| word == FORESEEN),
        _ => false,
    }
}
