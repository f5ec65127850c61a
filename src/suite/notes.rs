//! What one attempt at a run notices on the way.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use super::coverage::{Kind, Point};
use super::gaps::Gap;
use crate::diagnostic::{Diagnostic, Errors, Range, Source, Span};
use crate::resolve::Listener;
use crate::value::Value;

/// These give a result for every argument of the right type.
#[rustfmt::skip]
const NEVER_FAIL: &[&str] = &[
    "base64encode", "compact", "concat", "contains", "distinct", "endswith", "flatten", "issensitive", "jsonencode", "keys",
    "length", "lower", "md5", "merge", "nonsensitive", "replace", "sensitive", "sha1", "sha256", "sort", "split", "startswith",
    "strcontains", "substr", "tolist", "tomap", "toset", "tostring", "trimprefix", "trimspace", "trimsuffix", "upper", "values",
    "yamlencode", "join", "format",
];

#[derive(Default)]
pub struct Notes {
    /// Origins are recorded, which takes time. Without them, every unknown is taken for one of Terraform's own.
    pub is_traced: bool,
    /// Some unknown stands for what tfsh lacks, so only a traced attempt counts.
    pub has_gaps: Cell<bool>,
    /// An apply has left out something that may write files.
    pub has_left_undone: Cell<bool>,
    doubts: RefCell<Errors>,
    /// Kept apart, as an apply judges every condition again.
    doubtful_conditions: RefCell<Errors>,
    /// `None` unless coverage is asked for.
    pub reached: Option<RefCell<BTreeSet<Point>>>,
    /// Each provider that was stood in for, and whether it has a schema.
    pub providers: RefCell<BTreeSet<(String, bool)>>,
}

impl Notes {
    pub fn new(is_traced: bool, measures_coverage: bool) -> Self {
        Self { is_traced, reached: measures_coverage.then(RefCell::default), ..Self::default() }
    }

    pub fn lacks_schema(&self) -> bool {
        self.providers.borrow().iter().any(|(_, has_schema)| !has_schema)
    }

    pub fn has_doubts(&self) -> bool {
        !self.doubts.borrow().0.is_empty()
    }

    pub fn take_doubts(&self) -> Errors {
        Errors([self.doubtful_conditions.take().0, self.doubts.take().0].concat())
    }

    pub fn forget_doubts_about_conditions(&self) {
        self.doubtful_conditions.take();
    }

    pub fn doubt(&self, doubt: Diagnostic) {
        self.doubts.borrow_mut().add(doubt);
    }

    /// `None` if the value is known, or Terraform does not know it either.
    pub fn gap_behind(&self, value: &Value) -> Option<Gap> {
        self.is_traced.then(|| Gap::behind(value)).flatten()
    }

    fn reach(&self, span: &Span, kind: Kind) {
        if let Some(reached) = &self.reached {
            reached.borrow_mut().insert(Point::new(span, kind));
        }
    }
}

impl Listener for Notes {
    fn chose(&self, source: &Arc<Source>, condition: Range, choice: bool) {
        self.reach(&source.span(condition), Kind::Result(choice));
    }

    fn made_block(&self, header: &Span) {
        self.reach(header, Kind::Block);
    }

    fn judged(&self, condition: &Span, verdict: &Value) {
        if verdict.bare().as_bool() == Some(false) {
            self.reach(condition, Kind::Failure);
        }
        if let Some(gap) = self.gap_behind(verdict) {
            self.doubtful_conditions.borrow_mut().add(gap.doubt("this condition", condition));
        }
    }

    fn put_off(&self, function: Option<&str>, operand: &Value, span: &Span) {
        if !function.is_some_and(|name| NEVER_FAIL.contains(&name))
            && let Some(gap) = Gap::of_value_behind(operand)
        {
            self.doubt(gap.doubt("whether this fails", span));
        }
    }
}
