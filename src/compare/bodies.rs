//! A block's arguments as they are configured. Unlike a planned resource, this keeps all that is written:
//! what is ephemeral or write-only, what stands beside a failure, and the body of an unknown `dynamic` block.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::objects::{Field, Nesting, Schema};
use crate::resolve::{Frame, dynamic_parts};
use crate::syntax::{Argument, Block, Body, Formula};
use crate::value::convert::convert;
use crate::value::{Binder, Marks, Operation, Text, Value, set_key};

pub struct Reader<'a> {
    errors: &'a mut Errors,
    /// How many of the enclosing blocks are made an unknown number of times, which may be none.
    unknown_levels: usize,
}

impl<'a> Reader<'a> {
    pub fn new(errors: &'a mut Errors, unknown_levels: usize) -> Self {
        Self { errors, unknown_levels }
    }

    /// Keeps the errors, and gives what stands for the failed value. In a block that may have no
    /// instances, an error that depends on values may never arise.
    pub fn failed(&mut self, mut errors: Errors) -> Value {
        use Code::*;
        let depends_on_values = |error: &Diagnostic| {
            let codes =
                [Null, Attribute, MissingKey, Index, NotIterable, Argument, Try, Validation, Condition, Count, ForEach];
            codes.iter().any(|code| code.name() == error.code())
        };
        errors.0.retain(|error| self.unknown_levels == 0 || !depends_on_values(error));
        self.errors.add(errors);
        Value::made_by(Operation::Fails, [])
    }

    pub fn value(&mut self, frame: &Frame, formula: &Formula) -> Value {
        frame.evaluate(formula).unwrap_or_else(|errors| self.failed(errors))
    }

    /// The arguments that are not null, and a tuple for each kind of nested block.
    pub fn entries(&mut self, frame: &Frame, body: &Body, schema: Option<&Schema>) -> Vec<(Text, Value)> {
        let arguments =
            body.arguments.iter().map(|argument| (argument.name.clone(), self.argument(frame, argument, schema)));
        let mut entries: Vec<_> = arguments.filter(|(_, value)| !value.is_null()).collect();
        let mut kinds: BTreeMap<&Text, Vec<&Block>> = BTreeMap::new();
        body.blocks.iter().for_each(|block| kinds.entry(block.generated_kind()).or_default().push(block));
        for (kind, blocks) in kinds {
            let field = schema.and_then(|schema| schema.fields.get(kind));
            let nested = field.and_then(Field::objects);
            let (mut objects, inner) = (Vec::new(), nested.map(|nested| &nested.schema));
            for block in blocks {
                match block.kind.as_str() {
                    "dynamic" => self.dynamic(frame, block, inner, &mut objects),
                    _ => objects.push(self.block(
                        frame,
                        &block.body,
                        block.labels.first().cloned().map(Value::String),
                        inner,
                    )),
                }
            }
            // The order of a set is not to tell anything of its secrets.
            if nested.is_some_and(|nested| nested.mode == Nesting::Set) && !objects.iter().any(Value::contains_marks) {
                objects.sort_by_cached_key(set_key);
            }
            let marks = Marks { sensitive: field.is_some_and(|field| field.is_sensitive), ..Marks::default() };
            entries.extend((!objects.is_empty()).then(|| (kind.clone(), Value::tuple(objects).with_marks(&marks))));
        }
        entries
    }

    fn argument(&mut self, frame: &Frame, argument: &Argument, schema: Option<&Schema>) -> Value {
        let value = self.value(frame, &argument.value);
        let Some(schema) = schema else { return value };
        let field = schema.fields.get(&argument.name);
        let converted =
            field.and_then(|field| Some(convert(&value, &field.ty).ok()?.defined_as(&value.converted_term(&field.ty))));
        match converted.filter(|_| field.is_some_and(|field| !field.is_write_only)) {
            Some(converted) => {
                let masked = schema.masked(&Value::object([(argument.name.clone(), converted)]));
                masked.children().next().cloned().unwrap_or(value)
            }
            // What does not fit the schema may be a secret in the wrong place, or hold one.
            None if schema.has_sensitive || field.is_some_and(|field| field.is_write_only) => {
                value.with_marks(&Marks::sensitive())
            }
            None => value,
        }
    }

    fn block(&mut self, frame: &Frame, body: &Body, label: Option<Value>, schema: Option<&Schema>) -> Value {
        let label = label.map(|label| (Text::from("block label"), label));
        Value::object(self.entries(frame, body, schema).into_iter().chain(label))
    }

    fn dynamic(&mut self, frame: &Frame, block: &Block, schema: Option<&Schema>, objects: &mut Vec<Value>) {
        let (for_each, content) = match dynamic_parts(frame, block) {
            Ok(parts) => parts,
            Err(errors) => return objects.push(self.failed(errors)),
        };
        let name =
            block.body.formula("iterator").and_then(|formula| formula.expr.name()).unwrap_or(block.generated_kind());
        let generate = |this: &mut Self, iterator: Value| {
            let extras = [frame.extras, &[(name.clone(), iterator)]].concat();
            let frame = Frame { extras: &extras, ..frame.clone() };
            let labels = block.body.formula("labels").map(|labels| this.value(&frame, labels));
            let label = labels.map(|labels| labels.items().and_then(<[Value]>::first).unwrap_or(&labels).clone());
            this.block(&frame, &content.body, label, schema)
        };
        let (collection, marks) = for_each.clone().unmark();
        if !collection.is_known() || collection.known_length().is_none() {
            let iterator =
                Value::made_by(Operation::Bound(Binder::Instance(self.unknown_levels)), [Value::String(name.clone())]);
            self.unknown_levels += 1;
            let content = generate(self, iterator);
            self.unknown_levels -= 1;
            return objects.push(Value::object([("for_each".into(), for_each), ("content".into(), content)]));
        }
        for (position, item) in collection.children().enumerate() {
            if let Err(limit) = limits::spend(limits::STEPS_PER_BLOCK) {
                return objects.push(self.failed(Diagnostic::from(limit).at(block.header.clone()).into()));
            }
            let iterator = Value::object([("key".into(), collection.key_at(position)), ("value".into(), item.clone())]);
            objects.push(generate(self, iterator.with_marks(&marks)).with_marks(&marks));
        }
    }
}
