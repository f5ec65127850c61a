//! The one set of conversion rules.

mod error;
mod remembered;

use std::rc::Rc;

pub use error::{Mismatch, Problem};
pub(super) use remembered::{Pass, Remembered};

use super::unify::{Reach, converts, element_for, unify};
use super::{Attribute, Facts, Number, NumberError, Path, Step, Text, Type, Unknown, Value};

/// One thing that a conversion did, as `:explain` reports it.
#[derive(Clone, Debug)]
pub struct Change {
    pub path: Path,
    /// Both keep the marks of the collections around them. `None`: the attribute was not there.
    pub before: Option<Value>,
    pub after: Option<Value>,
}

type Converted<T = Value> = Result<T, Box<Mismatch>>;

pub fn convert(value: &Value, to: &Type) -> Converted {
    Converter::default().convert_whole(value, to)
}

/// Like [`convert`], and adds each change that it makes to `changes`.
pub fn convert_noting(value: &Value, to: &Type, changes: Option<&mut Vec<Change>>) -> Converted {
    Converter::new(changes).convert_whole(value, to)
}

/// Fills in the defaults of optional attributes, then converts: what a declared type does to a value.
pub fn apply_constraint(value: &Value, to: &Type, changes: Option<&mut Vec<Change>>) -> Converted {
    let mut converter = Converter::new(changes);
    let filled = converter.fill_defaults(value, to);
    filled.check_limits().map_err(|limit| Mismatch::new(value, to, Problem::TooLarge(limit)))?;
    converter.convert_whole(&filled, to)
}

/// Only the first of those steps.
pub fn with_defaults(value: &Value, of: &Type) -> Value {
    Converter::default().fill_defaults(value, of)
}

/// What the function `convert` does: the same two steps in the other order.
pub fn convert_then_fill(value: &Value, to: &Type) -> Converted {
    let mut converter = Converter::default();
    let converted = converter.convert_whole(value, to)?;
    Ok(converter.fill_defaults(&converted, to))
}

#[derive(Default)]
pub(super) struct Converter<'a> {
    changes: Option<&'a mut Vec<Change>>,
    /// Kept only while changes are noted. An error gathers its own path on the way out.
    path: Path,
    enclosing_marks: super::Marks,
}

impl<'a> Converter<'a> {
    fn new(changes: Option<&'a mut Vec<Change>>) -> Self {
        Self { changes, ..Self::default() }
    }

    pub(super) fn note(&mut self, before: Option<&Value>, after: Option<&Value>) {
        if let Some(changes) = &mut self.changes {
            let hide = |value: &Value| value.clone().with_marks(&self.enclosing_marks);
            changes.push(Change { path: self.path.clone(), before: before.map(hide), after: after.map(hide) });
        }
    }

    /// Runs `work` one step further in. The keys of a marked value are secret, so there the path stops.
    pub(super) fn inside<T>(&mut self, step: &dyn Fn() -> Step, work: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.path.0.len();
        if self.changes.is_some() && self.enclosing_marks.is_empty() {
            self.path.0.push(step());
        }
        let outcome = work(self);
        self.path.0.truncate(depth);
        outcome
    }

    pub(super) fn under_marks<T>(&mut self, marked: &super::Marked, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.enclosing_marks, marked.marks.clone());
        let outcome = work(self);
        self.enclosing_marks = outer;
        outcome
    }

    fn element(&mut self, step: &dyn Fn() -> Step, value: &Value, to: &Type) -> Converted {
        self.inside(step, |converter| converter.convert(value, to)).map_err(|mismatch| mismatch.behind(step()))
    }

    /// A value that already has the type stays as it is, with the marks on its nulls.
    fn convert_whole(&mut self, value: &Value, to: &Type) -> Converted {
        if value.contains_marks() && !to.is_any() && value.ty() == to.without_optional() {
            Ok(value.clone())
        } else {
            self.convert(value, to)
        }
    }

    fn convert(&mut self, value: &Value, to: &Type) -> Converted {
        let refuse = |problem: Problem| Mismatch::new(value, to, problem);
        let converted = match (value, to) {
            (_, Type::Any)
            | (Value::String(_), Type::String)
            | (Value::Number(_), Type::Number)
            | (Value::Bool(_), Type::Bool)
            | (Value::Type(_), Type::Meta) => return Ok(value.clone()),
            (Value::Marked(marked), _) => {
                let converted = self.under_marks(marked, |converter| converter.convert(&marked.value, to));
                return Ok(converted.map_err(Mismatch::concealed)?.with_marks(&marked.marks));
            }
            (Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Null(_) | Value::Unknown(_), _)
                if value.ty() == *to =>
            {
                return Ok(value.clone());
            }
            (Value::Null(from), _) if converts(from, to, Reach::Possible) => Value::Null(resulting_type(from, to)),
            (Value::Unknown(unknown), _) if converts(&unknown.ty, to, Reach::Possible) => {
                self.unknown(value, unknown, to)?
            }
            (Value::Number(number), Type::String) => Value::String(ecow::eco_format!("{number}")),
            (Value::Bool(truth), Type::String) => Value::String(if *truth { "true" } else { "false" }.into()),
            (Value::String(text), Type::Number) => Value::Number(Number::parse(text).map_err(|error| {
                refuse(if error == NumberError::OutOfRange { Problem::OutOfRange } else { Problem::Spelling })
            })?),
            (Value::String(text), Type::Bool) => match text.as_str() {
                "true" | "1" => Value::Bool(true),
                "false" | "0" => Value::Bool(false),
                _ => return Err(refuse(Problem::Spelling)),
            },
            (Value::List(_) | Value::Set(_) | Value::Tuple(_), Type::List(element) | Type::Set(element))
            | (Value::Map(_) | Value::Object(_), Type::Map(element)) => {
                self.remembering(Pass::Convert, value, to, |this| this.collection(value, to, element))?
            }
            (Value::Tuple(items), Type::Tuple(wanted)) if items.len() == wanted.len() => {
                let pairs = items.iter().zip(wanted.iter()).enumerate();
                let items = pairs.map(|(at, (item, ty))| self.element(&|| Step::Index(at), item, ty));
                Value::tuple(items.collect::<Converted<Vec<_>>>()?)
            }
            (Value::Map(_) | Value::Object(_), Type::Object(wanted)) => {
                self.remembering(Pass::Convert, value, to, |this| this.object(value, to, wanted))?
            }
            _ => return Err(refuse(Problem::Kind)),
        };
        let changed_kind = std::mem::discriminant(value) != std::mem::discriminant(&converted);
        if self.changes.is_some() && (changed_kind || (value.children().next().is_none() && *value != converted)) {
            self.note(Some(value), Some(&converted));
        }
        Ok(converted)
    }

    fn unknown(&mut self, value: &Value, unknown: &Unknown, to: &Type) -> Converted {
        if let Some(known) = value.open_attributes() {
            match to {
                Type::Object(wanted) => {
                    let all = wanted.iter().map(|Attribute { name, .. }| {
                        let other = || Value::dynamic().adopt_origins(super::Trait::Unknown, &unknown.origins);
                        let named = || match value.term() {
                            Some(_) => other().defined_as(&value.part(Value::String(name.clone()))),
                            None => other(),
                        };
                        (name.clone(), known.get(name).cloned().unwrap_or_else(named))
                    });
                    return self.object(&Value::object(all), to, wanted);
                }
                Type::Map(_) => {}
                _ => return Err(Mismatch::new(known, to, Problem::Kind)),
            }
        }
        let ty = resulting_type(&unknown.ty, to);
        let (least, most) = value.length_bounds();
        let facts = match &ty {
            _ if unknown.ty.is_any() => Facts::None,
            Type::Set(_) => Facts::Length(least.min(1), most),
            Type::List(_) | Type::Map(_) => Facts::Length(least, most),
            _ => Facts::None,
        };
        let mut converted = Value::refined(ty, unknown.not_null, facts);
        if let Value::Unknown(converted) = &mut converted {
            Rc::make_mut(converted).origins = unknown.origins.clone();
        }
        Ok(converted.converted_from(value, to))
    }

    fn collection(&mut self, value: &Value, to: &Type, wanted: &Type) -> Converted {
        let is_structure = matches!(value, Value::Tuple(_) | Value::Object(_));
        let is_empty = value.children().next().is_none();
        let no_common_type = || Mismatch::new(value, to, Problem::NoCommonType);
        if !is_structure && (is_empty || value.known_length().is_none()) {
            if !converts(&value.ty(), to, Reach::Possible) {
                return Err(Mismatch::new(value, to, Problem::Kind));
            }
            // How long the list is depends on which unknown elements of the set turn out equal.
            if !is_empty && matches!(to, Type::List(_)) {
                return Ok(Value::unknown(Type::list(value.element_type())));
            }
        }
        let element = match wanted {
            Type::Any if is_structure => {
                element_for(&value.ty(), wanted, Reach::Possible).ok_or_else(no_common_type)?
            }
            Type::Any => value.element_type(),
            _ => wanted.clone(),
        };
        let mut items = self.elements(value, value.children(), &element)?;
        if value.contains_marks() && (matches!(to, Type::Set(_)) || (matches!(to, Type::List(_)) && !is_structure)) {
            items.iter_mut().for_each(unmark_null);
        }
        // An `any` further in is settled by each element alone, and a set of unknown length keeps its
        // element type, so the elements may now disagree.
        let may_disagree = !is_empty && (element.has_any() || (!element.is_primitive() && !value.is_wholly_known()));
        let unifies_again = match to {
            Type::List(_) => is_structure,
            Type::Map(_) => element.element().is_some() || element.is_mapping(),
            _ => false,
        };
        if may_disagree && unifies_again {
            let types: Vec<Type> = items.iter().map(Value::ty).collect();
            let reach = if is_structure { Reach::Possible } else { Reach::Certain };
            let agreed = unify(&types, reach).ok_or_else(no_common_type)?;
            items = self.elements(value, items.iter(), &agreed)?;
        }
        let element = if may_disagree {
            Value::common_type(&items).ok_or_else(no_common_type)?
        } else {
            element.without_optional()
        };
        Ok(match to {
            Type::List(_) => Value::list(element, items),
            Type::Set(_) => Value::set(element, items),
            _ => Value::map(element, value.entries().unwrap_or_default().iter().map(|(key, _)| key.clone()).zip(items)),
        })
    }

    fn elements<'v>(
        &mut self,
        owner: &Value,
        items: impl Iterator<Item = &'v Value>,
        to: &Type,
    ) -> Converted<Vec<Value>> {
        let step = |at: usize| owner.entries().map_or(Step::Index(at), |entries| Step::Key(entries[at].0.clone()));
        items.enumerate().map(|(at, item)| self.element(&|| step(at), item, to)).collect()
    }

    fn object(&mut self, value: &Value, to: &Type, wanted: &[Attribute]) -> Converted {
        let mut attributes: Vec<(Text, Value)> = Vec::with_capacity(wanted.len());
        for attribute in wanted {
            let step = || Step::Attribute(attribute.name.clone());
            let converted = match value.get(&attribute.name) {
                Some(given) => self.element(&step, given, &attribute.ty)?,
                None if attribute.is_required() => {
                    return Err(Mismatch::new(value, to, Problem::Missing(attribute.name.clone())));
                }
                None => {
                    let null = Value::Null(attribute.ty.without_optional());
                    self.inside(&step, |converter| converter.note(None, Some(&null)));
                    null
                }
            };
            attributes.push((attribute.name.clone(), converted));
        }
        if value.contains_marks() && value.ty() != *to {
            attributes.iter_mut().for_each(|(_, attribute)| unmark_null(attribute));
        }
        if self.changes.is_some() {
            for (name, extra) in value.entries().unwrap_or_default().iter().filter(|e| to.attribute(&e.0).is_none()) {
                self.inside(&|| Step::Attribute(name.clone()), |converter| converter.note(Some(extra), None));
            }
        }
        Ok(Value::object(attributes))
    }
}

/// Some of Terraform's conversions build each null element anew, without its marks.
fn unmark_null(element: &mut Value) {
    if element.is_null() {
        *element = element.bare().clone();
    }
}

/// The type that a null or unknown of type `from` gets: `to`, with each `any` filled in from `from`.
pub fn resulting_type(from: &Type, to: &Type) -> Type {
    if from.is_any() || !to.has_any() {
        return to.without_optional();
    }
    match to {
        Type::Any => from.clone(),
        Type::Object(wanted) => Type::object(wanted.iter().map(|Attribute { name, ty, .. }| {
            let given = from.element().or_else(|| from.attribute(name).map(|given| &given.ty));
            (name.clone(), resulting_type(given.unwrap_or(&Type::Any), ty))
        })),
        Type::Tuple(_) => {
            let mut given = from.parts();
            to.map_parts(|part| resulting_type(given.next().unwrap_or(&Type::Any), part))
        }
        _ => {
            let given = unify(from.parts(), Reach::Possible).unwrap_or(Type::Any);
            to.map_parts(|element| resulting_type(&given, element))
        }
    }
}
