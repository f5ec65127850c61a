//! Where two types that have none in common part.

use super::text::excerpt;
use super::unify::{Reach, unify};
use super::{Path, Step, Type};

/// The innermost place at which two types cannot be reconciled.
pub struct Parting<'t> {
    pub path: Path,
    pub types: [&'t Type; 2],
}

impl<'t> Parting<'t> {
    pub fn of(a: &'t Type, b: &'t Type) -> Self {
        let mut parting = Self { path: Path::default(), types: [a, b] };
        while let Some((step, types)) = first_clash(parting.types) {
            parting.path.0.push(step);
            parting.types = types;
        }
        parting
    }

    /// Results of different shapes must become one list or map. This is why one of them cannot: the way to two of its
    /// own elements that have no type in common, and the types there.
    pub fn within(structure: &'t Type) -> Option<([Path; 2], [&'t Type; 2])> {
        let first = structure.parts().next()?;
        let (at, other) =
            structure.parts().enumerate().find(|(_, part)| unify([first, *part], Reach::Possible).is_none())?;
        let Self { path, types } = Self::of(first, other);
        let step = |at: usize| {
            structure.attributes().get(at).map_or(Step::Index(at), |found| Step::Attribute(found.name.clone()))
        };
        Some(([0, at].map(|at| Path([step(at)].into_iter().chain(path.0.iter().cloned()).collect())), types))
    }

    /// What sets the two types apart there, for each side: `a tuple of 2 elements`.
    pub fn phrases(&self) -> [String; 2] {
        let [a, b] = self.types;
        [(a, b), (b, a)].map(|(own, other)| match (own, other) {
            (Type::Tuple(elements), Type::Tuple(_)) => {
                format!("a tuple of {}", crate::diagnostic::plural(elements.len(), "element"))
            }
            (Type::Object(_), Type::Object(_)) => {
                let lacking =
                    |a: &'t Type, b: &Type| a.attributes().iter().find(|own| b.attribute(&own.name).is_none());
                match (lacking(own, other), lacking(other, own)) {
                    (Some(extra), _) => format!("an object with {}", excerpt(&extra.name)),
                    (_, Some(missing)) => format!("an object without {}", excerpt(&missing.name)),
                    _ => own.phrase(),
                }
            }
            _ => own.phrase(),
        })
    }
}

/// Any element stands for all those of a list, set or map.
fn first_clash<'t>([a, b]: [&'t Type; 2]) -> Option<(Step, [&'t Type; 2])> {
    let clashes = |(_, types): &(Step, [&Type; 2])| unify(*types, Reach::Possible).is_none();
    if a.is_mapping() && b.is_mapping() {
        let part = |ty: &'t Type, name: &str| ty.element().or_else(|| Some(&ty.attribute(name)?.ty));
        let named = a.attributes().iter().chain(b.attributes()).filter_map(|attribute| {
            Some((Step::Attribute(attribute.name.clone()), [part(a, &attribute.name)?, part(b, &attribute.name)?]))
        });
        let any = a.element().zip(b.element()).map(|(a, b)| (Step::Key("…".into()), [a, b]));
        return named.chain(any).find(clashes);
    }
    let part = |ty: &'t Type, at: usize| if let Type::Tuple(elements) = ty { elements.get(at) } else { ty.element() };
    let length = if a.is_sequence() && b.is_sequence() { a.parts().count().max(b.parts().count()) } else { 0 };
    (0..length).filter_map(|at| Some((Step::Index(at), [part(a, at)?, part(b, at)?]))).find(clashes)
}
