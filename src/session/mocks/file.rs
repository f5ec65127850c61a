//! The session's assignments as a `.tfmock.hcl` file.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::instances::holders;
use crate::config::{Address, Category, Declaration, FullAddress, Key, ModulePath, Repeatable, Repetition};
use crate::diagnostic::Errors;
use crate::objects::Schema;
use crate::resolve::{Each, Evaluation, Frame, Instance, child_module, expand, with_assigned};
use crate::value::text::{is_identifier, quote_hcl};
use crate::value::{Step, Text, Type, Value};

/// The file's text, and each thing that it leaves out with the reason.
pub fn mock_file(evaluation: &Evaluation) -> (String, Vec<String>) {
    let mut writer = Writer { evaluation, blocks: Vec::new(), omissions: BTreeSet::new() };
    let mut owners: BTreeMap<(ModulePath, Address), Rc<Instance>> = BTreeMap::new();
    for assignment in evaluation.inputs.assignments.iter() {
        let (address, instances) = (&assignment.target.address, holders(evaluation, &assignment.target));
        match instances.unwrap_or_default() {
            _ if matches!(address.category, Category::Local | Category::Ephemeral) => {
                writer
                    .omit(assignment, &format!("such a file has no override for `{}`", address.category.block_kind()));
            }
            none if none.is_empty() => writer.omit(assignment, "no instance of its module is known"),
            all => owners.extend(all.into_iter().map(|instance| ((instance.path.clone(), address.clone()), instance))),
        }
    }
    for ((path, address), instance) in &owners {
        let outcome = match instance.module().declarations.get(address) {
            Some(Declaration::Resource(block) | Declaration::Module(block)) => {
                writer.block(instance, block).or(Err("it has no value apart from what it changes"))
            }
            _ => Err("it is no longer declared"),
        };
        outcome.unwrap_or_else(|reason| writer.omit(path.qualify(address), reason));
    }
    (writer.blocks.join("\n"), writer.omissions.into_iter().collect())
}

struct Writer<'a> {
    evaluation: &'a Evaluation,
    blocks: Vec<String>,
    omissions: BTreeSet<String>,
}

impl Writer<'_> {
    fn omit(&mut self, what: impl std::fmt::Display, reason: &str) {
        self.omissions.insert(format!("{what}: {reason}"));
    }

    fn block(&mut self, instance: &Rc<Instance>, block: &Repeatable) -> Result<(), Errors> {
        let (frame, assignments) = (Frame::new(self.evaluation, instance), &self.evaluation.inputs.assignments);
        let mut all = expand(&frame, block).map(|expansion| expansion.instances().to_vec()).unwrap_or_default();
        if all.is_empty() {
            let keys: BTreeSet<&Key> =
                assignments.to(&instance.path, &block.address).map(|to| &to.target.key).collect();
            let any = Each::any(if let Repetition::Count(_) = block.repetition { "count" } else { "for_each" }, 0);
            all.extend(keys.into_iter().map(|key| Each { key: key.clone(), ..any.clone() }));
        }
        let mut texts = Vec::new();
        for each in &all {
            texts.push((each.key.clone(), self.values(&frame.for_instance(each), block)?));
        }
        let is_for_every = assignments.to(&instance.path, &block.address).all(|to| to.target.key == Key::Single);
        if is_for_every && texts.iter().all(|(_, values)| *values == texts[0].1) {
            texts = texts.into_iter().take(1).map(|(_, values)| (Key::Single, values)).collect();
        }
        let written = texts.iter().filter(|(_, values)| !values.is_empty());
        self.blocks.extend(written.map(|(key, values)| override_block(&instance.path.at(&block.address, key), values)));
        Ok(())
    }

    /// The attributes of one instance that such a file can give, as they would be written.
    fn values(&mut self, frame: &Frame, block: &Repeatable) -> Result<Vec<(Text, String)>, Errors> {
        let (assignments, name) = (&self.evaluation.inputs.assignments, frame.instance.qualify(&block.address));
        let is_call = block.address.category == Category::Module;
        let schema = if is_call { None } else { self.evaluation.schema(block, &frame.instance.module())? };
        let object = with_assigned(frame, &block.address, schema.as_deref(), Value::dynamic())?;
        let set = object.open_attributes().cloned().unwrap_or_else(|| Value::object([]));
        let set = schema.iter().fold(set, |set, schema| schema.masked(&set));
        let is_concealed = |attribute: &Text| {
            assignments.to(&frame.instance.path, &block.address).any(|to| {
                to.formula.span().public_text().is_none()
                    && to.path.0.first().is_none_or(|step| *step == Step::Attribute(attribute.clone()))
            })
        };
        let mut values = Vec::new();
        for (attribute, value) in set.entries().unwrap_or_default() {
            let reason = match literal(value, schema.is_some()) {
                _ if value.contains_marks() || is_concealed(attribute) => "it is sensitive",
                _ if !is_call && !is_computed(block, schema.as_deref(), attribute) => {
                    "such a file fills only what the provider computes and the configuration leaves unset"
                }
                None => "it is not wholly known",
                Some(text) => {
                    values.push((attribute.clone(), text));
                    continue;
                }
            };
            self.omit(format!("{name}.{attribute}"), reason);
        }
        let module = if is_call { child_module(frame, block)? } else { None };
        if !values.is_empty() && module.is_some_and(|module| module.all(Category::Output).len() > values.len()) {
            self.omit(name, "`override_module` would make the outputs that are not set null");
            values.clear();
        }
        Ok(values)
    }
}

fn is_computed(block: &Repeatable, schema: Option<&Schema>, name: &str) -> bool {
    block.content.argument(name).is_none()
        && block.content.blocks.iter().all(|inner| inner.generated_kind() != name)
        && schema.is_none_or(|schema| schema.fields.get(name).is_some_and(|field| field.is_computed))
}

/// With a schema, types come back by themselves, and so do the unknown attributes of an object.
fn literal(value: &Value, has_schema: bool) -> Option<String> {
    let entries = |entries: &[(Text, Value)]| {
        let given = entries.iter().filter(|(_, part)| {
            !(has_schema && matches!(value, Value::Object(_)) && !part.is_known() && part.open_attributes().is_none())
        });
        let lines = given.map(|(key, part)| Some(format!("{} = {}", key_text(key), literal(part, has_schema)?)));
        let text = lines.collect::<Option<Vec<_>>>()?.join(", ");
        Some(if text.is_empty() { "{}".to_owned() } else { format!("{{ {text} }}") })
    };
    let text = match (value.items(), value.entries()) {
        (Some(items), _) => {
            format!("[{}]", items.iter().map(|item| literal(item, has_schema)).collect::<Option<Vec<_>>>()?.join(", "))
        }
        (_, Some(all)) => entries(all)?,
        _ => return value.is_known().then(|| value.literal()),
    };
    Some(match value.ty() {
        ty @ (Type::List(_) | Type::Set(_) | Type::Map(_)) if !has_schema => format!("to{}({text})", ty.keyword()),
        _ => text,
    })
}

fn key_text(key: &str) -> String {
    if is_identifier(key) && key != "for" { key.to_owned() } else { quote_hcl(key) }
}

fn override_block(target: &FullAddress, values: &[(Text, String)]) -> String {
    let (kind, argument, settings) = match target.address.category {
        Category::Module => ("module", "outputs", format!("target = {target}")),
        Category::Data => ("data", "values", format!("target = {target}")),
        _ => ("resource", "values", format!("target          = {target}\n  override_during = plan")),
    };
    let width = values.iter().map(|(name, _)| key_text(name).chars().count()).max().unwrap_or(0);
    let lines: String = values.iter().map(|(name, text)| format!("    {:width$} = {text}\n", key_text(name))).collect();
    format!("override_{kind} {{\n  {settings}\n  {argument} = {{\n{lines}  }}\n}}\n")
}
