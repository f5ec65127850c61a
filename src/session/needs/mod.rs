//! `:needs`: what to set so that an answer, or the whole folder, is known.

mod folder;
mod inputs;

use std::collections::{BTreeMap, BTreeSet};

use folder::{Waiting, waiting_in_folder};
use inputs::{Input, Inputs};

use super::console::Console;
use super::reply::Reply;
use crate::config::{Category, FullAddress, Key, ModulePath};
use crate::diagnostic::{Errors, Span};
use crate::resolve::{Evaluation, Mode};
use crate::syntax::Formula;

pub fn needs(console: &mut Console, argument: &Span, reply: &mut Reply) -> Result<(), Errors> {
    let evaluation = recording(console);
    let mut inputs = Inputs::new(&evaluation);
    let (waiting, is_known) = if argument.text().is_empty() {
        evaluation.inputs.configuration.fault.clone().unwrap_or_default().or(())?;
        (waiting_in_folder(&evaluation, &mut inputs, &mut reply.warnings)?, false)
    } else {
        let value = console.evaluate_in(&evaluation, &console.question(argument)?)?;
        (inputs.of(&value).iter().map(|input| (input.clone(), BTreeSet::new())).collect(), value.is_wholly_known())
    };
    let (applied, wanted): (BTreeMap<_, _>, BTreeMap<_, _>) =
        waiting.into_iter().partition(|(input, _)| input.needs_apply());
    let lines = lines(console, wanted)?;
    reply.say(match (lines.is_empty(), evaluation.inputs.mode) {
        (false, _) => lines.join("\n"),
        _ if is_known || (applied.is_empty() && argument.text().is_empty()) => "Nothing is needed.".to_owned(),
        (_, Mode::State) if !applied.is_empty() => {
            "Nothing is needed but resources that are not in the state. `:plan on` follows their configuration."
                .to_owned()
        }
        _ => "Nothing is needed but what only an apply can give.".to_owned(),
    })
}

/// The assignments that would make an answer known, whatever it waits for.
pub fn lines_to_paste(console: &Console, formula: &Formula) -> Result<Vec<String>, Errors> {
    let evaluation = recording(console);
    let value = evaluation.inputs.limits.run(|| console.evaluate_in(&evaluation, formula))?;
    let inputs = Inputs::new(&evaluation).of(&value);
    lines(console, inputs.iter().map(|input| (input.clone(), BTreeSet::new())).collect())
}

fn recording(console: &Console) -> Evaluation {
    console.evaluation.with(|inputs| inputs.records_terms = true)
}

/// One line for each input, with the instances of one block as one, and the most blocking first.
fn lines(console: &Console, waiting: BTreeMap<Input, BTreeSet<Waiting>>) -> Result<Vec<String>, Errors> {
    let mut blocks: BTreeMap<Input, (Vec<FullAddress>, BTreeSet<Waiting>)> = BTreeMap::new();
    for (input, readers) in waiting {
        let (addresses, all) =
            blocks.entry(Input { address: input.address.without_keys(), ..input.clone() }).or_default();
        addresses.push(input.address);
        all.extend(readers);
    }
    let named: BTreeSet<FullAddress> =
        blocks.keys().filter(|input| !input.path.is_empty()).map(|input| input.address.clone()).collect();
    let mut rows: Vec<(Input, BTreeSet<Waiting>)> = blocks
        .into_iter()
        .filter(|(input, _)| !input.path.is_empty() || !named.contains(&input.address))
        .map(|(input, (addresses, readers))| (Input { address: common(addresses), ..input }, readers))
        .collect();
    rows.sort_by_key(|(_, readers)| {
        std::cmp::Reverse((readers.iter().filter(|reader| reader.holds_up_instances()).count(), readers.len()))
    });
    let scope = console.place()?.instance.path.clone();
    let line = |(input, readers): &(Input, BTreeSet<Waiting>)| {
        let is_whole_object = input.path.is_empty() && input.address.address.category != Category::Variable;
        let assignment = format!("{} = {}", input.within(&scope), if is_whole_object { "{ … }" } else { "…" });
        let others = readers.iter().map(|reader| &reader.name).collect::<BTreeSet<_>>().len().saturating_sub(1);
        let remarks: Vec<String> = readers
            .first()
            .map(|first| {
                format!("for {}{}", first.name, if others == 0 { String::new() } else { format!(" and {others} more") })
            })
            .into_iter()
            .chain((!input.is_within(&scope)).then(|| "outside this scope".to_owned()))
            .collect();
        if remarks.is_empty() { assignment } else { format!("{assignment}    ({})", remarks.join("; ")) }
    };
    Ok(rows.iter().map(line).collect())
}

/// The address that stands for all these instances of one block: it keeps the keys on which they agree.
fn common(mut addresses: Vec<FullAddress>) -> FullAddress {
    let agreed = |a: &Key, b: &Key| if a == b { a.clone() } else { Key::Single };
    let first = addresses.swap_remove(0);
    addresses.iter().fold(first, |so_far, next| {
        let calls = so_far.module.0.iter().zip(next.module.0.iter()).map(|(a, b)| (a.0.clone(), agreed(&a.1, &b.1)));
        ModulePath(calls.collect()).at(&so_far.address, &agreed(&so_far.key, &next.key))
    })
}
