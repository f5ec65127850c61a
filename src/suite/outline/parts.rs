//! The modules of a configuration, and how providers pass from each to its children.

use std::rc::Rc;

use foldhash::HashMap;

use crate::config::{Module, Repeatable};
use crate::objects::ProviderName;
use crate::value::Text;

/// The root module, or the module of one call, however many instances that has.
pub struct Part {
    pub module: Rc<Module>,
    /// The calling part, and its call.
    pub caller: Option<(usize, Rc<Repeatable>)>,
    pub children: HashMap<Text, usize>,
}

impl Part {
    /// The position among its blocks of the one that configures a provider.
    pub fn provider_block(&self, name: &ProviderName) -> Option<usize> {
        self.module.blocks.iter().position(|block| {
            // In a child, a block with no settings only says that the caller passes one.
            let has_settings =
                || !block.body.blocks.is_empty() || block.body.arguments.iter().any(|set| set.name != "alias");
            block.kind == "provider"
                && (self.caller.is_none() || has_settings())
                && ProviderName::of_block(block) == *name
        })
    }
}

/// The part that configures a resource's provider, or else the root, and what the provider is called there.
pub fn provider_home(parts: &[Part], mut part: usize, resource: &Repeatable) -> (usize, ProviderName) {
    let mut name = ProviderName::of(resource);
    while let Some((parent, call)) = parts[part].caller.as_ref().filter(|_| parts[part].provider_block(&name).is_none())
    {
        let passed = call.meta.formula("providers").and_then(ProviderName::passed).unwrap_or_default();
        name = match passed.into_iter().find(|(inner, _)| *inner == name) {
            Some((_, outer)) => outer,
            None => renamed(&name, &parts[part].module, &parts[*parent].module),
        };
        part = *parent;
    }
    (part, name)
}

/// Two modules may have different local names for one provider.
pub fn renamed(name: &ProviderName, from: &Module, to: &Module) -> ProviderName {
    let source = from.settings.provider_source(&name.local_name);
    let is_meant = |local: &&Text| without_host(&to.settings.provider_source(local)) == without_host(&source);
    let local = Some(&name.local_name).filter(is_meant).or_else(|| to.settings.providers.keys().filter(is_meant).min());
    ProviderName { local_name: local.unwrap_or(&name.local_name).clone(), alias: name.alias.clone() }
}

pub fn without_host(source: &str) -> &str {
    source.rmatch_indices('/').nth(1).map_or(source, |(at, _)| &source[at + 1..])
}
