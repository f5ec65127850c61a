//! Values for root variables: the environment, tfvars files and flags, in Terraform's order.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::files::Files;
use super::{Module, Variable, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors, Source, Span};
use crate::eval::{Constant, evaluate};
use crate::syntax::{Formula, parse_body, parse_expression, parse_json_body};
use crate::value::text::quoted;
use crate::value::{Text, Type, Value, json};
use crate::{limits, secrecy};

/// One `-var` or `-var-file`, or one value in a saved plan.
#[derive(Clone, Debug)]
pub enum Given {
    Text { name: String, text: String },
    File(String),
    Json { file: String, name: String, json: String },
}

pub enum Input {
    Environment(Span),
    Flag(Span),
    File(Formula),
}

impl Input {
    pub fn span(&self) -> Span {
        match self {
            Self::Environment(span) | Self::Flag(span) => span.clone(),
            Self::File(formula) => formula.span(),
        }
    }

    /// The value before conversion. The declared type decides whether text is a string or an expression.
    pub fn value(&self, variable: &Variable) -> Result<Value, Errors> {
        let place = format!("a value for var.{}", variable.name);
        match self {
            Self::File(formula) => evaluate(formula, &Constant { place: &place }),
            _ if variable.ty.as_ref().is_none_or(Type::is_primitive) => Ok(Value::string(self.span().text())),
            _ => {
                let ty = variable.constraint().keyword();
                let note =
                    format!("the type of var.{} is `{ty}`, so this text is read as an expression", variable.name);
                let formula = parse_expression(&self.span()).map_err(Errors::from);
                let value = formula.and_then(|formula| evaluate(&formula, &Constant { place: &place }));
                value.map_err(|errors| errors.map(|error| error.note(&note)))
            }
        }
    }
}

/// For each name, all that was given for it, weakest first.
#[derive(Default)]
pub struct GivenValues(BTreeMap<Text, Vec<Input>>);

impl GivenValues {
    pub fn gather(
        files: &Files,
        environment: &[(String, String)],
        given: &[Given],
        root: &Module,
    ) -> Result<Self, Errors> {
        let mut inputs = Self::default();
        for (key, text) in environment {
            if let Some(name) = key.strip_prefix("TF_VAR_") {
                inputs.add(name, Input::Environment(Source::new(key.as_str(), text).whole()));
            }
        }
        let names = files.list(".", |name| name.contains(".tfvars"))?;
        let usual = names.iter().filter(|name| matches!(name.as_str(), "terraform.tfvars" | "terraform.tfvars.json"));
        let automatic =
            names.iter().filter(|name| name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json"));
        let found: Vec<Given> = usual.chain(automatic).cloned().map(Given::File).collect();
        for given in found.iter().chain(given) {
            match given {
                Given::File(name) => {
                    let source = files.read(name)?;
                    inputs.add_file(&source).inspect_err(|_| secrecy::in_broken_values(&source, &files.secrets))?
                }
                Given::Json { file, name, json } => {
                    // The decoder's own message could quote a key from a secret.
                    let unfit = |_| Diagnostic::error(Code::State, format!("cannot read var.{name} from {file}"));
                    let value = json::decode(json).map_err(unfit)?;
                    inputs.add(name, Input::File(Formula::literal(value, &Source::new(file.as_str(), json).whole())));
                }
                Given::Text { name, text } => {
                    inputs.add(name, Input::Flag(Source::new(format!("-var {name}"), text).whole()))
                }
            }
        }
        root.variables().for_each(|variable| secrecy::in_supplies(variable, inputs.spans(&variable.name)));
        Ok(inputs)
    }

    /// These values alone.
    pub fn written(values: impl Iterator<Item = (Text, Formula)>) -> Self {
        Self(values.map(|(name, formula)| (name, vec![Input::File(formula)])).collect())
    }

    fn add(&mut self, name: &str, input: Input) {
        self.0.entry(name.into()).or_default().push(input);
    }

    fn add_file(&mut self, source: &Arc<Source>) -> Result<(), Errors> {
        let is_json = source.name.ends_with(".json");
        let body = if is_json { parse_json_body(source, &layouts::VALUES_FILE) } else { parse_body(source) };
        let mut errors = Errors::default();
        let body = errors.keep(body).unwrap_or_default();
        layouts::VALUES_FILE.check(&body, "a file of variable values", &mut errors);
        body.arguments.into_iter().for_each(|argument| self.add(&argument.name, Input::File(argument.value)));
        errors.or(())
    }

    pub fn winner(&self, name: &str) -> Option<&Input> {
        self.0.get(name)?.last()
    }

    /// Whether another reading gives a variable its value by the same text in the same place.
    pub fn gives_the_same(&self, other: &Self, name: &str) -> bool {
        let [ours, theirs] = [self, other].map(|given| given.winner(name).map(Input::span));
        let identity = |span: &Span| (span.source.name.clone(), span.range);
        ours.as_ref().map(identity) == theirs.as_ref().map(identity)
            && ours.as_ref().map(Span::text) == theirs.as_ref().map(Span::text)
            && match (self.winner(name), other.winner(name)) {
                // The value of a test's variable is not its text.
                (Some(Input::File(ours)), Some(Input::File(theirs))) => ours.expr.literal() == theirs.expr.literal(),
                _ => true,
            }
    }

    /// Where all that was given for a variable is written.
    pub fn spans(&self, name: &str) -> impl Iterator<Item = Span> {
        self.0.get(name).into_iter().flatten().map(Input::span)
    }

    /// An error for each `-var`, and a warning for each tfvars entry, that names no variable.
    /// They quote nothing, since the variable that is meant may be sensitive.
    pub fn unclaimed(&self, root: &Module, is_claimed: impl Fn(&Text) -> bool) -> (Errors, Vec<Diagnostic>) {
        let (mut errors, mut warnings) = (Errors::default(), Vec::new());
        let declared: Vec<&str> = root.variables().map(|known| known.name.as_str()).collect();
        for (name, inputs) in self.0.iter().filter(|(name, _)| !is_claimed(name)) {
            let summary =
                |giver: &str| format!("{giver} sets {}, but no variable of that name is declared", quoted(name));
            let suggest = |found: Diagnostic| match limits::afford_hint(declared.len()) {
                true => found.suggest("", name, declared.iter().copied()),
                false => found,
            };
            for input in inputs {
                match input {
                    Input::Environment(_) => {}
                    Input::Flag(_) => errors.add(suggest(Diagnostic::error(Code::UnclaimedValue, summary("-var")))),
                    Input::File(formula) => warnings
                        .push(suggest(Diagnostic::warning(Code::UnclaimedValue, summary(&formula.span().location())))),
                }
            }
        }
        (errors, warnings)
    }
}
