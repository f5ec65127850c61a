//! Paths as text. Nothing here looks at the disk.

use std::path::PathBuf;

use crate::eval::function::{Call, CallError, Function, Outcome, Parameter, Shape, string};
use crate::host::cleaned;
use crate::value::Value;

pub(super) const PATH: &[Parameter] = &[string("path")];

pub const FUNCTIONS: &[Function] = &[
    Function::new("abspath", PATH, Shape::String, absolute).doc(
        "Makes a path absolute, starting from the working folder, and tidies it.",
        r#"abspath("/srv/app/../logs/")"#,
        r#""/srv/logs""#,
    ),
    Function::new("basename", PATH, Shape::String, last_part).doc(
        "Gives the last part of a path.",
        r#"basename("srv/app/site.conf")"#,
        r#""site.conf""#,
    ),
    Function::new("dirname", PATH, Shape::String, all_but_last_part).doc(
        "Gives all but the last part of a path.",
        r#"dirname("srv/app/site.conf")"#,
        r#""srv/app""#,
    ),
    Function::new("pathexpand", PATH, Shape::String, |call| with_home(call).map(Value::string)).doc(
        "Replaces a leading `~` in a path with the home folder.",
        r#"basename(pathexpand("~/.ssh"))"#,
        r#"".ssh""#,
    ),
];

/// Where on disk the path in the first argument leads.
pub(super) fn located(call: &Call) -> Outcome<PathBuf> {
    let path = call.environment().folder.join(cleaned(&with_home(call)?));
    call.watch(&path);
    Ok(path)
}

fn absolute(call: &Call) -> Outcome {
    Ok(Value::string(cleaned(&call.environment().folder.join(call.text(0)).to_string_lossy())))
}

fn last_part(call: &Call) -> Outcome {
    let path = call.text(0);
    let part = path.rsplit('/').find(|part| !part.is_empty());
    Ok(Value::string(part.unwrap_or(if path.is_empty() { "." } else { "/" })))
}

fn all_but_last_part(call: &Call) -> Outcome {
    Ok(Value::string(cleaned(call.text(0).trim_end_matches(|c| c != '/'))))
}

fn with_home(call: &Call) -> Outcome<String> {
    let Some(rest) = call.text(0).strip_prefix('~') else { return Ok(call.text(0).to_owned()) };
    if !rest.is_empty() && !rest.starts_with(['/', '\\']) {
        return Err(CallError::argument(0, "may start with `~/`, but not with the home folder of a named user"));
    }
    let home = call
        .host()
        .home_folder()
        .ok_or_else(|| CallError::argument(0, "starts with `~`, but no home folder is set"))?;
    Ok(cleaned(&format!("{}/{rest}", home.display())))
}
