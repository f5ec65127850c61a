//! The value of each variable, local and output that one file declares.

use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

use foldhash::HashSet;
use serde::Serialize;

use super::outcome::shown_type;
use super::problem::page_path;
use crate::config::{Address, Category, Declaration};
use crate::diagnostic::{Errors, Source};
use crate::resolve::{Evaluation, Instance};
use crate::session::{Console, Session};
use crate::syntax::parse_expression;
use crate::value::Value;

const LONGEST_VALUE: usize = 200;

#[derive(Default, Serialize)]
pub struct Values {
    instance: String,
    values: Vec<DeclaredValue>,
}

#[derive(Serialize)]
struct DeclaredValue {
    line: usize,
    name: String,
    text: String,
    r#type: String,
    question: Option<String>,
}

/// `None` if the files cannot be read. It leaves the session in the scope of the file's module, for completion.
pub fn in_file(session: &mut Session, root: &Path, path: &str) -> Option<Values> {
    session.limited(|console| find(console, root, path)).ok()
}

fn find(console: &mut Console, root: &Path, path: &str) -> Result<Values, Errors> {
    let evaluation = &console.evaluation;
    evaluation.inputs.configuration.fault.clone().unwrap_or_default().or(())?;
    let scoped = console.place().map_or_else(|_| evaluation.root.clone(), |place| place.instance.clone());
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let is_of_file = |instance: &Instance| page_path(root, &instance.module().folder) == folder;
    let Some(instance) = first_instance(evaluation, &scoped, is_of_file) else { return Ok(Values::default()) };

    // A declaration that the console has replaced still has its place in the file.
    let (module, mut values) = (instance.module(), Vec::new());
    let written = if instance.path.is_root() { &evaluation.inputs.configuration.root } else { &module };
    let mut in_file = None;
    for (address, declaration) in &written.declarations {
        let span = declaration.span();
        let is_shown = matches!(address.category, Category::Variable | Category::Local | Category::Output)
            && (in_file.as_ref() == Some(&span.source.name) || page_path(root, &span.source.name) == path);
        let Some(current) = module.declarations.get(address).filter(|_| is_shown) else { continue };
        in_file = Some(span.source.name.clone());
        match evaluation.value(&instance, address, current) {
            Ok(value) => values.push(DeclaredValue {
                line: span.line(),
                name: instance.qualify(address),
                text: value.literal_within(LONGEST_VALUE),
                r#type: shown_type(&value),
                question: question(&instance, &scoped, address, current, &value),
            }),
            Err(errors) if errors.is_fatal() => return Err(errors),
            Err(_) => {}
        }
    }
    let address = instance.path.to_string();
    console.set_scope(parse_expression(&Source::new("", address.as_str()).whole()).ok())?;
    Ok(Values { instance: address, values })
}

/// The console's own instance if that is wanted, and else the nearest to the root.
fn first_instance(
    evaluation: &Evaluation,
    scoped: &Rc<Instance>,
    is_wanted: impl Fn(&Instance) -> bool,
) -> Option<Rc<Instance>> {
    let (mut waiting, mut seen) = (VecDeque::from([scoped.clone(), evaluation.root.clone()]), HashSet::default());
    while let Some(instance) = waiting.pop_front() {
        if is_wanted(&instance) {
            return Some(instance);
        }
        let module = instance.module();
        if !seen.insert(module.folder.clone()) {
            continue;
        }
        for (_, declaration) in module.all(Category::Module) {
            if let Declaration::Module(call) = declaration
                && let Ok(children) = evaluation.children(&instance, call)
            {
                waiting.extend(children.instances.first().cloned());
            }
        }
    }
    None
}

/// What to enter in the console, which is in `scoped`, to see the value whole.
fn question(
    instance: &Rc<Instance>,
    scoped: &Rc<Instance>,
    address: &Address,
    declaration: &Declaration,
    value: &Value,
) -> Option<String> {
    match (declaration, Rc::ptr_eq(instance, scoped)) {
        // An output's formula would show what the output itself hides.
        (Declaration::Output(output), true) if !value.contains_marks() => {
            let span = output.value.span();
            Some(span.public_text()?.to_owned())
        }
        (Declaration::Output(_), false) if scoped.path.is_root() && instance.path.0.len() == 1 => {
            Some(instance.qualify(&address.name))
        }
        (Declaration::Variable(_) | Declaration::Local(_), true) => Some(address.to_string()),
        _ => None,
    }
}
