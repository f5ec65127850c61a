//! The rules for the providers that a call passes, and for those that the called module configures itself.

use super::offers::Providers;
use crate::config::{Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::ProviderName;
use crate::syntax::Block;
use crate::validate::written::listed;
use crate::value::Text;

pub fn check_calls(providers: &Providers, errors: &mut Errors) {
    (0..providers.offers.len()).for_each(|position| check_call(providers, position, errors));
}

pub fn check_passed_on(providers: &Providers, errors: &mut Errors) {
    for (node, offer) in providers.tree.nodes.iter().zip(&providers.offers) {
        let Some((parent, _)) = node.caller else { continue };
        for (_, name, at) in offer.passed.iter().filter(|pair| !can_pass(providers, parent, &pair.1)) {
            let summary = format!("the provider {name} cannot be passed on, as this module does not hold it");
            let error = Diagnostic::error(Code::Provider, summary).at(at.clone());
            errors.add(match (&name.alias, parent) {
                (Some(_), _) => providers.not_configured(parent, name, at.clone()),
                (None, 0) => error.hint("name it in `required_providers`"),
                (None, _) => error.hint("pass it to this module in `providers` too, rather than let it be inherited"),
            });
        }
    }
}

/// Nothing can pass the root module its `configuration_aliases`, which a plan minds even if they are not used.
pub fn check_root(providers: &Providers, errors: &mut Errors) {
    for (name, at) in &providers.offers[0].expected {
        if name.alias.is_some() && providers.find(0, name).is_none() {
            errors.add(providers.not_configured(0, name, at.clone()));
        }
    }
}

fn check_call(providers: &Providers, position: usize, errors: &mut Errors) {
    let (node, offer) = (&providers.tree.nodes[position], &providers.offers[position]);
    let Some((parent, call)) = &node.caller else { return };
    let (path, refuse) = (&node.instance.path, |summary: String| Diagnostic::error(Code::Provider, summary));
    let own: Vec<_> = offer.blocks.iter().filter(|(_, block)| has_settings(block)).collect();
    if let (Some((name, block)), Some(call)) = (own.first(), providers.tree.calls_to(node).find(|call| is_late(call))) {
        let summary = format!(
            "{} cannot have `count`, `for_each`, `enabled` or `depends_on`, as it configures a provider",
            call.address
        );
        let error =
            refuse(summary).at(call.span.clone()).label(block.header.clone(), format!("{name} is configured here"));
        errors.add(error.hint("configure it in the root module, and pass it in `providers`"));
    }
    for (inside, outside, at) in &offer.passed {
        let (wanted, given) = (providers.source(position, inside), providers.source(*parent, outside));
        if let Some((_, block)) = own.iter().find(|(name, _)| name == inside) {
            let error = refuse(format!("{path} configures the provider {inside} itself, so it cannot be passed one"));
            errors.add(error.at(at.clone()).label(block.header.clone(), "configured here"));
        } else if wanted != given {
            let error = refuse(format!("in {path}, {inside} is the provider {wanted}, but {outside} is {given}"));
            errors.add(error.at(at.clone()).hint("give both the same `source` in `required_providers`"));
        }
    }
    for (name, at) in &offer.expected {
        if !offer.passed.iter().any(|pair| pair.0 == *name) && !own.iter().any(|block| block.0 == *name) {
            let error = refuse(format!("{path} needs the provider {name}")).at(call.span.clone());
            errors.add(error.label(at.clone(), "declared here").hint(format!("add `providers = {{ {name} = … }}`")));
        }
    }
}

/// An empty block only says that the module expects such a provider.
fn has_settings(provider: &Block) -> bool {
    !provider.body.blocks.is_empty() || provider.body.arguments.iter().any(|argument| argument.name != "alias")
}

/// Providers are configured before any module is expanded or waits for anything.
fn is_late(call: &Repeatable) -> bool {
    !matches!(call.repetition, Repetition::Once)
        || call.enabled().is_some()
        || !listed(call.meta.formula("depends_on")).is_empty()
}

/// A provider that a module only inherits is not its own to pass on.
fn can_pass(providers: &Providers, position: usize, name: &ProviderName) -> bool {
    let (node, source) = (&providers.tree.nodes[position], providers.source(position, name));
    let is_meant =
        |local: &Text| providers.source(position, &ProviderName { local_name: local.clone(), alias: None }) == source;
    let is_required = || node.module.settings.providers.keys().any(is_meant);
    providers.holds(position, name) || (node.caller.is_none() && name.alias.is_none() && is_required())
}
