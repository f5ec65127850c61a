//! Finds the named values that an expression reads, without evaluating it.

use super::{Access, AccessKind, Call, Expr, Kind, Loop};
use crate::diagnostic::Range;
use crate::value::{Text, same_key};

/// A name that no `for` binds, with the steps that follow it.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub root: &'a str,
    pub root_range: Range,
    pub steps: &'a [Access],
}

impl<'a> Reference<'a> {
    /// The name after the dot in the step at this position.
    pub fn part(&self, position: usize) -> Option<&'a Text> {
        self.steps.get(position)?.attribute()
    }

    /// The range of the root and this many steps.
    pub fn range(&self, steps: usize) -> Range {
        self.steps[..steps.min(self.steps.len())].last().map_or(self.root_range, |last| self.root_range.to(last.range))
    }
}

impl Expr {
    pub fn as_reference(&self) -> Option<Reference<'_>> {
        let (root, steps) = match &self.kind {
            Kind::Access(root, steps) => (&**root, &**steps),
            _ => (self, &[][..]),
        };
        Some(Reference { root: root.name()?, root_range: root.range, steps })
    }

    /// Whether this is a name followed only by attributes and literal keys.
    pub fn is_reference(&self) -> bool {
        let is_static = |step: &Access| step.attribute().is_some() || step.literal_key().is_some();
        self.as_reference().is_some_and(|reference| reference.steps.iter().all(is_static))
    }

    /// In the order written, and in branches that would not be chosen too.
    pub fn references(&self) -> Vec<Reference<'_>> {
        let mut finder = Finder::default();
        finder.visit(self);
        finder.references
    }

    pub fn calls(&self) -> Vec<&Call> {
        let mut finder = Finder { calls: Some(Vec::new()), ..Finder::default() };
        finder.visit(self);
        finder.calls.unwrap_or_default()
    }

    /// The condition and the results of each `?:` and `%{ if }`.
    pub fn conditionals(&self) -> Vec<&[Expr; 3]> {
        let mut finder = Finder { conditionals: Some(Vec::new()), ..Finder::default() };
        finder.visit(self);
        finder.conditionals.unwrap_or_default()
    }
}

#[derive(Default)]
struct Finder<'a> {
    bound: Vec<&'a str>,
    references: Vec<Reference<'a>>,
    calls: Option<Vec<&'a Call>>,
    conditionals: Option<Vec<&'a [Expr; 3]>>,
}

impl<'a> Finder<'a> {
    #[inline(always)]
    fn visit(&mut self, expr: &'a Expr) {
        if expr.literal().is_none() {
            self.visit_parts(expr);
        }
    }

    fn visit_parts(&mut self, expr: &'a Expr) {
        match &expr.kind {
            Kind::Literal(_) | Kind::Key(_) | Kind::Invalid(_) => {}
            Kind::Name(_) => self.note(expr),
            Kind::Group(inner) | Kind::Negate(inner) | Kind::Not(inner) => self.visit(inner),
            Kind::Template(parts) | Kind::Tuple(parts) => self.visit_all(parts),
            Kind::Conditional(parts) => {
                self.conditionals.iter_mut().for_each(|all| all.push(parts));
                self.visit_all(&**parts);
            }
            Kind::Object(items) | Kind::JsonObject(items) => self.visit_all(items.iter().flat_map(|(k, v)| [k, v])),
            Kind::For(each) | Kind::Join(each) => self.visit_loop(each),
            Kind::Chain(chain) => {
                self.visit(&chain.first);
                self.visit(&chain.second.1);
                self.visit_all(chain.rest.iter().map(|link| &link.1));
            }
            Kind::Access(root, steps) => {
                if root.name().is_some() {
                    self.note(expr)
                } else {
                    self.visit(root)
                }
                self.visit_steps(steps);
            }
            Kind::Call(call) => {
                self.calls.iter_mut().for_each(|calls| calls.push(call));
                // The second argument of `convert` is a type, whose keywords are not references.
                let values = if matches!(call.name.as_str(), "convert" | "core::convert") { 1 } else { usize::MAX };
                self.visit_all(call.arguments.iter().take(values));
            }
        }
    }

    #[inline(never)]
    fn note(&mut self, expr: &'a Expr) {
        let is_free = |reference: &Reference| !self.bound.iter().any(|name| same_key(name, reference.root));
        self.references.extend(expr.as_reference().filter(is_free));
    }

    fn visit_all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.visit(expr));
    }

    fn visit_steps(&mut self, steps: &'a [Access]) {
        for step in steps {
            match &step.kind {
                AccessKind::Attribute(_) => {}
                AccessKind::Index(key) => self.visit(key),
                AccessKind::Splat(each) => self.visit_steps(each),
            }
        }
    }

    #[inline(never)]
    fn visit_loop(&mut self, each: &'a Loop) {
        self.visit(&each.collection);
        let outer = self.bound.len();
        self.bound.extend(each.key_name.iter().chain([&each.value_name]).map(|name| name.as_str()));
        self.visit_all(each.key.iter().chain([&each.value]).chain(&each.condition));
        self.bound.truncate(outer);
    }
}
