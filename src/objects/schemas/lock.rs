//! The provider versions in a folder's dependency lock file.

use crate::config::Files;
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{Block, parse_body};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

pub struct Locked {
    /// `HOST/NAMESPACE/TYPE`, in lower case.
    pub source: String,
    pub version: String,
}

impl Locked {
    pub fn all(files: &Files) -> Result<Vec<Self>, Diagnostic> {
        let Some(source) = files.read_if_present(LOCK_FILE)? else { return Ok(Vec::new()) };
        let malformed = |block: &Block| {
            Diagnostic::error(Code::Schema, "a locked provider needs a full source address and a `version`")
                .at(block.header.clone())
        };
        parse_body(&source)?
            .blocks_of("provider")
            .map(|block| Self::of(block).ok_or_else(|| malformed(block)))
            .collect()
    }

    fn of(block: &Block) -> Option<Self> {
        let source = block.labels.first()?.as_str().to_lowercase();
        let version = block.body.formula("version")?.expr.literal()?.as_str()?.to_owned();
        // Each part becomes the name of a folder.
        let is_plain = |part: &str| {
            part.starts_with(char::is_alphanumeric) && part.chars().all(|c| c.is_alphanumeric() || "-_.+:".contains(c))
        };
        let is_sound = source.split('/').count() == 3 && source.split('/').chain([version.as_str()]).all(is_plain);
        is_sound.then_some(Self { source, version })
    }
}
