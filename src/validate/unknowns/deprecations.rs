//! Warns where a module sets a variable, or reads an output, that the module it calls has marked `deprecated`.

use foldhash::HashMap;

use crate::config::{Address, Category, Module, setting};
use crate::diagnostic::{Code, Diagnostic, Span, Warnings};
use crate::validate::tree::{Node, Tree};
use crate::validate::written::formulas;
use crate::value::{Text, Type, Value};

pub fn warn(tree: &Tree, node: &Node, warnings: &Warnings) {
    let notices = node.children.iter().map(|(name, child)| (name, notices_of(&tree.nodes[*child].module)));
    let notices: HashMap<&Text, _> = notices.filter(|(_, found)| !found.is_empty()).collect();
    let warn = |call: &Text, category: Category, name: &Text, at: Span| {
        let address = Address::new(category, name.clone());
        if let Some(notice) = notices.get(call).and_then(|found| found.get(&address)) {
            let summary = format!("{address} of module.{call} is deprecated: {notice}");
            warnings.add(Diagnostic::warning(Code::Deprecated, summary).at(at));
        }
    };
    for block in node.module.blocks.iter().filter(|_| !notices.is_empty()) {
        if let ("module", [call]) = (block.kind.as_str(), &block.labels[..]) {
            let given =
                block.body.arguments.iter().filter(|found| !found.value.expr.literal().is_some_and(Value::is_null));
            given.for_each(|argument| warn(call, Category::Variable, &argument.name, argument.name_span()));
        }
        // An output that is deprecated itself may pass one on.
        for formula in
            formulas(&block.body).filter(|_| block.kind != "output" || block.body.argument("deprecated").is_none())
        {
            for found in formula.expr.references().into_iter().filter(|found| found.root == "module") {
                let output = (1..3).find_map(|position| Some((position, found.part(position)?)));
                if let (Some(call), Some((position, name))) = (found.part(0), output) {
                    warn(call, Category::Output, name, formula.source.span(found.range(position + 1)));
                }
            }
        }
    }
}

fn notices_of(module: &Module) -> HashMap<Address, Text> {
    let blocks = module.blocks.iter().filter(|block| matches!(block.kind.as_str(), "variable" | "output"));
    let notices = blocks.filter_map(|block| match setting(&block.body, "deprecated", &Type::String) {
        Ok(Some(Value::String(notice))) => Some((Address::of_block(block)?, notice)),
        _ => None,
    });
    notices.collect()
}
