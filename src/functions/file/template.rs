//! `templatefile` and `templatestring`.

use std::sync::Arc;

use super::read;
use crate::diagnostic::{Code, Diagnostic, Errors, Source, Span};
use crate::dialect::{Dialect, allowed_by_opentofu};
use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, any, string};
use crate::eval::trace::Trace;
use crate::eval::{Callee, Environment, Scope};
use crate::limits;
use crate::syntax::{self, Expr, Reference};
use crate::value::convert::convert;
use crate::value::text::{excerpt, is_identifier};
use crate::value::{Type, Value};

const TEMPLATE: Parameter = any("template").or_null().or_unknown().or_untyped();

pub const FUNCTIONS: &[Function] = &[
    Function::new("templatefile", &[string("path"), any("variables")], Shape::Any, from_file).or_null().doc(
        "Fills in the template in a file, with the variables in a map or object.",
        r#"templatefile("greeting.tftpl", { name = "Ada" })"#,
        r#""Hello, Ada!""#,
    ),
    Function::new("templatestring", &[TEMPLATE, any("variables")], Shape::String, from_string).doc(
        "Fills in the template in a string, which must be given as a reference.",
        r#"[for text in ["Hello, $${name}!"] : templatestring(text, { name = "Ada" })]"#,
        r#"["Hello, Ada!"]"#,
    ),
];

/// Here a template may call any function, and give any value.
pub const IN_OPENTOFU: &[Function] = &[
    Function::new("templatefile", &[string("path"), any("variables")], Shape::Any, |call| {
        render(call, &Source::new(call.text(0), read::text(call)?), Calls::Any)
    })
    .or_null(),
    Function::new("templatestring", &[string("template"), any("variables").or_marked()], Shape::Any, |call| {
        render(call, &Source::new("<template>", call.text(0)), Calls::Any)
    })
    .or_null(),
];

/// OpenTofu's limit on templates within templates.
const MOST_NESTED: usize = 1_024;

/// Which functions a template may call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Calls {
    Any,
    NoTemplates,
    NoTemplatesOrFiles,
}

fn from_file(call: &Call) -> Outcome {
    not_null(render(call, &Source::new(call.text(0), read::text(call)?), Calls::NoTemplates)?)
}

fn from_string(call: &Call) -> Outcome {
    let is_expanded = call.expression(0).map(|expr| expr.range) == call.expression(1).map(|expr| expr.range);
    if is_expanded || call.expression(0).and_then(Expr::as_reference).is_none() {
        return Err(CallError::argument(
            0,
            "must be a reference to a string, such as `local.template`, except with -tofu",
        ));
    }
    if !call.args[0].is_known() {
        return Ok(Value::unknown(Type::String));
    }
    let text = call.args[0].as_str().ok_or_else(|| call.wrong_type(0, "a string"))?;
    let result = not_null(render(call, &Source::new("<template>", text), Calls::NoTemplatesOrFiles)?)?;
    convert(&result, &Type::String)
        .map_err(|_| CallError::call(format!("must give a string, but the template gives {}", result.phrase())))
}

fn not_null(result: Value) -> Outcome {
    if result.is_null() {
        Err(CallError::call("cannot give null, which is the template's only value"))
    } else {
        Ok(result)
    }
}

fn render(call: &Call, source: &Arc<Source>, calls: Calls) -> Outcome {
    let outer_templates = call.scope().open_templates();
    limits::check_depth(outer_templates)?;
    if outer_templates > MOST_NESTED {
        return Err(
            Diagnostic::fatal(Code::Limit, format!("this passes the limit of {MOST_NESTED} nested templates")).into()
        );
    }
    let template = syntax::parse_template(source)?;
    let variables = call.args[1].entries().ok_or_else(|| call.wrong_type(1, "a map or an object"))?;
    if let Some((name, _)) = variables.iter().find(|(name, _)| !is_identifier(name)) {
        return Err(CallError::argument(1, format!("has the key {}, which is not a valid name", excerpt(name))));
    }
    let scope = Variables { values: &call.args[1], outer: call.scope(), calls, outer_templates };
    // Every name must be given, even one in a branch that is not taken or in the type of a `convert`.
    let conversions =
        template.expr.calls().into_iter().filter(|call| call.name.trim_start_matches("core::") == "convert");
    let types = conversions.filter_map(|call| call.arguments.get(1));
    for reference in types.chain([&*template.expr]).flat_map(Expr::references) {
        scope.lookup(reference, &source.span(reference.root_range))?;
    }
    limits::with_stack(|| call.evaluate(&template, &scope))
}

/// What a template sees: its own variables, and most of its caller's functions.
struct Variables<'a> {
    values: &'a Value,
    outer: &'a dyn Scope,
    calls: Calls,
    outer_templates: usize,
}

impl Scope for Variables<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let name = reference.root;
        self.values.get(name).map(|value| (value.clone(), 0)).ok_or_else(|| {
            let given = self.values.entries().unwrap_or_default().iter().map(|(name, _)| name.as_str());
            let error = Diagnostic::error(
                Code::Undeclared,
                format!("the template uses `{name}`, which is not among its variables"),
            );
            error
                .at(root.clone())
                .hint("pass it in the second argument, or write `$${` for a plain `${`")
                .suggest("", name, given)
                .into()
        })
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        let callee = self.outer.function(name, span)?;
        let refusal = match callee {
            _ if self.calls == Calls::Any => return Ok(callee),
            Callee::BuiltIn(function) if function.name.starts_with("template") => {
                "templates have a nesting limit of one, so a template cannot call"
            }
            Callee::BuiltIn(function)
                if function.name.starts_with("file") && self.calls == Calls::NoTemplatesOrFiles =>
            {
                "a template in a string may not read files, so it cannot call"
            }
            _ => return Ok(callee),
        };
        Err(allowed_by_opentofu(Diagnostic::error(Code::NotAllowedHere, format!("{refusal} `{name}`")).at(span())))
    }

    fn open_templates(&self) -> usize {
        self.outer_templates + 1
    }

    fn dialect(&self) -> Dialect {
        self.outer.dialect()
    }

    fn watch(&self, path: &std::path::Path) {
        self.outer.watch(path);
    }

    fn environment(&self) -> Environment<'_> {
        self.outer.environment()
    }

    fn chose(&self, source: &std::sync::Arc<Source>, condition: crate::diagnostic::Range, choice: bool) {
        self.outer.chose(source, condition, choice);
    }

    fn trace(&self) -> Option<&Trace> {
        self.outer.trace()
    }
}
