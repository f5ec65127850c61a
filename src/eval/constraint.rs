//! Reads a type constraint, such as `map(object({ port = optional(number, 80) }))`.

use std::rc::Rc;
use std::sync::Arc;

use super::{Constant, Evaluator};
use crate::diagnostic::{Code, Diagnostic, Source, nearest};
use crate::syntax::{Call, Expr, Kind};
use crate::value::convert::convert;
use crate::value::text::is_identifier;
use crate::value::{Attribute, Presence, Text, Type, Value};

/// Each way to start a type, and a whole example of it.
const SPELLINGS: [(&str, &str); 9] = [
    ("string", "string"),
    ("number", "number"),
    ("bool", "bool"),
    ("any", "any"),
    ("list", "list(string)"),
    ("set", "set(string)"),
    ("map", "map(string)"),
    ("tuple", "tuple([string, number])"),
    ("object", "object({ name = string })"),
];

/// A constraint, and an error for each part of it that only tfsh accepts.
pub fn constraint(expr: &Expr, source: &Arc<Source>) -> Result<(Type, Vec<Diagnostic>), Diagnostic> {
    let mut reader = Reader { source, extensions: Vec::new() };
    Ok((reader.ty(expr)?, reader.extensions))
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    extensions: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn error(&self, expr: &Expr, summary: impl Into<String>) -> Diagnostic {
        Diagnostic::error(Code::TypeConstraint, summary).at(self.source.span(expr.range))
    }

    fn ty(&mut self, expr: &Expr) -> Result<Type, Diagnostic> {
        match &expr.kind {
            Kind::Name(name) => match name.as_str() {
                "string" => Ok(Type::String),
                "number" => Ok(Type::Number),
                "bool" => Ok(Type::Bool),
                "any" => Ok(Type::Any),
                _ => Err(self.misspelt(expr, name)),
            },
            Kind::Call(call) => self.constructor(expr, call),
            Kind::Literal(Value::String(text)) => Err(match example_of(text) {
                Some(example) => {
                    self.error(expr, format!("the type `{text}` takes no quotes")).hint(format!("write `{example}`"))
                }
                None => self.misspelt(expr, text),
            }),
            Kind::Invalid(error) => Err(error.clone()),
            _ => Err(self.error(expr, "this is not a type").hint("a type looks like `string` or `list(number)`")),
        }
    }

    fn constructor(&mut self, expr: &Expr, call: &Call) -> Result<Type, Diagnostic> {
        let [argument] = call.arguments.as_slice() else { return Err(self.misspelt(expr, &call.name)) };
        match (call.name.as_str(), &argument.kind) {
            ("list", _) => Ok(Type::list(self.ty(argument)?)),
            ("set", _) => Ok(Type::set(self.ty(argument)?)),
            ("map", _) => Ok(Type::map(self.ty(argument)?)),
            ("tuple", Kind::Tuple(items)) => {
                Ok(Type::tuple(items.iter().map(|item| self.ty(item)).collect::<Result<Vec<_>, _>>()?))
            }
            ("object", Kind::Object(items)) => {
                let (mut attributes, mut seen) = (Vec::new(), foldhash::HashSet::default());
                for (key, ty) in items {
                    let name = self.attribute_name(key)?;
                    if !seen.insert(name.clone()) {
                        return Err(self.error(key, format!("the attribute `{name}` is declared twice")));
                    }
                    attributes.push(self.attribute(name, ty)?);
                }
                Ok(Type::with_attributes(attributes))
            }
            _ => Err(self.misspelt(expr, &call.name)),
        }
    }

    fn attribute_name(&mut self, key: &Expr) -> Result<Text, Diagnostic> {
        let Some(Value::String(name)) = key.literal() else {
            return Err(self.error(key, "expected an attribute's name"));
        };
        if !matches!(key.kind, Kind::Key(_)) {
            let error = self.error(key, "Terraform takes no quotes around an attribute's name in a type");
            if is_identifier(name) && name != "for" {
                return Err(error.hint(format!("write `{name}`")));
            }
            self.extensions.push(error);
        }
        Ok(name.clone())
    }

    fn attribute(&mut self, name: Text, expr: &Expr) -> Result<Attribute, Diagnostic> {
        let arguments = match &expr.kind {
            Kind::Call(call) if call.name == "optional" => call.arguments.as_slice(),
            _ => return Ok(Attribute::required(name, self.ty(expr)?)),
        };
        match arguments {
            [ty] => Ok(Attribute { name, ty: self.ty(ty)?, presence: Presence::Optional }),
            [ty, default] => {
                let (ty, scope) = (self.ty(ty)?, Constant { place: "a default" });
                let value =
                    Evaluator::new(self.source, &scope).run(default).map_err(|mut errors| errors.0.remove(0))?;
                let value = convert(&value, &ty).map_err(|mismatch| {
                    mismatch.report(&format!("the default of `{name}`"), Some(self.source.span(default.range)))
                })?;
                Ok(Attribute { name, ty, presence: Presence::Defaulted(Rc::new(value)) })
            }
            _ => Err(self.error(expr, "`optional` takes a type and, if you like, a default")),
        }
    }

    fn misspelt(&self, expr: &Expr, name: &str) -> Diagnostic {
        if name == "optional" {
            return self.error(expr, "`optional` marks only an attribute of an object type");
        }
        if let Some(example) = example_of(name) {
            return self
                .error(expr, format!("this is not how the type `{name}` is written"))
                .hint(format!("write it like `{example}`"));
        }
        let meant = match name.to_lowercase().as_str() {
            "int" | "integer" | "float" | "double" | "decimal" | "long" | "num" | "numeric" => Some("number"),
            "boolean" => Some("bool"),
            "str" | "text" => Some("string"),
            "array" | "vector" | "sequence" => Some("list"),
            "dict" | "dictionary" | "hash" => Some("map"),
            "struct" | "record" => Some("object"),
            "dynamic" => Some("any"),
            _ => nearest(name, SPELLINGS.map(|(keyword, _)| keyword)),
        };
        self.error(expr, format!("there is no type `{name}`")).hint(match meant.and_then(example_of) {
            Some(example) => format!("did you mean `{example}`?"),
            None => format!("the types are {}", SPELLINGS.map(|(keyword, _)| keyword).join(", ")),
        })
    }
}

fn example_of(keyword: &str) -> Option<&'static str> {
    SPELLINGS.iter().find(|spelling| spelling.0 == keyword).map(|spelling| spelling.1)
}
