//! What may be shown of a trace: nothing of the values that flow into a secret, by whatever way.

use std::rc::Rc;

use foldhash::HashSet;

use crate::diagnostic::Span;
use crate::eval::trace::Event;
use crate::limits::with_stack;
use crate::value::convert::Change;
use crate::value::text::{continues_identifier, starts_identifier};
use crate::value::{Marks, Value};

/// A conversion or a comparison, in which every value that flows into a secret is marked.
pub struct Shown {
    pub event: Event,
    /// Whether the source text of the event may be quoted.
    pub is_quotable: bool,
}

type Named = HashSet<*const Vec<Event>>;

/// The events in their order, those of each named value only once.
pub fn shown(events: &[Event]) -> Vec<Shown> {
    let (mut secret, mut all) = (Named::default(), Vec::new());
    find_secret_names(events, false, &mut Named::default(), &mut secret);
    gather(events, false, &secret, &mut Named::default(), &mut all);
    all
}

/// One use in a secret is enough, whatever other uses a named value has.
fn find_secret_names(events: &[Event], is_secret: bool, plain: &mut Named, secret: &mut Named) {
    for event in events {
        match event {
            Event::Secret(inner) => with_stack(|| find_secret_names(inner, true, plain, secret)),
            Event::Named(inner) if if is_secret { &mut *secret } else { &mut *plain }.insert(Rc::as_ptr(inner)) => {
                with_stack(|| find_secret_names(inner, is_secret, plain, secret))
            }
            _ => {}
        }
    }
}

fn gather(events: &[Event], is_secret: bool, secret: &Named, seen: &mut Named, all: &mut Vec<Shown>) {
    for event in events {
        let span = match event {
            Event::Secret(inner) => {
                with_stack(|| gather(inner, true, secret, seen, all));
                continue;
            }
            Event::Named(inner) => {
                if seen.insert(Rc::as_ptr(inner)) {
                    with_stack(|| gather(inner, secret.contains(&Rc::as_ptr(inner)), secret, seen, all));
                }
                continue;
            }
            Event::Converted { span, .. } => span.as_ref(),
            Event::UnlikeTypes { span, .. } => Some(span),
        };
        all.push(match is_secret || span.is_some_and(Span::is_concealed) {
            true => Shown { event: masked(event.clone()), is_quotable: span.is_some_and(is_address) },
            false => Shown { event: event.clone(), is_quotable: true },
        });
    }
}

fn masked(mut event: Event) -> Event {
    let mask = |value: &mut Value| *value = value.clone().with_marks(&Marks::sensitive());
    match &mut event {
        Event::Converted { changes, .. } => {
            for Change { path, before, after } in changes {
                // The keys of a secret are part of it.
                *path = Default::default();
                before.iter_mut().chain(after).for_each(mask);
            }
        }
        Event::UnlikeTypes { operands, .. } => operands.iter_mut().for_each(mask),
        Event::Named(_) | Event::Secret(_) => {}
    }
    event
}

fn is_address(span: &Span) -> bool {
    span.text().starts_with(starts_identifier) && span.text().chars().all(|c| c == '.' || continues_identifier(c))
}
