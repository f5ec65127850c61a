//! The expressions inside an expression.

use super::{Access, AccessKind, Expr, Kind};

impl Expr {
    /// Those directly inside, in the order written.
    pub fn parts(&self) -> Vec<&Expr> {
        match &self.kind {
            Kind::Literal(_) | Kind::Key(_) | Kind::Invalid(_) | Kind::Name(_) => Vec::new(),
            Kind::Group(inner) | Kind::Negate(inner) | Kind::Not(inner) => vec![inner],
            Kind::Template(parts) | Kind::Tuple(parts) => parts.iter().collect(),
            Kind::Conditional(parts) => parts.iter().collect(),
            Kind::Object(items) | Kind::JsonObject(items) => items.iter().flat_map(|(k, v)| [k, v]).collect(),
            Kind::For(each) | Kind::Join(each) => {
                [&each.collection].into_iter().chain(&each.key).chain([&each.value]).chain(&each.condition).collect()
            }
            Kind::Chain(chain) => {
                [&chain.first, &chain.second.1].into_iter().chain(chain.rest.iter().map(|link| &link.1)).collect()
            }
            Kind::Access(root, steps) => [vec![&**root], keys(steps)].concat(),
            Kind::Call(call) => call.arguments.iter().collect(),
        }
    }

    /// Itself, and those inside at any depth.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || waiting.pop().inspect(|next| waiting.extend(next.parts().into_iter().rev())))
    }
}

fn keys(steps: &[Access]) -> Vec<&Expr> {
    let of_step = steps.iter().flat_map(|step| match &step.kind {
        AccessKind::Attribute(_) => Vec::new(),
        AccessKind::Index(key) => vec![key],
        AccessKind::Splat(each) => keys(each),
    });
    of_step.collect()
}
