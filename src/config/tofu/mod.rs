//! Reading a configuration in either dialect.

mod files;
mod layouts;
mod providers;
mod rules;

pub use files::{FileName, LOCK_FILE, dialect_of, module_files};
pub use providers::{ProviderUse, provider_uses};
pub use rules::{check_blocks, check_enabled, inside_terraform};

use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::{Dialect, allowed_by_opentofu};
use crate::syntax::{Body, Layout};

/// Names that OpenTofu gives a meaning, in blocks where any other argument is the user's own.
const RESERVED: [(&str, &str); 2] = [("provider", "for_each"), ("module", "lifecycle")];

pub fn file_layout(dialect: Dialect) -> &'static Layout {
    match dialect {
        Dialect::Terraform => &super::layouts::FILE,
        Dialect::OpenTofu => &layouts::FILE,
    }
}

pub fn provider_layout(dialect: Dialect) -> &'static Layout {
    match dialect {
        Dialect::Terraform => &super::layouts::PROVIDER,
        Dialect::OpenTofu => &layouts::PROVIDER,
    }
}

/// Reports what does not belong in a file. What only OpenTofu allows gets a hint that says so.
pub fn check_file(body: &Body, dialect: Dialect, place: &str, errors: &mut Errors) {
    let faults = |dialect: Dialect| {
        let mut faults = Errors::default();
        file_layout(dialect).check(body, place, &mut faults);
        faults
    };
    let found = faults(dialect);
    if dialect == Dialect::OpenTofu {
        return errors.add(found);
    }
    if !found.0.is_empty() {
        let shared: foldhash::HashSet<_> = faults(Dialect::OpenTofu).0.iter().filter_map(start).collect();
        let is_shared = |error: &Diagnostic| start(error).is_none_or(|start| shared.contains(&start));
        errors.add(found.map(|error| if is_shared(&error) { error } else { allowed_by_opentofu(error) }));
    }
    for block in &body.blocks {
        for keyed in provider_uses(&block.kind, &block.body).into_iter().filter(|used| used.key.is_some()) {
            let error =
                Diagnostic::error(Code::Declaration, "in Terraform a provider has no instances, and takes no key");
            errors.add(allowed_by_opentofu(error.at(keyed.span)));
        }
        let reserved = RESERVED.iter().filter(|(kind, _)| block.kind == *kind);
        for argument in reserved.filter_map(|(_, name)| block.body.argument(name)) {
            let summary = format!("Terraform takes no `{}` in a `{}` block", argument.name, block.kind);
            errors.add(allowed_by_opentofu(
                Diagnostic::error(Code::UnexpectedArgument, summary).at(argument.name_span()),
            ));
        }
    }
}

fn start(error: &Diagnostic) -> Option<usize> {
    error.span().map(|span| span.range.start)
}
