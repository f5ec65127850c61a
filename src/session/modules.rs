//! `:modules`.

use unicode_width::UnicodeWidthStr;

use super::console::Console;
use super::contents::{Called, Contents, Gap, contents};
use super::reply::Reply;
use crate::diagnostic::{Errors, Span};
use crate::value::shortened;

/// A source is never cut shorter than this.
const SHORTEST_SOURCE: usize = 24;

/// The module, how many resource instances it holds itself, and its source.
type Row = [String; 3];

pub fn list_modules(console: &mut Console, _: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let instance = &console.place()?.instance;
    let top = contents(&console.evaluation, instance)?;
    let name = if instance.path.is_root() { "(root)".to_owned() } else { instance.path.to_string() };
    let heading = ["MODULE", "RESOURCES", "SOURCE"].map(str::to_owned);
    let mut rows = vec![heading, [name, count(&top), instance.module().folder.clone()]];
    add_rows(&top.modules, "", &mut rows, reply);
    let widths = [0, 1].map(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0) + 2);
    let room = console.columns().map(|columns| columns.saturating_sub(widths[0] + widths[1]).max(SHORTEST_SOURCE));
    let line = |[name, count, source]: Row| {
        let padded = |cell: String, width: usize| format!("{cell}{}", " ".repeat(width - cell.width()));
        let source = room.into_iter().fold(source, shortened);
        format!("{}{}{source}", padded(name, widths[0]), padded(count, widths[1])).trim_end().to_owned()
    };
    reply.say(rows.into_iter().map(line).collect::<Vec<_>>().join("\n"))
}

fn add_rows(modules: &[Called], indent: &str, rows: &mut Vec<Row>, reply: &mut Reply) {
    for (position, Called { item, own_name, source, contents }) in modules.iter().enumerate() {
        let (branch, bar) = if position + 1 < modules.len() { ("├─ ", "│  ") } else { ("└─ ", "   ") };
        let holds = match &item.gap {
            None => count(contents),
            Some(Gap::UnknownInstances) => format!("{} in each", count(contents)),
            Some(Gap::NoInstances) => "no instances".to_owned(),
            Some(Gap::NotInstalled) => "not installed".to_owned(),
            Some(Gap::Failed(error)) => {
                reply.warn_of(error);
                "error".to_owned()
            }
        };
        rows.push([format!("{indent}{branch}{own_name}"), holds, source.clone()]);
        add_rows(&contents.modules, &format!("{indent}{bar}"), rows, reply);
    }
}

/// With a `+` if some block's instances cannot be counted.
fn count(contents: &Contents) -> String {
    let counted = contents.resources.iter().filter(|item| item.is_one).count();
    format!("{counted}{}", if counted < contents.resources.len() { "+" } else { "" })
}
