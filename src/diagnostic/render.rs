//! A diagnostic as the text of a report.

use annotate_snippets::renderer::{AnsiColor, Style};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Parts, Severity, Span};

/// Colours that read on dark and light backgrounds, which the library's yellow, blue and bright ones do not.
const COLOURED: Renderer = Renderer::styled()
    .error(AnsiColor::Red.on_default().bold())
    .warning(AnsiColor::Magenta.on_default().bold())
    .context(AnsiColor::Cyan.on_default())
    .line_num(Style::new().dimmed());

impl Diagnostic {
    /// A source line that passes `columns` is cut down to the part around its carets.
    pub(crate) fn render(&self, colour: bool, columns: usize) -> String {
        let Parts { severity, summary, labels, notes, hint, .. } = &*self.0;
        let level = if *severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(summary));
        for (position, (span, label)) in labels.iter().enumerate() {
            let kind = if position == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            group = quote(span, group, label, kind);
        }
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(hint.iter().map(|hint| Level::HELP.message(hint)));
        let renderer = if colour { COLOURED } else { Renderer::plain() };
        renderer.term_width(columns).render(&[group])
    }
}

/// Adds the first line of a span to a report, or only its position if the line is secret.
fn quote<'a>(span: &'a Span, group: Group<'a>, label: &'a str, kind: AnnotationKind) -> Group<'a> {
    let line = span.first_line();
    let text = &span.source.text[line.start..line.end];
    let from = (span.start() - line.start).min(text.len());
    if span.source.is_secret(line) {
        let group = group.element(Origin::path(&*span.source.name).line(span.line()).char_column(span.column()));
        let group = if label.is_empty() { group } else { group.element(Level::NOTE.message(label)) };
        return group.element(Level::NOTE.message("the line is not shown, as it may hold a sensitive value"));
    }
    let to = text.ceil_char_boundary(span.range.end.saturating_sub(line.start)).max(from);
    let carets = kind.span(from..to).label((!label.is_empty()).then_some(label));
    group.element(Snippet::source(text).path(&*span.source.name).line_start(span.line()).annotation(carets))
}
