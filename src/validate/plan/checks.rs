//! `check` blocks. An assertion that is false is only a warning, and so is a failure of the data source that it reads.

use crate::config::{Address, Category, Condition, Module};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Frame, complaint};
use crate::syntax::Block;
use crate::validate::written::{Outcome, primary_blocks};

pub fn run(frame: &Frame, check: &Block) -> Outcome {
    let (module, warnings, mut errors) =
        (frame.instance.module(), &frame.evaluation.inputs.warnings, Errors::default());
    for address in check.body.blocks.iter().filter_map(Address::of_block) {
        match module.declarations.get(&address).map(|data| frame.evaluation.value(frame.instance, &address, data)) {
            Some(Err(failure)) if failure.is_fatal() => return Err(failure),
            Some(Err(failure)) => {
                failure.0.into_iter().for_each(|error| warnings.add(error.into_warning()));
                return Ok(());
            }
            _ => {}
        }
    }
    for assertion in Condition::all(&check.body, "assert") {
        if let Some(Some(message)) = errors.keep(complaint(frame, &assertion)) {
            let name = frame.instance.qualify(format_args!("check.{}", check.labels.join(".")));
            warnings
                .add(Diagnostic::warning(Code::Check, format!("{name} fails: {message}")).at(assertion.test.span()));
        }
    }
    errors.or(())
}

pub fn declares(module: &Module, address: &Address) -> bool {
    let inner = primary_blocks(module, "check").flat_map(|check| &check.body.blocks);
    address.category == Category::Data && inner.filter_map(Address::of_block).any(|scoped| scoped == *address)
}
