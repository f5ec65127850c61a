//! Entries that declare or set something. One that fails changes nothing.

use std::rc::Rc;

use super::Session;
use super::overlay::Said;
use crate::config::{Address, Category, Declaration, Remarks, Variable, declare, declared_type, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::resolve::Mode;
use crate::syntax::{Body, Formula};
use crate::value::Text;

impl Session {
    pub(super) fn declare_blocks(&mut self, body: &Body) -> Result<(), Errors> {
        let (mut errors, mut remarks) = (Errors::default(), Remarks::default());
        layouts::FILE.check(body, "a configuration", &mut errors);
        for block in body.blocks.iter().filter(|block| layouts::FILE.named_block(&block.kind).is_some()) {
            if block.kind != "locals" && Address::of_block(block).is_none() && errors.0.is_empty() {
                let error = Diagnostic::error(
                    Code::NotAllowedHere,
                    format!("a `{}` block belongs in the folder's files", block.kind),
                );
                errors.add(
                    error
                        .at(block.header.clone())
                        .note("the session takes variable, locals, resource, data, module and output"),
                );
            }
        }
        let declarations = errors.keep(declare(&body.blocks, &[], &mut remarks)).unwrap_or_default();
        errors.or(())?;
        let mut changes: Vec<(Address, Said)> = Vec::new();
        for (address, declaration) in declarations {
            let block = body.blocks.iter().find(|block| Address::of_block(block).as_ref() == Some(&address));
            changes.push((
                address,
                Said { declaration: Some(declaration), block: block.map(|block| block.span()), value: None },
            ));
        }
        changes.sort_by(|a, b| a.0.cmp(&b.0));
        self.commit(changes)?;
        self.warnings.extend(remarks.warnings);
        Ok(())
    }

    pub(super) fn declare_local(&mut self, name: Text, formula: Formula) -> Result<(), Errors> {
        let said = Said { declaration: Some(Declaration::Local(formula)), ..Said::default() };
        self.commit(vec![(Address::new(Category::Local, name), said)])
    }

    pub(super) fn declare_variable(
        &mut self,
        name: Text,
        span: Span,
        ty: Option<Formula>,
        value: Option<Formula>,
    ) -> Result<(), Errors> {
        let address = Address::new(Category::Variable, name.clone());
        let (mut said, mut remarks) =
            (self.overlay.said.get(&address).cloned().unwrap_or_default(), Remarks::default());
        let mut variable = Variable::named(name.clone(), span)?;
        if let Some(ty) = ty {
            variable.ty = Some(declared_type(&ty, &mut remarks)?);
            // A new type must not uncover what tfvars or the environment supply.
            if let Some(earlier) = self.overlay.merged.variable(&name) {
                (variable.is_sensitive, variable.is_ephemeral) = (earlier.is_sensitive, earlier.is_ephemeral);
            }
            said = Said { declaration: Some(Declaration::Variable(Rc::new(variable))), ..Said::default() };
        }
        if let Some(formula) = value {
            let value = self.evaluate(&formula)?;
            if value.deep_marks().from_type {
                return Err(Diagnostic::error(
                    Code::NotAllowedHere,
                    "the result of `type` can only be shown, not stored",
                )
                .at(formula.span())
                .into());
            }
            said.value = Some((value, formula.span()));
        }
        self.commit(vec![(address, said)])?;
        self.warnings.extend(remarks.warnings);
        Ok(())
    }

    pub(super) fn unset(&mut self, name: &Span) -> Result<(), Errors> {
        let is_named = |address: &&Address| address.to_string() == name.text() || address.name == name.text();
        let found: Vec<Address> = self.overlay.said.keys().filter(is_named).cloned().collect();
        let refuse = |summary: String| Diagnostic::error(Code::Command, summary).at(name.clone());
        match found.as_slice() {
            [address] => {
                self.forget_values();
                self.overlay.set(address, None);
                Ok(())
            }
            [first, second, ..] => {
                Err(refuse(format!("this could be {first} or {second}")).hint("write the whole name").into())
            }
            [] => {
                let declared: Vec<String> = self.overlay.said.keys().map(Address::to_string).collect();
                let error = refuse(format!("the session has not declared or set {}", name.text()));
                Err(error.suggest("", name.text(), declared.iter().map(String::as_str)).into())
            }
        }
    }

    fn commit(&mut self, changes: Vec<(Address, Said)>) -> Result<(), Errors> {
        if let Some(scope) = &self.scope {
            let error = Diagnostic::error(
                Code::NotAllowedHere,
                format!("declarations go in the root module, but the scope is {}", scope.span().text()),
            );
            return Err(error.hint("a bare `:scope` returns to the root").into());
        }
        self.forget_values();
        let (addresses, earlier): (Vec<Address>, Vec<Option<Said>>) = changes
            .into_iter()
            .map(|(address, said)| (address.clone(), self.overlay.set(&address, Some(said))))
            .unzip();
        let outcome = self.verify(&addresses);
        if outcome.is_err() {
            self.forget_values();
            addresses.iter().zip(earlier).for_each(|(address, said)| drop(self.overlay.set(address, said)));
        } else {
            self.claimed.extend(
                addresses
                    .into_iter()
                    .filter(|address| address.category == Category::Variable)
                    .map(|address| address.name),
            );
        }
        outcome
    }

    fn verify(&self, addresses: &[Address]) -> Result<(), Errors> {
        self.overlay.check_cycles(addresses)?;
        for (address, declaration) in
            addresses.iter().filter_map(|address| self.overlay.merged.declarations.get_key_value(address))
        {
            match declaration {
                Declaration::Local(_) => {}
                Declaration::Variable(variable) => {
                    let world = self.world();
                    self.folder.inputs.conceal_for(variable);
                    // Validations wait for a value or a question, as they may read what is declared next.
                    if self.overlay.assigned.contains_key(&variable.name) {
                        world.value(&world.root, address, declaration)?;
                    } else {
                        world.converted_variable(&world.root, variable)?;
                    }
                }
                _ => self.new_world(Mode::Check).check_declaration(address, declaration)?,
            }
        }
        Ok(())
    }
}
