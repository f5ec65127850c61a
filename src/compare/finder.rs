//! Finds the smallest places in which two values differ.

use std::iter::successors;
use std::rc::Rc;

use foldhash::HashSet;
use similar::{Algorithm, capture_diff_slices};

use super::difference::{Difference, Nature, Place};
use super::identity::{Identities, Identity, Rigour, Side, operand_rigour, without_lost_conversion};
use super::leaves::{push_index, push_key};
use super::notation::{beneath, written};
use crate::limits;
use crate::value::{Operation, Term, Text, Value, json};

pub fn differences(identities: &mut Identities, path: String, values: [&Value; 2], rigour: Rigour) -> Vec<Difference> {
    let mut finder = Finder { identities, found: Vec::new(), reported: HashSet::default(), repeats: 0 };
    finder.compare(&Place { path, within: None }, values, rigour);
    finder.found
}

struct Finder<'a> {
    identities: &'a mut Identities,
    found: Vec<Difference>,
    /// The pairs reported within the current unknown. Terms share parts, of which each is reported once.
    reported: HashSet<[Identity; 2]>,
    repeats: usize,
}

impl Finder<'_> {
    fn compare(&mut self, place: &Place, [old, new]: [&Value; 2], rigour: Rigour) {
        let pair = [self.identities.of(old, Side::Old, rigour), self.identities.of(new, Side::New, rigour)];
        let (is_same, has_marks) = (pair[0] == pair[1], old.contains_marks() || new.contains_marks());
        if is_same && (!has_marks || place.within.is_some() || (old.is_marked() && new.is_marked())) {
            return;
        }
        if place.within.is_some() && self.reported.contains(&pair) {
            self.repeats += 1;
            return;
        }
        let earlier = self.found.len() + self.repeats;
        let nature = match old.is_marked() || new.is_marked() {
            true if is_same && new.is_marked() => Nature::NowSecret,
            true if is_same => Nature::NoLongerSecret,
            true => Nature::Value,
            false => limits::with_stack(|| self.compare_parts(place, [old, new], rigour)),
        };
        if old.is_marked() || new.is_marked() || (!is_same && self.found.len() + self.repeats == earlier) {
            // What one side keeps secret, the other must not give away.
            let mut marks = old.deep_marks();
            marks.merge(&new.deep_marks());
            let [old, new] = [old, new].map(|value| Some(value.clone().with_marks(&marks)));
            self.found.push(Difference { place: place.clone(), old, new, nature });
        }
        // Not before its parts are compared, as one of them may have the identity of the whole.
        if place.within.is_some() {
            self.reported.insert(pair);
        }
    }

    /// Gives what it means if no part is found to differ.
    fn compare_parts(&mut self, place: &Place, values: [&Value; 2], rigour: Rigour) -> Nature {
        let [old, new] = values.map(|value| {
            let shown = |term: &&Rc<Term>| !term.is_secret;
            let inner = successors(Some(value), |value| without_lost_conversion(value.term().filter(shown)?, rigour));
            inner.last().unwrap_or(value)
        });
        if let Some((old, new)) = old.entries().zip(new.entries()) {
            self.compare_entries(place, [old, new], rigour);
            return Nature::Type;
        }
        if let Some((old, new)) = old.items().zip(new.items()) {
            self.compare_items(place, [old, new], rigour);
            return Nature::Type;
        }
        if let Some((old, new)) = json_content(old).and_then(|old| Some((old, json_content(new)?))) {
            self.compare(place, [&old, &new], Rigour::Data);
            return Nature::JsonLayout;
        }
        let texts = [written(old), written(new)];
        if let Some((old, new)) = old.term().zip(new.term()) {
            self.compare_operands(place, [old, new], rigour, &texts);
        }
        match (texts[0] == texts[1], old.is_known() && new.is_known()) {
            (false, _) => Nature::Value,
            (true, true) => Nature::Type,
            (true, false) => Nature::Doubt,
        }
    }

    fn compare_entries(&mut self, place: &Place, [old, new]: [&[(Text, Value)]; 2], rigour: Rigour) {
        let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
        while let Some(key) = [old.peek(), new.peek()].into_iter().flatten().map(|entry| entry.0.clone()).min() {
            let values = [&mut old, &mut new].map(|side| side.next_if(|entry| entry.0 == key).map(|entry| &entry.1));
            self.compare_optional(place.then(|path| push_key(path, &key)), values, rigour);
        }
    }

    /// Lines up the elements, so that one put in the middle does not make all the later ones differ.
    fn compare_items(&mut self, place: &Place, [old, new]: [&[Value]; 2], rigour: Rigour) {
        // Lining up takes quadratic time at worst.
        const MOST_LINED_UP: usize = 2_000;
        let runs = if old.len().max(new.len()) > MOST_LINED_UP {
            vec![(0..old.len(), 0..new.len())]
        } else {
            let [old, new] = [(old, Side::Old), (new, Side::New)].map(|(items, side)| {
                items.iter().map(|item| self.identities.of(item, side, rigour)).collect::<Vec<_>>()
            });
            capture_diff_slices(Algorithm::Myers, &old, &new)
                .iter()
                .map(|run| (run.old_range(), run.new_range()))
                .collect()
        };
        for (mut old_run, mut new_run) in runs {
            while let (at_old, at_new) = (old_run.next(), new_run.next())
                && let Some(index) = at_new.or(at_old)
            {
                let values = [at_old.map(|at| &old[at]), at_new.map(|at| &new[at])];
                self.compare_optional(place.then(|path| push_index(path, index)), values, rigour);
            }
        }
    }

    fn compare_optional(&mut self, place: Place, values: [Option<&Value>; 2], rigour: Rigour) {
        match values {
            [Some(old), Some(new)] => self.compare(&place, [old, new], rigour),
            [old, new] => {
                self.found.push(Difference { place, old: old.cloned(), new: new.cloned(), nature: Nature::Value })
            }
        }
    }

    /// Of two long terms that are made alike, only the operands that differ are worth reading.
    fn compare_operands(&mut self, place: &Place, [old, new]: [&Term; 2], rigour: Rigour, texts: &[String; 2]) {
        if old.operation != new.operation || old.operands.len() != new.operands.len() || old.is_secret || new.is_secret
        {
            return;
        }
        // The second is what fills a line of its own.
        let [is_long, is_very_long] = [60, 74].map(|length| texts[0].len() > length);
        // A text of several lines is better compared by line.
        let is_one_line = || old.operands.iter().all(|part| part.as_str().is_none_or(|text| !text.contains('\n')));
        let name = match &old.operation {
            // A template's text is an operand that is not written.
            Operation::Call { name, .. } if is_long || (texts[0] == texts[1] && name == "templatefile") => {
                format!("{name}(…)")
            }
            Operation::Conditional if is_long => "… ? … : …".to_owned(),
            Operation::Loop { .. } if is_long => "[for …]".to_owned(),
            Operation::Object if is_long => "{…}".to_owned(),
            Operation::Template if is_very_long && is_one_line() => "\"…\"".to_owned(),
            Operation::Operator(symbol) if is_very_long => format!("… {symbol} …"),
            Operation::Index | Operation::Splat if is_very_long => "…[…]".to_owned(),
            _ if let Some((a, b)) = beneath(old).zip(beneath(new)) => {
                return self.compare(place, [a, b], operand_rigour(old, 0, rigour));
            }
            _ => return,
        };
        if place.within.is_none() {
            self.reported.clear();
        }
        let place = Place { path: place.path.clone(), within: Some(name) };
        for (position, (a, b)) in old.operands.iter().zip(&new.operands).enumerate() {
            if a.term().is_none_or(|term| term.operation != Operation::Files) {
                self.compare(&place, [a, b], operand_rigour(old, position, rigour));
            }
        }
    }
}

/// The object or array in a JSON text, or that which `jsonencode` will make into one.
fn json_content(value: &Value) -> Option<Value> {
    match (value.as_str(), value.term()) {
        (Some(text), _) if text.trim_start().starts_with(['{', '[']) => json::decode(text).ok(),
        (_, Some(term)) if matches!(&term.operation, Operation::Call { name, expands_last: false } if name == "jsonencode") => {
            term.operands.first().filter(|content| content.children().next().is_some() && !term.is_secret).cloned()
        }
        _ => None,
    }
}
