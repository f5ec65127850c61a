//! A block's arguments and nested blocks to an object, by a provider's schema or else as written.

use std::collections::BTreeMap;

use crate::config::{Category, Repeatable, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors, Span, plural};
use crate::limits;
use crate::objects::{Field, Nested, Nesting, Schema};
use crate::resolve::frame::Frame;
use crate::resolve::inputs::Mode;
use crate::resolve::provenance::convert_declared;
use crate::syntax::{Argument, Block, Body, Layout, json_argument_as_blocks, json_block_as_argument};
use crate::value::convert::convert;
use crate::value::{Marks, Text, Trait, Value};

struct ArgumentReader {
    errors: Errors,
    takes_ephemeral: bool,
}

/// A body to read, and the name that its errors go under: `demo_job.j.environment[0]`.
#[derive(Clone, Copy)]
struct Site<'a> {
    frame: &'a Frame<'a>,
    body: &'a Body,
    path: &'a str,
    header: &'a Span,
    /// The body is that of a `dynamic` block over an unknown, so its names are checked and its values left alone.
    is_outline: bool,
}

/// The blocks of one kind, after `dynamic` ones are expanded.
#[derive(Default)]
struct Expanded {
    objects: Vec<(Option<Text>, Value)>,
    /// Stands for them all, if some `for_each` is unknown.
    unknown: Option<Value>,
}

/// The content of a resource block. `name` is what errors call the instance.
pub fn read(frame: &Frame, block: &Repeatable, schema: Option<&Schema>, name: &str) -> Result<Value, Errors> {
    let takes_ephemeral = block.address.category == Category::Ephemeral;
    let mut reader = ArgumentReader { errors: Errors::default(), takes_ephemeral };
    let value =
        reader.object(Site { frame, body: &block.content, path: name, header: &block.span, is_outline: false }, schema);
    reader.errors.or(value)
}

/// A block with no schema, such as a provider's, apart from what its layout names.
pub fn read_free_form(frame: &Frame, block: &Block, layout: &Layout) -> Result<Value, Errors> {
    let mut body = block.body.clone();
    body.arguments.retain(|argument| layout.named_argument(&argument.name).is_none());
    read_body(frame, &body, &block.header, None, &block.kind)
}

/// A body that no state keeps, such as a provider's or an action's. `name` is what errors call it.
pub fn read_body(
    frame: &Frame,
    body: &Body,
    header: &Span,
    schema: Option<&Schema>,
    name: &str,
) -> Result<Value, Errors> {
    let mut reader = ArgumentReader { errors: Errors::default(), takes_ephemeral: true };
    let value = reader.object(Site { frame, body, path: name, header, is_outline: false }, schema);
    reader.errors.or(value)
}

/// The collection that a `dynamic` block goes through, and its `content` block.
pub fn dynamic_parts<'b>(frame: &Frame, block: &'b Block) -> Result<(Value, &'b Block), Errors> {
    let (Some(for_each), Some(content)) = (block.body.formula("for_each"), block.body.blocks_of("content").next())
    else {
        return Err(Diagnostic::error(
            Code::MissingArgument,
            "a `dynamic` block needs `for_each` and a `content` block",
        )
        .at(block.header.clone())
        .into());
    };
    let collection = frame.evaluate(for_each)?;
    let ty = collection.ty();
    if collection.is_null() || !(ty.is_any() || ty.is_sequence() || ty.is_mapping()) {
        let summary =
            format!("the `for_each` of a `dynamic` block needs a collection, but this is {}", collection.phrase());
        return Err(frame.located(Diagnostic::error(Code::ForEach, summary).at(for_each.span())).into());
    }
    Ok((collection, content))
}

impl ArgumentReader {
    fn object(&mut self, site: Site, schema: Option<&Schema>) -> Value {
        let mut blocks: BTreeMap<&Text, Vec<&Block>> = BTreeMap::new();
        for block in &site.body.blocks {
            blocks.entry(block.generated_kind()).or_default().push(block);
        }
        let Some(schema) = schema else { return self.as_written(site, &blocks) };
        let names = site.body.arguments.iter().map(|argument| (&argument.name, argument.name_span()));
        for (name, span) in names.chain(blocks.iter().map(|(kind, blocks)| (*kind, blocks[0].header.clone()))) {
            if !schema.fields.contains_key(name) {
                let error =
                    Diagnostic::error(Code::UnexpectedArgument, format!("{} takes no `{name}`", site.path)).at(span);
                self.errors.add(error.suggest("", name, schema.fields.keys().map(|known| known.as_str())));
            }
        }
        Value::object(schema.fields.iter().map(|(name, field)| {
            let value = self.field(site, name, field, blocks.get(name).map_or(&[], Vec::as_slice));
            let value = self.errors.keep(value).unwrap_or_else(Value::dynamic);
            // An unknown that stands for blocks, or for a mistake, has no type yet.
            (name.clone(), if value.is_untyped() { convert(&value, &field.ty).unwrap_or(value) } else { value })
        }))
    }

    fn as_written(&mut self, site: Site, blocks: &BTreeMap<&Text, Vec<&Block>>) -> Value {
        let mut entries = Vec::new();
        for argument in site.body.arguments.iter().filter(|_| !site.is_outline) {
            // The provider may fill in a null, and an ephemeral value can only be write-only.
            let value = self.errors.keep(site.frame.evaluate(&argument.value));
            let value = value.filter(|value| !value.is_null() && !value.deep_marks().ephemeral);
            entries.extend(value.map(|value| (argument.name.clone(), value)));
        }
        for (kind, blocks) in blocks {
            let Expanded { objects, unknown } = self.expand(site, kind, blocks, None);
            let open = objects.into_iter().map(|(_, object)| {
                let (object, marks) = object.unmark();
                Value::open_object(object).with_marks(&marks)
            });
            entries.push(((*kind).clone(), unknown.unwrap_or_else(|| Value::tuple(open))));
        }
        Value::object(entries)
    }

    fn field(&mut self, site: Site, name: &Text, field: &Field, blocks: &[&Block]) -> Result<Value, Errors> {
        let path = || format!("{}.{name}", site.path);
        let argument = site.body.argument(name);
        match (argument, &field.nested) {
            (Some(argument), Some(nested)) if field.is_block => {
                if !argument.value.source.name.ends_with(".json") {
                    let error =
                        Diagnostic::error(Code::UnexpectedArgument, format!("{} is a block, not an argument", path()))
                            .at(argument.name_span());
                    return Err(error.hint(format!("write `{name} {{ … }}`, with no `=`")).into());
                }
                let layout = Layout { labels: usize::from(nested.mode == Nesting::Map), ..layouts::NESTED };
                let from_json = json_argument_as_blocks(argument, &layout)?;
                self.blocks(site, name, nested, &from_json.iter().chain(blocks.iter().copied()).collect::<Vec<_>>())
            }
            (None, Some(nested)) if field.is_block => self.blocks(site, name, nested, blocks),
            (None, _)
                if !blocks.is_empty()
                    && let Some(nested) = &field.as_blocks =>
            {
                // Where `dynamic` blocks make none, the attribute is left out.
                let made = self.blocks(site, name, nested, blocks)?;
                let is_left_out = made.is_known() && made.bare().children().next().is_none();
                Ok(if is_left_out { Value::Null(field.ty.without_optional()) } else { made })
            }
            (None, _) if let Some(argument) = blocks.first().copied().and_then(json_block_as_argument) => {
                if site.is_outline { Ok(Value::dynamic()) } else { self.argument(site, &argument, field, &path) }
            }
            _ if !blocks.is_empty() => {
                let error =
                    Diagnostic::error(Code::UnexpectedArgument, format!("{} is an argument, not a block", path()))
                        .at(blocks[0].header.clone());
                Err(error.hint(format!("write `{name} = …`")).into())
            }
            (Some(_), _) if site.is_outline => Ok(Value::dynamic()),
            (Some(argument), _) => self.argument(site, argument, field, &path),
            (None, _) if field.is_required => {
                Err(Diagnostic::error(Code::MissingArgument, format!("{} needs the argument `{name}`", site.path))
                    .at(site.header.clone())
                    .into())
            }
            (None, _) => Ok(Value::Null(field.ty.without_optional())),
        }
    }

    fn argument(
        &self,
        site: Site,
        argument: &Argument,
        field: &Field,
        path: &dyn Fn() -> String,
    ) -> Result<Value, Errors> {
        let (span, value) = (argument.value.span(), site.frame.evaluate(&argument.value)?);
        let fault = match value.is_null() {
            true if field.is_required => Some((Code::Null, "is required, so it cannot be null")),
            false if !field.is_settable => Some((Code::Declaration, "is set by the provider, and cannot be given")),
            _ if !(self.takes_ephemeral || field.is_write_only) && value.deep_marks().ephemeral => {
                Some((Code::Ephemeral, "is kept in the state, so it cannot be ephemeral"))
            }
            _ => None,
        };
        if let Some((code, fault)) = fault {
            return Err(Diagnostic::error(code, format!("{} {fault}", path())).at(span).into());
        }
        let marks = Marks { sensitive: field.is_sensitive && !value.is_null(), ..Marks::default() };
        let converted = convert_declared(site.frame.evaluation, &value.with_marks(&marks), &field.ty, &span, path)?;
        Ok(if field.is_write_only { Value::Null(field.ty.without_optional()) } else { converted })
    }

    fn blocks(&mut self, site: Site, kind: &Text, nested: &Nested, blocks: &[&Block]) -> Result<Value, Errors> {
        let Expanded { objects, unknown } = self.expand(site, kind, blocks, Some(nested));
        if let Some(unknown) = unknown.or_else(|| site.is_outline.then(Value::dynamic)) {
            return Ok(unknown);
        }
        let (count, element) = (objects.len(), nested.schema.ty.clone());
        if count < nested.least || count > nested.most {
            let (bound, limit) =
                if count < nested.least { ("needs at least", nested.least) } else { ("takes at most", nested.most) };
            let summary =
                format!("{} {bound} {}, but has {count}", site.path, plural(limit, &format!("`{kind}` block")));
            return Err(Diagnostic::error(Code::Declaration, summary)
                .at(blocks.last().map_or(site.header, |block| &block.header).clone())
                .into());
        }
        let labelled = objects.iter().map(|(label, object)| (label.clone().unwrap_or_default(), object.clone()));
        let mut items = objects.iter().map(|(_, object)| object.clone());
        Ok(match nested.mode {
            Nesting::Single => items.next().unwrap_or(Value::Null(element)),
            Nesting::Group => items.next().unwrap_or_else(|| {
                let mut unchecked = Self { errors: Errors::default(), takes_ephemeral: false };
                unchecked.object(Site { body: &Body::default(), ..site }, Some(&nested.schema))
            }),
            Nesting::Map if element.has_any() => Value::object(labelled),
            _ if element.has_any() => Value::tuple(items),
            Nesting::Map => Value::map(element, labelled),
            Nesting::List => Value::list(element, items),
            Nesting::Set => Value::set(element, items),
        })
    }

    fn expand(&mut self, site: Site, kind: &Text, blocks: &[&Block], nested: Option<&Nested>) -> Expanded {
        let mut expanded = Expanded::default();
        for block in blocks {
            if block.kind == "dynamic" {
                let outcome = self.dynamic(site, block, nested, &mut expanded);
                if self.errors.keep(outcome).is_none() {
                    expanded.unknown = Some(Value::dynamic());
                }
            } else {
                let site = Site { body: &block.body, header: &block.header, ..site };
                self.add(site, kind, block.labels.first().cloned(), nested, &mut expanded);
            }
        }
        expanded
    }

    fn add(&mut self, site: Site, kind: &str, label: Option<Text>, nested: Option<&Nested>, expanded: &mut Expanded) {
        let key = match (&label, nested.map(|nested| nested.mode)) {
            (_, Some(Nesting::Single | Nesting::Group)) => String::new(),
            (Some(label), _) => crate::config::Key::Name(label.clone()).to_string(),
            (None, _) => format!("[{}]", expanded.objects.len()),
        };
        if nested.is_some_and(|nested| label.is_some() != (nested.mode == Nesting::Map)) {
            let wanted = if label.is_some() { "no label" } else { "a label" };
            self.errors.add(
                Diagnostic::error(Code::Declaration, format!("a `{kind}` block takes {wanted}"))
                    .at(site.header.clone()),
            );
        }
        let path = format!("{}.{kind}{key}", site.path);
        expanded.objects.push((label, self.object(Site { path: &path, ..site }, nested.map(|nested| &nested.schema))));
    }

    fn dynamic(
        &mut self,
        site: Site,
        block: &Block,
        nested: Option<&Nested>,
        expanded: &mut Expanded,
    ) -> Result<(), Errors> {
        let (frame, kind) = (site.frame, block.generated_kind());
        let (collection, content) = dynamic_parts(frame, block)?;
        if let Some(labels) =
            block.body.argument("labels").filter(|_| nested.is_some_and(|nested| nested.mode != Nesting::Map))
        {
            let error = Diagnostic::error(Code::UnexpectedArgument, format!("a `{kind}` block takes no `labels`"));
            return Err(error.at(labels.name_span()).into());
        }
        let iterator = block.body.formula("iterator").and_then(|formula| formula.expr.name()).unwrap_or(kind);
        let (collection, marks) = collection.unmark();
        let mut generate = |is_outline: bool, key: Value, value: Value, expanded: &mut Expanded| {
            limits::spend(limits::STEPS_PER_BLOCK).map_err(|limit| Diagnostic::from(limit).at(block.header.clone()))?;
            frame.evaluation.inputs.listener.iter().for_each(|listener| listener.made_block(&block.header));
            let step = Value::object([("key".into(), key), ("value".into(), value)]).with_marks(&marks);
            let extras = [frame.extras, &[(iterator.clone(), step)]].concat();
            let frame = Frame { extras: &extras, ..frame.clone() };
            let labels = block.body.formula("labels").map(|labels| frame.evaluate(labels)).transpose()?;
            let label =
                labels.and_then(|labels| Some(Text::from(labels.items()?.first()?.as_str().unwrap_or_default())));
            self.add(
                Site { frame: &frame, body: &content.body, header: &block.header, is_outline, ..site },
                kind,
                label,
                nested,
                expanded,
            );
            if let Some((_, object)) = expanded.objects.last_mut() {
                *object = object.clone().with_marks(&marks);
            }
            if self.errors.is_fatal() { Err(self.errors.clone()) } else { Ok(()) }
        };

        for (position, item) in collection.children().enumerate() {
            generate(site.is_outline, collection.key_at(position), item.clone(), expanded)?;
        }
        if !collection.is_known() && frame.evaluation.inputs.mode == Mode::Validate {
            generate(true, Value::dynamic(), Value::dynamic(), expanded)?;
        }
        if !collection.is_known() || (matches!(collection, Value::Set(_)) && collection.known_length().is_none()) {
            expanded.unknown =
                Some(Value::dynamic().adopt_origins(Trait::Unknown, &collection.origins(Trait::Unknown)));
        }
        Ok(())
    }
}
