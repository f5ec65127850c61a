//! `tfsh dump`.

use super::flags::Flags;
use super::outcome::{Outcome, Status};
use super::output::Output;
use crate::compare::{Role, Sources, dump_line, dump_record, for_each_leaf, survey_folder};

pub fn run(flags: &Flags, output: &mut Output) -> Outcome {
    let (survey, warnings) = survey_folder(flags.options()?)?;
    let survey = std::mem::ManuallyDrop::new(survey);
    output.status = Status::of_success(survey.errors.0.is_empty());
    output.report(&warnings)?;
    let (write, mut sources) = (if flags.json { dump_record } else { dump_line }, Sources::default());
    for item in survey.items.iter().filter(|item| item.role != Role::Provider && !item.is_bare_call()) {
        for_each_leaf(&mut item.address.to_string(), &item.value, &mut |path, leaf| {
            output.line(&output.look().prose(&write(path, leaf, &mut sources)))
        })?;
    }
    output.report(&survey.errors.0)?;
    Ok(output.status)
}
