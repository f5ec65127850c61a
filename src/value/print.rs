//! Values as text: the console's layout, and one-line literals.

use super::text::{is_identifier, push_quoted, quote_hcl};
use super::{Type, Value};

const UNKNOWN: &str = "(known after apply)";

impl Value {
    /// The answer as `terraform console` prints it.
    pub fn console_text(&self) -> String {
        self.console_text_in(String::with_capacity(32))
    }

    /// The same, in place of what a buffer holds.
    pub fn console_text_in(&self, mut out: String) -> String {
        out.clear();
        push_value(&mut out, self, 0);
        out
    }

    /// One line of HCL that, converted to the value's type, gives the value again. Unknown and
    /// marked parts appear as the console's placeholders, which are not HCL.
    pub fn literal(&self) -> String {
        let mut out = String::new();
        push_literal(&mut out, self, usize::MAX);
        out
    }

    /// [`Value::literal`], cut short for a message.
    pub fn brief(&self) -> String {
        self.literal_within(60)
    }

    /// [`Value::literal`], cut short to this many characters.
    pub fn literal_within(&self, longest: usize) -> String {
        let mut out = String::new();
        push_literal(&mut out, self, (longest + 1) * char::MAX_LEN_UTF8);
        shortened(out, longest)
    }
}

/// Leaves out what would start after `enough` bytes.
fn push_literal(out: &mut String, value: &Value, enough: usize) {
    let (open, close) = match value {
        Value::Null(_) => return out.push_str("null"),
        Value::String(text) => return out.push_str(&quote_hcl(&text[..text.floor_char_boundary(enough)])),
        Value::Number(number) if number.is_infinite() => {
            return out.push_str(if number.has_minus_sign() { "-1 / 0" } else { "1 / 0" });
        }
        Value::List(_) | Value::Set(_) | Value::Tuple(_) => ("[", "]"),
        Value::Map(entries) | Value::Object(entries) if entries.is_empty() => ("{", "}"),
        Value::Map(_) | Value::Object(_) => ("{ ", " }"),
        _ if !value.is_known() => return out.push_str(UNKNOWN),
        _ => return push_value(out, value, 0),
    };
    out.push_str(open);
    for (position, child) in value.children().enumerate() {
        if out.len() > enough {
            break;
        }
        out.push_str(if position == 0 { "" } else { ", " });
        if let Some((key, _)) = value.entries().and_then(|entries| entries.get(position)) {
            out.extend([&if is_identifier(key) && key != "for" { key.to_string() } else { quote_hcl(key) }, " = "]);
        }
        push_literal(out, child, enough);
    }
    out.push_str(close);
}

/// The text, with `…` in place of whatever passes `longest` characters.
pub fn shortened(mut text: String, longest: usize) -> String {
    if text.chars().nth(longest).is_some()
        && let Some((end, _)) = text.char_indices().nth(longest - 1)
    {
        text.replace_range(end.., "…");
    }
    text
}

fn new_line(out: &mut String, indent: usize) {
    // Indents can dwarf the value itself. An answer this long is refused, so they no longer matter.
    if out.len() <= crate::limits::TEXT_BYTES {
        out.push('\n');
        out.extend(std::iter::repeat_n(' ', indent));
    }
}

fn push_value(out: &mut String, value: &Value, indent: usize) {
    let (open, close) = match value {
        Value::Unknown(_) if value.open_attributes().is_some() => ("{", "}"),
        Value::Marked(marked) if let Value::Type(ty) = &marked.value => return push_type(out, ty, indent),
        Value::Marked(marked) if value.is_known() => {
            return out.extend(["(", marked.marks.adjective(), " value)"]);
        }
        Value::Unknown(_) | Value::Marked(_) => return out.push_str(UNKNOWN),
        Value::Null(ty) => return push_null(out, ty),
        Value::Bool(truth) => return out.push_str(if *truth { "true" } else { "false" }),
        Value::Number(number) => return number.with_text(|text| out.push_str(text)),
        Value::String(text) => return push_string(out, text, indent),
        Value::Type(ty) => return push_type(out, ty, indent),
        Value::List(_) => ("tolist([", "])"),
        Value::Set(_) => ("toset([", "])"),
        Value::Tuple(_) => ("[", "]"),
        Value::Map(_) => ("tomap({", "})"),
        Value::Object(_) => ("{", "}"),
    };
    out.push_str(open);
    let opened = out.len();
    for item in value.items().unwrap_or_default() {
        new_line(out, indent + 2);
        push_value(out, item, indent + 2);
        out.push(',');
    }
    for (key, item) in value.open_attributes().unwrap_or(value).entries().unwrap_or_default() {
        new_line(out, indent + 2);
        push_string(out, key, indent + 2);
        out.push_str(" = ");
        push_value(out, item, indent + 2);
    }
    if !value.is_known() {
        new_line(out, indent + 2);
        out.push_str("# any other attribute is unknown");
    }
    if out.len() > opened {
        new_line(out, indent);
    }
    out.push_str(close);
}

fn push_string(out: &mut String, text: &str, indent: usize) {
    if text.as_bytes().contains(&b'\n') { push_heredoc(out, text, indent) } else { push_quoted(out, text) }
}

#[cold]
fn push_heredoc(out: &mut String, text: &str, indent: usize) {
    let taken: foldhash::HashSet<&str> = text.split('\n').map(str::trim).filter(|l| l.starts_with("EOT")).collect();
    let mut marker = String::from("EOT");
    while taken.contains(marker.as_str()) {
        marker.push('_');
    }
    out.extend([if indent == 0 { "<<" } else { "<<-" }, &marker]);
    for line in text.split('\n').chain([marker.as_str()]) {
        new_line(out, indent);
        out.push_str(line);
    }
}

/// The console calls an undecided type `dynamic`.
fn console_keyword(ty: &Type) -> &'static str {
    if ty.is_any() { "dynamic" } else { ty.keyword() }
}

fn push_null(out: &mut String, ty: &Type) {
    match ty {
        Type::Any => out.push_str("null"),
        Type::Tuple(_) | Type::Object(_) | Type::Meta => out.extend(["null /* ", ty.keyword(), " */"]),
        _ => out.extend(["to", ty.keyword(), "(null)"]),
    }
    if ty.element().is_some() {
        out.push_str(" /*");
        for element in std::iter::successors(ty.element(), |ty| ty.element()) {
            out.extend([" of ", console_keyword(element)]);
        }
        out.push_str(" */");
    }
}

fn push_type(out: &mut String, ty: &Type, indent: usize) {
    out.push_str(console_keyword(ty));
    let (open, close) = match ty {
        Type::Tuple(_) => ("([", "])"),
        Type::Object(_) => ("({", "})"),
        Type::List(_) | Type::Set(_) | Type::Map(_) => ("(", ")"),
        _ => return,
    };
    out.push_str(open);
    match ty.element() {
        Some(element) if !matches!(element, Type::Tuple(_) | Type::Object(_)) => {
            push_type(out, element, indent);
        }
        _ if ty.parts().next().is_none() => {}
        _ => {
            for (position, part) in ty.parts().enumerate() {
                new_line(out, indent + 4);
                if let Some(attribute) = ty.attributes().get(position) {
                    out.extend([&attribute.name, ": "]);
                }
                push_type(out, part, indent + 4);
                out.push(',');
            }
            new_line(out, indent);
        }
    }
    out.push_str(close);
}
