//! `:vars` and `:locals`.

use unicode_width::UnicodeWidthStr;

use super::doc::COLUMNS;
use super::{Reply, Session};
use crate::config::{Address, Category, Declaration};
use crate::diagnostic::{Errors, Span};
use crate::resolve::Supply;
use crate::value::shortened;

const GAP: &str = "  ";
/// The least and the most room for a type or a value that has to be cut.
const NARROWEST: usize = 20;
const WIDEST: usize = COLUMNS - "  value  ".len();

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
                shortened(ty.to_string(), WIDEST),
                self.cell(address, declaration)?,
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
            rows.push(vec![address.to_string(), self.cell(address, declaration)?, origin]);
        }
        self.say(table(&rows, "no locals are declared"), reply)
    }

    fn cell(&self, address: &Address, declaration: &Declaration) -> Result<String, Errors> {
        match self.world().value(&self.place()?.instance, address, declaration) {
            Ok(value) => Ok(value.literal_within(WIDEST)),
            Err(errors) if errors.is_fatal() => Err(errors),
            Err(_) => Ok("(error)".to_owned()),
        }
    }
}

/// The first row is the heading. The cells between the first and the last of a row are cut to fit,
/// and if that would leave too little of them, each cell gets a line of its own.
fn table(rows: &[Vec<String>], if_empty: &str) -> String {
    let [heading, _, ..] = rows else { return if_empty.to_owned() };
    let last = heading.len() - 1;
    let mut widths: Vec<usize> =
        (0..=last).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)).collect();
    while widths.iter().sum::<usize>() + GAP.len() * last > COLUMNS {
        match widths[1..last].iter_mut().max().filter(|widest| **widest > NARROWEST) {
            Some(widest) => *widest -= 1,
            None => return rows[1..].iter().map(|row| record(heading, row)).collect::<Vec<_>>().join("\n"),
        }
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| {
            let cell = shortened(cell.clone(), width);
            format!("{cell}{}{GAP}", " ".repeat(width.saturating_sub(cell.width())))
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn record(heading: &[String], row: &[String]) -> String {
    let lines =
        heading.iter().zip(row).skip(1).map(|(title, cell)| format!("\n{GAP}{:5}{GAP}{cell}", title.to_lowercase()));
    row[0].clone() + &lines.collect::<String>()
}
