//! A data source of a real provider, as those that tfsh computes see it in a run.

use crate::diagnostic::Errors;
use crate::objects::Site;
use crate::syntax::Formula;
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
