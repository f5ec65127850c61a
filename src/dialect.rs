//! Whose language a configuration is in. `docs/opentofu.md` has the differences.
//!
//! Three tables are looked up by it: of functions, of blocks and of file names.

use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Terraform 1.15.5.
    #[default]
    Terraform,
    /// OpenTofu 1.11.5.
    OpenTofu,
}

impl Dialect {
    pub fn name(self) -> &'static str {
        match self {
            Self::Terraform => "Terraform",
            Self::OpenTofu => "OpenTofu",
        }
    }

    /// The first words of `terraform.workspace` and its like.
    pub fn own_roots(self) -> &'static [&'static str] {
        match self {
            Self::Terraform => &["terraform"],
            Self::OpenTofu => &["terraform", "tofu"],
        }
    }
}

/// Points to the flag, in an error that OpenTofu would not raise.
pub fn allowed_by_opentofu(error: Diagnostic) -> Diagnostic {
    error.hint("OpenTofu allows this; for its dialect, pass -tofu")
}
