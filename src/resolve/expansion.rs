//! `count` and `for_each`.

use std::rc::Rc;

use super::{Frame, Mode};
use crate::config::{Key, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::limits::{self, Limit};
use crate::syntax::Formula;
use crate::value::{Text, Trait, Type, Value};

/// One instance of a block, and what `count` and `each` mean in it.
#[derive(Clone)]
pub struct Each {
    pub key: Key,
    pub index: Option<Value>,
    pub entry: Option<(Value, Value)>,
    /// Not a real instance, but a way for `check` to read a block that has none. Every reference in
    /// it is unknown, since the block may rely on values that it would have if it had instances.
    pub is_stand_in: bool,
}

impl Each {
    pub const SINGLE: Each = Each { key: Key::Single, index: None, entry: None, is_stand_in: false };

    pub fn single() -> &'static Each {
        const { &Self::SINGLE }
    }

    pub fn stand_in(repetition: &Repetition) -> Each {
        Each {
            key: Key::Single,
            index: matches!(repetition, Repetition::Count(_)).then(|| Value::unknown(Type::Number)),
            entry: matches!(repetition, Repetition::ForEach(_))
                .then(|| (Value::unknown(Type::String), Value::dynamic())),
            is_stand_in: true,
        }
    }
}

/// The value of a whole block from those of its instances: one, a tuple or an object.
pub(super) fn gather(repetition: &Repetition, instances: Vec<(Key, Value)>) -> Result<Value, Diagnostic> {
    let mut instances = instances.into_iter();
    let whole = match repetition {
        Repetition::Once => instances.next().map_or_else(Value::dynamic, |(_, value)| value),
        Repetition::Count(_) => Value::tuple(instances.map(|(_, value)| value)),
        Repetition::ForEach(_) => Value::object(instances.filter_map(|(key, value)| match key {
            Key::Name(name) => Some((name, value)),
            _ => None,
        })),
    };
    whole.check_limits()?;
    Ok(whole)
}

impl Frame<'_> {
    /// The instances of the block called `name`. `None`, in `Check` mode only, if they are not known.
    pub(super) fn expand(
        &self,
        repetition: &Repetition,
        name: &dyn std::fmt::Display,
    ) -> Result<Option<Rc<[Each]>>, Errors> {
        let subject = |argument: &str| format!("the `{argument}` of {}", self.instance.qualify(name));
        Ok(match repetition {
            Repetition::Once => Some(Rc::new([Each::SINGLE])),
            Repetition::Count(formula) => self.count(formula, &subject("count"))?,
            Repetition::ForEach(formula) => self.for_each(formula, &subject("for_each"))?,
        })
    }

    fn count(&self, formula: &Formula, subject: &str) -> Result<Option<Rc<[Each]>>, Errors> {
        let span = formula.span();
        let value =
            self.world.convert_declared(&self.evaluate(formula)?, &Type::Number, &span, &|| subject.to_owned())?;
        let refuse = |fault: &str| {
            Diagnostic::error(Code::Count, format!("{subject} needs a whole number, 0 or more, but this is {fault}"))
                .at(span.clone())
        };
        let count = match value.bare() {
            _ if value.marks().ephemeral => return Err(refuse("ephemeral").into()),
            Value::Unknown(_) => return self.undecided(value, subject, &span),
            Value::Number(number) if number.is_whole() && (number.is_zero() || !number.has_minus_sign()) => {
                number.to_i64().map_or(usize::MAX, |count| count as usize)
            }
            _ => return Err(refuse(&value.brief()).into()),
        };
        self.admit(count, &span)?;
        Ok(Some(
            (0..count)
                .map(|index| Each { key: Key::Index(index), index: Some(index.into()), ..Each::SINGLE })
                .collect(),
        ))
    }

    fn for_each(&self, formula: &Formula, subject: &str) -> Result<Option<Rc<[Each]>>, Errors> {
        let (span, value) = (formula.span(), self.evaluate(formula)?);
        let refuse = |fault: &str| {
            Diagnostic::error(Code::ForEach, format!("{subject} needs a map or a set of strings, but this {fault}"))
                .at(span.clone())
        };
        if value.is_marked() {
            let error = refuse(&format!("is {}", value.marks().adjective()));
            return Err(error.note("the keys would show in the instances' addresses").into());
        }
        let entries: Vec<(Text, Value)> = match &value {
            Value::Map(entries) | Value::Object(entries) => entries.to_vec(),
            Value::Unknown(unknown)
                if unknown.ty.is_any() || unknown.ty.is_mapping() || matches!(unknown.ty, Type::Set(_)) =>
            {
                return self.undecided(value, subject, &span);
            }
            Value::Set(_) if !value.is_wholly_known() => return self.undecided(value, subject, &span),
            Value::Set(items) => {
                let entry = |item: &Value| match item {
                    Value::String(key) => Ok((key.clone(), item.clone())),
                    other => Err(refuse(&format!("set holds {}", other.phrase()))),
                };
                items.iter().map(entry).collect::<Result<_, _>>()?
            }
            other if other.ty().is_sequence() && !other.is_null() => {
                return Err(refuse(&format!("is {}", other.phrase()))
                    .hint("for a list of strings, write `toset(…)`")
                    .into());
            }
            other => return Err(refuse(&format!("is {}", other.phrase())).into()),
        };
        self.admit(entries.len(), &span)?;
        let each = |(key, value): (Text, Value)| Each {
            key: Key::Name(key.clone()),
            entry: Some((Value::String(key), value)),
            ..Each::SINGLE
        };
        Ok(Some(entries.into_iter().map(each).collect()))
    }

    fn undecided<T>(&self, value: Value, subject: &str, span: &Span) -> Result<Option<T>, Errors> {
        let error =
            Diagnostic::error(Code::UnknownInstances, format!("{subject} is unknown, so its instances are too"))
                .at(span.clone());
        if self.world.mode != Mode::Check {
            // Only a traced world, as under `:why`, knows the sources.
            let sources = value.origins(Trait::Unknown).sources();
            let notes = sources
                .iter()
                .take(5)
                .map(|way| format!("{} {}", way[0].name, way[0].reason.as_deref().unwrap_or("is unknown")));
            let error = notes.fold(error, Diagnostic::note);
            return Err(if sources.is_empty() {
                error.hint("`:why` before the question tells what is missing")
            } else {
                error
            }
            .into());
        }
        self.world.undecided.borrow_mut().push((value, error));
        Ok(None)
    }

    /// Counts new instances against the limit for the whole configuration.
    pub(super) fn admit(&self, count: usize, span: &Span) -> Result<(), Diagnostic> {
        let total = self.world.instances_made.get().saturating_add(count);
        if total > limits::INSTANCES {
            return Err(Diagnostic::from(Limit::Instances).at(span.clone()));
        }
        self.world.instances_made.set(total);
        Ok(())
    }

    /// `depends_on` gives no value, but `check` wants its references declared and free of cycles.
    pub(super) fn resolve_ordering(&self, depends_on: Option<&Formula>) -> Result<(), Errors> {
        depends_on.filter(|_| self.world.mode == Mode::Check).map_or(Ok(()), |formula| self.resolve_references(formula))
    }
}
