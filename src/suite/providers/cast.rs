//! Who answers for each resource in one run: an override, a mocked provider, tfsh or nobody.

use std::rc::Rc;

use foldhash::HashMap;

use super::random::Model;
use crate::config::{
    BUILT_IN_PROVIDER, Category, Declaration, Files, FullAddress, Key, Module, ModulePath, Repeatable,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::objects::Layers;
use crate::objects::ProviderName;
use crate::objects::mocks::{Mock, Mocks};
use crate::suite::file::{Run, TestFile};
use crate::suite::notes::Notes;
use crate::suite::outline::{Outline, provider_home, renamed};
use crate::value::Value;

pub struct Cast {
    pub file: Rc<TestFile>,
    pub position: usize,
    pub outline: Rc<Outline>,
    /// The test file's provider for each of the root module's.
    pub given: HashMap<ProviderName, ProviderName>,
    /// Those of each `provider` block in the test file.
    pub settings: HashMap<ProviderName, Value>,
    /// The instances that `plan_options` replaces.
    pub replaced: Vec<FullAddress>,
    /// What tfsh can answer in a real provider's place.
    pub computed: Layers,
    pub files: Rc<Files>,
    pub notes: Rc<Notes>,
}

#[derive(Clone, Copy)]
pub enum Role<'a> {
    Overridden(&'a Mock),
    /// With the mock of its type.
    Mocked(Option<&'a Mock>),
    BuiltIn,
    Modelled(&'static Model),
    /// With the settings of the test file's block for it, if there is one.
    Real {
        settings: Option<&'a Value>,
    },
}

impl Cast {
    pub fn run(&self) -> &Run {
        &self.file.runs[self.position]
    }

    pub fn module_override(&self, call: &FullAddress) -> Option<&Rc<Mock>> {
        self.override_of(&[&self.run().overrides, &self.file.overrides], call)
    }

    pub fn dialect(&self) -> Dialect {
        self.outline.parts[0].module.dialect
    }

    /// OpenTofu's targets have no keys, and stand for every instance of the modules on their way.
    fn override_of<'a>(&self, places: &[&'a Mocks], instance: &FullAddress) -> Option<&'a Rc<Mock>> {
        Mocks::of_instance(places, instance).or_else(|| {
            let keyless =
                || ModulePath(instance.module.0.iter().map(|(name, _)| (name.clone(), Key::Single)).collect());
            let module = (self.dialect() == Dialect::OpenTofu).then(keyless)?;
            Mocks::of_instance(places, &module.at(&instance.address, &instance.key))
        })
    }

    /// Also gives the source of the resource's provider.
    pub fn role(
        &self,
        part: usize,
        address: &FullAddress,
        block: &Repeatable,
    ) -> Result<(Role<'_>, String), Diagnostic> {
        let parts = &self.outline.parts;
        let source = parts[part].module.settings.provider_source(&ProviderName::of(block).local_name);
        let (home, name) = provider_home(parts, part, block);
        let given = self.given.get(&name).filter(|_| home == 0);
        if name.alias.is_some() && given.is_none() && parts[home].provider_block(&name).is_none() {
            let error = Diagnostic::error(Code::Undeclared, format!("nothing configures the provider {name}"));
            return Err(error
                .at(block.span.clone())
                .hint("give the test file a `mock_provider` or `provider` block with that alias"));
        }
        let mocks = given.and_then(|given| self.file.providers[given].mocks.as_ref());
        let places: Vec<&Mocks> = [&self.run().overrides, &self.file.overrides].into_iter().chain(mocks).collect();
        let is_managed = block.address.category == Category::Resource;
        let role = match (self.override_of(&places, address), mocks) {
            (Some(mock), _) => Role::Overridden(mock),
            (None, Some(mocks)) => Role::Mocked(mocks.of_type(&block.address).map(|mock| &**mock)),
            _ if is_managed && source == BUILT_IN_PROVIDER => Role::BuiltIn,
            _ if is_managed && let Some(model) = Model::of(&source, &block.address.resource_type) => {
                Role::Modelled(model)
            }
            _ => Role::Real { settings: given.and_then(|given| self.settings.get(given)) },
        };
        Ok((role, source))
    }
}

/// The test file's provider for each of a run's module's: as the run says, or else by name.
pub fn given_providers(
    file: &TestFile,
    run: &Run,
    main: &Module,
    module: &Module,
) -> HashMap<ProviderName, ProviderName> {
    if !run.providers.is_empty() {
        return run.providers.iter().filter(|(_, outer)| file.providers.contains_key(outer)).cloned().collect();
    }
    let by_name = file.providers.keys().map(|outer| (renamed(outer, main, module), outer.clone()));
    by_name.filter(|(inner, _)| names_provider(module, inner)).collect()
}

/// A provider that only a child module names is not replaced by the test file's.
pub fn names_provider(module: &Module, name: &ProviderName) -> bool {
    let is_used = |declaration: &Declaration| match declaration {
        Declaration::Resource(block) => ProviderName::of(block).local_name == name.local_name,
        Declaration::Module(call) => {
            let passed = call.meta.formula("providers").and_then(ProviderName::passed).unwrap_or_default();
            passed.iter().any(|(_, outer)| outer.local_name == name.local_name)
        }
        _ => false,
    };
    module.settings.providers.contains_key(&name.local_name)
        || module.blocks.iter().any(|block| block.kind == "provider" && block.labels[0] == name.local_name)
        || module.declarations.values().any(is_used)
}
