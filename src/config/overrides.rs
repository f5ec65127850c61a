//! How a block in an override file changes the block that it overrides.

use foldhash::HashSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Argument, Block, Body, Kind};

/// Arguments replace one by one, and nested blocks kind by kind, except that `lifecycle` merges.
pub fn override_body(base: &mut Body, later: &Body) -> Result<(), Diagnostic> {
    if let Some(argument) = later.argument("depends_on").filter(|argument| !is_empty_list(argument)) {
        return Err(
            Diagnostic::error(Code::Override, "an override file cannot change `depends_on`").at(argument.name_span())
        );
    }
    let repeats_twice = |body: &Body| body.argument("count").is_some() && body.argument("for_each").is_some();
    let is_sound = !repeats_twice(base) && !repeats_twice(later);
    let mut replacements = later.arguments.clone();
    replacements.retain(|argument| argument.name != "depends_on");
    replace_arguments(base, replacements);
    // Where they come from different files, `count` wins.
    if is_sound && repeats_twice(base) {
        base.arguments.retain(|argument| argument.name != "for_each");
    }
    base.blocks.retain(|block| {
        block.kind == "lifecycle" || !later.blocks.iter().any(|new| new.generated_kind() == block.generated_kind())
    });
    for block in &later.blocks {
        refuse_condition(block)?;
        if block.kind == "lifecycle" {
            override_lifecycle(base, block)?;
        } else {
            base.blocks.push(block.clone());
        }
    }
    Ok(())
}

/// An override cannot take back `ignore_changes = all`, nor empty the list. Triggers stay as first declared.
fn override_lifecycle(resource: &mut Body, later: &Block) -> Result<(), Diagnostic> {
    later.body.blocks.iter().try_for_each(refuse_condition)?;
    let position = resource.blocks.iter().position(|block| block.kind == "lifecycle").unwrap_or_else(|| {
        resource.blocks.push(Block { body: Body::default(), ..later.clone() });
        resource.blocks.len() - 1
    });
    let base = &mut resource.blocks[position].body;
    let ignores_all =
        base.formula("ignore_changes").is_some_and(|ignored| !matches!(ignored.expr.kind, Kind::Tuple(_)));
    let mut replacements = later.body.arguments.clone();
    replacements.retain(|argument| match argument.name.as_str() {
        "ignore_changes" => !ignores_all && !is_empty_list(argument),
        name => name != "replace_triggered_by",
    });
    replace_arguments(base, replacements);
    Ok(())
}

fn replace_arguments(base: &mut Body, replacements: Vec<Argument>) {
    let names: HashSet<_> = replacements.iter().map(|argument| argument.name.clone()).collect();
    base.arguments.retain(|argument| !names.contains(&argument.name));
    base.arguments.extend(replacements);
}

fn refuse_condition(block: &Block) -> Result<(), Diagnostic> {
    if matches!(block.kind.as_str(), "validation" | "precondition" | "postcondition") {
        let summary = format!("an override file cannot hold a `{}`", block.kind);
        return Err(Diagnostic::error(Code::Override, summary).at(block.header.clone()));
    }
    Ok(())
}

fn is_empty_list(argument: &Argument) -> bool {
    matches!(&argument.value.expr.kind, Kind::Tuple(items) if items.is_empty())
}
