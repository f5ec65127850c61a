//! The root module's `encryption` block. OpenTofu reads only the methods and key providers that are in use.

use crate::config::flag;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::resolve::{Frame, early};
use crate::syntax::{Block, Body, Formula, Reference};
use crate::validate::written::{Outcome, refuse};
use crate::value::text::quoted;

const TYPES: [(&str, &[&str]); 2] = [
    ("method", &["aes_gcm", "external", "unencrypted"]),
    ("key_provider", &["aws_kms", "azure_vault", "external", "gcp_kms", "openbao", "pbkdf2"]),
];

struct Encryption<'a> {
    frame: &'a Frame<'a>,
    /// What the `encryption` blocks hold, with that of override files last.
    blocks: Vec<&'a Block>,
    /// The methods and key providers that have been reached.
    seen: Vec<&'a Block>,
}

pub fn check<'a>(frame: &'a Frame<'a>, layers: &[&'a Block], errors: &mut Errors) {
    let blocks: Vec<&Block> = layers.iter().flat_map(|layer| &layer.body.blocks).collect();
    let mut encryption = Encryption { frame, blocks: blocks.clone(), seen: Vec::new() };
    for block in blocks {
        match block.kind.as_str() {
            "state" | "plan" => _ = errors.keep(encryption.target(&block.body)),
            "remote_state_data_sources" => {
                block.body.blocks.iter().for_each(|target| _ = errors.keep(encryption.target(&target.body)));
            }
            _ => {}
        }
    }
}

impl<'a> Encryption<'a> {
    /// A `state` or its like, and then each `fallback` in it.
    fn target(&mut self, target: &'a Body) -> Outcome {
        let is_enforced = flag(target, "enforced")? == Some(true);
        let targets = std::iter::successors(Some(target), |body| Some(&body.blocks_of("fallback").next()?.body));
        for method in targets.filter_map(|body| body.formula("method")) {
            let Some(reference) = method.expr.as_reference().filter(|found| found.root == "method") else {
                return refuse(method.span(), "`method` takes a plain reference, such as `method.aes_gcm.main`");
            };
            self.follow(reference, method)?;
            if is_enforced && reference.part(0).is_some_and(|kind| kind == "unencrypted") {
                return refuse(method.span(), "an `unencrypted` method cannot be used where encryption is `enforced`");
            }
        }
        Ok(())
    }

    /// Checks the method or key provider that a reference names, and all that this reads.
    fn follow(&mut self, reference: Reference<'_>, formula: &Formula) -> Outcome {
        let (root, at) = (reference.root, formula.source.span(reference.range(reference.steps.len().min(2))));
        let [Some(kind), Some(name)] = [0, 1].map(|position| reference.part(position)) else {
            return refuse(at, format!("this needs the form `{root}.TYPE.NAME`"));
        };
        let is_named = |block: &&&Block| block.kind == root && block.labels.iter().eq([kind, name]);
        let Some(&block) = self.blocks.iter().rfind(is_named) else {
            return Err(Diagnostic::error(Code::Undeclared, format!("{root}.{kind}.{name} is not declared"))
                .at(at)
                .into());
        };
        if self.seen.iter().any(|seen| seen.header == block.header) {
            return Ok(());
        }
        self.seen.push(block);
        if let Some((_, known)) = TYPES.iter().find(|(of, known)| *of == root && !known.contains(&kind.as_str())) {
            let error =
                Diagnostic::error(Code::Declaration, format!("there is no `{root}` of the type {}", quoted(kind)));
            return Err(error.at(block.header.clone()).suggest("", kind, known.iter().copied()).into());
        }
        let mut arguments = block.body.all_arguments().into_iter();
        limits::with_stack(|| arguments.try_for_each(|argument| self.argument(&argument.value, &argument.name)))
    }

    fn argument(&mut self, formula: &Formula, name: &str) -> Outcome {
        let mut keys = formula.expr.references();
        keys.retain(|found| found.root == "key_provider");
        if keys.is_empty() {
            return early::value(self.frame, formula, name, Code::Declaration).map(drop);
        }
        keys.into_iter().try_for_each(|key| self.follow(key, formula))
    }
}
