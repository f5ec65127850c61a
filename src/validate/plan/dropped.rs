//! Warns of an attribute that a module's variable has no place for, which Terraform drops without a word.

use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostic, Span, nearest};
use crate::resolve::{Evaluation, Frame, Instance};
use crate::syntax::{Expr, Formula, Kind};
use crate::value::text::quoted;
use crate::value::{Type, Value};

/// An attribute's name, and the one that it may be meant for.
type Stray = (String, Option<String>);

pub fn warn(evaluation: &Evaluation, child: &Rc<Instance>) {
    let (Some(caller), Some(parent), module) = (&child.caller, child.parent(), child.module()) else { return };
    let frame = Frame::new(evaluation, &parent).for_instance(&caller.each);
    for argument in &caller.call.content.arguments {
        let variable = module.variable(&argument.name).filter(|variable| !variable.is_secret());
        let Some(wanted) = variable.map(|variable| variable.constraint()).filter(|ty| has_objects(ty)) else {
            continue;
        };
        let mut strays = Vec::new();
        written_strays(&argument.value, &argument.value.expr, wanted, &mut strays);
        if let Some(value) =
            frame.evaluate(&argument.value).ok().filter(|value| strays.is_empty() && !value.contains_marks())
        {
            strays.extend(misspelt(&value.ty(), wanted).map(|stray| (stray, argument.value.span())));
        }
        for ((name, meant), at) in strays.into_iter().filter(|(_, at)| at.public_text().is_some()) {
            let summary = format!(
                "var.{} of {} has no attribute {}, so it is dropped",
                argument.name,
                caller.call.address,
                quoted(&name)
            );
            let warning = Diagnostic::warning(Code::DroppedAttribute, summary).at(at);
            evaluation
                .inputs
                .warnings
                .add(meant.into_iter().fold(warning, |it, name| it.hint(format!("did you mean `{name}`?"))));
        }
    }
}

fn has_objects(ty: &Type) -> bool {
    matches!(ty, Type::Object(_)) || ty.parts().any(has_objects)
}

/// An attribute that is written in the argument itself can serve nothing else.
fn written_strays(formula: &Formula, expr: &Expr, wanted: &Type, strays: &mut Vec<(Stray, Span)>) {
    match (&expr.ungrouped().kind, wanted) {
        (Kind::Object(items) | Kind::JsonObject(items), Type::Object(attributes)) => {
            for (key, value) in items {
                let Some(name) = key.literal().and_then(Value::as_str) else { continue };
                match wanted.attribute(name) {
                    Some(attribute) => written_strays(formula, value, &attribute.ty, strays),
                    None => {
                        let meant = nearest(name, attributes.iter().map(|known| known.name.as_str()));
                        strays.push(((name.to_owned(), meant.map(str::to_owned)), formula.source.span(key.range)));
                    }
                }
            }
        }
        (Kind::Object(items) | Kind::JsonObject(items), Type::Map(element)) => {
            items.iter().for_each(|(_, value)| written_strays(formula, value, element, strays));
        }
        (Kind::Tuple(items), Type::List(element) | Type::Set(element)) => {
            items.iter().for_each(|item| written_strays(formula, item, element, strays));
        }
        (Kind::For(each), _) if let Some(element) = wanted.element().filter(|_| !each.groups) => {
            written_strays(formula, &each.value, element, strays);
        }
        (Kind::Conditional(parts), _) => {
            parts[1..].iter().for_each(|part| written_strays(formula, part, wanted, strays))
        }
        _ => {}
    }
}

/// A value from elsewhere may well hold more than the module needs. So this looks only for a name that is
/// close to one which is left out.
fn misspelt(given: &Type, wanted: &Type) -> Option<Stray> {
    let (Type::Object(own), Type::Object(known)) = (given, wanted) else {
        return wanted.element().and_then(|element| given.parts().find_map(|part| misspelt(part, element)));
    };
    own.iter().find_map(|attribute| match wanted.attribute(&attribute.name) {
        Some(place) => misspelt(&attribute.ty, &place.ty),
        None => {
            let left_out = known.iter().map(|known| known.name.as_str()).filter(|name| given.attribute(name).is_none());
            nearest(&attribute.name, left_out).map(|meant| (attribute.name.to_string(), Some(meant.to_owned())))
        }
    })
}
