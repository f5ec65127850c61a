//! YAML events to a value: collections, anchors and merges.

use foldhash::HashMap;

use super::dialect::{Events, Padded};
use super::libyaml::{Event, Kind};
use super::{fault, scalar};
use crate::eval::function::{CallError, Outcome};
use crate::limits;
use crate::value::{Builder, Tally, Value};

/// A merge copies entries and sorts them again, so a short text can ask for much work.
const STEPS_PER_MERGED_ENTRY: usize = 8;

pub fn document(text: &str) -> Outcome {
    let padded = Padded::new(text);
    let mut reader = Reader { events: padded.events(), anchors: HashMap::default(), open_anchors: Vec::new() };
    let mut document = None;
    loop {
        let event = reader.events.next_event()?;
        match event.kind {
            Kind::DocumentStart { .. } if document.is_some() => {
                return Err(fault(event.line, "a second document starts, but only one is allowed"));
            }
            Kind::StreamStart | Kind::DocumentStart { .. } | Kind::DocumentEnd => {}
            Kind::StreamEnd => return document.ok_or_else(|| CallError::argument(0, "holds no YAML document")),
            _ => document = Some(reader.node(event, 0)?),
        }
    }
}

struct Reader<'a> {
    events: Events<'a>,
    anchors: HashMap<String, Value>,
    /// The anchors of the collections that are still being read.
    open_anchors: Vec<String>,
}

impl Reader<'_> {
    fn node(&mut self, event: Event, depth: usize) -> Outcome {
        limits::check_depth(depth).and(limits::check_cancellation())?;
        if let (Kind::Alias, Some(name)) = (&event.kind, &event.anchor) {
            return self.alias(name, event.line);
        }
        self.open_anchors.extend(event.anchor.clone());
        let value = match &event.kind {
            Kind::Scalar(text, style) => scalar::resolve(text, *style, &event)?,
            Kind::SequenceStart { .. } => check_tag(&event, "seq").and_then(|()| self.sequence(depth + 1))?,
            _ => check_tag(&event, "map").and_then(|()| self.mapping(depth + 1))?,
        };
        if let Some(name) = event.anchor {
            self.open_anchors.pop();
            self.anchors.insert(name, value.clone());
        }
        Ok(value)
    }

    fn alias(&self, name: &str, line: usize) -> Outcome {
        if self.open_anchors.iter().any(|open| open == name) {
            return Err(fault(line, format!("`*{name}` stands inside the value that it names")));
        }
        let found = self.anchors.get(name).cloned();
        found.ok_or_else(|| fault(line, format!("`*{name}` has no value with the anchor `&{name}` before it")))
    }

    /// The event that starts the next part of a collection, unless the collection ends.
    fn next_part(&mut self) -> Outcome<Option<Event>> {
        Ok(Some(self.events.next_event()?).filter(|event| !matches!(event.kind, Kind::End | Kind::StreamEnd)))
    }

    fn sequence(&mut self, depth: usize) -> Outcome {
        let mut items = Builder::<Value>::with_capacity(0);
        while let Some(event) = self.next_part()? {
            items.push(self.node(event, depth)?)?;
        }
        Ok(items.into_tuple())
    }

    fn mapping(&mut self, depth: usize) -> Outcome {
        let (mut entries, mut tally) = (Vec::new(), Tally::default());
        while let Some(event) = self.next_part()? {
            let Kind::Scalar(text, style) = &event.kind else {
                return Err(fault(event.line, "a key must be a scalar, not a collection or an alias"));
            };
            let is_merge = text == "<<" && event.tag.is_none();
            let key = scalar::as_text(scalar::resolve(text, *style, &event)?);
            let Value::String(key) = key else { return Err(fault(event.line, "a key cannot be null")) };
            let value = self.events.next_event().and_then(|event| self.node(event, depth))?;
            tally.add(&value);
            tally.check_limits()?;
            match value.entries() {
                _ if !is_merge => entries.push((key, value)),
                Some(merged) => {
                    limits::spend(merged.len() * STEPS_PER_MERGED_ENTRY).map(|()| entries.extend_from_slice(merged))?
                }
                None => return Err(fault(event.line, format!("`<<` merges one mapping, but got {}", value.phrase()))),
            }
        }
        Ok(Value::object(entries))
    }
}

fn check_tag(event: &Event, fitting: &str) -> Outcome<()> {
    match &event.tag {
        Some(tag) if scalar::standard_name(tag) != Some(fitting) => Err(scalar::unusable_tag(tag, event.line)),
        _ => Ok(()),
    }
}
