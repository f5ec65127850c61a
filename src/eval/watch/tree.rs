//! The record as the text of a tree.

use unicode_width::UnicodeWidthStr;

use super::record::{Part, Watched};
use crate::diagnostic::plural;
use crate::value::{Type, Value, shortened};

/// Each level is indented, so a deeper tree would grow with the square of its size.
const DEEPEST: usize = 40;
/// Text and values are never cut shorter than this.
const SHORTEST: usize = 24;
/// With no `columns`, values are whole. Source text is not, as each level repeats it.
const LONGEST_SOURCE: usize = 200;

/// One line for each sub-expression, with the parts below it in the order of evaluation.
pub fn tree(root: &Watched, columns: Option<usize>) -> String {
    let mut tree = Tree { lines: Vec::new(), columns };
    tree.expression(root, "", "");
    tree.lines.join("\n")
}

struct Tree {
    lines: Vec<String>,
    columns: Option<usize>,
}

impl Tree {
    /// `first` starts the first line, and `below` the others.
    fn expression(&mut self, watched: &Watched, first: &str, below: &str) {
        let room = self.room(below);
        let (first, text) = match watched.headings.split_first() {
            None => (first, watched.text(room.min(LONGEST_SOURCE))),
            Some((heading, aliases)) => {
                self.lines.push(format!("{first}{heading}"));
                self.lines.extend(aliases.iter().map(|alias| format!("{below}= {alias}")));
                (below, format!("= {}", watched.text(room.min(LONGEST_SOURCE) - 2)))
            }
        };
        let result = match watched.own_error() {
            Some(error) => shortened(format!("✗ {}", error.summary()), room.saturating_sub(2)),
            None if watched.error.is_some() => "✗".to_owned(),
            None => format!("→ {}", typed(&watched.value, room.saturating_sub(4))),
        };
        if text.width() + 1 + result.width() <= room {
            self.lines.push(format!("{first}{text} {result}"));
        } else {
            let bar = if shown(&watched.parts).next().is_some() { "│" } else { " " };
            self.lines.extend([format!("{first}{text}"), format!("{below}{bar} {result}")]);
        }
        self.parts(&watched.parts, below);
    }

    fn parts(&mut self, parts: &[Part], indent: &str) {
        let mut parts = shown(parts).peekable();
        if indent.width() > 3 * DEEPEST {
            return self.lines.extend(parts.peek().map(|_| format!("{indent}└─ … and deeper steps")));
        }
        while let Some(part) = parts.next() {
            let (branch, bar) = if parts.peek().is_some() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
            let (first, below) = (format!("{indent}{branch}"), format!("{indent}{bar}"));
            let room = self.room(&below);
            match part {
                Part::Inner(inner) => self.expression(inner, &first, &below),
                Part::Turn(turn) => {
                    let text = format!("with {}", turn.text(room));
                    self.lines.push(format!("{first}{}", shortened(text, room)));
                    self.parts(&turn.parts, &below);
                }
                Part::Converted { before, after, purpose } => {
                    let (change, reason) = (conversion(before, after, room), format!("for {purpose}"));
                    if change.width() + 1 + reason.width() <= room {
                        self.lines.push(format!("{first}{change} {reason}"));
                    } else {
                        self.lines.extend([format!("{first}{change}"), format!("{below}  {reason}")]);
                    }
                }
                Part::Skipped(count) => self.lines.push(format!("{first}… {}", plural(*count, "more turn"))),
                Part::Chose(Some(choice)) => self.lines.push(format!("{first}takes the result if {choice}")),
                Part::Chose(None) => self.lines.push(format!("{first}takes neither result")),
                Part::Hidden => self.lines.push(format!("{first}not shown: its parts go into a sensitive value")),
                Part::Compared(_) => {}
            }
        }
    }

    fn room(&self, indent: &str) -> usize {
        self.columns.map_or(crate::limits::TEXT_BYTES, |columns| columns.saturating_sub(indent.width()).max(SHORTEST))
    }
}

fn shown(parts: &[Part]) -> impl Iterator<Item = &Part> {
    parts.iter().filter(|part| match part {
        Part::Inner(inner) => !inner.is_loop_variable() || !inner.headings.is_empty(),
        other => !matches!(other, Part::Compared(_)),
    })
}

/// `"80" becomes 80: number` or, if both are written alike, `the tuple becomes a list of strings`.
fn conversion(before: &Value, after: &Value, room: usize) -> String {
    let room = (room.saturating_sub(" becomes ".len()) / 2).max(SHORTEST / 2);
    match before.literal_within(room) {
        _ if !before.is_known() || before.is_null() => {
            format!("{} takes the type {}", if before.is_null() { "null" } else { "the unknown" }, outline(&after.ty()))
        }
        old if old == after.literal_within(room) => format!("the {} becomes {}", before.ty().keyword(), after.phrase()),
        old => format!("{old} becomes {}", typed(after, room)),
    }
}

/// `[1, 2]: list(number)`.
fn typed(value: &Value, room: usize) -> String {
    let ty = outline(&value.ty());
    format!("{}: {ty}", value.literal_within(room.saturating_sub(ty.len() + 2).max(SHORTEST / 2)))
}

/// The type of a structure is only named, as its literal shows the parts: `map(list(object))`.
fn outline(ty: &Type) -> String {
    let levels: Vec<&str> = std::iter::successors(Some(ty), |ty| ty.element()).map(Type::keyword).collect();
    levels.join("(") + &")".repeat(levels.len() - 1)
}
