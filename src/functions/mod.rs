//! The built-in functions: one module for each family, and one table of them all.

mod collection;
mod control;
mod conversion;
mod crypto;
mod encoding;
mod file;
mod format;
mod network;
mod numeric;
mod provider;
mod regex;
#[cfg(any(test, feature = "playground"))]
pub mod samples;
mod set;
mod string;
mod time;

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::eval::function::Function;
use crate::syntax::{Call, Expr};

pub struct Family {
    pub title: &'static str,
    pub functions: &'static [&'static [Function]],
}

pub static FAMILIES: &[Family] = &[
    Family { title: "Numbers", functions: &[numeric::FUNCTIONS] },
    Family { title: "Strings", functions: &[string::FUNCTIONS] },
    Family { title: "Formatting", functions: &[format::FUNCTIONS] },
    Family { title: "Regular expressions", functions: &[regex::FUNCTIONS] },
    Family {
        title: "Collections",
        functions: &[
            collection::list::FUNCTIONS,
            collection::map::FUNCTIONS,
            collection::combine::FUNCTIONS,
            collection::search::FUNCTIONS,
        ],
    },
    Family { title: "Sets", functions: &[set::FUNCTIONS] },
    Family { title: "Encodings", functions: encoding::FUNCTIONS },
    Family { title: "Files and templates", functions: file::FUNCTIONS },
    Family { title: "Dates and times", functions: &[time::FUNCTIONS] },
    Family { title: "Hashes and cryptography", functions: crypto::FUNCTIONS },
    Family { title: "IP networks", functions: &[network::FUNCTIONS] },
    Family { title: "Types, errors and sensitivity", functions: &[conversion::FUNCTIONS, control::FUNCTIONS] },
    Family { title: "The built-in provider", functions: &[provider::FUNCTIONS] },
];

/// Rows that replace their namesakes in OpenTofu's dialect.
static OPENTOFU_VARIANTS: &[&[Function]] =
    &[control::IN_OPENTOFU, file::search::IN_OPENTOFU, file::template::IN_OPENTOFU, provider::IN_OPENTOFU];

/// Those of the extensions that OpenTofu has.
const OPENTOFU_ADDS: [&str; 3] = ["base64gunzip", "cidrcontains", "urldecode"];

impl Family {
    pub fn members(&self) -> impl Iterator<Item = &'static Function> + use<> {
        self.functions.iter().copied().flatten()
    }
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    FAMILIES.iter().flat_map(Family::members)
}

/// The row with exactly this name, such as `upper` or `provider::terraform::encode_expr`.
pub fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<HashMap<&str, &Function>> = LazyLock::new(|| all().map(|row| (row.name, row)).collect());
    BY_NAME.get(name).copied()
}

/// The row that a dialect has for this name.
pub fn find_in(dialect: Dialect, name: &str) -> Option<&'static Function> {
    let variants = if dialect == Dialect::OpenTofu { OPENTOFU_VARIANTS } else { &[] };
    variants.iter().copied().flatten().find(|row| row.name == name).or_else(|| find(name))
}

/// The error for a name that is not in the table.
pub fn not_found(name: &str) -> Diagnostic {
    let error = Diagnostic::error(Code::UnknownFunction, format!("there is no function `{name}`"));
    match name {
        "list" => error.hint("write `[…]`, or `tolist([…])`"),
        "map" => error.hint("write `{ … }`, or `tomap({ … })`"),
        "len" | "size" | "count" => error.hint("did you mean `length`?"),
        "str" | "string" => error.hint("did you mean `tostring`?"),
        _ => match all().find(|row| row.name.strip_suffix(name).is_some_and(|start| start.ends_with("::"))) {
            Some(row) => error.hint(format!("did you mean `{}`?", row.name)),
            None => error.suggest("", name.trim_start_matches("core::"), all().map(|row| row.name)),
        },
    }
}

/// Whether tfsh has a function of this name and the dialect has none.
pub fn is_extension_of(dialect: Dialect, name: &str) -> bool {
    let name = name.trim_start_matches("core::");
    find(name).is_some_and(|row| row.is_extension) && !(dialect == Dialect::OpenTofu && OPENTOFU_ADDS.contains(&name))
}

/// The calls in an expression to functions that the dialect lacks.
pub fn extensions_in(expr: &Expr, dialect: Dialect) -> Vec<&Call> {
    let mut calls = expr.calls();
    calls.retain(|call| is_extension_of(dialect, &call.name));
    calls
}
