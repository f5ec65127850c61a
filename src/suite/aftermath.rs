//! What a run's assertions see once its plan or apply is over.

use std::cell::OnceCell;
use std::path::Path;

use super::gaps::blamed;
use super::variables::FileScope;
use super::walk::{Checkable, Progress, Walk};
use crate::config::{Address, Category, Declaration, Key};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::dialect::Dialect;
use crate::eval::trace::Trace;
use crate::eval::{self, Callee, Environment, Scope};
use crate::resolve::{Evaluation, Frame};
use crate::syntax::{Access, Formula, Reference};
use crate::value::{Reason, Text, Value};

pub struct Aftermath<'a> {
    walk: &'a Walk,
    file: &'a FileScope<'a>,
    frame: Frame<'a>,
    /// The outputs that an apply has taken from its plan.
    settled: Value,
    /// For what has a value although its condition failed.
    unchecked: OnceCell<Evaluation>,
}

impl<'a> Aftermath<'a> {
    pub fn new(walk: &'a Walk, file: &'a FileScope<'a>) -> Self {
        let frame = Frame::new(&walk.evaluation, &walk.evaluation.root);
        let settled = Value::object(walk.providers.settled_outputs(&walk.evaluation.root.path).unwrap_or_default());
        Self { walk, file, frame, settled, unchecked: OnceCell::new() }
    }

    /// What later runs see as `run.NAME`.
    pub fn outputs(&self) -> Value {
        let (evaluation, outline) = (&self.walk.evaluation, &self.walk.providers.cast.outline);
        let module = evaluation.root.module();
        Value::object(module.all(Category::Output).into_iter().map(|(address, output)| {
            let is_done = outline.declared(0, address).is_some_and(|node| self.walk.progress[node] == Progress::Done);
            let computed = || evaluation.value(&evaluation.root, address, output).ok();
            let value = is_done.then(|| self.settled.get(&address.name).cloned().or_else(computed)).flatten();
            let value = match value {
                Some(value) if self.walk.providers.cast.notes.is_traced => value,
                // With no trace, every unknown is one of Terraform's own.
                Some(value) => blamed(&value, || address.to_string(), Reason::SetByApply, &output.span()),
                None => left_unknown(&output.span()),
            };
            (address.name.clone(), value)
        }))
    }

    /// A broken reference is an error even where `try` or `?:` would skip it.
    pub fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        for reference in formula.expr.references() {
            self.lookup(reference, &formula.source.span(reference.root_range))?;
        }
        eval::evaluate(formula, self)
    }

    fn unchecked(&self) -> &Evaluation {
        self.unchecked.get_or_init(|| {
            let other =
                self.walk.evaluation.with(|inputs| (inputs.enforces_conditions, inputs.listener) = (false, None));
            if self.trace().is_some() { other.traced() } else { other }
        })
    }

    /// Whether the instance that a reference names, or the only one, was stopped before it was planned.
    fn was_refused(&self, address: &Address, key: Option<&Access>) -> bool {
        let key = key.and_then(Access::literal_key).and_then(Key::of).unwrap_or(Key::Single);
        let owner = Checkable::Declared(address.clone(), key.clone());
        self.walk.failures.iter().any(|failure| failure.is_in_root && failure.owner == owner)
            && !self.walk.providers.after.borrow().contains_key(&self.walk.evaluation.root.path.at(address, &key))
    }

    fn in_module(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        // Like an entry in the console, an assertion can read outputs.
        let read = |evaluation| {
            Frame { is_console_entry: reference.root == "output", ..Frame::new(evaluation, &evaluation.root) }
                .lookup(reference, root)
        };
        let node = self.walk.providers.cast.outline.referred_to(0, reference);
        let Some((node, (address, taken))) = node.zip(Address::of_reference(reference)) else {
            return read(&self.walk.evaluation);
        };
        let span = root.source.span(reference.range(taken));
        match (address.category, self.walk.progress_of(node)) {
            (Category::Output, Progress::Done) if let Some(planned) = self.settled.get(&address.name) => {
                Ok((planned.clone(), taken))
            }
            (_, Progress::Done) => read(&self.walk.evaluation),
            (Category::Output | Category::Module, _) => Ok((left_unknown(&span), taken)),
            // A variable has its value before its validations run.
            (Category::Variable, _) if self.walk.providers.cast.run().options.target.is_empty() => {
                read(self.unchecked())
            }
            (Category::Local, _) | (_, Progress::Left) => Err(not_evaluated(&address, span).into()),
            (Category::Variable, _) => read(self.unchecked()),
            _ if !self.was_refused(&address, reference.steps.get(taken)) => read(self.unchecked()),
            _ => Ok((left_unknown(&span), taken)),
        }
    }

    fn is_inside_check(&self, reference: Reference<'_>) -> bool {
        let module = self.walk.evaluation.root.module();
        let Some(Declaration::Resource(data)) =
            Address::of_reference(reference).and_then(|(address, _)| module.declarations.get(&address))
        else {
            return false;
        };
        module
            .blocks
            .iter()
            .any(|block| block.kind == "check" && block.body.blocks.iter().any(|inner| inner.header == data.span))
    }
}

fn not_evaluated(address: &Address, span: Span) -> Diagnostic {
    let error = Diagnostic::error(Code::UnknownInTest, format!("{address} was not evaluated")).at(span);
    error.note("it depends on an expected failure, or no target needs it")
}

fn left_unknown(span: &Span) -> Value {
    blamed(&Value::dynamic(), || span.text().to_owned(), Reason::SetByApply, span)
}

impl Scope for Aftermath<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let is_only_in_test = |name: &Text| self.walk.evaluation.root.module().variable(name).is_none();
        let refuse = |what: &str| {
            Err(Diagnostic::error(Code::NotAllowedHere, format!("an assertion cannot read {what}"))
                .at(root.clone())
                .into())
        };
        match (reference.root, reference.part(0)) {
            ("var", Some(name)) if is_only_in_test(name) => match self.walk.evaluation.inputs.assigned.get(name) {
                Some((value, _)) => Ok((value.clone(), 1)),
                // The module's own error has the better hint.
                None => self.file.lookup(reference, root).or_else(|errors| {
                    match errors.0.iter().any(|error| error.is(Code::Undeclared)) {
                        true => self.frame.lookup(reference, root),
                        false => Err(errors),
                    }
                }),
            },
            ("run", _) => self.file.lookup(reference, root),
            ("ephemeral", _) => refuse("an ephemeral resource"),
            ("check", _) => refuse("a check"),
            ("data", _) if self.is_inside_check(reference) => refuse("the data source of a check"),
            _ => self.in_module(reference, root),
        }
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        self.frame.function(name, span)
    }

    fn dialect(&self) -> Dialect {
        self.frame.dialect()
    }

    fn environment(&self) -> Environment<'_> {
        self.frame.environment()
    }

    fn watch(&self, path: &Path) {
        self.file.watch(path);
    }

    fn trace(&self) -> Option<&Trace> {
        self.walk.evaluation.trace()
    }
}
