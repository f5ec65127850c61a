//! The syntax tree. Nodes hold only ranges; a [`Formula`] or [`Body`] knows the source.

use std::rc::Rc;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Range, Source, Span};
use crate::value::{Text, Value};

/// An expression with its source.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Rc<Expr>,
    pub source: Arc<Source>,
}

impl Formula {
    pub fn new(expr: Expr, source: &Arc<Source>) -> Self {
        Self { expr: Rc::new(expr), source: source.clone() }
    }

    /// A value that the text at `span` stands for.
    pub fn literal(value: Value, span: &Span) -> Self {
        Self::new(Expr { kind: Kind::Literal(value), range: span.range }, &span.source)
    }

    pub fn span(&self) -> Span {
        self.source.span(self.expr.range)
    }

    pub fn is_concealed(&self) -> bool {
        self.source.conceals(self.expr.range)
    }
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Kind,
    pub range: Range,
}

#[derive(Clone, Debug)]
// A whole word, as for `Value`.
#[repr(u64)]
pub enum Kind {
    Literal(Value),
    /// An object's key that is written bare, as a string.
    Key(Value),
    Name(Text),
    /// `(x)`, or a string that is only `${x}`.
    Group(Box<Expr>),
    Template(Vec<Expr>),
    /// The `%{ for }` directive: joins the strings that the loop gives.
    Join(Box<Loop>),
    Tuple(Vec<Expr>),
    Object(Vec<(Expr, Expr)>),
    /// Unlike a native object, it may not repeat a key.
    JsonObject(Vec<(Expr, Expr)>),
    For(Box<Loop>),
    Call(Box<Call>),
    Access(Box<Expr>, Box<[Access]>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Chain(Box<Chain>),
    /// The condition and the two results.
    Conditional(Box<[Expr; 3]>),
    /// A mistake that Terraform reports only when the expression is evaluated.
    Invalid(Diagnostic),
}

/// Operators applied from left to right. Flat, so that a long sum is not a deep tree.
#[derive(Clone, Debug)]
pub struct Chain {
    pub first: Expr,
    /// Apart from the rest, as most chains have no more.
    pub second: (Operator, Expr),
    pub rest: Vec<(Operator, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub key_name: Option<Text>,
    pub value_name: Text,
    pub collection: Expr,
    /// Present if the loop builds an object.
    pub key: Option<Expr>,
    pub value: Expr,
    pub groups: bool,
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Text,
    pub name_range: Range,
    pub arguments: Vec<Expr>,
    pub expands_last: bool,
}

#[derive(Clone, Debug)]
pub struct Access {
    pub kind: AccessKind,
    pub range: Range,
}

#[derive(Clone, Debug)]
pub enum AccessKind {
    Attribute(Text),
    Index(Expr),
    /// The steps to take from each element.
    Splat(Vec<Access>),
}

impl Access {
    pub fn attribute(&self) -> Option<&Text> {
        if let AccessKind::Attribute(name) = &self.kind { Some(name) } else { None }
    }

    pub fn literal_key(&self) -> Option<&Value> {
        if let AccessKind::Index(key) = &self.kind { key.literal() } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Or => "||",
            Self::And => "&&",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        }
    }

    /// A higher one binds more tightly.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
        }
    }
}

impl Expr {
    pub fn new(kind: Kind, range: Range) -> Self {
        Self { kind, range }
    }

    pub fn literal(&self) -> Option<&Value> {
        if let Kind::Literal(value) | Kind::Key(value) = &self.kind { Some(value) } else { None }
    }

    /// Without the parentheses around it.
    pub fn ungrouped(&self) -> &Expr {
        if let Kind::Group(inner) = &self.kind { inner.ungrouped() } else { self }
    }

    pub fn name(&self) -> Option<&Text> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub arguments: Vec<Argument>,
    pub blocks: Vec<Block>,
}

impl Body {
    pub fn argument(&self, name: &str) -> Option<&Argument> {
        self.arguments.iter().find(|argument| argument.name == name)
    }

    pub fn formula(&self, name: &str) -> Option<&Formula> {
        self.argument(name).map(|argument| &argument.value)
    }

    /// The arguments of this body and of every block in it, at any depth.
    pub fn all_arguments(&self) -> Vec<&Argument> {
        self.arguments.iter().chain(self.blocks.iter().flat_map(|block| block.body.all_arguments())).collect()
    }

    pub fn blocks_of(&self, kind: &str) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.kind == kind)
    }
}

/// `name = value`.
#[derive(Clone, Debug)]
pub struct Argument {
    pub name: Text,
    pub name_range: Range,
    pub value: Formula,
}

impl Argument {
    pub fn name_span(&self) -> Span {
        self.value.source.span(self.name_range)
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub kind: Text,
    pub labels: Vec<Text>,
    /// The kind and the labels.
    pub header: Span,
    pub body: Body,
    /// Where the closing brace ends.
    pub end: usize,
}

impl Block {
    pub fn span(&self) -> Span {
        self.header.source.span(Range::new(self.header.range.start, self.end))
    }

    /// The kind of block that this is or, being `dynamic`, makes.
    pub fn generated_kind(&self) -> &Text {
        self.labels.first().filter(|_| self.kind == "dynamic").unwrap_or(&self.kind)
    }
}
