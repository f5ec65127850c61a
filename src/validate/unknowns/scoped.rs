//! The data source of a `check` block belongs to that block alone.

use foldhash::HashMap;

use crate::config::{Address, Module};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::syntax::Block;
use crate::validate::written::{formulas, primary_blocks};

pub fn check(module: &Module, errors: &mut Errors) {
    let mut owners: HashMap<Address, &Block> = HashMap::default();
    for check in primary_blocks(module, "check") {
        owners.extend(check.body.blocks_of("data").filter_map(Address::of_block).map(|address| (address, check)));
    }
    for block in module.blocks.iter().filter(|block| !owners.is_empty() && block.kind != "moved") {
        for formula in formulas(&block.body) {
            for reference in formula.expr.references() {
                if let Some((address, taken)) = Address::of_reference(reference)
                    && let Some(owner) = owners.get(&address).filter(|owner| owner.header != block.header)
                {
                    let summary = format!("{address} can be read only inside the `check` that declares it");
                    let error = Diagnostic::error(Code::Reference, summary);
                    let error = error.at(formula.source.span(reference.range(taken)));
                    errors.add(error.label(owner.header.clone(), "declared in this one"));
                }
            }
        }
    }
}
