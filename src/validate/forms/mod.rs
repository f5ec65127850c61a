//! The rules that a module's text keeps or breaks by itself, with nothing evaluated but constants.

mod actions;
mod addresses;
mod blocks;
mod requirements;
mod rules;
mod sources;
mod table;

use rules::Place;

use super::tree::Node;
use crate::config::Module;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::dialect::{Dialect, allowed_by_opentofu};
use crate::functions;

pub use addresses::{import_target, removed_object};
pub use requirements::{BACKENDS, LOCAL_BACKEND};

pub fn check(node: &Node, errors: &mut Errors) {
    let (module, (primary, overrides)) = (&*node.module, node.module.layers());
    for (blocks, is_override) in [(primary, false), (overrides, true)] {
        table::FILE.check_blocks(blocks, Place { module, is_root: node.caller.is_none(), is_override }, errors);
    }
    errors.keep(blocks::overrides(primary, overrides));
    extensions(module, errors);
}

/// What only tfsh accepts.
fn extensions(module: &Module, errors: &mut Errors) {
    errors.add(Errors(module.remarks.extensions.clone()));
    for formula in module.blocks.iter().flat_map(|block| super::written::formulas(&block.body)) {
        for call in functions::extensions_in(&formula.expr, module.dialect) {
            let summary = format!("{} has no function `{}`, though tfsh does", module.dialect.name(), call.name);
            let error = Diagnostic::error(Code::NotTerraform, summary).at(formula.source.span(call.name_range));
            let is_in_opentofu = !functions::is_extension_of(Dialect::OpenTofu, &call.name);
            errors.add(if is_in_opentofu { allowed_by_opentofu(error) } else { error });
        }
    }
}
