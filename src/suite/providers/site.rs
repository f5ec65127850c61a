//! A data source of a real provider, as those that tfsh computes see it in a run.

use std::collections::BTreeSet;

use crate::diagnostic::Errors;
use crate::eval::{Scope, evaluate};
use crate::objects::Site;
use crate::syntax::{Block, Body, Formula};
use crate::value::Value;

/// It is never deferred, as the run has decided that already.
pub struct RunSite<'a> {
    pub site: &'a dyn Site,
    /// Those of the test file's provider block, which replaces the module's.
    pub settings: Option<&'a Value>,
}

impl Site for RunSite<'_> {
    fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        self.site.evaluate(formula)
    }

    fn provider_source(&self) -> Option<String> {
        self.site.provider_source()
    }

    fn provider_setting(&self, name: &str) -> Result<Value, Errors> {
        let own = self.settings.map(|settings| Ok(settings.get(name).cloned().unwrap_or(Value::NULL)));
        own.unwrap_or_else(|| self.site.provider_setting(name))
    }
}

/// The body of a test file's `provider` block. Blocks of one kind make a tuple, which is unknown if any is `dynamic`.
pub fn settings(body: &Body, scope: &dyn Scope, errors: &mut Errors) -> Value {
    let mut value = |formula| errors.keep(evaluate(formula, scope)).unwrap_or_else(Value::dynamic);
    let mut entries: Vec<_> =
        body.arguments.iter().map(|argument| (argument.name.clone(), value(&argument.value))).collect();
    for kind in body.blocks.iter().map(Block::generated_kind).collect::<BTreeSet<_>>() {
        let is_generated = body.blocks_of("dynamic").any(|block| block.generated_kind() == kind);
        let objects = body.blocks_of(kind).map(|block| settings(&block.body, scope, errors));
        entries.push((kind.clone(), if is_generated { Value::dynamic() } else { Value::tuple(objects) }));
    }
    Value::object(entries)
}
