//! What the left side of an assignment names, going by the declarations alone.

use std::rc::Rc;

use super::{Assignment, fitting};
use crate::config::{Address, Category, Declaration, FullAddress, Key, Module, Repeatable, Repetition};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::objects::Schema;
use crate::resolve::frame::Frame;
use crate::resolve::instance::{Each, Instance};
use crate::resolve::sources::child_module;
use crate::resolve::{Evaluation, undeclared};
use crate::secrecy;
use crate::syntax::{Access, AccessKind, Formula, Reference};
use crate::value::{Path, Step, Text};

pub struct Target {
    pub address: FullAddress,
    pub path: Path,
    pub declaration: Declaration,
    pub schema: Option<Rc<Schema>>,
    /// For a call, the module, if it is installed.
    pub module: Option<Rc<Module>>,
    pub span: Span,
}

impl Target {
    /// `written` starts in the module instance `from`.
    pub fn find(evaluation: &Evaluation, from: &Rc<Instance>, written: &Formula) -> Result<Self, Errors> {
        let at = |range| written.source.span(range);
        let not_settable = || {
            let summary = "only a variable, a local, or a part of a resource, data source or module call can be set";
            Diagnostic::error(Code::Address, summary).at(written.span())
        };
        let is_declarable = |found: &Reference| !matches!(found.root, "path" | "terraform" | "each" | "count" | "self");
        let (mut instance, mut reference) =
            (from.clone(), written.expr.as_reference().filter(is_declarable).ok_or_else(not_settable)?);
        // An instance holds its parent weakly.
        let mut parents = Vec::new();
        loop {
            let module = instance.module();
            let found = Address::of_reference(reference)
                .and_then(|(address, taken)| Some((module.declarations.get_key_value(&address)?, taken)));
            let Some(((address, declaration), taken)) = found else {
                let error = || undeclared::error(&instance, reference, &at(reference.root_range), true).into();
                return Err(evaluation.inputs.configuration.fault.clone().unwrap_or_else(error));
            };
            let (mut schema, mut child, mut key, mut rest) = (None, None, Key::Single, &reference.steps[taken..]);
            match declaration {
                Declaration::Local(_) if rest.is_empty() => {}
                Declaration::Resource(block) => {
                    (key, rest) = key_of(block, rest, written)?;
                    schema = evaluation.schema(block, &module)?;
                }
                Declaration::Module(call) => {
                    (key, rest) = key_of(call, rest, written)?;
                    child = child_module(&Frame::new(evaluation, &instance), call)?;
                    if let Some(inner) = inside(call, child.as_deref(), rest, &written.span())?
                        && let Some(child) = &child
                    {
                        let next = instance.child(call, child, Each { key, ..Each::SINGLE });
                        parents.push(std::mem::replace(&mut instance, next));
                        reference = inner;
                        continue;
                    }
                }
                _ => return Err(not_settable().into()),
            }
            let steps = rest.iter().enumerate().map(|(position, step)| step_of(step, position, at(step.range)));
            let (address, path) = (instance.path.at(address, &key), Path(steps.collect::<Result<_, _>>()?));
            return Ok(Self {
                address,
                path,
                declaration: declaration.clone(),
                schema,
                module: child,
                span: written.span(),
            });
        }
    }

    /// Refuses an attribute or output that does not exist, and hides the formula of one that is secret.
    pub fn admit(&self, assignment: &Assignment) -> Result<(), Diagnostic> {
        let name = match assignment.path.0.first() {
            Some(Step::Attribute(name)) => Some(name),
            _ => None,
        };
        secrecy::in_assignment(
            &assignment.formula,
            name.map(Text::as_str),
            self.schema.as_deref(),
            self.module.as_deref(),
        );
        match (name, &self.schema, &self.module) {
            (Some(name), Some(schema), _) => fitting::field(assignment, schema, name, false).map(drop),
            (Some(name), _, Some(module)) => output(module, name, &self.address.address, &self.span).map(drop),
            _ => Ok(()),
        }
    }
}

pub fn output<'a>(module: &'a Module, name: &Text, call: &Address, span: &Span) -> Result<&'a Declaration, Diagnostic> {
    module.declarations.get(&Address::new(Category::Output, name.clone())).ok_or_else(|| {
        let outputs = module.all(Category::Output);
        let error = Diagnostic::error(Code::Undeclared, format!("{call} has no output `{name}`")).at(span.clone());
        error.suggest("", name, outputs.iter().map(|(output, _)| output.name.as_str()))
    })
}

/// The steps after a call as a reference within its module, unless they name an output.
fn inside<'a>(
    call: &Repeatable,
    module: Option<&Module>,
    steps: &'a [Access],
    span: &Span,
) -> Result<Option<Reference<'a>>, Diagnostic> {
    let Some((first, steps)) = steps.split_first() else { return Ok(None) };
    let Some(root) = first.attribute() else { return Ok(None) };
    let inner = Reference { root, root_range: first.range, steps };
    let Some((address, _)) = Address::of_reference(inner) else { return Ok(None) };
    let Some(module) = module else {
        if Category::of_root(root).is_none() {
            return Ok(None);
        }
        let summary = format!("{} is not installed, so only its outputs can be set", call.address);
        let error = Diagnostic::error(Code::ModuleNotInstalled, summary).at(span.clone());
        return Err(error.hint("run `terraform init`, or stand a folder in for it with -module SOURCE=FOLDER"));
    };
    let is_output = module.declarations.contains_key(&Address::new(Category::Output, root.clone()));
    Ok((module.declarations.contains_key(&address) || !is_output).then_some(inner))
}

fn key_of<'a>(block: &Repeatable, steps: &'a [Access], written: &Formula) -> Result<(Key, &'a [Access]), Diagnostic> {
    let Some((first, literal)) = steps.first().and_then(|first| Some((first, first.literal_key()?))) else {
        return Ok((Key::Single, steps));
    };
    let fault = match (&block.repetition, Key::of(literal)) {
        (Repetition::Count(_), Some(key @ Key::Index(_))) | (Repetition::ForEach(_), Some(key @ Key::Name(_))) => {
            return Ok((key, &steps[1..]));
        }
        (Repetition::Once, Some(Key::Name(_))) => return Ok((Key::Single, steps)),
        (Repetition::Once, _) => "has no `count` or `for_each`, so it takes no key",
        (Repetition::Count(_), _) => "has `count`, so its keys are whole numbers",
        (Repetition::ForEach(_), _) => "has `for_each`, so its keys are strings",
    };
    Err(Diagnostic::error(Code::Address, format!("{} {fault}", block.address)).at(written.source.span(first.range)))
}

fn step_of(step: &Access, position: usize, span: Span) -> Result<Step, Diagnostic> {
    match (&step.kind, step.literal_key().and_then(Key::of)) {
        (AccessKind::Attribute(name), _) => Ok(Step::Attribute(name.clone())),
        (_, Some(Key::Name(name))) => Ok(Step::Attribute(name)),
        (_, Some(Key::Index(index))) if position > 0 => Ok(Step::Index(index)),
        _ => {
            let error = Diagnostic::error(Code::Address, "an assignment takes only keys that are written out").at(span);
            Err(error.hint("an address without a key means every instance, and the value may use `each` and `count`"))
        }
    }
}
