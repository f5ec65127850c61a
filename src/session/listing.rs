//! `:vars` and `:locals`.

use super::{Reply, Session};
use crate::config::{Address, Category, Declaration};
use crate::diagnostic::{Errors, Span};
use crate::resolve::Supply;
use crate::value::shortened;

impl Session {
    pub(super) fn list_variables(&mut self, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
        let instance = &self.place()?.instance;
        let mut rows = vec![["NAME", "TYPE", "VALUE", "FROM"].map(str::to_owned).to_vec()];
        for (address, declaration) in instance.module.all(Category::Variable) {
            let Declaration::Variable(variable) = declaration else { continue };
            let origin = match self.world().supply(instance, variable) {
                None => "not set".to_owned(),
                Some((Supply::Default, _)) => "default".to_owned(),
                Some((Supply::Session, _)) => "session".to_owned(),
                Some((Supply::Flag, _)) => "flag -var".to_owned(),
                Some((Supply::Environment, _)) => "environment".to_owned(),
                Some((Supply::File | Supply::Caller, span)) => span.location(),
            };
            // The defaults of optional attributes are part of a sensitive variable's value.
            let ty = if variable.is_secret() {
                variable.constraint().without_optional()
            } else {
                variable.constraint().clone()
            };
            rows.push(vec![
                address.to_string(),
                shortened(ty.to_string(), 24),
                self.cell(address, declaration, 30)?,
                origin,
            ]);
        }
        self.say(table(&rows, "no variables are declared"), reply)
    }

    pub(super) fn list_locals(&mut self, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
        let instance = &self.place()?.instance;
        let mut rows = vec![["NAME", "VALUE", "FROM"].map(str::to_owned).to_vec()];
        for (address, declaration) in instance.module.all(Category::Local) {
            let is_typed = instance.address.is_empty() && self.overlay.said.contains_key(address);
            let origin = if is_typed { "session".to_owned() } else { declaration.span().location() };
            rows.push(vec![address.to_string(), self.cell(address, declaration, 40)?, origin]);
        }
        self.say(table(&rows, "no locals are declared"), reply)
    }

    fn cell(&self, address: &Address, declaration: &Declaration, width: usize) -> Result<String, Errors> {
        match self.world().value(&self.place()?.instance, address, declaration) {
            Ok(value) => Ok(shortened(value.literal(), width)),
            Err(errors) if errors.is_fatal() => Err(errors),
            Err(_) => Ok("(error)".to_owned()),
        }
    }
}

/// The first row is the heading.
fn table(rows: &[Vec<String>], if_empty: &str) -> String {
    if rows.len() == 1 {
        return if_empty.to_owned();
    }
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0)).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{cell}{}", " ".repeat(width + 2 - cell.chars().count())));
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}
