//! `variable` blocks.

use super::condition::Condition;
use super::constant::{flag, setting};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::{Constant, constraint, evaluate};
use crate::syntax::{Block, Formula, Kind};
use crate::value::convert::{apply_constraint, convert};
use crate::value::{Marks, Text, Type, Value};

/// Names that a `module` block keeps for itself, so that no caller could set such a variable.
const RESERVED: [&str; 10] =
    ["source", "version", "providers", "provider", "count", "for_each", "depends_on", "lifecycle", "locals", "_"];

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Text,
    pub span: Span,
    /// `None` if no type is written, which is `any` in all but how flag text is read.
    pub ty: Option<Type>,
    /// Set if an override file has changed the type. Values still take the `optional` defaults of the first.
    pub first_type: Option<Type>,
    /// Not yet converted to the type, so that `:explain` can watch that happen.
    pub default: Option<(Value, Span)>,
    pub description: Option<Text>,
    pub is_nullable: bool,
    pub is_sensitive: bool,
    pub is_ephemeral: bool,
    /// The marks that it sets to `false`, in so many words.
    pub refused: Marks,
    pub is_const: bool,
    pub validations: Vec<Condition>,
}

/// Findings about a declaration that do not stop it.
#[derive(Clone, Debug, Default)]
pub struct Remarks {
    pub warnings: Vec<Diagnostic>,
    /// What only tfsh accepts, as the errors that `check` reports.
    pub extensions: Vec<Diagnostic>,
}

impl Remarks {
    pub(super) fn constraint(&mut self, formula: &Formula) -> Result<Type, Diagnostic> {
        let (ty, extensions) = constraint(&formula.expr, &formula.source)?;
        self.extensions.extend(extensions);
        Ok(ty)
    }
}

impl Variable {
    /// A variable with nothing but a name.
    pub fn named(name: Text, span: Span) -> Result<Self, Diagnostic> {
        if RESERVED.contains(&name.as_str()) {
            let error = Diagnostic::error(Code::Declaration, format!("a variable cannot be named `{name}`")).at(span);
            return Err(error.note("Terraform keeps that name for `module` blocks"));
        }
        Ok(Self {
            name,
            span,
            ty: None,
            first_type: None,
            default: None,
            description: None,
            is_nullable: true,
            is_sensitive: false,
            is_ephemeral: false,
            refused: Marks::default(),
            is_const: false,
            validations: Vec::new(),
        })
    }

    pub fn constraint(&self) -> &Type {
        self.ty.as_ref().unwrap_or(&Type::Any)
    }

    pub fn marks(&self) -> Marks {
        Marks { sensitive: self.is_sensitive, ephemeral: self.is_ephemeral, ..Marks::default() }
    }

    pub fn is_secret(&self) -> bool {
        self.is_sensitive || self.is_ephemeral
    }

    /// Reads a `variable` block and then each block that overrides it.
    pub fn decode(name: Text, blocks: &[&Block], remarks: &mut Remarks) -> Result<Self, Errors> {
        let mut variable = Self::named(name, blocks[0].header.clone())?;
        variable.apply(blocks[0], remarks)?;
        let mut default = variable.converted_default()?;
        for block in &blocks[1..] {
            default = variable.apply_override(block, default, remarks)?;
        }
        variable.check(default)?;
        Ok(variable)
    }

    /// Takes and gives the converted default. The defaults in an override's type serve only that block's `default`.
    fn apply_override(
        &mut self,
        block: &Block,
        earlier_default: Option<Value>,
        remarks: &mut Remarks,
    ) -> Result<Option<Value>, Errors> {
        let [has_type, has_default] = ["type", "default"].map(|name| block.body.argument(name).is_some());
        if has_type && self.first_type.is_none() {
            self.first_type = Some(self.constraint().clone());
        }
        self.apply(block, remarks)?;
        let own_default = if has_type && has_default { self.converted_default()? } else { None };
        self.ty = self.ty.take().map(|ty| if has_type { ty.without_defaults() } else { ty });
        let (Some((written, span)), ty) = (&mut self.default, self.ty.as_ref().unwrap_or(&Type::Any)) else {
            return Ok(None);
        };
        let default = if has_default { own_default } else { earlier_default };
        *written = convert(default.as_ref().unwrap_or(written), ty)
            .map_err(|mismatch| mismatch.report(&format!("var.{}", self.name), Some(span.clone())))?;
        Ok(Some(written.clone()))
    }

    fn apply(&mut self, block: &Block, remarks: &mut Remarks) -> Result<(), Errors> {
        let body = &block.body;
        if let Some(ty) = body.formula("type") {
            self.ty = Some(declared_type(ty, remarks)?);
        }
        if let Some(default) = body.formula("default") {
            self.default = Some((evaluate(default, &Constant { place: "a default" })?, default.span()));
        }
        if let Some(Value::String(description)) = setting(body, "description", &Type::String)? {
            self.description = Some(description);
        }
        setting(body, "deprecated", &Type::String)?;
        self.is_nullable = flag(body, "nullable")?.unwrap_or(self.is_nullable);
        if let Some(is_on) = flag(body, "sensitive")? {
            (self.is_sensitive, self.refused.sensitive) = (is_on, !is_on);
        }
        if let Some(is_on) = flag(body, "ephemeral")? {
            (self.is_ephemeral, self.refused.ephemeral) = (is_on, !is_on);
        }
        self.is_const = flag(body, "const")?.unwrap_or(self.is_const);
        self.validations.extend(Condition::all(body, "validation"));
        Ok(())
    }

    fn converted_default(&self) -> Result<Option<Value>, Diagnostic> {
        let Some((default, span)) = &self.default else { return Ok(None) };
        apply_constraint(default, self.constraint(), None)
            .map(Some)
            .map_err(|mismatch| mismatch.report(&format!("var.{}", self.name), Some(span.clone())))
    }

    fn check(&self, default: Option<Value>) -> Result<(), Diagnostic> {
        let name = &self.name;
        if let (Some((_, span)), Some(Value::Null(_)), false) = (&self.default, default, self.is_nullable) {
            return Err(Diagnostic::error(
                Code::Declaration,
                format!("var.{name} is not nullable, so its default cannot be null"),
            )
            .at(span.clone()));
        }
        if self.is_const && self.is_secret() {
            return Err(Diagnostic::error(
                Code::Declaration,
                format!("var.{name} cannot be both const and {}", self.marks().adjective()),
            )
            .at(self.span.clone()));
        }
        let reads_itself = |rule: &&Condition| {
            rule.test.expr.references().iter().any(|found| found.root == "var" && found.part(0) == Some(name))
        };
        match self.validations.iter().find(|rule| !reads_itself(rule)) {
            Some(rule) => Err(Diagnostic::error(
                Code::Declaration,
                format!("a validation of var.{name} must refer to var.{name}"),
            )
            .at(rule.test.span())),
            None => Ok(()),
        }
    }
}

/// A variable's whole type, which may also be a bare `list` or `map`, or an old quoted one.
pub fn declared_type(formula: &Formula, remarks: &mut Remarks) -> Result<Type, Diagnostic> {
    let (word, is_quoted) = match &formula.expr.kind {
        Kind::Name(word) => (word.as_str(), false),
        Kind::Literal(Value::String(word)) => (word.as_str(), true),
        _ => ("", false),
    };
    let ty = match word {
        "list" => Type::list(Type::Any),
        "map" => Type::map(Type::Any),
        "string" => Type::String,
        _ => return remarks.constraint(formula),
    };
    if is_quoted {
        let warning = Diagnostic::warning(Code::NotTerraform, "Terraform no longer accepts a type in quotes");
        let warning = warning.at(formula.span()).hint(format!("write `type = {ty}`"));
        remarks.extensions.push(warning.clone().into_error());
        remarks.warnings.push(warning);
    }
    Ok(ty)
}
