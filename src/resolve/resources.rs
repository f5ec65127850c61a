//! A resource's value, and its instances as the state has them.

use std::rc::Rc;

use super::expansion::gather;
use super::{Frame, Instance, Mode, World};
use crate::config::{Category, Key, Nested, Nesting, Repeatable, Repetition, Schema, Stored};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::limits;
use crate::syntax::{AccessKind, Reference};
use crate::value::{Marks, Trait, Type, Value};

/// A resource block in one module instance.
pub(super) struct Resource<'a> {
    pub frame: Frame<'a>,
    pub block: &'a Repeatable,
    pub schema: Option<Rc<Schema>>,
}

impl World {
    pub(super) fn resource(&self, instance: &Rc<Instance>, block: &Repeatable) -> Result<Value, Errors> {
        let resource = Resource::new(Frame::new(self, instance), block)?;
        if let Some(backend) = self.folder.remote_backend().filter(|_| self.mode != Mode::Check) {
            let warning = Diagnostic::warning(
                Code::RemoteState,
                format!("the state is in the `{backend}` backend, which tfsh does not contact"),
            );
            self.folder.warn(warning.hint("pass it in with `-state=<(terraform state pull)`"));
        }
        let value = if self.mode == Mode::State { resource.as_stored()? } else { resource.as_planned()? };
        let marks = Marks { ephemeral: block.address.category == Category::Ephemeral, ..Marks::default() };
        Ok(self.declared_marks(value, &marks, &block.span, || resource.name(&Key::Single)))
    }
}

impl<'a> Resource<'a> {
    pub fn new(frame: Frame<'a>, block: &'a Repeatable) -> Result<Self, Diagnostic> {
        let schema = frame.world.folder.schema(block, &frame.instance.module)?;
        Ok(Self { frame, block, schema })
    }

    pub fn name(&self, key: &Key) -> String {
        self.frame.instance.qualify(format_args!("{}{key}", self.block.address))
    }

    fn as_stored(&self) -> Result<Value, Errors> {
        let Repeatable { address, repetition, span, .. } = self.block;
        let instance_type = self.schema.as_ref().map_or(Type::Any, |schema| schema.ty.clone());
        let absent = |key: &Key, value: Value| {
            self.frame.world.due_to(value, Trait::Unknown, span, || {
                let remedy = "pass a state that has it with -state, or follow the configuration with `:plan on`";
                (self.name(key), format!("is not in the state\n{remedy}"))
            })
        };
        let Some(stored) = self.frame.world.folder.state()?.instances(&self.frame.instance.address, address) else {
            return Ok(absent(
                &Key::Single,
                match (&self.schema, repetition) {
                    (Some(schema), Repetition::Once) => {
                        let unknowns = schema
                            .ty
                            .attributes()
                            .iter()
                            .map(|field| (field.name.clone(), Value::unknown(field.ty.clone())));
                        mask_by_schema(&Value::object(unknowns), schema)
                    }
                    _ => Value::dynamic(),
                },
            ));
        };
        let keys: Vec<Key> = match repetition {
            Repetition::Once => vec![Key::Single],
            Repetition::ForEach(_) => stored.keys().filter(|key| matches!(key, Key::Name(_))).cloned().collect(),
            Repetition::Count(_) => {
                let last =
                    stored.keys().rev().find_map(|key| if let Key::Index(index) = key { Some(*index) } else { None });
                let length = last.map_or(0, |last| last.saturating_add(1));
                self.frame.admit(length, span)?;
                (0..length).map(Key::Index).collect()
            }
        };
        let instances = keys.into_iter().map(|key| match stored.get(&key) {
            Some(stored) => self.read(&key, stored).map(|value| (key, value)),
            None => Ok((key.clone(), absent(&key, Value::unknown(instance_type.clone())))),
        });
        Ok(gather(repetition, instances.collect::<Result<_, Diagnostic>>()?)?)
    }

    /// One instance from the state, with its secrets masked.
    pub fn read(&self, key: &Key, stored: &Stored) -> Result<Value, Diagnostic> {
        limits::spend(1)?;
        let value = self.frame.world.folder.state()?.value(stored, &self.block.address, self.schema.as_deref())?;
        Ok(self.masked(key, value))
    }

    pub fn masked(&self, key: &Key, value: Value) -> Value {
        let value = self.schema.iter().fold(value, |value, schema| mask_by_schema(&value, schema));
        self.frame.world.due_to(value, Trait::Marked, &self.block.span, || {
            (self.name(key), "has an attribute that the state or the provider marks sensitive\n`nonsensitive(…)` shows it all the same".to_owned())
        })
    }
}

fn mask_by_schema(object: &Value, schema: &Schema) -> Value {
    let (bare, marks) = object.clone().unmark();
    let Some(attributes) = bare.entries().filter(|_| schema.has_sensitive) else { return object.clone() };
    let masked = attributes.iter().map(|(name, value)| {
        let masked = match schema.fields.get(name) {
            Some(field) if field.is_sensitive => value.clone().with_marks(&Marks::sensitive()),
            Some(field) if let Some(nested) = field.nested.as_ref().filter(|nested| nested.schema.has_sensitive) => {
                map_nested(value, nested, &mut |inner| mask_by_schema(inner, &nested.schema))
            }
            _ => value.clone(),
        };
        (name.clone(), masked)
    });
    Value::object(masked).with_marks(&marks)
}

/// Changes each object of a nested block or attribute.
pub(super) fn map_nested(value: &Value, nested: &Nested, change: &mut dyn FnMut(&Value) -> Value) -> Value {
    if let Nesting::Single | Nesting::Group = nested.mode {
        return change(value);
    }
    let (bare, marks) = value.clone().unmark();
    bare.map_children(change).with_marks(&marks)
}

impl Frame<'_> {
    /// What the block alone shows to be wrong with a reference, even if the resource is unknown.
    #[inline(never)]
    pub(super) fn check_resource_reference(
        &self,
        block: &Repeatable,
        reference: Reference<'_>,
        taken: usize,
        root: &Span,
    ) -> Result<(), Diagnostic> {
        let address = &block.address;
        let refuse = |steps: usize, summary: String| {
            self.located(Diagnostic::error(Code::Reference, summary).at(root.source.span(reference.range(steps))))
        };
        let next = reference.steps.get(taken);
        let position = match (&block.repetition, next.map(|step| &step.kind)) {
            (Repetition::Once, _) if next.is_some_and(|step| step.literal_key().is_some()) => {
                return Err(refuse(taken + 1, format!("{address} has no `count` or `for_each`, so it takes no index")));
            }
            (Repetition::Once, _) => taken,
            (repetition, Some(AccessKind::Attribute(name))) => {
                let (argument, key) =
                    if matches!(repetition, Repetition::Count(_)) { ("count", "0") } else { ("for_each", "\"key\"") };
                let error = refuse(
                    taken + 1,
                    format!("{address} has `{argument}`, so an attribute belongs to one of its instances"),
                );
                return Err(error.hint(format!("write `{address}[{key}].{name}`")));
            }
            _ if next.is_some_and(|step| step.literal_key().is_some()) => taken + 1,
            _ => return Ok(()),
        };
        let Some(schema) = self.world.folder.schema(block, &self.instance.module)? else { return Ok(()) };
        let mut ty = &schema.ty;
        for (at, step) in reference.steps.iter().enumerate().skip(position) {
            let name = step.attribute().map(|name| name.as_str()).or_else(|| step.literal_key()?.as_str());
            let refuse = |fault: String| refuse(at + 1, format!("by the schema of {}, {fault}", address.resource_type));
            ty = match (ty, name) {
                _ if name.is_none() && step.literal_key().is_none() => break,
                (Type::Any | Type::Tuple(_), _) => break,
                (Type::Map(element), _) => element,
                (Type::List(element), _) if step.attribute().is_none() => element,
                (Type::Object(attributes), Some(name)) => {
                    let names = attributes.iter().map(|known| known.name.as_str());
                    &ty.attribute(name)
                        .ok_or_else(|| refuse(format!("there is no attribute `{name}`")).suggest("", name, names))?
                        .ty
                }
                _ => {
                    let wanted = if step.attribute().is_some() { "attributes" } else { "indexes" };
                    return Err(refuse(format!("this is {}, which has no {wanted}", ty.phrase())));
                }
            };
        }
        Ok(())
    }
}
