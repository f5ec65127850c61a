//! A resource instance as sources of objects see it: its expressions, and the provider block that applies to it.

use std::rc::Rc;

use super::deferral::is_deferred;
use super::{Resource, read_free_form};
use crate::config::tofu::ProviderUse;
use crate::config::{Key, layouts};
use crate::diagnostic::{Diagnostic, Errors};
use crate::objects::{ProviderName, Site};
use crate::resolve::early;
use crate::resolve::frame::Frame;
use crate::resolve::instance::Instance;
use crate::syntax::{Block, Body, Expr, Formula, Kind};
use crate::value::convert::convert;
use crate::value::{Text, Type, Value};

pub struct ResourceSite<'a> {
    pub frame: Frame<'a>,
    pub resource: &'a Resource<'a>,
}

impl Site for ResourceSite<'_> {
    fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        self.frame.evaluate(formula)
    }

    fn provider_source(&self) -> Option<String> {
        Some(self.frame.instance.module().settings.provider_source(&ProviderName::of(self.resource.block).local_name))
    }

    fn provider_setting(&self, name: &str) -> Result<Value, Errors> {
        let (mut instance, mut provider) = (self.frame.instance.clone(), ProviderName::of(self.resource.block));
        let mut key = chosen_key(&self.frame, self.resource.block.meta.formula("provider"))?;
        loop {
            let module = instance.module();
            let blocks: Vec<&Block> =
                module.provider_blocks().filter(|block| provider.is_configured_by(block)).collect();
            // In a child module, a block with no settings only says that the caller passes one.
            let has_settings = |block: &&Block| {
                !block.body.blocks.is_empty() || block.body.arguments.iter().any(|found| found.name != "alias")
            };
            if blocks.iter().any(has_settings) || !blocks.is_empty() && instance.caller.is_none() {
                let frame = Frame::new(self.frame.evaluation, &instance);
                let all = early::provider_instances(&frame, blocks[0])?;
                let chosen = key.and_then(|key| all.instances().get(all.position(&key)?));
                return chosen.map_or(Ok(Value::dynamic()), |each| setting(&frame.for_instance(each), &blocks, name));
            }
            let Some((parent, outer, passed)) = from_caller(&instance, &provider) else { return Ok(Value::dynamic()) };
            if let Some(caller) = &instance.caller {
                key = chosen_key(
                    &Frame::new(self.frame.evaluation, &parent).for_instance(&caller.each),
                    passed.as_ref(),
                )?;
            }
            (instance, provider) = (parent, outer);
        }
    }

    fn is_deferred(&self) -> Result<bool, Errors> {
        is_deferred(&self.frame, self.resource.block)
    }

    fn read_has_failed(&self, error: Diagnostic) -> Result<(), Diagnostic> {
        // A mock may well stand in for a file that is not there.
        if self.resource.is_supplied() {
            return Ok(());
        }
        let (inputs, module) = (&self.frame.evaluation.inputs, self.frame.instance.module());
        let checks = module.blocks.iter().filter(|block| block.kind == "check");
        let is_in_check =
            checks.flat_map(|check| &check.body.blocks).any(|data| data.header == self.resource.block.span);
        // A comparison goes on with a named unknown, since a revision lacks the files that git ignores.
        if !is_in_check && !inputs.records_terms {
            return Err(error);
        }
        inputs.warnings.add(error.into_warning());
        Ok(())
    }
}

/// Which instance of a provider with OpenTofu's `for_each` a reference to it means. `None` if that is not known.
fn chosen_key(frame: &Frame, reference: Option<&Formula>) -> Result<Option<Key>, Errors> {
    let Some(key) = reference.and_then(ProviderUse::of).and_then(|used| used.key) else { return Ok(Some(Key::Single)) };
    Ok(convert(&frame.evaluate(&key)?, &Type::String).ok().as_ref().and_then(Key::of))
}

/// Of the blocks for one provider, those of override files come last.
fn setting(frame: &Frame, blocks: &[&Block], name: &str) -> Result<Value, Errors> {
    for block in blocks.iter().rev() {
        let body = Body {
            arguments: block.body.argument(name).into_iter().cloned().collect(),
            blocks: block.body.blocks.iter().filter(|inner| inner.generated_kind() == name).cloned().collect(),
        };
        if !body.arguments.is_empty() || !body.blocks.is_empty() {
            let only = Block { body, ..(*block).clone() };
            return Ok(read_free_form(frame, &only, &layouts::PROVIDER)?.get(name).cloned().unwrap_or(Value::NULL));
        }
    }
    Ok(Value::NULL)
}

/// The calling instance, its name for the provider, and the text that passes it if any does.
fn from_caller(instance: &Instance, provider: &ProviderName) -> Option<(Rc<Instance>, ProviderName, Option<Formula>)> {
    let (call, parent) = (&instance.caller.as_ref()?.call, instance.parent()?);
    if let Some(passed) = call.meta.formula("providers")
        && let Kind::Object(pairs) | Kind::JsonObject(pairs) = &passed.expr.kind
    {
        let name = |expr: &Expr| ProviderName::written(&passed.source.span(expr.range));
        if let Some((_, outer)) = pairs.iter().find(|(inner, _)| name(inner) == *provider) {
            return Some((parent, name(outer), Some(Formula::new(outer.clone(), &passed.source))));
        }
    }
    // A default configuration is inherited by the provider's source, whatever each module calls it.
    let (source, outer) = (instance.module().settings.provider_source(&provider.local_name), parent.module());
    let is_same = |name: &&Text| outer.settings.provider_source(name) == source;
    let local_name = [&provider.local_name].into_iter().chain(outer.settings.providers.keys()).find(is_same)?.clone();
    provider.alias.is_none().then_some((parent, ProviderName { local_name, alias: None }, None))
}
