//! The file that holds one release of a provider in the cache, of which only the types in use are read.
//!
//! Its first line is `tfsh-schema-1 LENGTH CHECKSUM`, for the index that follows. The index has a line
//! `KIND TYPE START LENGTH CHECKSUM` for each type, whose JSON starts that far after the index.

use std::fmt::Write;
use std::path::PathBuf;

use super::listing::Types;
use super::{Found, TypeName};
use crate::host::Host;
use crate::objects::checksum::checksum;
use crate::value::text::is_identifier;

const FORMAT: &str = "tfsh-schema-1";
const LONGEST_HEADING: u64 = 64;

pub struct Packed {
    pub path: PathBuf,
    index: String,
    schemas_start: u64,
}

pub fn pack(types: &Types, text: &str) -> String {
    let (mut index, mut schemas) = ("\n".to_owned(), String::new());
    for ((kind, name), range) in types.iter().filter(|((_, name), _)| is_identifier(name)) {
        let schema = &text[range.start..range.end];
        let _ = writeln!(index, "{kind} {name} {} {} {}", schemas.len(), schema.len(), checksum(schema));
        schemas.push_str(schema);
    }
    format!("{FORMAT} {} {}{index}{schemas}", index.len(), checksum(&index))
}

/// Each method gives `None` if the file is damaged.
impl Packed {
    pub fn open(host: &dyn Host, path: PathBuf) -> Option<Self> {
        let start = host.read_part(&path, 0, LONGEST_HEADING).ok()?;
        let heading = str::from_utf8(start.split(|byte| *byte == b'\n').next()?).ok()?;
        let [FORMAT, length, sum] = heading.split(' ').collect::<Vec<_>>()[..] else { return None };
        let mut file = Self { path, index: String::new(), schemas_start: heading.len() as u64 };
        file.index = file.checked_part(host, "0", length, sum)?;
        file.schemas_start += file.index.len() as u64;
        // A file that is cut short is ignored whole, and not from some type on.
        let [_, _, start, length, _] = file.index.lines().last()?.split(' ').collect::<Vec<_>>()[..] else {
            return Some(file);
        };
        let end =
            [start, length].iter().try_fold(file.schemas_start, |end, part| end.checked_add(part.parse().ok()?))?;
        (host.metadata(&file.path).ok()?.length == end).then_some(file)
    }

    pub(super) fn find(&self, host: &dyn Host, (_, kind, resource_type): &TypeName) -> Option<Found> {
        let line_start = format!("\n{kind} {resource_type} ");
        let Some(at) = memchr::memmem::find(self.index.as_bytes(), line_start.as_bytes()) else {
            let rests = self.index.lines().filter_map(|line| line.strip_prefix(*kind)?.split(' ').nth(1));
            return Some(Found::OtherTypes(rests.map(str::to_owned).collect()));
        };
        let line = self.index[at + line_start.len()..].lines().next()?;
        let [start, length, sum] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
        Some(Found::Schema(self.checked_part(host, start, length, sum)?, self.path.display().to_string()))
    }

    fn checked_part(&self, host: &dyn Host, start: &str, length: &str, sum: &str) -> Option<String> {
        let bytes =
            host.read_part(&self.path, self.schemas_start.checked_add(start.parse().ok()?)?, length.parse().ok()?);
        String::from_utf8(bytes.ok()?).ok().filter(|text| checksum(text) == sum)
    }
}
