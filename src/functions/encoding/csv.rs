//! `csvdecode`.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder, Terminator};

use crate::diagnostic::plural;
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::limits;
use crate::value::text::{excerpt, normalized};
use crate::value::{Builder, Text, Type, Value};

pub const FUNCTIONS: &[Function] = &[Function::new("csvdecode", &[string("text")], Shape::Any, decode).or_null().doc(
    "Reads CSV text as a list of objects, whose attributes the first line names.",
    r#"csvdecode("name,port\nssh,22")"#,
    r#"[{ name = "ssh", port = "22" }]"#,
)];

fn decode(call: &Call) -> Outcome {
    let text = call.text(0);
    let text = text.strip_suffix('\r').unwrap_or(text).replace("\r\n", "\n");
    let mut rows = Rows::new(&text);
    let header = rows.next_row()?.ok_or_else(|| CallError::argument(0, "is empty, but CSV needs a header line"))?;
    let mut columns: Vec<(Text, usize)> = header.into_iter().zip(0..).collect();
    columns.sort();
    if let Some(pair) = columns.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        return Err(rows.fault(rows.row_start, &format!("the header names {} twice", excerpt(&pair[0].0))));
    }
    let mut objects = Builder::<Value>::with_capacity(0);
    while let Some(row) = rows.next_row()? {
        if row.len() != columns.len() {
            let cause = format!("the row has {}, but the header has {}", plural(row.len(), "field"), columns.len());
            return Err(rows.fault(rows.row_start, &cause));
        }
        let object = Value::object(columns.iter().map(|(name, at)| (name.clone(), Value::String(row[*at].clone()))));
        objects.push(object)?;
    }
    Ok(Value::list(Type::object(columns.into_iter().map(|(name, _)| (name, Type::String))), objects.into_items()))
}

struct Rows<'a> {
    text: &'a str,
    reader: Reader,
    /// Room for the longest field there can be.
    field: Vec<u8>,
    read: usize,
    row_start: usize,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str) -> Self {
        let mut reader = ReaderBuilder::new().terminator(Terminator::Any(b'\n')).build();
        // The reader drops a byte order mark from its first input, where Terraform keeps it.
        reader.read_field(b"\n", &mut [0]);
        Self { text, reader, field: vec![0; text.len() + 1], read: 0, row_start: 0 }
    }

    fn next_row(&mut self) -> Outcome<Option<Vec<Text>>> {
        self.row_start = self.text.len() - self.text[self.read..].trim_start_matches('\n').len();
        let (mut row, mut start, mut length) = (Vec::new(), self.row_start, 0);
        loop {
            let rest = &self.text.as_bytes()[self.read..];
            let (result, read, written) = self.reader.read_field(rest, &mut self.field[length..]);
            (self.read, length) = (self.read + read, length + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::End | ReadFieldResult::OutputFull => return Ok(None),
                ReadFieldResult::Field { record_end } => {
                    let end = self.read - usize::from(read > 0);
                    row.push(self.checked_field(start, end, length)?);
                    limits::check_elements(row.len())?;
                    if record_end {
                        return Ok(Some(row));
                    }
                    (start, length) = (self.read, 0);
                }
            }
        }
    }

    /// The reader makes the best of any quoting, so the field is held against the way it was written.
    fn checked_field(&self, start: usize, end: usize, length: usize) -> Outcome<Text> {
        let (written, field) = (&self.text[start..end], String::from_utf8_lossy(&self.field[..length]));
        let inside = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        if !written.contains('"') || inside.is_some_and(|inside| inside == field.replace('"', "\"\"")) {
            return Ok(normalized(field));
        }
        let cause = match written.chars().next() {
            Some('"') => "a quoted field must end with a quote, just before a comma or the end of a line",
            Some('\u{feff}') => r#"a byte order mark stands before a quote; `trimprefix(text, "\ufeff")` drops it"#,
            _ => "a field that holds a quote must be in quotes itself, with no space before them",
        };
        Err(self.fault(start, cause))
    }

    fn fault(&self, offset: usize, cause: &str) -> CallError {
        let line = self.text[..offset].matches('\n').count() + 1;
        CallError::argument(0, format!("is not valid CSV: on line {line}, {cause}"))
    }
}
