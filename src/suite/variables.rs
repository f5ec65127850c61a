//! What `var` and `run` mean in a test file, and the values that a run gives its module.

use std::path::Path;

use foldhash::HashMap;

use super::file::{FileVariable, Run};
use super::gaps::{Gap, doubt};
use crate::config::{GivenValues, Module, Variable};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::dialect::Dialect;
use crate::eval::{Callee, Environment, Scope, evaluate};
use crate::functions;
use crate::limits::Limits;
use crate::objects::mocks::OutsideModules;
use crate::resolve::{Assigned, Inputs};
use crate::secrecy;
use crate::syntax::{Formula, Reference};
use crate::value::convert::apply_constraint;
use crate::value::text::quoted;
use crate::value::{Text, Type, Value};

pub struct FileScope<'a> {
    pub outside: OutsideModules<'a>,
    /// From the environment, flags and tfvars files.
    pub given: &'a GivenValues,
    /// The file's own, so far.
    pub variables: Assigned,
    /// Of each run so far. `None` if it did not get that far.
    pub outputs: HashMap<Text, Option<Value>>,
    /// Why the value of a file's variable is in doubt.
    doubts: HashMap<Text, Errors>,
    pub limits: &'a Limits,
    dialect: Dialect,
}

impl<'a> FileScope<'a> {
    pub fn new(inputs: &'a Inputs, given: &'a GivenValues) -> Self {
        let (outside, (variables, outputs, doubts)) = (OutsideModules(&inputs.configuration.files), Default::default());
        Self {
            outside,
            given,
            variables,
            outputs,
            doubts,
            limits: &inputs.limits,
            dialect: inputs.configuration.dialect(),
        }
    }

    /// A broken or unknown reference is an error even where `try` or `?:` would skip it.
    fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        for reference in formula.expr.references() {
            let (value, taken) = self.lookup(reference, &formula.source.span(reference.root_range))?;
            check_part(&value, reference, taken, formula.source.span(reference.range(usize::MAX)))?;
        }
        evaluate(formula, self)
    }

    pub fn define(&mut self, name: &Text, variable: &FileVariable) -> Result<(), Errors> {
        match self.limits.run(|| self.value_of(name, variable)) {
            Ok(defined) => drop(self.variables.insert(name.clone(), defined)),
            Err(doubts) if doubts.0.iter().all(|doubt| doubt.is(Code::Undecided)) => {
                drop(self.doubts.insert(name.clone(), doubts))
            }
            Err(errors) => return Err(errors),
        }
        Ok(())
    }

    fn own(&self, name: &Text) -> Option<Result<(Value, Span), Errors>> {
        self.variables.get(name).cloned().map(Ok).or_else(|| self.doubts.get(name).cloned().map(Err))
    }

    fn value_of(&self, name: &Text, variable: &FileVariable) -> Result<(Value, Span), Errors> {
        Ok(match variable {
            FileVariable::Set(formula) => (self.evaluate(formula)?, formula.span()),
            FileVariable::Declared(variable) => {
                let given = self.given_to(variable)?.filter(|(value, _)| variable.is_nullable || !value.is_null());
                let (value, span) = given.or_else(|| variable.default.clone()).ok_or_else(|| unset(variable))?;
                let converted = apply_constraint(&value.with_marks(&variable.marks()), variable.constraint(), None);
                let converted =
                    converted.map_err(|mismatch| mismatch.report(&format!("var.{name}"), Some(span.clone())))?;
                (converted.unmark().0, span)
            }
        })
    }

    /// The values of a run's own variables, and of those of its module that have one.
    pub fn assigned(&self, run: &Run, module: &Module) -> Result<Assigned, Errors> {
        let (mut assigned, mut errors) = (Assigned::new(), Errors::default());
        for argument in &run.variables.arguments {
            let value = self.evaluate(&argument.value).or_else(|errors| match self.dialect {
                Dialect::Terraform => Err(errors),
                Dialect::OpenTofu => self.with_defaults(module).evaluate(&argument.value),
            });
            let value = errors.keep(value).unwrap_or_else(Value::dynamic);
            assigned.insert(argument.name.clone(), (value, argument.value.span()));
        }
        for variable in module.variables().filter(|variable| run.variables.argument(&variable.name).is_none()) {
            let found = self.own(&variable.name).map_or_else(|| self.given_to(variable), |own| own.map(Some));
            match errors.keep(found) {
                Some(Some(found)) => drop(assigned.insert(variable.name.clone(), found)),
                Some(None) if variable.default.is_none() => {
                    errors.add(unset(variable).note(format!("in run.{}", run.name)))
                }
                _ => {}
            }
        }
        errors.or(assigned)
    }

    /// In OpenTofu a run's variables can also read the module's defaults.
    fn with_defaults(&self, module: &Module) -> Self {
        let defaults =
            module.variables().filter_map(|variable| Some((variable.name.clone(), variable.default.clone()?)));
        let unset = defaults.filter(|(name, _)| self.own(name).is_none() && self.given.winner(name).is_none());
        let (variables, outputs, doubts) =
            (unset.chain(self.variables.clone()).collect(), self.outputs.clone(), self.doubts.clone());
        Self { outside: OutsideModules(self.outside.0), variables, outputs, doubts, ..*self }
    }

    fn given_to(&self, variable: &Variable) -> Result<Option<(Value, Span)>, Errors> {
        secrecy::in_supplies(variable, self.given.spans(&variable.name));
        self.given.winner(&variable.name).map(|input| Ok((input.value(variable)?, input.span()))).transpose()
    }

    fn variable(&self, name: &Text, span: Span) -> Result<Value, Errors> {
        if let Some(own) = self.own(name) {
            return Ok(own?.0);
        }
        // With nothing to declare it, text from outside is an expression.
        let undeclared = Variable { ty: Some(Type::Any), ..Variable::named(name.clone(), span.clone())? };
        let (value, _) = self.given_to(&undeclared)?.ok_or_else(|| {
            let error = Diagnostic::error(Code::Undeclared, format!("var.{name} has no value here")).at(span);
            let error =
                error.note("a test file sees its own top-level variables and those from outside, but no defaults");
            error.suggest("var.", name, self.variables.keys().map(Text::as_str))
        })?;
        Ok(value)
    }
}

fn unset(variable: &Variable) -> Diagnostic {
    let error = Diagnostic::error(Code::MissingArgument, format!("var.{} has no value and no default", variable.name));
    error.at(variable.span.clone()).hint("set it in a `variables` block, with -var or in a tfvars file")
}

/// The part of a value that a reference names must be known and, in a run's outputs, must exist.
fn check_part(value: &Value, reference: Reference<'_>, taken: usize, span: Span) -> Result<(), Diagnostic> {
    let steps = reference.steps[taken..].iter();
    let mut keys = steps.map_while(|step| step.attribute().map(Text::as_str).or_else(|| step.literal_key()?.as_str()));
    match keys.try_fold(value, |part, key| part.bare().get(key).ok_or((part, key))) {
        Err((part, key)) if reference.root == "run" && part.is_known() && !part.ty().is_sequence() => {
            Err(Diagnostic::error(Code::MissingKey, format!("there is no {} here", quoted(key))).at(span))
        }
        Ok(part) | Err((part, _)) if part.is_wholly_known() => Ok(()),
        Ok(part) | Err((part, _)) if let Some(gap) = Gap::behind(part) => Err(gap.doubt("this", &span)),
        _ => {
            let error = Diagnostic::error(
                Code::UnknownInTest,
                "this is not known, as its run did not create what it comes from",
            );
            Err(error.at(span).hint("give that run `command = apply`"))
        }
    }
}

impl Scope for FileScope<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let span = root.source.span(reference.range(1));
        let value = match (reference.root, reference.part(0)) {
            ("var", Some(name)) => self.variable(name, span)?,
            ("run", Some(name)) => match self.outputs.get(name) {
                Some(outputs) => {
                    outputs.clone().ok_or_else(|| doubt(format!("the outputs of run.{name} are not known"), &span))?
                }
                None => {
                    let error = Diagnostic::error(Code::Undeclared, format!("there is no earlier run.{name}")).at(span);
                    return Err(error.suggest("run.", name, self.outputs.keys().map(Text::as_str)).into());
                }
            },
            _ => {
                let summary = "outside an assertion, a test file can refer only to `var.NAME` and `run.NAME`";
                return Err(Diagnostic::error(Code::NotAllowedHere, summary).at(span).into());
            }
        };
        Ok((value, 1))
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        let callee = self.outside.function(name, span)?;
        Ok(functions::find_in(self.dialect, name).map_or(callee, Callee::BuiltIn))
    }

    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn environment(&self) -> Environment<'_> {
        self.outside.environment()
    }

    fn watch(&self, path: &Path) {
        self.outside.watch(path);
    }
}
