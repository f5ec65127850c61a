//! `tfsh diff`.

use owo_colors::Style;

use super::flags::Flags;
use super::outcome::{Outcome, Status};
use super::output::Output;
use super::style::{ADDED, FAINT, NARRATION, REMOVED};
use crate::compare::{Change, Line, change_lines, change_record, changes, compared_sides};

pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    let names = [0, 1].map(|position| flags.operands.get(position).map(String::as_str));
    let sides = std::mem::ManuallyDrop::new(compared_sides(flags.options()?, names)?);
    let changes = changes(&sides.surveys, sides.share_files)?;
    output.status = if changes.iter().any(Change::counts) { Status::Changes } else { Status::Success };
    output.report(&sides.warnings)?;
    let look = output.look();
    for change in &changes {
        if flags.json {
            output.line(&look.prose(&change_record(change)))?;
            continue;
        }
        for Line { sign, text } in change_lines(change) {
            let style = match sign {
                '+' => ADDED,
                '-' => REMOVED,
                '>' | '?' => NARRATION,
                ' ' => FAINT,
                _ => Style::new(),
            };
            output.line(&look.styled(&text, style))?;
        }
    }
    Ok(output.status)
}
