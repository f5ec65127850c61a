//! Which `provider` block serves each resource, through the modules that pass it on.

use super::names::{name_in, name_of};
use crate::objects::ProviderName;
use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::config::{Declaration, Module, override_body};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::syntax::{Block, Formula};
use crate::validate::tree::{Node, Tree};
use crate::validate::written::{entries, items, primary_blocks};
use crate::value::{Text, Value};

/// What each node of a tree has to say of providers.
pub struct Providers<'a> {
    pub tree: &'a Tree,
    pub offers: Vec<Offer>,
}

pub struct Offer {
    /// With their overrides.
    pub blocks: Vec<(ProviderName, Block)>,
    /// From the call: the name inside, the name outside, and where that is written.
    pub passed: Vec<(ProviderName, ProviderName, Span)>,
    /// The `configuration_aliases`.
    pub expected: Vec<(ProviderName, Span)>,
}

/// A node's position, and that of one of its `provider` blocks.
pub type ProviderId = (usize, usize);

impl<'a> Providers<'a> {
    pub fn of(tree: &'a Tree) -> Self {
        let offer = |node: &Node| {
            let passed = node.caller.as_ref().and_then(|(_, call)| entries(call.meta.formula("providers")?));
            let pair = |[inside, outside]: &[Formula; 2]| Some((name_in(inside)?, name_in(outside)?, outside.span()));
            let passed = passed.iter().flatten().filter_map(pair).collect();
            Offer { blocks: merged_blocks(&node.module), passed, expected: expected_aliases(&node.module) }
        };
        Self { tree, offers: tree.nodes.iter().map(offer).collect() }
    }

    pub fn all(&self) -> impl Iterator<Item = ProviderId> {
        let offers = self.offers.iter().enumerate();
        offers.flat_map(|(node, offer)| (0..offer.blocks.len()).map(move |position| (node, position)))
    }

    pub fn block(&self, (node, position): ProviderId) -> &(ProviderName, Block) {
        &self.offers[node].blocks[position]
    }

    /// The block for a name in a module. Only a name with no alias can do without one.
    pub fn find(&self, mut node: usize, name: &ProviderName) -> Option<ProviderId> {
        let (mut source, mut alias) = (self.source(node, name), name.alias.as_ref());
        loop {
            let is_meant = |other: &ProviderName| other.alias.as_ref() == alias && self.source(node, other) == source;
            let (offer, parent) = (&self.offers[node], self.tree.nodes[node].caller.as_ref().map(|caller| caller.0));
            let passed = offer.passed.iter().find(|pair| is_meant(&pair.0)).zip(parent);
            if let Some(((_, outside, _), parent)) = passed {
                (node, source, alias) = (parent, self.source(parent, outside), outside.alias.as_ref());
            } else if let Some(position) = offer.blocks.iter().position(|(other, _)| is_meant(other)) {
                return Some((node, position));
            } else {
                node = parent.filter(|_| alias.is_none())?;
            }
        }
    }

    /// Whether a module has a block for this name, or is passed one.
    pub fn holds(&self, node: usize, name: &ProviderName) -> bool {
        let (offer, source) = (&self.offers[node], self.source(node, name));
        let mut held = offer.blocks.iter().map(|block| &block.0).chain(offer.passed.iter().map(|pair| &pair.0));
        held.any(|other| other.alias == name.alias && self.source(node, other) == source)
    }

    /// In full, so that two spellings of one source are equal.
    pub fn source(&self, node: usize, name: &ProviderName) -> String {
        let source = self.tree.nodes[node].module.settings.provider_source(&name.local_name);
        let short = ["registry.terraform.io/", "registry.opentofu.org/"]
            .iter()
            .find_map(|host| source.strip_prefix(host))
            .unwrap_or(&source);
        if short.contains('/') { short.to_owned() } else { format!("hashicorp/{short}") }
    }

    /// The blocks that something uses. Each name with an alias that is chosen must lead to one.
    pub fn used(&self, errors: &mut Errors) -> Vec<ProviderId> {
        let mut used = Vec::new();
        for (position, node) in self.tree.nodes.iter().enumerate() {
            for (name, at) in users(&node.module) {
                match self.find(position, &name) {
                    None if name.alias.is_some() && !self.holds(position, &name) => {
                        errors.add(self.not_configured(position, &name, at))
                    }
                    found => used.extend(found),
                }
            }
        }
        used.sort_unstable();
        used.dedup();
        used
    }

    pub fn not_configured(&self, node: usize, name: &ProviderName, at: Span) -> Diagnostic {
        let error = Diagnostic::error(Code::Provider, format!("the provider {name} is not configured")).at(at);
        let Node { instance, caller, .. } = &self.tree.nodes[node];
        let known: Vec<String> = self.offers[node].blocks.iter().map(|(other, _)| other.to_string()).collect();
        let error = match caller {
            Some(_) => error.note(format!("in {}", instance.path)).hint("pass it in the call's `providers`"),
            None if self.offers[node].expected.iter().any(|(other, _)| other == name) => {
                error.hint("only a caller can supply `configuration_aliases`, so validate a folder that calls this one")
            }
            None => error.hint("add a `provider` block with that `alias`"),
        };
        error.suggest("", &name.to_string(), known.iter().map(String::as_str))
    }
}

/// The provider of each resource and action.
fn users(module: &Module) -> Vec<(ProviderName, Span)> {
    let resources =
        crate::validate::tree::in_written_order(module).into_iter().filter_map(|(address, found)| match found {
            Declaration::Resource(block) => Some((&address.resource_type, &block.meta, &block.span)),
            _ => None,
        });
    let actions =
        primary_blocks(module, "action").filter_map(|block| Some((block.labels.first()?, &block.body, &block.header)));
    let user = |(kind, meta, header): (&Text, &crate::syntax::Body, &Span)| {
        Some((
            meta.formula("provider").map_or(Some(ProviderName::used_by(kind, meta)), name_in)?,
            meta.formula("provider").map_or_else(|| header.clone(), Formula::span),
        ))
    };
    resources.chain(actions).filter_map(user).collect()
}

fn merged_blocks(module: &Module) -> Vec<(ProviderName, Block)> {
    let (mut merged, mut positions) = (Vec::<(ProviderName, Block)>::new(), HashMap::default());
    for block in module.blocks.iter().filter(|block| block.kind == "provider") {
        let Some(name) = name_of(block) else { continue };
        let position = *positions.entry(name.clone()).or_insert(merged.len());
        match merged.get_mut(position) {
            // What an override cannot hold, a provider cannot either, and its form is checked.
            Some((_, base)) => drop(override_body(&mut base.body, &block.body)),
            None => merged.push((name, block.clone())),
        }
    }
    merged
}

fn expected_aliases(module: &Module) -> Vec<(ProviderName, Span)> {
    let settings = module.blocks.iter().filter(|block| block.kind == "terraform");
    let requirements = settings.flat_map(|block| block.body.blocks_of("required_providers"));
    // An override replaces a provider's whole requirement.
    let requirements: BTreeMap<&Text, &Formula> =
        requirements.flat_map(|block| &block.body.arguments).map(|found| (&found.name, &found.value)).collect();
    let requirements = requirements.into_values().filter_map(entries);
    let lists = requirements
        .flatten()
        .filter(|[key, _]| key.expr.literal().and_then(Value::as_str) == Some("configuration_aliases"));
    let aliases = lists.filter_map(|[_, list]| items(&list)).flatten();
    aliases.filter_map(|alias| Some((name_in(&alias)?, alias.span()))).collect()
}
