//! The text form of a lesson, which `docs/lessons.md` promises to keep reading.

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Range, Source};
use crate::highlight::escaped;
use crate::session::{Answer, Entries, Session};
use crate::syntax::without_mark;

const ESCAPE: char = '\\';

/// A transcript's stretches, which together are its whole text, byte for byte.
pub struct Transcript<'a> {
    pub steps: Vec<Step<'a>>,
    /// What follows the last answer.
    pub ending: &'a str,
}

pub struct Step<'a> {
    /// The narration and blank lines before the entry.
    pub narration: &'a str,
    /// The entry without its `> ` and `. `.
    pub entry: String,
    /// The lines of the answer, without their escapes.
    answer: Vec<&'a str>,
    written_entry: &'a str,
    written_answer: &'a str,
}

impl<'a> Transcript<'a> {
    pub fn parse(source: &'a Arc<Source>) -> Result<Self, Diagnostic> {
        let (text, body) = (source.text.as_str(), without_mark(&source.text));
        let lines: Vec<&str> = body.lines().collect();
        let mut starts = vec![text.len() - body.len()];
        body.split_inclusive('\n').for_each(|line| starts.push(starts[starts.len() - 1] + line.len()));
        let (mut steps, mut at, mut read_to) = (Vec::new(), 0, 0);
        while let Some(line) = lines.get(at) {
            let Some(first) = marked(line, '>') else {
                if marked(line, '#').is_none() && !line.trim().is_empty() {
                    let error = Diagnostic::error(Code::Transcript, "this line is not narration, and follows no entry");
                    let error = error.at(source.span(Range::new(starts[at], starts[at] + line.len())));
                    return Err(error.hint("narration starts with `# `, an entry with `> `, its other lines with `. `"));
                }
                at += 1;
                continue;
            };
            let entry: Vec<&str> =
                [first].into_iter().chain(lines[at + 1..].iter().map_while(|line| marked(line, '.'))).collect();
            let answer = read_answer(&lines[at + entry.len()..]);
            let [start, middle, end] = [0, entry.len(), entry.len() + answer.len()].map(|count| starts[at + count]);
            at += entry.len() + answer.len();
            let (narration, written_entry, written_answer) =
                (&text[read_to..start], &text[start..middle], &text[middle..end]);
            steps.push(Step { narration, entry: entry.join("\n"), answer, written_entry, written_answer });
            read_to = end;
        }
        if steps.is_empty() {
            return Err(Diagnostic::error(Code::Transcript, format!("{} has no entries", source.name))
                .hint("an entry starts with `> `"));
        }
        Ok(Self { steps, ending: &text[read_to..] })
    }

    /// The text with the answers that this session gives.
    pub fn replayed(&self, session: &mut Session) -> String {
        let as_given = |answer: &Answer| answer.text.clone();
        self.rewritten(|entry| escaped(&response(session, entry, Diagnostic::to_string, as_given)).into_owned())
    }

    /// The text with the answers that `answer` gives. Those that have not changed keep their bytes.
    fn rewritten(&self, mut answer: impl FnMut(&str) -> String) -> String {
        let (mut text, mut line_end) = (String::new(), "\n");
        for step in &self.steps {
            text.extend([step.narration, step.written_entry]);
            // The file's last line may have no line end to go by.
            if let Some(newline) = text.rfind('\n') {
                line_end = if text[..newline].ends_with('\r') { "\r\n" } else { "\n" };
            }
            let given = answer(&step.entry);
            let lines: Vec<&str> = given.lines().collect();
            if lines == step.answer {
                text.push_str(step.written_answer);
            } else {
                text.extend((!text.ends_with('\n')).then_some(line_end));
                write_answer(&lines, line_end, &mut text);
            }
        }
        text + self.ending
    }
}

/// All that the prompt would show for an entry: warnings, answers and errors, each with its line end.
pub fn response(
    session: &mut Session,
    text: &str,
    report: impl Fn(&Diagnostic) -> String,
    show: impl Fn(&Answer) -> String,
) -> String {
    let mut shown = Vec::new();
    for entry in Entries::typed(text) {
        let reply = session.run_entry(&entry);
        shown.extend(reply.warnings().iter().map(&report));
        shown.extend(reply.answers.iter().map(&show));
        shown.extend(reply.errors().iter().map(&report));
    }
    shown.into_iter().map(|text| text + "\n").collect()
}

/// What follows the marker and its space. An editor may have trimmed the space from an empty line.
fn marked(line: &str, marker: char) -> Option<&str> {
    line.strip_prefix(marker).and_then(|rest| rest.strip_prefix(' ').or(rest.is_empty().then_some(rest)))
}

fn has_marker(line: &str) -> bool {
    ['#', '>', '.'].into_iter().any(|marker| marked(line, marker).is_some())
}

fn heredoc_marker(line: &str) -> Option<&str> {
    line.strip_prefix("<<").filter(|marker| marker.trim_end_matches('_') == "EOT")
}

/// How many of the lines form a heredoc, in which markers mean nothing. One that has lost its end
/// must not swallow the entries up to the end of the next.
fn heredoc_length(lines: &[&str]) -> Option<usize> {
    let marker = heredoc_marker(lines.first()?)?;
    let last = 1 + lines[1..].iter().position(|line| *line == marker || heredoc_marker(line).is_some())?;
    (lines[last] == marker).then_some(last + 1)
}

/// One line of answer for each line that it takes. The blank lines after it are not part of it.
fn read_answer<'a>(lines: &[&'a str]) -> Vec<&'a str> {
    let (mut answer, mut length) = (Vec::new(), 0);
    while let Some(line) = lines.get(answer.len()).filter(|line| !has_marker(line)) {
        let rest = &lines[answer.len()..];
        match heredoc_length(rest) {
            Some(count) => answer.extend(&rest[..count]),
            None => answer.push(line.strip_prefix(ESCAPE).unwrap_or(line)),
        }
        length = if line.trim().is_empty() { length } else { answer.len() };
    }
    answer.truncate(length);
    answer
}

fn write_answer(mut lines: &[&str], line_end: &str, text: &mut String) {
    while let Some(line) = lines.first() {
        let heredoc = heredoc_length(lines);
        let is_ambiguous = has_marker(line) || line.starts_with(ESCAPE) || heredoc_marker(line).is_some();
        if heredoc.is_none() && (is_ambiguous || (lines.len() == 1 && line.trim().is_empty())) {
            text.push(ESCAPE);
        }
        let (written, rest) = lines.split_at(heredoc.unwrap_or(1));
        text.extend(written.iter().flat_map(|line| [line, line_end]));
        lines = rest;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn any_answers_are_read_back(
            answers in prop::array::uniform2(r"((|# a|> b|\. c|#|>|\.|\\|\\d| |<<EOT|EOT|<<EOT_|EOT_|e)\n){0,6}"),
            start in "\u{feff}?",
            end in "\r?\n",
        ) {
            let source = Source::new("", format!("{start}# one{end}> 0{end}old{end}{end}#{end}> 1"));
            let answer = |entry: &str| answers[entry.parse::<usize>().unwrap()].clone();
            let updated = Source::new("", Transcript::parse(&source).unwrap().rewritten(answer));
            let transcript = Transcript::parse(&updated).unwrap();
            let read: Vec<_> = transcript.steps.iter().map(|step| step.answer.clone()).collect();
            prop_assert_eq!(read, answers.each_ref().map(|answer| answer.lines().collect::<Vec<_>>()));
            prop_assert_eq!(&transcript.rewritten(answer), &updated.text);
            prop_assert_eq!(updated.text.matches('\n').count(), updated.text.matches(&end).count());
        }
    }
}
