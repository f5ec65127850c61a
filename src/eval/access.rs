//! Names, attributes and indexes.

use super::trace::Purpose;
use super::watch::{Part, Watched};
use super::{Evaluated, Evaluator};
use crate::diagnostic::{Code, Diagnostic, Range, plural};
use crate::limits;
use crate::syntax::{Access, AccessKind, Expr, Reference};
use crate::value::text::excerpt;
use crate::value::{Marks, Text, Type, Value, same_key};

const SET_HINT: &str = "a set has no order and no keys; use `for`, `one(…)` or `tolist(…)`";

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn access(&mut self, root: &Expr, steps: &[Access]) -> Evaluated {
        let bound = |name: &Text| self.bindings.iter().rev().find(|binding| same_key(&binding.0, name));
        let Some((_, value)) = root.name().and_then(bound) else { return self.access_unbound(root, steps) };
        match follow(value, steps) {
            (found, []) => Ok(found.clone()),
            (found, rest) => {
                self.note_owner(found, root, &steps[..steps.len() - rest.len()]);
                self.steps(found.clone(), rest, self.errors.len())
            }
        }
    }

    #[inline(never)]
    fn access_unbound(&mut self, root: &Expr, steps: &[Access]) -> Evaluated {
        let earlier_errors = self.errors.len();
        let (value, taken) = match root.name() {
            None => (self.eval(root)?, 0),
            Some(name) => {
                match self.scope.lookup(Reference { root: name, root_range: root.range, steps }, &self.span(root.range))
                {
                    Ok(found) => found,
                    Err(errors) => return self.fail_all(errors.0),
                }
            }
        };
        let (found, rest) = follow(&value, &steps[taken..]);
        if rest.is_empty() {
            return Ok(found.clone());
        }
        self.note_owner(found, root, &steps[..steps.len() - rest.len()]);
        self.steps(found.clone(), rest, earlier_errors)
    }

    /// Shows a watcher the named value to which a computed key, a splat or a step that may fail is applied.
    #[inline(always)]
    fn note_owner(&self, owner: &Value, root: &Expr, taken: &[Access]) {
        if let Some(watcher) = self.watcher.filter(|_| root.name().is_some()) {
            let span = self.span(taken.last().map_or(root.range, |last| root.range.to(last.range)));
            watcher.add(Part::Inner(Watched::plain(span, owner.clone())));
        }
    }

    pub(super) fn steps(&mut self, mut value: Value, steps: &[Access], earlier_errors: usize) -> Evaluated {
        for step in steps {
            value = match self.terms {
                None => self.step(value, step, earlier_errors)?,
                Some(_) => self.step_with_terms(value, step, earlier_errors)?,
            };
        }
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn step(&mut self, owner: Value, step: &Access, earlier_errors: usize) -> Evaluated {
        match &step.kind {
            AccessKind::Attribute(name) => self.attribute(owner, name, step.range),
            AccessKind::Index(key) => {
                let key_value = self.eval(key)?;
                self.index(owner, key_value, key.range)
            }
            AccessKind::Splat(_) if self.errors.len() > earlier_errors => Ok(Value::dynamic()),
            AccessKind::Splat(each) => self.unwatched(|this| this.splat(owner, each, step.range)),
        }
    }

    fn attribute(&mut self, owner: Value, name: &str, range: Range) -> Evaluated {
        if let Some(found) = owner.get(name) {
            return Ok(found.clone());
        }
        let (owner, marks) = owner.unmark();
        if let Some(found) = attribute_of(&owner, name) {
            return Ok(self.derived(found, [&owner]).with_marks(&marks));
        }
        let ty = owner.ty();
        if ty.is_mapping() && !owner.is_null() {
            return self.fail(self.missing(&owner, &marks, Some(name), range));
        }
        let error = self.error(
            if owner.is_null() { Code::Null } else { Code::Attribute },
            range,
            format!("{} has no attributes, so `.{name}` does not work", owner.phrase()),
        );
        self.fail(match ty {
            _ if owner.is_null() => error.hint("check for null first, or wrap the expression in `try(…, fallback)`"),
            _ if name == "length" => error.hint("use the function: `length(…)`"),
            Type::List(_) | Type::Tuple(_) => {
                error.hint(format!("pick an element, `[0].{name}`, or take it from each, `[*].{name}`"))
            }
            Type::Set(_) => error.hint(format!("take it from each element: `[*].{name}`")),
            _ => error,
        })
    }

    /// The error for a key that a map or object lacks. The key is `None` if it is secret.
    fn missing(&self, owner: &Value, marks: &Marks, key: Option<&str>, range: Range) -> Diagnostic {
        let what = if matches!(owner, Value::Map(_)) { "map has no key" } else { "object has no attribute" };
        let Some(key) = key else { return self.error(Code::MissingKey, range, format!("this {what} of that name")) };
        let error = self.error(Code::MissingKey, range, format!("this {what} {}", excerpt(key)));
        if self.is_tentative || self.is_secret || !marks.is_empty() {
            return error;
        }
        let (ty, entries) = (owner.ty(), owner.entries().unwrap_or_default());
        if !limits::afford_hint(entries.len() + ty.attributes().len()) {
            return error;
        }
        let keys = entries.iter().map(|(key, _)| key.as_str());
        error.suggest("", key, keys.chain(ty.attributes().iter().map(|attribute| attribute.name.as_str())))
    }

    fn index(&mut self, collection: Value, key: Value, range: Range) -> Evaluated {
        let (collection, mut marks) = collection.unmark();
        if collection.is_null() {
            return self.fail(self.error(Code::Null, range, "null has no elements, so it cannot be indexed"));
        }
        if key.is_null() {
            return self.refuse_null(&Type::Any, range, Purpose::Index);
        }
        let is_written =
            || collection.open_attributes().zip(key.as_str()).is_some_and(|(known, name)| known.get(name).is_some());
        if self.trace.is_some() && !is_written() {
            self.put_off(None, [&collection, &key], range);
        }
        let is_open = collection.open_attributes().is_some();
        if key.is_untyped() || (collection.is_untyped() && !is_open) {
            return Ok(self.unknown_element(Type::Any, &collection, &key).with_marks(&marks));
        }
        let kind = match collection.open_attributes().unwrap_or(&collection) {
            Value::Tuple(_) => Type::tuple([]),
            Value::Object(_) => Type::object([]),
            other => other.ty(),
        };
        let (key_type, purpose) = match kind {
            Type::List(_) | Type::Tuple(_) => (Type::Number, Purpose::Index),
            Type::Map(_) | Type::Object(_) => (Type::String, Purpose::Key),
            _ => {
                let error = self.error(Code::Index, range, format!("{} cannot be indexed", collection.phrase()));
                return self.fail(if matches!(kind, Type::Set(_)) { error.hint(SET_HINT) } else { error });
            }
        };
        let Some(key) = self.convert(key, &key_type, range, purpose)? else { return Ok(Value::dynamic()) };
        let key_is_secret = self.is_secret || key.is_marked();
        let found = match key.bare() {
            _ if !key.is_known() || (!collection.is_known() && kind.element().is_some()) => {
                return Ok(self.unknown_element(collection.element_type(), &collection, &key).with_marks(&marks));
            }
            Value::String(name) => attribute_of(&collection, name)
                .ok_or_else(|| self.missing(&collection, &marks, (!key_is_secret).then_some(name), range)),
            position => position_in(&collection, position)
                .ok_or_else(|| self.out_of_range(&collection, position, key_is_secret || !marks.is_empty(), range)),
        };
        // Terraform lets an object's attribute go unmarked although its name was marked.
        if !matches!(kind, Type::Object(_)) {
            marks.note(&key);
        }
        match found {
            Ok(found) => Ok(self.derived(found, [&collection]).with_marks(&marks)),
            Err(error) => self.fail(error),
        }
    }

    /// Tells the scope of the operands that are unknown, unless an error here would be dropped.
    #[cold]
    pub(super) fn put_off<'v>(
        &self,
        function: Option<&str>,
        operands: impl IntoIterator<Item = &'v Value>,
        range: Range,
    ) {
        let unknowns = operands.into_iter().filter(|operand| !self.is_tentative && !operand.is_known());
        unknowns.for_each(|operand| self.scope.put_off(function, operand, &self.span(range)));
    }

    fn unknown_element(&self, ty: Type, collection: &Value, key: &Value) -> Value {
        self.derived(Value::unknown(ty), [collection, key])
    }

    fn out_of_range(&self, sequence: &Value, position: &Value, is_secret: bool, range: Range) -> Diagnostic {
        let error = self.error(
            Code::Index,
            range,
            match position.as_number() {
                _ if is_secret => "there is no element at this index".to_owned(),
                Some(number) if !number.is_whole() => {
                    format!("an index is a whole number, but this is {}", position.brief())
                }
                _ => {
                    let length = plural(sequence.length_bounds().0, "element");
                    format!("there is no element {} in {} with {length}", position.brief(), sequence.phrase())
                }
            },
        );
        match position.as_number() {
            Some(number) if number.has_minus_sign() && !is_secret => {
                error.hint("`element(list, -1)` counts from the end")
            }
            _ => error,
        }
    }
}

/// Takes the steps to parts that are simply there, without copying what holds them, and gives the steps that are left.
#[inline(always)]
fn follow<'v, 's>(mut value: &'v Value, mut steps: &'s [Access]) -> (&'v Value, &'s [Access]) {
    while let [step, rest @ ..] = steps {
        let part = match (value, &step.kind) {
            (_, AccessKind::Attribute(name)) => value.get(name),
            (Value::List(items) | Value::Tuple(items), _) if let Some(Value::Number(index)) = step.literal_key() => {
                index.to_i64().and_then(|index| items.get(usize::try_from(index).ok()?))
            }
            _ => step.literal_key().and_then(|key| value.get(key.as_str()?)),
        };
        let Some(part) = part else { break };
        (value, steps) = (part, rest);
    }
    (value, steps)
}

/// What `.name` gives for an unmarked value, if it has such an attribute or might have.
pub fn attribute_of(owner: &Value, name: &str) -> Option<Value> {
    let Value::Unknown(unknown) = owner else { return owner.get(name).cloned() };
    if let Some(known) = owner.open_attributes().and_then(|known| known.get(name)) {
        return Some(known.clone());
    }
    let ty = match &unknown.ty {
        Type::Any => &Type::Any,
        Type::Map(element) => element,
        ty => &ty.attribute(name)?.ty,
    };
    Some(Value::unknown(ty.clone()).adopt_origins(crate::value::Trait::Unknown, &unknown.origins))
}

fn position_in(sequence: &Value, position: &Value) -> Option<Value> {
    let position = usize::try_from(position.as_number()?.to_i64()?).ok()?;
    match sequence.items() {
        Some(items) => items.get(position).cloned(),
        None => sequence.ty().parts().nth(position).cloned().map(Value::unknown),
    }
}
