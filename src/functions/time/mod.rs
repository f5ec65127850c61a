//! Timestamps: the clock, arithmetic, comparison and formatting.

mod duration;
mod layout;
mod timestamp;

use self::timestamp::{Grammar, Timestamp};
use crate::eval::function::{Call, CallError, Function, Outcome, Shape, string};
use crate::value::text::excerpt;
use crate::value::{Type, Value};

pub const FUNCTIONS: &[Function] = &[
    Function::new("formatdate", &[string("format"), string("timestamp")], Shape::String, format_date).doc(
        "Writes a timestamp by a format of YYYY, MM, DD, EEE, hh, mm, ss, Z and the like, and 'quoted' text.",
        r#"formatdate("EEE D MMM YYYY, hh:mm", "2031-03-04T17:06:07Z")"#,
        r#""Tue 4 Mar 2031, 17:06""#,
    ),
    Function::new("plantimestamp", &[], Shape::String, plan_time).or_null().doc(
        "Gives the time of the plan, in UTC. It works only in configuration files, and is unknown without a plan.",
        "can(plantimestamp())",
        "false",
    ),
    Function::new("timeadd", &[string("timestamp"), string("duration")], Shape::String, add).or_null().doc(
        "Moves a timestamp by a duration in h, m, s, ms, us or ns.",
        r#"timeadd("2031-03-04T23:00:00Z", "1h30m")"#,
        r#""2031-03-05T00:30:00Z""#,
    ),
    Function::new("timecmp", &[string("first"), string("second")], Shape::Number, compare).doc(
        "Gives -1, 0 or 1 as the first timestamp is before, at or after the second.",
        r#"timecmp("2031-03-04T01:00:00+02:00", "2031-03-04T00:00:00Z")"#,
        "-1",
    ),
    Function::new("timestamp", &[], Shape::String, current_time).or_null().doc(
        "Gives the current time, in UTC. It is unknown in a plan.",
        "length(timestamp())",
        "20",
    ),
];

fn timestamp_at(call: &Call, position: usize, grammar: Grammar) -> Outcome<Timestamp> {
    Timestamp::parse(call.text(position), grammar).map_err(|fault| {
        let text = excerpt(call.text(position));
        CallError::argument(position, format!("must be like \"2031-03-04T17:06:07Z\", but {text} {fault}"))
    })
}

fn format_date(call: &Call) -> Outcome {
    Ok(Value::string(layout::write(call.text(0), &timestamp_at(call, 1, Grammar::Strict)?)?))
}

fn add(call: &Call) -> Outcome {
    let start = timestamp_at(call, 0, Grammar::Strict)?;
    let nanoseconds = duration::parse(call.text(1)).map_err(|fault| {
        CallError::argument(1, format!("must be like \"1h30m\" or \"-1.5s\", but {} {fault}", excerpt(call.text(1))))
    })?;
    Ok(Value::string(start.plus(nanoseconds).to_string()))
}

fn compare(call: &Call) -> Outcome {
    let (first, second) = (timestamp_at(call, 0, Grammar::Lenient)?, timestamp_at(call, 1, Grammar::Lenient)?);
    Ok((first.in_utc().cmp(&second.in_utc()) as i64).into())
}

fn current_time(call: &Call) -> Outcome {
    let is_known = !call.environment().is_planning;
    Ok(if is_known {
        Value::string(Timestamp::at(call.host().now()).to_string())
    } else {
        Value::unknown(Type::String)
    })
}

fn plan_time(call: &Call) -> Outcome {
    let time = call.environment().planned_at.map(|seconds| Value::string(Timestamp::at(seconds).to_string()));
    Ok(time.unwrap_or_else(|| Value::unknown(Type::String)))
}
