//! `:vars`, `:locals` and `:outputs`.

use unicode_width::UnicodeWidthStr;

use super::console::Console;
use super::layout::COLUMNS;
use super::reply::Reply;
use crate::config::{Address, Category, Declaration};
use crate::diagnostic::{Errors, Span};
use crate::resolve::variables::{Supply, supply};
use crate::value::shortened;

const GAP: &str = "  ";
/// The least and the most room for a type or a value that has to be cut.
const NARROWEST: usize = 20;
const WIDEST: usize = COLUMNS - "  value  ".len();

pub fn list_variables(console: &mut Console, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let instance = &console.place()?.instance;
    let mut rows = vec![["NAME", "TYPE", "VALUE", "FROM"].map(str::to_owned).to_vec()];
    for (address, declaration) in instance.module().all(Category::Variable) {
        let Declaration::Variable(variable) = declaration else { continue };
        let origin = match supply(&console.evaluation, instance, variable) {
            None => "not set".to_owned(),
            Some((Supply::Default, _)) => "default".to_owned(),
            Some((Supply::Session, _)) => "session".to_owned(),
            Some((Supply::Flag, _)) => "flag -var".to_owned(),
            Some((Supply::Environment, _)) => "environment".to_owned(),
            Some((Supply::File | Supply::Caller, span)) => span.location(),
        };
        // The defaults of optional attributes are part of a sensitive variable's value.
        let ty =
            if variable.is_secret() { variable.constraint().without_optional() } else { variable.constraint().clone() };
        rows.push(vec![address.to_string(), ty.to_string(), cell(console, address, declaration)?, origin]);
    }
    reply.say(table(console, &rows, "no variables are declared"))
}

pub fn list_locals(console: &mut Console, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
    reply.say(table(console, &formulas(console, Category::Local)?, "no locals are declared"))
}

pub fn list_outputs(console: &mut Console, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
    reply.say(table(console, &formulas(console, Category::Output)?, "no outputs are declared"))
}

fn formulas(console: &Console, category: Category) -> Result<Vec<Vec<String>>, Errors> {
    let instance = &console.place()?.instance;
    let mut rows = vec![["NAME", "VALUE", "FROM"].map(str::to_owned).to_vec()];
    for (address, declaration) in instance.module().all(category) {
        let is_entered = instance.path.is_root() && console.overlay.entered.contains_key(address);
        let origin = if is_entered { "session".to_owned() } else { declaration.span().location() };
        rows.push(vec![address.to_string(), cell(console, address, declaration)?, origin]);
    }
    Ok(rows)
}

fn cell(console: &Console, address: &Address, declaration: &Declaration) -> Result<String, Errors> {
    match console.evaluation.value(&console.place()?.instance, address, declaration) {
        Ok(value) => {
            Ok(if console.folder.options.shortens_listings { value.literal_within(WIDEST) } else { value.literal() })
        }
        Err(errors) if errors.is_fatal() => Err(errors),
        Err(_) => Ok("(error)".to_owned()),
    }
}

/// The first row is the heading. On a terminal, the cells between the first and the last of a row are cut to fit.
/// If they may not be, or too little of them would be left, each cell gets a line of its own.
fn table(console: &Console, rows: &[Vec<String>], if_empty: &str) -> String {
    let [heading, _, ..] = rows else { return if_empty.to_owned() };
    let (last, shortens) = (heading.len() - 1, console.folder.options.shortens_listings);
    let mut widths: Vec<usize> =
        (0..=last).map(|at| rows.iter().map(|row| row[at].width()).max().unwrap_or(0)).collect();
    while widths.iter().sum::<usize>() + GAP.len() * last > COLUMNS {
        match widths[1..last].iter_mut().max().filter(|widest| shortens && **widest > NARROWEST) {
            Some(widest) => *widest -= 1,
            None => return rows[1..].iter().map(|row| record(heading, row, shortens)).collect::<Vec<_>>().join("\n"),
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

fn record(heading: &[String], row: &[String], shortens: bool) -> String {
    let fitted = |cell: &String| if shortens { shortened(cell.clone(), WIDEST) } else { cell.clone() };
    let lines = heading
        .iter()
        .zip(row)
        .skip(1)
        .map(|(title, cell)| format!("\n{GAP}{:5}{GAP}{}", title.to_lowercase(), fitted(cell)));
    row[0].clone() + &lines.collect::<String>()
}
