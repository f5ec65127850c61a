//! How a run ends.

use std::io;
use std::process::ExitCode;

use crate::diagnostic::{Diagnostic, Errors};

pub type Outcome = Result<Status, Failure>;

/// The end of a run that has said all it has to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    Failed = 1,
    /// As with `terraform plan -detailed-exitcode`.
    Changes = 2,
}

impl Status {
    pub fn of_success(has_succeeded: bool) -> Self {
        if has_succeeded { Self::Success } else { Self::Failed }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a run ended early. It has yet to be reported.
pub enum Failure {
    Errors(Errors),
    Output(io::Error),
}

impl From<Errors> for Failure {
    fn from(errors: Errors) -> Self {
        Self::Errors(errors)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::Errors(error.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}
