//! `:show`: a declaration's text, what it reads and what reads it.

mod find;
mod links;
mod masking;
mod text;

use unicode_width::UnicodeWidthStr;

use super::argument::expression_argument;
use super::console::Console;
use super::layout::{place, wrapped};
use super::reply::Reply;
use crate::diagnostic::{Errors, Span};
use crate::resolve::Frame;
use find::find;
pub use find::names_towards;
use links::Link;

pub fn show(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let (instances, address) = find(console, &expression_argument(argument)?)?;
    let instance = &instances[instances.len() - 1];
    let declaration = &instance.module().declarations[&address];
    let entered = console.overlay.entered.get(&address).filter(|_| instance.path.is_root());
    let written = text::written(&Frame::new(&console.evaluation, instance), &address, declaration, entered)?;
    let mut paragraphs = vec![format!("{} ({})", instance.qualify(&address), place(&declaration.span()))];
    for line in written.description.iter().flat_map(|text| text.trim().lines()) {
        paragraphs[0].extend(["\n", wrapped(line, "  ").trim_end()]);
    }
    let indented = |line: &str| format!("  {line}").trim_end().to_owned();
    paragraphs.extend(written.texts.iter().map(|text| text.lines().map(indented).collect::<Vec<_>>().join("\n")));
    paragraphs.push(list("It reads", "It reads no other declaration.", &links::read(instance, &address, declaration)));
    paragraphs.push(list("It is read by", "Nothing reads it.", &links::readers(instance, &address)));
    reply.say(paragraphs.join("\n\n"))
}

fn list(title: &str, if_empty: &str, links: &[Link]) -> String {
    /// A longer name does not push the other lines' places out.
    const WIDEST_ALIGNED: usize = 50;
    if links.is_empty() {
        return if_empty.to_owned();
    }
    let width = links.iter().map(|link| link.name.width()).filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0);
    let lines = links.iter().map(|Link { name, span }| format!("\n  {name:width$}  {}", place(span)));
    format!("{title}:{}", lines.collect::<String>())
}
