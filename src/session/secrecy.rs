//! Which entries must stay out of the history file.

use super::Session;
use crate::config::Variable;
use crate::diagnostic::Source;
use crate::value::text::continues_identifier;

impl Session {
    /// Whether an entry that has been run may spell out a secret. It goes by the text too, as the
    /// entry may have failed before anything in it was concealed.
    pub(crate) fn may_hold_secret(&self, entry: &Source) -> bool {
        let text = entry.text.as_str();
        let is_marking = |word| {
            let is_switched_off = |rest: &str| rest.trim_start().starts_with("false");
            after_word(text, word).any(|rest| match rest.strip_prefix('=') {
                Some(value) => !is_switched_off(value),
                None => rest.starts_with(['(', ':', '/', '#']),
            })
        };
        let is_given_value = |variable: &std::rc::Rc<Variable>| {
            variable.is_secret() && after_word(text, &variable.name).any(|rest| rest.starts_with(['=', '!', ':']))
        };
        let scoped = self.place.get().into_iter().flat_map(|place| place.instance.module.variables());
        // While the folder cannot be read, any variable may be a sensitive one.
        let is_in_doubt = self.folder.fault.is_some() && text.contains("var") && text.contains('=');
        entry.has_secrets()
            || is_in_doubt
            || self.sets_secret_variable(text)
            || ["sensitive", "ephemeral"].into_iter().any(is_marking)
            || self.overlay.merged.variables().chain(scoped).any(is_given_value)
    }
}

/// What follows each use of a whole word, past blank space and the end of a `["word"]`.
fn after_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = &'a str> {
    let sides = text.match_indices(word).map(move |(at, _)| (&text[..at], &text[at + word.len()..]));
    sides
        .filter(|(before, rest)| !before.ends_with(continues_identifier) && !rest.starts_with(continues_identifier))
        .map(|(_, rest)| rest.trim_start_matches(['"', ']']).trim_start())
}
