//! `validate` in a real module, with its providers' schemas as a file.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Bench, OWN_RUNS_IN_A_ROUND, Outcome, ROUNDS, median};

const GOAL: u32 = 100;

/// `terraform init` must have run in the folder.
pub fn compare(bench: &Bench, folder: &Path) -> Outcome<()> {
    let [nothing, schema] = ["nothing", "schema.json"].map(|name| bench.scratch.path().join(name));
    fs::write(&nothing, "")?;
    let run = |program: &Path, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments);
        bench.run(command, folder, &nothing)
    };
    fs::write(&schema, run(&bench.terraform, &["providers", "schema", "-json"])?.last_answer)?;
    let own_arguments = ["-subcommand", "validate", "-schema", schema.to_str().ok_or("the path is not text")?];
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        theirs.push(run(&bench.terraform, &["validate"])?);
        for _ in 0..OWN_RUNS_IN_A_ROUND {
            ours.push(run(Path::new(env!("CARGO_BIN_EXE_tfsh")), &own_arguments)?);
        }
    }
    let [theirs, ours] = [theirs, ours].map(|runs| median(runs).seconds);
    println!("| workload | schema | Terraform | tfsh | times faster | goal |");
    println!("| --- | --: | --: | --: | --: | --: |");
    let megabytes = fs::metadata(schema)?.len() as f64 / 1e6;
    println!(
        "| validate | {megabytes:.0} MB | {:.0} ms | {:.1} ms | {:.0} | {GOAL} |",
        theirs * 1e3,
        ours * 1e3,
        theirs / ours
    );
    Ok(())
}
