//! The shape of one row in the function table.

mod invocation;

pub use invocation::{Call, CallError, Outcome};

pub use super::work::{Reads, spend_on_elements, spend_on_text};
use super::{Evaluated, Evaluator};
use crate::syntax::Expr;
use crate::value::{Type, Value};

/// A type that can be written in a constant.
#[derive(Clone, Copy)]
pub enum Shape {
    Any,
    String,
    Number,
    Bool,
    List(&'static Shape),
    Set(&'static Shape),
    Map(&'static Shape),
}

impl Shape {
    /// Whether a value is known, unmarked and not null, and needs no conversion. If in doubt, it is not.
    #[inline(always)]
    pub fn plainly_fits(self, value: &Value) -> bool {
        match (self, value) {
            (Self::String | Self::Any, Value::String(_))
            | (Self::Number | Self::Any, Value::Number(_))
            | (Self::Bool | Self::Any, Value::Bool(_)) => true,
            (_, Value::Null(_) | Value::Unknown(_)) => false,
            (shape, _) => matches!(shape, Self::Any) && !value.contains_marks(),
        }
    }

    pub fn ty(self) -> Type {
        match self {
            Self::Any => Type::Any,
            Self::String => Type::String,
            Self::Number => Type::Number,
            Self::Bool => Type::Bool,
            Self::List(element) => Type::list(element.ty()),
            Self::Set(element) => Type::set(element.ty()),
            Self::Map(element) => Type::map(element.ty()),
        }
    }
}

/// A parameter. Its argument is converted to `shape`; the other fields say what may reach the body.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    pub shape: Shape,
    /// Otherwise null is an error.
    pub takes_null: bool,
    /// Otherwise an unknown gives an unknown result. A partly unknown collection always gets through.
    pub takes_unknown: bool,
    /// Otherwise a null or an unknown with no type gives an unknown with no type, unchecked.
    pub takes_untyped: bool,
    /// Otherwise marks at any depth move from the argument to the whole result.
    pub takes_marks: bool,
}

impl Parameter {
    pub const fn new(name: &'static str, shape: Shape) -> Self {
        Self { name, shape, takes_null: false, takes_unknown: false, takes_untyped: false, takes_marks: false }
    }

    pub const fn or_null(self) -> Self {
        Self { takes_null: true, ..self }
    }

    pub const fn or_unknown(self) -> Self {
        Self { takes_unknown: true, ..self }
    }

    pub const fn or_untyped(self) -> Self {
        Self { takes_untyped: true, ..self }
    }

    pub const fn or_marked(self) -> Self {
        Self { takes_marks: true, ..self }
    }
}

pub const fn string(name: &'static str) -> Parameter {
    Parameter::new(name, Shape::String)
}

pub const fn number(name: &'static str) -> Parameter {
    Parameter::new(name, Shape::Number)
}

pub const fn any(name: &'static str) -> Parameter {
    Parameter::new(name, Shape::Any)
}

#[derive(Clone, Copy)]
pub enum Body {
    /// Gets the arguments as values, converted and checked.
    Values(fn(&Call) -> Outcome),
    /// Gets the arguments as written, and evaluates those that it needs.
    Expressions(fn(&mut Evaluator, &[Expr], crate::diagnostic::Range) -> Evaluated),
}

pub struct Function {
    pub name: &'static str,
    pub parameters: &'static [Parameter],
    /// Takes any further arguments.
    pub rest: Option<Parameter>,
    pub returns: Shape,
    /// The result's type when an unknown argument keeps the body from running, if `returns` is not
    /// exact. It may refuse the arguments. It is not asked when the body does run.
    pub result_type: Option<fn(&Call) -> Outcome<Type>>,
    /// Otherwise an unknown result is known not to be null.
    pub may_return_null: bool,
    pub body: Body,
    pub reads: Reads,
    pub summary: &'static str,
    /// An entry and its answer, as [`crate::value::Value::literal`] writes it. Tests run it.
    pub example: (&'static str, &'static str),
    /// Terraform has no such function.
    pub is_extension: bool,
}

impl Function {
    pub const fn new(
        name: &'static str,
        parameters: &'static [Parameter],
        returns: Shape,
        body: fn(&Call) -> Outcome,
    ) -> Self {
        Self::with_body(name, parameters, returns, Body::Values(body))
    }

    pub const fn with_body(name: &'static str, parameters: &'static [Parameter], returns: Shape, body: Body) -> Self {
        Self {
            name,
            parameters,
            rest: None,
            returns,
            result_type: None,
            may_return_null: false,
            body,
            reads: Reads::Everything,
            summary: "",
            example: ("", ""),
            is_extension: false,
        }
    }

    pub const fn rest(self, rest: Parameter) -> Self {
        Self { rest: Some(rest), ..self }
    }

    pub const fn typed_by(self, result_type: fn(&Call) -> Outcome<Type>) -> Self {
        Self { result_type: Some(result_type), ..self }
    }

    pub const fn or_null(self) -> Self {
        Self { may_return_null: true, ..self }
    }

    pub const fn reads(self, reads: Reads) -> Self {
        Self { reads, ..self }
    }

    pub const fn extension(self) -> Self {
        Self { is_extension: true, ..self }
    }

    pub const fn doc(self, summary: &'static str, example: &'static str, answer: &'static str) -> Self {
        Self { summary, example: (example, answer), ..self }
    }

    pub fn takes(&self, count: usize) -> bool {
        count == self.parameters.len() || (count > self.parameters.len() && self.rest.is_some())
    }

    /// The parameter that takes the argument at this position.
    pub fn parameter(&self, position: usize) -> Option<&Parameter> {
        self.parameters.get(position).or(self.rest.as_ref())
    }

    /// `substr(text: string, offset: number, length: number) -> string`.
    pub fn signature(&self) -> String {
        let show = |parameter: &Parameter, dots: &str| format!("{}: {}{dots}", parameter.name, parameter.shape.ty());
        let fixed = self.parameters.iter().map(|parameter| show(parameter, ""));
        let all: Vec<String> = fixed.chain(self.rest.iter().map(|rest| show(rest, "..."))).collect();
        format!("{}({}) -> {}", self.name, all.join(", "), self.returns.ty())
    }
}
