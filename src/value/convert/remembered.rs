//! A large collection remembers what it was converted to, so that the instances it is passed to share one result.

use std::cell::RefCell;

use super::Converter;
use crate::value::{Type, Value};

const LEAST_ELEMENTS: usize = 64;
const MOST_REMEMBERED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    FillDefaults,
    Convert,
}

#[derive(Debug, Default)]
pub struct Remembered(RefCell<Vec<(Pass, Type, Value)>>);

impl Converter<'_> {
    /// What `work` makes of the value for this type, now or at some earlier time.
    /// It must make a new collection, as one that remembered itself would never be freed.
    #[inline(always)]
    pub(in crate::value) fn remembering<E>(
        &mut self,
        pass: Pass,
        value: &Value,
        to: &Type,
        work: impl FnOnce(&mut Self) -> Result<Value, E>,
    ) -> Result<Value, E> {
        let slot = match value {
            _ if self.changes.is_some() || value.size().0 < LEAST_ELEMENTS => return work(self),
            _ if value.children().next().is_none() => return work(self),
            Value::List(items) | Value::Set(items) | Value::Tuple(items) => &items.remembered,
            Value::Map(entries) | Value::Object(entries) => &entries.remembered,
            _ => return work(self),
        };
        let Remembered(earlier) = &**slot.get_or_init(Box::default);
        if let Some((.., result)) = earlier.borrow().iter().find(|(done, ty, _)| *done == pass && ty == to) {
            return Ok(result.clone());
        }
        let result = work(self)?;
        if earlier.borrow().len() < MOST_REMEMBERED {
            earlier.borrow_mut().push((pass, to.clone(), result.clone()));
        }
        Ok(result)
    }
}
