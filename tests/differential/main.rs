//! Compares tfsh with a real Terraform on random expressions or folders. See `docs/differential.md`.

mod configuration;
mod console;
mod generate;
mod listed;
mod shape;
mod verdict;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Mutex;

use configuration::{Run, Task};
use console::Console;
use verdict::{Pair, Verdict};

const BATCH: usize = 400;
const USAGE: &str = "usage: cargo test --test differential -- TERRAFORM SEED COUNT
       cargo test --test differential -- (folders | record | shrink) TERRAFORM SEED [FIRST..]END";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let Some((run, numbers)) = read_folder_arguments(&arguments) {
        return if run.folders(numbers) { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let Some((pair, seed, count)) = read_arguments(&arguments) else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    check_coverage(&pair.terraform);

    let mut rng = fastrand::Rng::with_seed(seed);
    let mut seen = std::collections::HashSet::new();
    let stream = std::iter::repeat_with(|| generate::expression(&mut rng));
    let expressions: Vec<_> = stream.filter(|expression| seen.insert(expression.text.clone())).take(count).collect();
    let (batches, counts) = (Mutex::new(expressions.chunks(BATCH)), Mutex::new(BTreeMap::new()));
    let next_batch = || batches.lock().unwrap().next();
    std::thread::scope(|threads| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            threads.spawn(|| {
                for verdict in std::iter::from_fn(next_batch).flat_map(|batch| pair.judge(batch)) {
                    *counts.lock().unwrap().entry(verdict).or_insert(0) += 1;
                }
            });
        }
    });

    let counts = counts.into_inner().unwrap();
    counts.iter().for_each(|(verdict, count)| println!("{count:>7}  {verdict}"));
    if counts.contains_key(&Verdict::Mismatch) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

fn read_arguments(arguments: &[String]) -> Option<(Pair, u64, usize)> {
    let [terraform, seed, count] = arguments else { return None };
    let terraform = Console { program: std::fs::canonicalize(terraform).ok()? };
    let tfsh = Console { program: env!("CARGO_BIN_EXE_tfsh").into() };
    Some((Pair { terraform, tfsh }, seed.parse().ok()?, count.parse().ok()?))
}

fn read_folder_arguments(arguments: &[String]) -> Option<(Run, std::ops::Range<u64>)> {
    let [task, terraform, seed, numbers] = arguments else { return None };
    let tasks = [("folders", Task::Compare), ("record", Task::Record), ("shrink", Task::Shrink)];
    let task = tasks.into_iter().find(|(name, _)| name == task)?.1;
    let (first, end) = numbers.split_once("..").unwrap_or(("0", numbers));
    let tfsh = std::env::var_os("TFSH").map_or(env!("CARGO_BIN_EXE_tfsh").into(), Into::into);
    let run = Run::new(std::fs::canonicalize(terraform).ok()?, tfsh, seed.parse().ok()?, task);
    Some((run, first.parse().ok()?..end.parse().ok()?))
}

/// Every function that this Terraform lists must be in the grammar.
fn check_coverage(terraform: &Console) {
    let listing = terraform.command().args(["metadata", "functions", "-json"]).output().expect("Terraform runs");
    let listing: serde_json::Value = serde_json::from_slice(&listing.stdout).expect("Terraform lists its functions");
    let words: Vec<&str> = generate::GRAMMAR.split(|c: char| !c.is_alphanumeric()).collect();
    let names = listing["function_signatures"].as_object().expect("the listing has signatures").keys();
    let missing: Vec<_> = names.filter(|name| !name.contains("::") && !words.contains(&name.as_str())).collect();
    assert!(missing.is_empty(), "the grammar lacks {missing:?}");
}
