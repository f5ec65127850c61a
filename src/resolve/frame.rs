//! What names mean at one spot in a configuration.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::instance::{Each, Instance};
use super::{Evaluation, Mode, context, lookup, undeclared};
use crate::config::{Address, Category, Declaration};
use crate::diagnostic::{Code, Diagnostic, Errors, Range, Source, Span};
use crate::dialect::Dialect;
use crate::eval::trace::Trace;
use crate::eval::{self, Callee, Environment, Scope};
use crate::objects::Site;
use crate::syntax::{Formula, Reference};
use crate::value::{Text, Value};

#[derive(Clone)]
pub struct Frame<'a> {
    pub evaluation: &'a Evaluation,
    pub instance: &'a Rc<Instance>,
    pub each: &'a Each,
    /// `self`, and the iterators of `dynamic` blocks.
    pub extras: &'a [(Text, Value)],
    /// A variable under validation, which reads itself as it stands.
    pub validated: Option<(&'a Text, &'a Value)>,
    /// The expression was entered in the console, rather than written in a block.
    pub is_console_entry: bool,
}

impl<'a> Frame<'a> {
    pub fn new(evaluation: &'a Evaluation, instance: &'a Rc<Instance>) -> Self {
        Self { evaluation, instance, each: Each::single(), extras: &[], validated: None, is_console_entry: false }
    }

    pub fn for_instance(&self, each: &'a Each) -> Self {
        Self { each, ..self.clone() }
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        self.resolve_references(formula)?;
        self.evaluate_resolved(formula)
    }

    /// Out of line, so that its frame is not on the stack once for each link of a chain.
    #[inline(never)]
    fn evaluate_resolved(&self, formula: &Formula) -> Result<Value, Errors> {
        eval::evaluate(formula, self).map_err(|errors| errors.map(|error| self.located(error)))
    }

    /// A reference that is undeclared, circular or broken is an error even where `try` or `?:` would skip it.
    #[inline]
    pub fn resolve_references(&self, formula: &Formula) -> Result<(), Errors> {
        let references = formula.expr.references();
        if references.is_empty() { Ok(()) } else { self.resolve_each(references, formula) }
    }

    fn resolve_each(&self, references: Vec<Reference<'_>>, formula: &Formula) -> Result<(), Errors> {
        const MOST_PASSED_ON: usize = 20;
        let (mut errors, earlier_events) = (Errors::default(), self.trace().map_or(0, Trace::len));
        for reference in references {
            errors.keep(self.lookup(reference, &formula.source.span(reference.root_range)));
            if errors.is_fatal() {
                break;
            }
            // Errors pass down a chain of references, and would pile up along it.
            if errors.0.len() >= MOST_PASSED_ON {
                errors.0.truncate(MOST_PASSED_ON);
                break;
            }
        }
        self.trace().inspect(|trace| trace.truncate(earlier_events));
        errors.or(())
    }

    /// Resolves what a `depends_on` names, if the inputs ask for that.
    pub fn follow(&self, depends_on: Option<&Formula>) -> Result<(), Errors> {
        let followed = depends_on.filter(|_| self.evaluation.inputs.follows_depends_on);
        followed.map_or(Ok(()), |formula| self.resolve_references(formula))
    }

    /// Says which module instance an error arose in, as its file may serve several.
    pub fn located(&self, error: Diagnostic) -> Diagnostic {
        if self.instance.path.is_root() || self.is_console_entry {
            error
        } else {
            error.note(format!("in {}", self.instance.path))
        }
    }

    fn declared(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let module = self.instance.module();
        let found = Address::of_reference(reference).and_then(|(address, taken)| {
            let (address, declaration) = module.declarations.get_key_value(&address)?;
            (address.category != Category::Output || self.is_console_entry).then_some((address, declaration, taken))
        });
        let Some((address, declaration, taken)) = found else { return Err(self.undeclared(reference, root)) };
        match declaration {
            Declaration::Variable(_) if let Some((_, own)) = self.validated.filter(|own| *own.0 == address.name) => {
                return Ok((own.clone(), taken));
            }
            Declaration::Module(call) if matches!(self.evaluation.inputs.mode, Mode::State | Mode::Plan) => {
                return lookup::module_call(self.evaluation, self.instance, call, reference);
            }
            Declaration::Resource(block) => {
                let schema = self.evaluation.schema(block, &module)?;
                lookup::check_resource_reference(block, schema.as_deref(), reference, taken, root)
                    .map_err(|error| self.located(error))?;
            }
            _ => {}
        }
        Ok((self.evaluation.value(self.instance, address, declaration)?, taken))
    }

    #[cold]
    fn undeclared(&self, reference: Reference<'_>, root: &Span) -> Errors {
        let error = || self.located(undeclared::error(self.instance, reference, root, self.is_console_entry)).into();
        self.evaluation.inputs.configuration.fault.clone().unwrap_or_else(error)
    }
}

impl Scope for Frame<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let at_prompt = if self.is_console_entry { &*self.evaluation.inputs.names_at_prompt } else { &[] };
        if let Some((_, value)) = self.extras.iter().rev().chain(at_prompt).find(|(name, _)| name == reference.root) {
            return Ok((value.clone(), 0));
        }
        if self.evaluation.inputs.mode == Mode::Static {
            lookup::refuse_if_dynamic(reference, root).map_err(|error| self.located(error))?;
        }
        match reference.root {
            name if matches!(name, "path" | "count" | "each") || self.dialect().own_roots().contains(&name) => {
                let value =
                    context::value(self.evaluation, self.instance, self.each, reference, root, self.is_console_entry);
                Ok((value.map_err(|error| self.located(error))?, 1))
            }
            "self" => Err(Diagnostic::error(
                Code::Reference,
                "`self` exists only in a resource's postconditions and provisioners",
            )
            .at(root.clone())
            .into()),
            _ => {
                let (value, taken) = self.declared(reference, root)?;
                Ok((if self.each.is_stand_in { Value::dynamic() } else { value }, taken))
            }
        }
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        context::function(self.evaluation, self.instance, name, span, self.is_console_entry)
    }

    fn environment(&self) -> Environment<'_> {
        let inputs = &self.evaluation.inputs;
        let files = &inputs.configuration.files;
        let planned_at = (inputs.mode != Mode::State).then_some(inputs.planned_at);
        let is_planning = planned_at.is_some() && !inputs.is_applying && inputs.mode != Mode::Static;
        Environment { host: &*files.host, folder: &files.base, is_planning, planned_at }
    }

    fn watch(&self, path: &Path) {
        // The value of an entry is not kept, so it cannot go stale.
        if !self.is_console_entry {
            self.evaluation.watch(path);
        }
    }

    fn chose(&self, source: &Arc<Source>, condition: Range, choice: bool) {
        self.evaluation.inputs.listener.iter().for_each(|listener| listener.chose(source, condition, choice));
    }

    fn put_off(&self, function: Option<&str>, operand: &Value, span: &Span) {
        self.evaluation.inputs.listener.iter().for_each(|listener| listener.put_off(function, operand, span));
    }

    fn dialect(&self) -> Dialect {
        self.evaluation.inputs.configuration.dialect()
    }

    fn records_terms(&self) -> bool {
        self.evaluation.inputs.records_terms
    }

    fn trace(&self) -> Option<&Trace> {
        self.evaluation.trace()
    }
}

impl Site for Frame<'_> {
    fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        Frame::evaluate(self, formula)
    }
}
