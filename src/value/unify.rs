//! Questions about types alone: whether one converts to another, and which one several agree on.

use std::cmp::Ordering;
use std::collections::VecDeque;

use super::convert::{convert, resulting_type};
use super::{Type, Value};

/// Which conversions count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Only those that succeed for every value, such as number to string.
    Certain,
    /// Also those that depend on the value, such as string to number. Nearly everything uses this.
    Possible,
}

pub fn converts(from: &Type, to: &Type, reach: Reach) -> bool {
    let possible = reach == Reach::Possible;
    match (from, to) {
        _ if to.is_any() || from == to => true,
        (Type::Any, _) | (Type::String, Type::Number | Type::Bool) => possible,
        (Type::Number | Type::Bool, Type::String) => true,
        (Type::List(a), Type::Set(b)) => possible && converts(a, b, reach),
        (Type::List(a) | Type::Set(a), Type::List(b)) | (Type::Set(a), Type::Set(b)) | (Type::Map(a), Type::Map(b)) => {
            converts(a, b, reach)
        }
        (Type::Tuple(_), Type::List(element) | Type::Set(element)) | (Type::Object(_), Type::Map(element)) => {
            element_for(from, element, reach).is_some_and(|to| from.parts().all(|part| converts(part, &to, reach)))
        }
        (Type::Tuple(a), Type::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| converts(a, b, reach))
        }
        (Type::Object(_), Type::Object(wanted)) => wanted.iter().all(|wanted| match from.attribute(&wanted.name) {
            Some(given) => converts(&given.ty, &wanted.ty, reach),
            None => !wanted.is_required(),
        }),
        (Type::Map(element), Type::Object(wanted)) => {
            possible && wanted.iter().all(|wanted| !wanted.is_required() || converts(element, &wanted.ty, reach))
        }
        _ => false,
    }
}

/// The element type that a tuple or object takes on as a collection of `wanted`, which may be `any`.
pub(super) fn element_for(structure: &Type, wanted: &Type, reach: Reach) -> Option<Type> {
    if !wanted.is_any() || structure.parts().next().is_none() {
        return Some(wanted.clone());
    }
    let element = unify(structure.parts(), reach)?;
    // A list or set cannot mix elements that have a type with elements that have none.
    let is_mixed = element.is_any() && !structure.parts().all(Type::is_any);
    (!is_mixed || structure.is_mapping()).then_some(element)
}

/// The one type that all of these convert to, if there is one.
pub fn unify<'a>(types: impl IntoIterator<Item = &'a Type>, reach: Reach) -> Option<Type> {
    let types = distinct(types);
    if types.len() <= 1 {
        return types.first().map(|ty| (*ty).clone());
    }
    let decided: Vec<&Type> = types.iter().copied().filter(|ty| !ty.is_any()).collect();
    let all = |test: fn(&Type) -> bool| decided.iter().all(|ty| test(ty));
    let some = |test: fn(&Type) -> bool| decided.iter().any(|ty| test(ty));

    if !decided[0].is_primitive() && decided.iter().all(|ty| ty.keyword() == decided[0].keyword()) {
        return if decided.len() < types.len() { Some(Type::Any) } else { unify_one_kind(&types, reach) };
    }
    if all(Type::is_mapping) || all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_))) {
        if let Some(collection) = unify_with_structures(&types, reach) {
            return Some(collection);
        }
    } else if some(|ty| matches!(ty, Type::Object(_))) && some(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    by_preference(&types).into_iter().find(|candidate| accepts_all(candidate, &types, reach)).cloned()
}

fn distinct<'a>(types: impl IntoIterator<Item = &'a Type>) -> Vec<&'a Type> {
    const FEW: usize = 8;
    let (mut kept, mut seen): (Vec<&Type>, _) = (Vec::new(), foldhash::HashSet::default());
    for ty in types {
        if !kept.iter().take(FEW).any(|earlier| *earlier == ty) && (kept.len() < FEW || seen.insert(ty)) {
            kept.push(ty);
        }
    }
    kept
}

fn accepts_all(target: &Type, types: &[&Type], reach: Reach) -> bool {
    types.iter().all(|ty| converts(ty, target, reach))
}

/// Part by part if all have one shape, and otherwise into a list or map.
fn unify_one_kind(types: &[&Type], reach: Reach) -> Option<Type> {
    if types.iter().all(|ty| ty.has_shape_of(types[0])) {
        let mut columns: Vec<_> = types.iter().map(|ty| ty.parts()).collect();
        let unified = types[0].parts().map(|_| unify(columns.iter_mut().filter_map(Iterator::next), reach));
        let mut parts = unified.collect::<Option<Vec<Type>>>()?.into_iter();
        let target = types[0].map_parts(|_| parts.next().unwrap_or(Type::Any));
        if accepts_all(&target, types, reach) {
            return Some(target);
        }
    }
    into_collection(types, reach)
}

/// The list that holds all these tuples, or the map that holds all these objects.
fn into_collection(structures: &[&Type], reach: Reach) -> Option<Type> {
    let collection = match structures.first()? {
        Type::Tuple(_) => Type::list,
        Type::Object(_) => Type::map,
        _ => return None,
    };
    let target = collection(unify(structures.iter().flat_map(|ty| ty.parts()), reach)?);
    accepts_all(&target, structures, reach).then_some(target)
}

/// Lists with tuples, or maps with objects: the structures become one collection first.
fn unify_with_structures(types: &[&Type], reach: Reach) -> Option<Type> {
    let is_structure = |ty: &Type| matches!(ty, Type::Tuple(_) | Type::Object(_));
    let structures: Vec<&Type> = types.iter().copied().filter(|ty| is_structure(ty)).collect();
    let collection = into_collection(&structures, reach)?;
    let collections = types.iter().map(|ty| if is_structure(ty) { &collection } else { *ty });
    unify(collections, reach).filter(|unified| !unified.is_any())
}

/// Whether Terraform fails to turn this tuple into the list, or object into the map, that it was
/// unified with. It plans two conversions, first to a collection of the structure's own and then
/// to `target`, but throws away the first one's result. So the first must succeed, and what it
/// would have changed stays as it was.
pub fn stays_mixed(value: &Value, target: &Type) -> bool {
    let structure = value.ty();
    let Some(own) = into_collection(&[&structure], Reach::Possible).filter(|own| own != target) else { return false };
    if convert(value, &own).is_err() {
        return true;
    }
    let Some((own, wanted)) = own.element().zip(target.element()) else { return false };
    let results: Vec<Type> = structure.parts().map(|part| partly_converted(part, own, wanted)).collect();
    let results = distinct(results.iter().filter(|ty| !ty.is_any()));
    let unifies_again = target.is_mapping() && (wanted.element().is_some() || wanted.is_mapping());
    results.len() > 1 && !(unifies_again && unify(results, Reach::Certain).is_some_and(|ty| !ty.has_any()))
}

/// The type of a value of type `actual` after a conversion that was planned for one of type `assumed`.
fn partly_converted(actual: &Type, assumed: &Type, target: &Type) -> Type {
    if assumed == target || target.is_any() {
        return actual.clone();
    }
    if !actual.has_shape_of(assumed) || target.is_primitive() {
        return resulting_type(actual, target);
    }
    let mut given = actual.parts().zip(assumed.parts());
    if let Some(element) = target.element() {
        let parts: Vec<Type> = given.map(|(actual, assumed)| partly_converted(actual, assumed, element)).collect();
        return target.map_parts(|_| unify(&parts, Reach::Possible).unwrap_or_else(|| element.clone()));
    }
    target.map_parts(|part| given.next().map_or(Type::Any, |(actual, assumed)| partly_converted(actual, assumed, part)))
}

/// The types, each before those that it is preferred to, and otherwise in the order given.
fn by_preference<'a>(types: &[&'a Type]) -> Vec<&'a Type> {
    let beats = |a: usize, b: usize| preference(types[a], types[b]) == Ordering::Less;
    let everyone = || 0..types.len();
    let mut ahead: Vec<usize> = everyone().map(|b| everyone().filter(|&a| beats(a, b)).count()).collect();
    let mut ready: VecDeque<usize> = everyone().filter(|&at| ahead[at] == 0).collect();
    let mut ordered = Vec::new();
    while let Some(next) = ready.pop_front() {
        ordered.push(types[next]);
        for beaten in everyone().filter(|&other| beats(next, other)) {
            ahead[beaten] -= 1;
            ready.extend((ahead[beaten] == 0).then_some(beaten));
        }
    }
    ordered
}

/// `Less` if `a` is the better common type, and `Equal` if neither is.
fn preference(a: &Type, b: &Type) -> Ordering {
    let standing = |ty: &Type| match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Number | Type::Bool | Type::Tuple(_) | Type::Object(_) | Type::Meta => 1,
        Type::Set(_) => 2,
        Type::Any => 3,
    };
    if a.has_shape_of(b) {
        let verdicts: Vec<Ordering> = a.parts().zip(b.parts()).map(|(a, b)| preference(a, b)).collect();
        return verdicts.contains(&Ordering::Greater).cmp(&verdicts.contains(&Ordering::Less));
    }
    let related = [Type::is_primitive, Type::is_sequence, Type::is_mapping].iter().any(|kin| kin(a) && kin(b));
    if related || a.is_any() || b.is_any() { standing(a).cmp(&standing(b)) } else { Ordering::Equal }
}
