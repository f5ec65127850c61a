//! Declarations for all that a state or plan holds, so that a folder with no configuration can explore it.
//! Each block is empty but for its instances. A module's resources are its outputs, so a full address is an expression.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::snapshot::SavedVariable;
use crate::config::{
    Address, Category, Declaration, FullAddress, Key, Module, Output, Repeatable, Variable, declare, join,
};
use crate::diagnostic::{Errors, Source};
use crate::dialect::Dialect;
use crate::syntax::{Formula, parse_body};
use crate::value::text::is_identifier;
use crate::value::{Text, Type, Value};

const SOURCE_NAME: &str = "<state or plan>";
/// The local or variable from which a module instance's blocks take their instances.
const INSTANCES: &str = "instances";

/// The blocks of a module, over all of its instances.
#[derive(Default)]
struct Blocks(BTreeMap<Address, (Key, Blocks)>);

/// The instances of each block in one module instance.
#[derive(Default)]
struct Instances(BTreeMap<Address, BTreeMap<Key, Instances>>);

/// Whether the block says nothing of its arguments, so that it cannot be planned.
pub fn is_outlined(block: &Repeatable) -> bool {
    *block.span.source.name == *SOURCE_NAME
}

/// The root module, and then those below it.
pub fn outline(
    addresses: &[FullAddress],
    outputs: Vec<(Text, Value)>,
    variables: &[SavedVariable],
) -> Result<Vec<Module>, Errors> {
    let (mut blocks, mut instances, mut modules) = (Blocks::default(), Instances::default(), Vec::new());
    for FullAddress { module, address, key } in addresses {
        if !is_identifier(&address.resource_type) || !is_identifier(&address.name) {
            continue;
        }
        let calls = module.0.iter().map(|(name, key)| (Address::new(Category::Module, name.clone()), key));
        let (mut blocks, mut instances) = (&mut blocks, &mut instances);
        for (address, key) in calls.chain([(address.clone(), key)]) {
            blocks = &mut blocks.0.entry(address.clone()).or_insert_with(|| (key.clone(), Blocks::default())).1;
            instances = instances.0.entry(address).or_default().entry(key.clone()).or_default();
        }
    }
    blocks.add_modules(".", &mut modules)?;
    let (declarations, span) = (&mut modules[0].declarations, Source::new(SOURCE_NAME, "").whole());
    if blocks.0.iter().any(|(address, (key, _))| address.category == Category::Module || *key != Key::Single) {
        let formula = Formula::literal(instances.value(&blocks), &span);
        declarations.insert(Address::new(Category::Local, INSTANCES.into()), Declaration::Local(formula));
    }
    for (name, value) in outputs {
        let (marks, value) = (value.marks(), Formula::literal(value, &span));
        let output =
            Output { span: span.clone(), value, ty: Type::Any, marks, preconditions: vec![], depends_on: None };
        declarations.insert(Address::new(Category::Output, name), Declaration::Output(output.into()));
    }
    for SavedVariable { name, is_sensitive, .. } in variables {
        let variable = Variable { is_sensitive: *is_sensitive, ..Variable::named(name.clone(), span.clone())? };
        declarations.insert(Address::new(Category::Variable, name.clone()), Declaration::Variable(variable.into()));
    }
    Ok(modules)
}

impl Blocks {
    fn add_modules(&self, folder: &str, modules: &mut Vec<Module>) -> Result<(), Errors> {
        let text = if folder == "." { self.text("local") } else { self.text("var") + &self.interface() };
        let mut module = Module::empty(folder, Dialect::default());
        module.real_path = Some(folder.into());
        module.declarations = declare(&parse_body(&Source::new(SOURCE_NAME, text))?.blocks, &[], &mut module.remarks)?;
        modules.push(module);
        let mut calls = self.0.iter().filter(|(address, _)| address.category == Category::Module);
        calls.try_for_each(|(call, (_, inner))| {
            crate::limits::with_stack(|| inner.add_modules(&join(folder, &call.to_string()), modules))
        })
    }

    fn text(&self, holder: &str) -> String {
        let mut text = String::new();
        for (address @ Address { category, resource_type, name }, (key, _)) in &self.0 {
            let own = format!("{holder}.{INSTANCES}[\"{address}\"]");
            let (repetition, inner) = match key {
                Key::Single => (String::new(), format!("{own}[0]")),
                Key::Index(_) => (format!("  count = length({own})\n"), format!("{own}[count.index]")),
                Key::Name(_) => (format!("  for_each = {own}\n"), "each.value".to_owned()),
            };
            let _ = match category {
                Category::Module => writeln!(
                    text,
                    "module \"{name}\" {{\n{repetition}  source = \"./{address}\"\n  {INSTANCES} = {inner}\n}}"
                ),
                _ => writeln!(text, "{} \"{resource_type}\" \"{name}\" {{\n{repetition}}}", category.block_kind()),
            };
        }
        text
    }

    /// An output for each resource type, and for `data` and `module`.
    fn interface(&self) -> String {
        let mut roots = BTreeMap::<&str, BTreeMap<&str, String>>::new();
        for address @ Address { category, resource_type, name } in self.0.keys() {
            let (root, group) = match category {
                Category::Resource => (resource_type.as_str(), ""),
                _ => (category.root(), resource_type.as_str()),
            };
            let _ = write!(roots.entry(root).or_default().entry(group).or_default(), "\"{name}\" = {address}, ");
        }
        let outputs = roots.into_iter().map(|(root, groups)| {
            let items = groups.into_iter().map(|(group, items)| match group {
                "" => items,
                _ => format!("\"{group}\" = {{ {items}}}, "),
            });
            format!("output \"{root}\" {{ value = {{ {}}} }}\n", items.collect::<String>())
        });
        format!("variable \"{INSTANCES}\" {{}}\n{}", outputs.collect::<String>())
    }
}

impl Instances {
    /// For each block, a tuple or object with the same for each of its instances.
    fn value(&self, blocks: &Blocks) -> Value {
        let (no_keys, no_instances) = (BTreeMap::new(), Self::default());
        Value::object(blocks.0.iter().map(|(address, (sample, inner))| {
            let keys = self.0.get(address).unwrap_or(&no_keys);
            let at = |key: &Key| crate::limits::with_stack(|| keys.get(key).unwrap_or(&no_instances).value(inner));
            let all = match sample {
                Key::Single => Value::tuple([at(sample)]),
                Key::Index(_) => {
                    let last =
                        keys.keys().rev().find_map(|key| if let Key::Index(last) = key { Some(*last) } else { None });
                    let length = last.map_or(0, |last| last.min(crate::limits::INSTANCES) + 1);
                    Value::tuple((0..length).map(|index| at(&Key::Index(index))))
                }
                Key::Name(_) => Value::object(keys.keys().filter_map(|key| match key {
                    Key::Name(name) => Some((name.clone(), at(key))),
                    _ => None,
                })),
            };
            (address.to_string().into(), all)
        }))
    }
}
