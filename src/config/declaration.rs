//! The things that a module declares, other than variables, and how blocks become them.

use std::rc::Rc;

use foldhash::HashMap;

use super::condition::Condition;
use super::constant::{flag, setting};
use super::overrides::override_body;
use super::tofu::check_enabled;
use super::variable::{Remarks, Variable};
use super::{Address, Category, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::syntax::{Block, Body, Expr, Formula, Kind, Layout};
use crate::value::text::{is_identifier, quoted};
use crate::value::{Marks, Text, Type};

#[derive(Clone, Debug)]
pub enum Declaration {
    Variable(Rc<Variable>),
    Local(Formula),
    Output(Rc<Output>),
    Resource(Rc<Repeatable>),
    Module(Rc<Repeatable>),
}

#[derive(Debug)]
pub struct Output {
    pub span: Span,
    pub value: Formula,
    pub ty: Type,
    pub marks: Marks,
    pub preconditions: Vec<Condition>,
    pub depends_on: Option<Formula>,
}

#[derive(Debug)]
pub enum Repetition {
    Once,
    Count(Formula),
    ForEach(Formula),
}

/// A resource or a module call.
#[derive(Debug)]
pub struct Repeatable {
    pub address: Address,
    pub span: Span,
    pub repetition: Repetition,
    /// What Terraform itself reads: `source`, `provider`, `lifecycle` and the like.
    pub meta: Body,
    /// What goes to the provider or the child module.
    pub content: Body,
    /// Where each of the content's arguments is, as a module may have thousands.
    positions: HashMap<Text, usize>,
}

impl Declaration {
    /// All that it evaluates, which a variable's default is not.
    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Self::Local(formula) => vec![formula],
            Self::Variable(variable) => {
                variable.validations.iter().flat_map(|rule| [&rule.test, &rule.message]).collect()
            }
            Self::Output(output) => {
                let conditions = output.preconditions.iter().flat_map(|rule| [&rule.test, &rule.message]);
                [&output.value].into_iter().chain(conditions).chain(&output.depends_on).collect()
            }
            Self::Resource(block) | Self::Module(block) => {
                let arguments = [&block.meta, &block.content].into_iter().flat_map(Body::all_arguments);
                arguments.map(|argument| &argument.value).collect()
            }
        }
    }

    /// Reads a block that has passed its layout's check, and then each block that overrides it.
    pub fn decode(address: &Address, blocks: &[&Block], remarks: &mut Remarks) -> Result<Self, Errors> {
        let base = blocks[0];
        if let Some(label) = base.labels.iter().find(|label| !is_identifier(label)) {
            let error = Diagnostic::error(Code::Declaration, format!("{} is not a valid name", quoted(label)))
                .at(base.header.clone());
            return Err(error.hint("a name has letters, digits, `_` and `-`, and starts with a letter or `_`").into());
        }
        let mut block = std::borrow::Cow::Borrowed(base);
        for later in &blocks[1..] {
            override_body(&mut block.to_mut().body, &later.body)?;
        }
        let mut errors = Errors::default();
        if let Some(layout) = layouts::FILE.named_block(&block.kind) {
            layout.check_complete(&block.body, Some(&block.header), &mut errors);
        }
        errors.keep(block.body.formula("depends_on").map_or(Ok(()), check_dependencies));
        errors.or(())?;
        Ok(match address.category {
            Category::Variable => Self::Variable(Rc::new(Variable::decode(address.name.clone(), blocks, remarks)?)),
            Category::Output => Self::Output(Rc::new(Output::decode(&block, remarks)?)),
            Category::Module => Self::Module(Rc::new(Repeatable::decode(address, &block, &layouts::MODULE)?)),
            _ => Self::Resource(Rc::new(Repeatable::decode(address, &block, &layouts::RESOURCE)?)),
        })
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Variable(variable) => variable.span.clone(),
            Self::Local(formula) => formula.span(),
            Self::Output(output) => output.span.clone(),
            Self::Resource(repeatable) | Self::Module(repeatable) => repeatable.span.clone(),
        }
    }
}

impl Output {
    fn decode(block: &Block, remarks: &mut Remarks) -> Result<Self, Errors> {
        let body = &block.body;
        let (sensitive, ephemeral) = (flag(body, "sensitive")? == Some(true), flag(body, "ephemeral")? == Some(true));
        let value = body
            .formula("value")
            .ok_or_else(|| Diagnostic::error(Code::MissingArgument, "an output needs a `value`"))?
            .clone();
        setting(body, "description", &Type::String)?;
        Ok(Self {
            span: block.header.clone(),
            value,
            ty: body.formula("type").map_or(Ok(Type::Any), |ty| remarks.constraint(ty))?,
            marks: Marks { sensitive, ephemeral, ..Marks::default() },
            preconditions: Condition::all(body, "precondition").collect(),
            depends_on: body.formula("depends_on").map(Formula::with_items_unquoted),
        })
    }
}

impl Repeatable {
    fn decode(address: &Address, block: &Block, layout: &Layout) -> Result<Self, Diagnostic> {
        let (mut meta, mut content) = (Body::default(), Body::default());
        for argument in &block.body.arguments {
            let side = if layout.named_argument(&argument.name).is_some() { &mut meta } else { &mut content };
            side.arguments.push(argument.clone());
        }
        for nested in &block.body.blocks {
            match nested.kind.as_str() {
                // The escape block passes on names that Terraform would take for its own.
                "_" => {
                    content.arguments.extend(nested.body.arguments.iter().cloned());
                    content.blocks.extend(nested.body.blocks.iter().cloned());
                }
                "lifecycle" | "connection" | "provisioner" => meta.blocks.push(nested.clone()),
                _ => content.blocks.push(nested.clone()),
            }
        }
        unquote_items(&mut meta, "depends_on");
        meta.blocks.iter_mut().for_each(|nested| unquote_items(&mut nested.body, "ignore_changes"));
        check_lifecycle(address, &meta)?;
        let repetition = Repetition::of(&meta)?;
        check_enabled(&meta)?;
        let positions =
            content.arguments.iter().enumerate().map(|(at, argument)| (argument.name.clone(), at)).collect();
        Ok(Self { address: address.clone(), span: block.header.clone(), repetition, meta, content, positions })
    }

    pub fn argument(&self, name: &str) -> Option<&Formula> {
        Some(&self.content.arguments[*self.positions.get(name)?].value)
    }

    /// OpenTofu's switch for a block that is not repeated.
    pub fn enabled(&self) -> Option<&Formula> {
        self.lifecycle()?.formula("enabled")
    }

    pub fn lifecycle(&self) -> Option<&Body> {
        self.meta.blocks_of("lifecycle").next().map(|block| &block.body)
    }
}

fn unquote_items(body: &mut Body, name: &str) {
    if let Some(list) = body.arguments.iter_mut().find(|argument| argument.name == name) {
        list.value = list.value.with_items_unquoted();
    }
}

fn check_lifecycle(address: &Address, meta: &Body) -> Result<(), Diagnostic> {
    let mut blocks = meta.blocks_of("lifecycle");
    let setting = blocks.next().and_then(|first| first.body.arguments.iter().find(|found| found.name != "enabled"));
    if let Some(setting) = setting.filter(|_| address.category != Category::Resource) {
        return Err(Diagnostic::error(Code::Declaration, format!("only a `resource` takes `{}`", setting.name))
            .at(setting.name_span()));
    }
    blocks.next().map_or(Ok(()), |second| {
        Err(Diagnostic::error(Code::Duplicate, format!("{address} has two `lifecycle` blocks"))
            .at(second.header.clone()))
    })
}

fn check_dependencies(formula: &Formula) -> Result<(), Diagnostic> {
    match &formula.with_items_unquoted().expr.kind {
        Kind::Tuple(items) if items.iter().all(Expr::is_reference) => Ok(()),
        _ => {
            Err(Diagnostic::error(Code::Declaration, "`depends_on` takes a list of plain references")
                .at(formula.span()))
        }
    }
}

impl Repetition {
    pub fn of(body: &Body) -> Result<Self, Diagnostic> {
        match (body.argument("count"), body.argument("for_each")) {
            (None, None) => Ok(Self::Once),
            (Some(count), None) => Ok(Self::Count(count.value.clone())),
            (None, Some(for_each)) => Ok(Self::ForEach(for_each.value.clone())),
            (Some(count), Some(for_each)) => {
                Err(Diagnostic::error(Code::Declaration, "a block takes `count` or `for_each`, not both")
                    .at(for_each.name_span())
                    .label(count.name_span(), "`count` is set here"))
            }
        }
    }
}
