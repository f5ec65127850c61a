//! Files that do not parse, and so cannot say which of their lines are secret.

use std::sync::Arc;

use super::marking::MARKING_ARGUMENTS;
use super::secrets::Secrets;
use super::words::{blocks, labels, sets_telling_name, switches_on, words};
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::value::text::is_identifier;

/// `mistakes` are where a module's files stop parsing.
pub(super) fn in_broken_module(mistakes: &[Span], secrets: &Secrets) {
    let is_json = |mistake: &Span| mistake.source.name.ends_with(".json");
    let native = || mistakes.iter().filter(|mistake| !is_json(mistake));
    for block in native().flat_map(|mistake| blocks(&mistake.source.whole())) {
        let marks = MARKING_ARGUMENTS.map(|argument| switches_on(block.text(), argument));
        labels(block.text(), "variable").for_each(|name| secrets.learn_from_file(name, marks));
    }
    mistakes.iter().filter(|mistake| is_json(mistake)).for_each(|json| in_broken_values(&json.source, secrets));
    for mistake in native() {
        let block = blocks(&mistake.source.whole()).into_iter().rfind(|block| block.range.start <= mistake.range.start);
        let is_override = ["override.tf", "override.tofu"].iter().any(|end| mistake.source.name.ends_with(end));
        let may_override_secret = |text: &str| is_override && labels(text, "output").next().is_some();
        if let Some(block) =
            block.filter(|block| is_suspect(block.text(), secrets) || may_override_secret(block.text()))
        {
            block.conceal();
        }
    }
}

/// A file that is not what it was read as: tfvars, mocks, or a configuration in JSON.
pub fn in_broken_values(source: &Arc<Source>, secrets: &Secrets) {
    let text = &source.text;
    if is_suspect(text, secrets) || secrets.has_schema.get() || words(text).any(|(word, _)| secrets.holds(word)) {
        source.whole().conceal();
    }
}

/// One word is enough: one that marks a value, or that opens a block whose arguments something else may mark.
pub(super) fn is_suspect(text: &str, secrets: &Secrets) -> bool {
    let opens = |kind: &str| labels(text, kind).next().is_some();
    MARKING_ARGUMENTS.iter().any(|word| text.contains(word))
        || text.contains("\"module\"")
        || opens("module")
        || text.contains("key_provider")
        || (secrets.has_schema.get() && (opens("resource") || opens("data")))
        || labels(text, "variable").any(|name| secrets.holds(name))
        || gives_a_secret_variable(text, secrets)
        || sets_telling_name(text)
}

/// Whether the text has `pw = …`, `"pw": …` or `pw != …` for a secret `var.pw`.
pub(super) fn gives_a_secret_variable(text: &str, secrets: &Secrets) -> bool {
    words(text).any(|(word, rest)| rest.starts_with(['=', '!', ':']) && secrets.holds(word))
}

/// A file of values that ran as a script would be quoted in an error or, as JSON, be printed as an answer.
pub fn refuse_values_as_script(name: &str, exists: bool) -> Result<(), Diagnostic> {
    if let Some((variable, _)) = name.split_once('=').filter(|(variable, _)| !exists && is_identifier(variable)) {
        let error = Diagnostic::error(Code::Usage, format!("there is no script whose name starts with `{variable}=`"));
        return Err(error.hint(format!("to set a variable, write `-var {variable}=…`")));
    }
    let stem = name.trim_end_matches(".json").trim_end_matches(".backup");
    let (content, flag) = match stem.rsplit_once('.') {
        Some((_, "tfvars")) => ("values for variables", "-var-file"),
        Some((_, "tfstate")) => ("a state", "-state"),
        _ => return Ok(()),
    };
    let error = Diagnostic::error(Code::Usage, format!("{name} holds {content}, not entries to run"));
    Err(error.hint(format!("start tfsh with `{flag}={name}`")))
}
