//! The error for a name that is not declared.

use super::instance::Instance;
use crate::config::{Address, Category};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::dialect::allowed_by_opentofu;
use crate::syntax::Reference;
use crate::{functions, limits};

pub fn error(instance: &Instance, reference: Reference<'_>, root: &Span, is_console_entry: bool) -> Diagnostic {
    let module = instance.module();
    let mut names: Vec<String> = match limits::afford_hint(module.declarations.len()) {
        true => module.declarations.keys().map(Address::to_string).collect(),
        false => Vec::new(),
    };
    names.sort();
    let names = || names.iter().map(String::as_str);
    let Some((address, taken)) = Address::of_reference(reference) else {
        return not_a_reference(reference.root, root, names());
    };
    let span = root.source.span(reference.range(taken));
    if address.category == Category::Output && !is_console_entry {
        return Diagnostic::error(Code::Reference, "a module cannot read its own outputs")
            .at(span)
            .hint("put the value in a local");
    }
    if reference.root == "tofu" && matches!(address.name.as_str(), "workspace" | "applying") {
        return allowed_by_opentofu(
            Diagnostic::error(Code::Undeclared, format!("Terraform has no {address}")).at(span),
        );
    }
    // A secret that lacks its quotes and holds a dot reads as a resource.
    if address.category == Category::Resource && span.public_text().is_none() {
        return Diagnostic::error(Code::Undeclared, "no resource of this name is declared").at(span);
    }
    let error = Diagnostic::error(Code::Undeclared, format!("{address} is not declared")).at(span);
    let error = match address.category {
        Category::Variable | Category::Local if is_console_entry && instance.path.is_root() => {
            error.hint(format!("declare it with `{address} = …`"))
        }
        _ => error,
    };
    // A name is compared without its prefix, which would make any two short names look alike.
    let (name, prefix) = (&address.name, address.to_string());
    let prefix = &prefix[..prefix.len() - name.len()];
    let error = match names().find(|other| other.strip_suffix(name.as_str()).is_some_and(|start| start.ends_with('.')))
    {
        Some(namesake) => error.hint(format!("did you mean `{namesake}`?")),
        None => error,
    };
    error.suggest(prefix, name, names().filter_map(|other| other.strip_prefix(prefix)))
}

fn not_a_reference<'n>(root: &str, span: &Span, mut declared: impl Iterator<Item = &'n str>) -> Diagnostic {
    let error = |summary: String| Diagnostic::error(Code::Reference, summary).at(span.clone());
    if let Some(category) = Category::of_root(root) {
        let shape = if category.has_type() { "TYPE.NAME" } else { "NAME" };
        return error(format!("`{root}` is not a value by itself")).hint(format!("write `{root}.{shape}`"));
    }
    if root == "_" {
        let error = error("`_` is the last answer, and there is none here".to_owned());
        return error.hint("only an entry can read it; `var.x = _` keeps it for a formula");
    }
    // A bare word may be a secret that lacks its quotes.
    let error = error(
        span.public_text().map_or("this name is not known".to_owned(), |name| format!("`{name}` is not a known name")),
    );
    let is_meant = |name: &&str| name.split('.').next() == Some(root) || name.rsplit('.').next() == Some(root);
    error.hint(match (declared.find(is_meant), root.to_lowercase().as_str()) {
        (Some(name), _) => format!("did you mean `{name}`?"),
        (_, word @ ("true" | "false" | "null" | "exit" | "help")) => format!("did you mean `{word}`?"),
        (_, "nil" | "none") => "did you mean `null`?".to_owned(),
        (_, "quit") => "`exit` or `:quit` leaves the console".to_owned(),
        _ if functions::find(root).is_some() => format!("it is a function: `{root}(…)`"),
        _ => "text takes double quotes; a variable is `var.NAME`, and a local `local.NAME`".to_owned(),
    })
}
