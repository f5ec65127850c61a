//! Signs that a text spells out a secret. They go by tokens, as the text may be half typed or in no use at all.

use serde::Serialize;

use crate::syntax::{Token, pieces};

/// A name that ends in one of these is taken for a secret's, declared so or not.
const TELLING_ENDS: [&str; 7] = ["password", "passphrase", "secret", "token", "secret_key", "private_key", "api_key"];

#[derive(Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Clues {
    reason: Option<String>,
    sensitive_variables: Vec<String>,
    /// The names that are set to something spelled out. A variable's default counts as setting it.
    assigned: Vec<String>,
}

/// A token that is not blank. A string's is without its quotes.
struct Word<'a> {
    token: Token,
    text: &'a str,
    depth: usize,
    starts_line: bool,
}

pub fn find(text: &str) -> Clues {
    let (words, mut clues, mut variable) = (words(text), Clues::default(), None);
    if text.contains("PRIVATE KEY-----") {
        clues.reason = Some("holds a private key".to_owned());
    }
    // In JSON, the depth at which each key names a variable.
    let mut names_at = None;
    for (at, word) in words.iter().enumerate() {
        let (rest, text_at) = (&words[at + 1..], |ahead: usize| words.get(at + ahead).map(|word| word.text));
        variable = variable.filter(|(_, depth)| word.depth > *depth || !word.starts_line || word.token == Token::Open);
        if word.text == "variable" && word.token == Token::Name {
            variable = rest.iter().find(|label| !label.text.is_empty()).map(|label| (label.text, word.depth));
        }
        let is_marking = matches!(word.text, "sensitive" | "ephemeral");
        if is_marking && text_at(1) == Some("(") && spells_out(&rest[1..], word.depth + 1) {
            clues.reason.get_or_insert_with(|| "spells out a sensitive value".to_owned());
        }
        let is_set = matches!(text_at(1), Some("=" | ":")) && text_at(2) != Some("=");
        if !is_set || !matches!(word.token, Token::Name | Token::Text) {
            continue;
        }
        if word.token == Token::Text && names_at == Some(word.depth) {
            variable = Some((word.text, word.depth));
            continue;
        }
        if word.token == Token::Text && word.depth == 1 && text_at(1) == Some(":") && text.trim_start().starts_with('{')
        {
            (names_at, variable) = ((word.text == "variable").then_some(2), None);
        }
        let name = match (word.text, variable) {
            (_, Some((name, _))) if is_marking && text_at(2) != Some("false") => {
                clues.sensitive_variables.push(name.to_owned());
                continue;
            }
            ("default", Some((name, _))) => name,
            (name, _) => name,
        };
        if spells_out(&rest[1..], word.depth) {
            let is_text = rest.get(1).is_some_and(|value| value.token == Token::Text);
            if is_text && TELLING_ENDS.iter().any(|end| name.to_lowercase().ends_with(end)) {
                clues.reason.get_or_insert_with(|| format!("sets {name}, which sounds like a secret"));
            }
            clues.assigned.push(name.to_owned());
        }
    }
    clues.assigned.sort();
    clues.assigned.dedup();
    clues
}

/// Whether the value that these words start with, at this depth of brackets, has a string or a number in it.
fn spells_out(words: &[Word], depth: usize) -> bool {
    /// Keeps the search linear. So long a value is in doubt.
    const FARTHEST: usize = 200;
    let is_past = |word: &Word| word.depth < depth || (word.depth == depth && (word.starts_line || word.text == ","));
    let mut value = words.iter().take_while(|word| !is_past(word) || word.token == Token::Close && word.depth == depth);
    let is_literal = |word: &Word| matches!(word.token, Token::Text | Token::Number) && !word.text.is_empty();
    value.by_ref().take(FARTHEST).any(is_literal) || value.next().is_some()
}

fn words(text: &str) -> Vec<Word<'_>> {
    let (mut words, mut depth, mut starts_line) = (Vec::new(), 0_usize, true);
    for piece in pieces(text) {
        let (token, written) = (piece.token, &text[piece.range()]);
        depth = depth.saturating_sub(usize::from(token == Token::Close));
        if token != Token::Comment && !written.trim().is_empty() && written != "\"" {
            let text = if token == Token::Text { written.strip_suffix('"').unwrap_or(written) } else { written };
            words.push(Word { token, text, depth, starts_line: std::mem::take(&mut starts_line) });
        }
        starts_line |= written.ends_with('\n');
        depth += usize::from(token == Token::Open);
    }
    words
}
