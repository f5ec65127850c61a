//! Recognises the deliberate differences that `docs/differences.md` lists.

use crate::console::Answer;

/// `text` is the innermost expression on which the answers differ.
pub fn difference(text: &str, theirs: &Answer, their_errors: &str, ours: &Answer) -> Option<&'static str> {
    let their_errors = their_errors.split_whitespace().collect::<Vec<_>>().join(" ");
    if *theirs == Answer::Error && their_errors.contains("conditional") && their_errors.contains("must all match") {
        return Some("a choice between deeply mixed collections");
    }
    let (Answer::Value { probes: theirs, ty: their_type }, Answer::Value { probes: ours, ty }) = (theirs, ours) else {
        return None;
    };
    let is_unknown = |probes: &str| probes.lines().nth(2).is_some_and(|value| value.contains("(known after apply)"));
    match () {
        () if ty != their_type => None,
        () if is_unknown(theirs)
            && is_unknown(ours)
            && text.starts_with('"')
            && (text.contains("\\n") || text.contains("\\r")) =>
        {
            Some("the known start of a string with an LF or a CR")
        }
        () if is_unknown(ours)
            && ty.contains("bool")
            && text.contains(" / ")
            && text.contains("0)")
            && text.contains("= ") =>
        {
            Some("an unknown number compared with infinity")
        }
        () if is_unknown(theirs)
            && is_unknown(ours)
            && text.starts_with("templatefile(")
            && text.contains("sensitive(")
            && ty.contains("dynamic") =>
        {
            Some("the marks of a template whose variables have no type yet")
        }
        () => None,
    }
}
