//! The conditions that are false, by what they belong to.

use crate::config::{Address, Condition, Key};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Evaluation, FindingKind, Frame, complaint};
use crate::suite::notes::Notes;
use crate::syntax::Block;
use crate::value::Text;

/// What `expect_failures` can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checkable {
    Declared(Address, Key),
    Check(Text),
}

pub struct Failure {
    pub owner: Checkable,
    pub is_in_root: bool,
    pub error: Diagnostic,
}

/// In a test, a check that is unknown fails too.
pub fn of_check(frame: &Frame, check: &Block, notes: &Notes) -> Result<Vec<Failure>, Errors> {
    let (name, mut failures) = (&check.labels[0], Vec::new());
    for assertion in Condition::all(&check.body, "assert") {
        let (verdict, span) = (frame.evaluate(&assertion.test)?, assertion.test.span());
        let fault = match complaint(frame, &assertion)? {
            Some(message) => format!("fails: {message}"),
            None if verdict.is_known() || notes.gap_behind(&verdict).is_some() => continue,
            None => "is not known until an apply".to_owned(),
        };
        let error =
            Diagnostic::error(Code::Check, frame.instance.qualify(format_args!("check.{name} {fault}"))).at(span);
        failures.push(Failure {
            owner: Checkable::Check(name.clone()),
            is_in_root: frame.instance.path.is_root(),
            error,
        });
    }
    Ok(failures)
}

/// The validations, preconditions and postconditions that have failed, and the blocks whose instances are unknown.
pub fn among_findings(evaluation: &Evaluation, notes: &Notes) -> (Vec<Failure>, Errors) {
    let (mut failures, mut errors) = (Vec::new(), Errors::default());
    for finding in evaluation.findings() {
        let (address, error) = (&finding.address, finding.error.clone());
        match &finding.kind {
            FindingKind::FailedCondition => {
                let owner = Checkable::Declared(address.address.clone(), address.key.clone());
                failures.push(Failure { owner, is_in_root: address.module.is_root(), error });
            }
            FindingKind::UnknownInstances(value) => match notes.gap_behind(value).zip(error.span()) {
                Some((gap, span)) => notes.doubt(gap.doubt(&format!("the number of instances of {address}"), span)),
                None => errors.add(error),
            },
        }
    }
    (failures, errors)
}
