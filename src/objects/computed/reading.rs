//! All that one read of a data source may look at.

use std::cell::RefCell;

use super::arguments::{Arguments, Stop};
use crate::config::Files;
use crate::diagnostic::Errors;
use crate::value::text::quoted;
use crate::value::{Marks, Value};

type ProviderSetting<'a> = &'a dyn Fn(&str) -> Result<Value, Errors>;

pub struct Reading<'a> {
    pub files: &'a Files,
    pub environment: &'a [(String, String)],
    configured: Value,
    provider: ProviderSetting<'a>,
    /// Of every input so far.
    marks: RefCell<Marks>,
}

impl<'a> Reading<'a> {
    pub fn new(
        configured: &Value,
        provider: ProviderSetting<'a>,
        files: &'a Files,
        environment: &'a [(String, String)],
    ) -> Self {
        let (configured, marks) = configured.clone().unmark_deep();
        Self { files, environment, configured, provider, marks: marks.into() }
    }

    pub(super) fn arguments(&self, names: &[&str]) -> Result<Arguments<'_>, Stop> {
        Arguments::of(&self.configured, names)
    }

    pub(super) fn provider_setting(&self, name: &str) -> Result<Value, Stop> {
        let setting = (self.provider)(name).map_err(Stop::Failed)?;
        Ok(self.marks.borrow_mut().take_deep(setting))
    }

    pub(super) fn marks(&self) -> Marks {
        self.marks.borrow().clone()
    }

    /// A part of the input, for a message.
    pub(super) fn shown(&self, text: &str) -> String {
        if self.marks.borrow().is_empty() { quoted(text) } else { "(sensitive value)".to_owned() }
    }
}
