//! The transcripts in `history/`, and `:lessons` and `:lesson`.

use super::console::Console;
use super::reply::{Reply, Request};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::options::Format;

pub static LESSONS: &[&str] = &[
    include_str!("../../history/01-count-takes-no-bool.txt"),
    include_str!("../../history/02-one-number-type.txt"),
    include_str!("../../history/03-declaring-types.txt"),
    include_str!("../../history/04-conversions.txt"),
    include_str!("../../history/05-conditional-types.txt"),
    include_str!("../../history/06-tuple-and-list.txt"),
    include_str!("../../history/07-element-types.txt"),
    include_str!("../../history/08-null-unknown-sensitive.txt"),
    include_str!("../../history/09-sets-and-for-each.txt"),
    include_str!("../../history/10-unknowns-and-mocks.txt"),
    include_str!("../../history/11-step-by-step.txt"),
];

/// The text of the lesson with this number.
pub fn lesson(number: &str) -> Option<&'static str> {
    LESSONS.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied()
}

pub fn list_lessons(_: &mut Console, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let title = |text: &'static str| text.lines().next().unwrap_or_default().trim_start_matches("# ");
    let lines = LESSONS.iter().zip(1..).map(|(text, number)| format!("{number:3}  {}\n", title(text)));
    let footer = "`:lesson N` plays one; `tfsh replay -step N` goes through it key by key.";
    reply.say(format!("{}\n{footer}", lines.collect::<String>()))
}

/// Answers with the transcript. The prompt plays it instead, for the colours.
pub fn play_lesson(_: &mut Console, number: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let text = lesson(number.text()).ok_or_else(|| {
        let error = Diagnostic::error(Code::Command, format!("the lessons are numbered from 1 to {}", LESSONS.len()));
        error.at(number.clone()).hint("`:lessons` lists them")
    })?;
    reply.request = (reply.format == Format::Console).then_some(Request::Lesson(text));
    reply.say(text.lines().collect::<Vec<_>>().join("\n"))
}
