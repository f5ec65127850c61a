//! One `moved` block.

use super::tree::Step;
use crate::config::address::{Address, Category, Key};
use crate::config::path::{FullAddress, ModulePath};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::syntax::{Block, Formula};
use crate::value::Text;

pub struct Move {
    /// The names of the calls that lead to the module with the block.
    pub calls: Vec<Text>,
    /// Both ends are relative to that module.
    pub from: FullAddress,
    pub to: FullAddress,
    pub span: Span,
}

impl Move {
    /// `None` if the block lacks an end, which its layout's check reports.
    pub fn read(block: &Block, calls: &[Text]) -> Result<Option<Self>, Diagnostic> {
        let (Some(from), Some(to)) = (block.body.formula("from"), block.body.formula("to")) else { return Ok(None) };
        let (from, to, span) = (end(from)?, end(to)?, block.header.clone());
        if (from.address.category == Category::Module) != (to.address.category == Category::Module) {
            let summary = format!("{from} cannot move to {to}, as one is a module and the other a resource");
            return Err(Diagnostic::error(Code::Declaration, summary).at(span));
        }
        Ok(Some(Self { calls: calls.to_vec(), from, to, span }))
    }

    pub fn is_of_modules(&self) -> bool {
        self.from.address.category == Category::Module
    }

    /// With no key at either end, all the instances move and keep their keys.
    pub fn is_whole(&self) -> bool {
        self.from.key == Key::Single && self.to.key == Key::Single
    }

    /// Whether it only gives a module's instance other keys.
    pub(super) fn only_changes_keys(&self) -> bool {
        let names = |end| steps_of(end).into_iter().filter(|step| matches!(step, Step::Name(_)));
        self.is_of_modules() && names(&self.from).eq(names(&self.to))
    }

    /// The way to every instance of the module with the block.
    pub(super) fn home(&self) -> Vec<Step> {
        self.calls.iter().flat_map(|name| [call(name), Step::AnyKey]).collect()
    }

    /// The ways to `from` and `to`, given the way to the module.
    pub(super) fn ends(&self, home: &[Step]) -> [Vec<Step>; 2] {
        [&self.from, &self.to].map(|end| {
            let steps = steps_of(end);
            [home, &steps[..steps.len() - usize::from(self.is_whole())]].concat()
        })
    }
}

fn end(formula: &Formula) -> Result<FullAddress, Diagnostic> {
    match formula.expr.as_reference().and_then(FullAddress::of_reference) {
        Some((end, [])) if matches!(end.address.category, Category::Resource | Category::Data | Category::Module) => {
            Ok(end)
        }
        _ => {
            let error =
                Diagnostic::error(Code::Address, "a `moved` block needs the address of a resource or a module here");
            Err(error.at(formula.span()).hint("one looks like `module.net` or `aws_subnet.app[0]`, with constant keys"))
        }
    }
}

fn call(name: &Text) -> Step {
    Step::Name(Address::new(Category::Module, name.clone()))
}

pub(super) fn steps_of(address: &FullAddress) -> Vec<Step> {
    let modules = address.module.0.iter().flat_map(|(name, key)| [call(name), Step::Key(key.clone())]);
    modules.chain([Step::Name(address.address.clone()), Step::Key(address.key.clone())]).collect()
}

pub(super) fn address_of(steps: &[Step]) -> Option<FullAddress> {
    let pairs = steps.chunks(2).map(|pair| match pair {
        [Step::Name(address), Step::Key(key)] => Some((address, key)),
        _ => None,
    });
    let mut pairs = pairs.collect::<Option<Vec<_>>>()?;
    let (address, key) = pairs.pop()?;
    let module = ModulePath(pairs.into_iter().map(|(call, key)| (call.name.clone(), key.clone())).collect());
    Some(module.at(address, key))
}
