//! The rules for what only OpenTofu has. In Terraform's dialect such text does not load.

mod encryption;
mod providers;

pub use providers::{check_provider_keys, read_provider};

use super::tree::Tree;
use super::written::primary_blocks;
use crate::config::tofu::inside_terraform;
use crate::diagnostic::Errors;
use crate::resolve::{Evaluation, Frame, early};

/// Evaluates what `init` does, apart from the sources of modules. For Terraform that is only the backend.
pub fn check_static_values(evaluation: &Evaluation, tree: &Tree, errors: &mut Errors) {
    let (root, frame) = (&tree.nodes[0].module, Frame::new(evaluation, &evaluation.root));
    for node in &tree.nodes {
        for provider in primary_blocks(&node.module, "provider") {
            errors.keep(early::provider_instances(&Frame::new(evaluation, &node.instance), provider));
        }
    }
    let settings = root.blocks.iter().filter(|block| block.kind == "terraform");
    let backend =
        settings.flat_map(|block| &block.body.blocks).rfind(|block| matches!(block.kind.as_str(), "backend" | "cloud"));
    for argument in backend.iter().flat_map(|backend| backend.body.all_arguments()) {
        errors.keep(early::backend_setting(&frame, &argument.value, &argument.name));
    }
    encryption::check(&frame, &inside_terraform(&root.blocks, "encryption").collect::<Vec<_>>(), errors);
}
