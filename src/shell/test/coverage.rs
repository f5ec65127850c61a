//! What the runs have reached, as a list of what they have not and as LCOV.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::suite::FileReport;
use crate::suite::coverage::{Kind, Places};

/// Each place, by file and position, and how many runs have reached it.
pub struct Coverage(Vec<(Span, Kind, usize)>);

impl Coverage {
    pub fn of(places: Places, reports: &[FileReport]) -> Self {
        let counted = places
            .into_iter()
            .map(|(point, span)| (span, point.kind, reports.iter().filter_map(|file| file.hits.get(&point)).sum()));
        Self(counted.collect())
    }

    pub fn total(&self) -> usize {
        self.0.len()
    }

    pub fn reached(&self) -> usize {
        self.0.iter().filter(|(.., hits)| *hits > 0).count()
    }

    pub fn headline(&self) -> String {
        let (reached, total) = (self.reached(), self.total());
        format!(
            "Coverage: {reached} of {total} places reached ({}%).",
            (100 * reached).checked_div(total).unwrap_or(100)
        )
    }

    /// Each place that no run has reached, and a sentence about it.
    pub fn missed(&self) -> impl Iterator<Item = (&Span, String)> {
        self.0.iter().filter(|(.., hits)| *hits == 0).map(|(span, kind, _)| {
            let text = span.public_text().map_or_else(|| "this".to_owned(), |text| format!("`{}`", on_one_line(text)));
            let sentence = match kind {
                Kind::Block => format!("{text} never has an instance"),
                Kind::Result(side) => format!("the result for when {text} is {side} is never chosen"),
                Kind::Failure => format!("the condition {text} never fails"),
            };
            (span, sentence)
        })
    }

    /// Each place is a branch. A line counts as often as its most reached place.
    pub fn lcov(&self) -> String {
        let mut records = Vec::new();
        for places in self.0.chunk_by(|a, b| a.0.source.name == b.0.source.name) {
            records.push(format!("TN:\nSF:{}", places[0].0.source.name));
            let mut lines = BTreeMap::<usize, usize>::new();
            for (block, sides) in places.chunk_by(|a, b| a.0.range == b.0.range).enumerate() {
                for (branch, (span, _, hits)) in sides.iter().enumerate() {
                    records.push(format!("BRDA:{},{block},{branch},{hits}", span.line()));
                    lines.entry(span.line()).and_modify(|most| *most = *hits.max(most)).or_insert(*hits);
                }
            }
            records.push(format!("BRF:{}\nBRH:{}", places.len(), places.iter().filter(|(.., hits)| *hits > 0).count()));
            records.extend(lines.iter().map(|(line, hits)| format!("DA:{line},{hits}")));
            records.push(format!(
                "LF:{}\nLH:{}\nend_of_record",
                lines.len(),
                lines.values().filter(|hits| **hits > 0).count()
            ));
        }
        records.into_iter().map(|record| record + "\n").collect()
    }
}

fn on_one_line(text: &str) -> String {
    crate::value::shortened(text.split_whitespace().collect::<Vec<_>>().join(" "), 70)
}
