//! Where two unequal values part.

use foldhash::HashSet;

use crate::value::{Path, Step, Type, Value, shortened};

/// One sentence on the first difference in content or, failing that, in type. The values hold no marks.
pub(super) fn difference(left: &Value, right: &Value) -> Option<String> {
    let at = |path: &Path| if path.is_empty() { String::new() } else { format!(" at {path}") };
    let mut path = Path::default();
    if let Some(what) = in_content(left, right, &mut path) {
        return Some(format!("the two sides differ{}: {what}", at(&path)));
    }
    let (left, right) = in_type(left, right, &mut path)?;
    let [left, right] = [left, right].map(|ty| shortened(ty.to_string(), 50));
    Some(format!("only the types differ{}: {left} against {right}, and `==` never converts", at(&path)))
}

fn in_content(left: &Value, right: &Value, path: &mut Path) -> Option<String> {
    let only = |side: &str, value: &Value| format!("only the {side} has {}", value.brief());
    let sides = [("left", left, right), ("right", right, left)];
    if let (Value::Set(_), Value::Set(_)) = (left, right)
        && left.element_type() == right.element_type()
    {
        return sides.into_iter().find_map(|(side, own, other)| {
            let others: HashSet<&Value> = other.children().collect();
            own.children().find(|item| !others.contains(item)).map(|item| only(side, item))
        });
    }
    let are_alike =
        (left.items().is_some() && right.items().is_some()) || (left.entries().is_some() && right.entries().is_some());
    if !are_alike {
        return (left.equals(right) == Some(false)).then(|| format!("{} against {}", left.brief(), right.brief()));
    }
    for (side, own, other) in sides {
        for (position, child) in own.children().enumerate() {
            path.0.push(own.step_to(position));
            let found = match child_at(other, &own.step_to(position)) {
                None => Some(only(side, child)),
                Some(twin) if side == "left" => in_content(child, twin, path),
                Some(_) => None,
            };
            if found.is_some() {
                return found;
            }
            path.0.pop();
        }
    }
    None
}

/// For values of the same content.
fn in_type(left: &Value, right: &Value, path: &mut Path) -> Option<(Type, Type)> {
    let (left_type, right_type) = (left.ty(), right.ty());
    if left_type == right_type {
        return None;
    }
    if left_type.has_shape_of(&right_type) {
        for (position, (a, b)) in left.children().zip(right.children()).enumerate() {
            path.0.push(left.step_to(position));
            if let Some(found) = in_type(a, b, path) {
                return Some(found);
            }
            path.0.pop();
        }
    }
    Some((left_type, right_type))
}

fn child_at<'v>(owner: &'v Value, step: &Step) -> Option<&'v Value> {
    match step {
        Step::Index(position) => owner.items()?.get(*position),
        Step::Key(name) | Step::Attribute(name) => owner.get(name),
    }
}
