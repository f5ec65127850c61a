//! Computes each declaration once, and notices when one needs itself.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::{Instance, World};
use crate::config::{Address, Declaration, locals_in};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::trace::Event;
use crate::limits;
use crate::syntax::Formula;

pub(super) struct Visit {
    instance: Rc<Instance>,
    address: Address,
}

enum Slot<T> {
    /// Being computed, as the visit at this position.
    Pending(usize),
    /// With what the trace recorded on the way, to be replayed at each use.
    Done(Result<T, Errors>, Option<Rc<Vec<Event>>>),
}

pub(super) struct Memo<T>(RefCell<HashMap<Address, Slot<T>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get_or_compute(
        &self,
        world: &World,
        instance: &Rc<Instance>,
        address: &Address,
        compute: impl FnOnce() -> Result<T, Errors>,
    ) -> Result<T, Errors> {
        if let Some(known) = self.recall(world, address) {
            return known;
        }
        let first_event = self.begin(world, instance, address)?;
        // A chain of references recurses once for each link, on a stack that grows as needed.
        let outcome = limits::with_stack(compute);
        self.finish(world, address, &outcome, first_event);
        outcome
    }

    // These three stay out of line to keep the recursing frame small.
    #[inline(never)]
    fn recall(&self, world: &World, address: &Address) -> Option<Result<T, Errors>> {
        Some(match self.0.borrow().get(address)? {
            Slot::Pending(start) => Err(world.cycle(*start).into()),
            Slot::Done(outcome, events) => {
                if let (Some(trace), Some(events)) = (&world.trace, events) {
                    trace.record(Event::Named(events.clone()));
                }
                outcome.clone()
            }
        })
    }

    #[inline(never)]
    fn begin(&self, world: &World, instance: &Rc<Instance>, address: &Address) -> Result<usize, Diagnostic> {
        limits::check_cancellation()?;
        let mut visiting = world.visiting.borrow_mut();
        limits::check_chain(visiting.len())?;
        self.0.borrow_mut().insert(address.clone(), Slot::Pending(visiting.len()));
        visiting.push(Visit { instance: instance.clone(), address: address.clone() });
        Ok(world.trace.as_ref().map_or(0, |trace| trace.len()))
    }

    #[inline(never)]
    fn finish(&self, world: &World, address: &Address, outcome: &Result<T, Errors>, first_event: usize) {
        world.visiting.borrow_mut().pop();
        // After Ctrl-C, or with a new entry's allowance, the answer may be another.
        if outcome.as_ref().is_err_and(Errors::is_fatal) {
            self.0.borrow_mut().remove(address);
            return;
        }
        let events = world.trace.as_ref().map(|trace| {
            let events = Rc::new(trace.split_off(first_event));
            trace.record(Event::Named(events.clone()));
            events
        });
        self.0.borrow_mut().insert(address.clone(), Slot::Done(outcome.clone(), events));
    }
}

impl World {
    /// Once references run deep, computes the locals behind a formula from the far end, which
    /// takes no stack. It changes no answer: whatever it leaves, recursion still finds.
    #[inline(never)]
    pub(super) fn resolve_chain(&self, instance: &Rc<Instance>, formula: &Formula) -> Result<(), Errors> {
        const DEEP: usize = 16;
        // A trace must see each value where it is used.
        if self.visiting.borrow().len() != DEEP || self.trace.is_some() {
            return Ok(());
        }
        let needs = |formula: &Formula| {
            let found = locals_in(formula).into_iter().filter(|local| !instance.values.0.borrow().contains_key(local));
            found.filter_map(|local| instance.module.declarations.get_key_value(&local)).map(|local| (local, false))
        };
        let (mut waiting, mut seen): (Vec<_>, HashSet<&Address>) = (needs(formula).collect(), HashSet::default());
        while let Some(((address, declaration), is_ready)) = waiting.pop() {
            match declaration {
                Declaration::Local(formula) if !is_ready && seen.insert(address) => {
                    waiting.push(((address, declaration), true));
                    waiting.extend(needs(formula));
                }
                _ if is_ready
                    && let Some(fatal) = self.value(instance, address, declaration).err().filter(Errors::is_fatal) =>
                {
                    return Err(fatal);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn cycle(&self, start: usize) -> Diagnostic {
        let visiting = self.visiting.borrow();
        let links = visiting[start..].iter().map(|Visit { instance, address }| {
            (instance.qualify(address), instance.module.declarations.get(address).map(Declaration::span))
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
