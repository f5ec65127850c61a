//! Computes each declaration once, notes what it reads, and notices when it needs itself.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::graph::{Dependency, Dependents, Node, State};
use super::instance::{Belongings, Computed, Finding, Instance, Outcome, Table};
use crate::config::{Address, Declaration};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::trace::{Event, Trace};
use crate::limits::{self, Limit};
use crate::secrecy;

#[derive(Default)]
pub struct Memo {
    pub trace: Option<Trace>,
    /// The declarations being resolved, outermost first.
    visiting: RefCell<Vec<Visit>>,
    dependents: Dependents<Outcome>,
    findings: RefCell<Vec<Weak<Finding>>>,
    instances: Rc<Cell<usize>>,
}

struct Visit {
    instance: Rc<Instance>,
    address: Address,
    node: Rc<Node<Outcome>>,
    first_event: usize,
    belongings: Option<Box<Belongings>>,
}

impl Memo {
    pub fn traced() -> Self {
        Self { trace: Some(Trace::default()), ..Self::default() }
    }

    pub(super) fn get_or_compute(
        &self,
        table: &Table,
        instance: &Rc<Instance>,
        address: &Address,
        compute: impl FnOnce() -> Result<Computed, Errors>,
    ) -> Result<Computed, Errors> {
        if let Some(known) = self.recall(table, address) {
            return known;
        }
        self.begin(table, instance, address)?;
        // A chain of references recurses once for each link, on a stack that grows as needed.
        let result = limits::with_stack(compute);
        self.finish(&result);
        result
    }

    // These three stay out of line to keep the recursing frame small.
    #[inline(never)]
    fn recall(&self, table: &Table, address: &Address) -> Option<Result<Computed, Errors>> {
        let table = table.borrow();
        let node = table.get(address)?;
        let result = match &*node.state.borrow() {
            State::Stale => return None,
            State::Pending(start) => Err(self.cycle(*start).into()),
            State::Done(Outcome { result, events, .. }) => {
                if let (Some(trace), Some(events)) = (&self.trace, events) {
                    trace.record(Event::Named(events.clone()));
                }
                result.clone()
            }
        };
        self.with_current(|reader| node.add_reader(&reader.node));
        Some(result)
    }

    #[inline(never)]
    fn begin(&self, table: &Table, instance: &Rc<Instance>, address: &Address) -> Result<(), Diagnostic> {
        limits::check_cancellation()?;
        limits::check_chain(self.depth())?;
        let (node, first_event) = (Node::pending(self.depth()), self.trace.as_ref().map_or(0, Trace::len));
        self.with_current(|reader| node.add_reader(&reader.node));
        table.borrow_mut().insert(address.clone(), node.clone());
        let (instance, address) = (instance.clone(), address.clone());
        self.visiting.borrow_mut().push(Visit { instance, address, node, first_event, belongings: None });
        Ok(())
    }

    #[inline(never)]
    fn finish(&self, result: &Result<Computed, Errors>) {
        let Some(Visit { node, first_event, belongings, .. }) = self.visiting.borrow_mut().pop() else { return };
        match result {
            // After Ctrl-C, or with a new entry's allowance, the answer may be another.
            Err(errors) if errors.is_fatal() => return drop(node.state.replace(State::Stale)),
            Err(_) => self.dependents.add(Dependency::Anything, &node),
            Ok(_) => {}
        }
        let events = self.trace.as_ref().map(|trace| {
            if matches!(result, Ok(Computed::Value(value)) if secrecy::is_secret(value)) {
                trace.hide_from(first_event);
            }
            let events = Rc::new(trace.split_off(first_event));
            trace.record(Event::Named(events.clone()));
            events
        });
        node.state.replace(State::Done(Outcome { result: result.clone(), events, _belongings: belongings }));
    }

    /// How many declarations are being resolved.
    pub fn depth(&self) -> usize {
        self.visiting.borrow().len()
    }

    /// Does nothing for a client's own question, whose value is not kept.
    fn with_current(&self, work: impl FnOnce(&mut Visit)) {
        self.visiting.borrow_mut().last_mut().map(work);
    }

    fn with_belongings(&self, work: impl FnOnce(&mut Belongings)) {
        let none =
            || Box::new(Belongings { findings: Vec::new(), instances: 0, all_instances: self.instances.clone() });
        self.with_current(|visit| work(visit.belongings.get_or_insert_with(none)));
    }

    /// Notes that the declaration being resolved depends on this.
    pub fn depend_on(&self, dependency: Dependency) {
        self.with_current(|visit| self.dependents.add(dependency, &visit.node));
    }

    pub fn invalidate(&self, dependency: &Dependency) {
        self.dependents.invalidate(dependency);
    }

    /// Counts new instances against the limit for the whole configuration, for as long as their node lasts.
    pub fn admit(&self, count: usize, span: &Span) -> Result<(), Diagnostic> {
        let total = self.instances.get().saturating_add(count);
        if total > limits::INSTANCES {
            return Err(Diagnostic::from(Limit::Instances).at(span.clone()));
        }
        self.with_belongings(|belongings| {
            belongings.instances += count;
            self.instances.set(total);
        });
        Ok(())
    }

    pub fn record(&self, finding: Finding) {
        self.with_belongings(|belongings| {
            let finding = Rc::new(finding);
            self.findings.borrow_mut().push(Rc::downgrade(&finding));
            belongings.findings.push(finding);
        });
    }

    /// Those of the values that are computed now, in the order that they were met.
    pub fn findings(&self) -> Vec<Rc<Finding>> {
        let mut findings = self.findings.borrow_mut();
        findings.retain(|finding| finding.strong_count() > 0);
        findings.iter().filter_map(Weak::upgrade).collect()
    }

    fn cycle(&self, start: usize) -> Diagnostic {
        let visiting = self.visiting.borrow();
        let links = visiting[start..].iter().map(|Visit { instance, address, .. }| {
            (instance.qualify(address), instance.module().declarations.get(address).map(Declaration::span))
        });
        cycle_error(links.collect())
    }
}

/// The error for declarations of which each needs the next, and the last the first.
pub fn cycle_error(mut links: Vec<(String, Option<Span>)>) -> Diagnostic {
    const MOST_NAMED: usize = 8;
    links.dedup_by(|a, b| a.0 == b.0);
    let Some((first, span)) = links.first() else { return Diagnostic::error(Code::Cycle, "a value depends on itself") };
    let mut names: Vec<&str> = links.iter().take(MOST_NAMED).map(|(name, _)| name.as_str()).collect();
    names.extend((links.len() > MOST_NAMED).then_some("…"));
    let error = Diagnostic::error(Code::Cycle, format!("{first} depends on itself"));
    span.iter().cloned().fold(error, Diagnostic::at).note(format!("the cycle is {} → {first}", names.join(" → ")))
}
