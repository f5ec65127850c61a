//! Times tfsh beside Terraform, and prints ratios. `docs/performance.md` has the command and the method.

mod validate;
mod workloads;

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use wait4::Wait4;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;
/// tfsh's runs are short, so it gets more of them for the same noise.
const OWN_RUNS_IN_A_ROUND: usize = 5;
const LARGER: usize = 10;

struct Run {
    seconds: f64,
    peak_bytes: f64,
    last_answer: String,
}

struct Bench {
    terraform: PathBuf,
    scratch: tempfile::TempDir,
}

impl Bench {
    fn run(&self, mut command: Command, folder: &Path, input: &Path) -> Outcome<Run> {
        let (output, settings) = (self.scratch.path().join("output"), self.scratch.path().join("empty.tfrc"));
        File::create(&settings)?;
        command.current_dir(folder).env_clear().env("HOME", self.scratch.path()).env("CHECKPOINT_DISABLE", "1");
        command.env("TF_CLI_CONFIG_FILE", settings).stdin(File::open(input)?).stdout(File::create(&output)?);
        let start = Instant::now();
        let ended = command.spawn().map_err(|error| format!("cannot start {command:?}: {error}"))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        if !ended.status.success() {
            return Err(format!("{command:?} failed: {}", ended.status).into());
        }
        let last_answer = BufReader::new(File::open(output)?).lines().last().transpose()?.unwrap_or_default();
        Ok(Run { seconds, peak_bytes: ended.rusage.maxrss as f64, last_answer })
    }

    fn tfsh(&self, folder: &Path, input: &Path) -> Outcome<Run> {
        self.run(Command::new(std::env::var_os("TFSH").unwrap_or(env!("CARGO_BIN_EXE_tfsh").into())), folder, input)
    }

    fn terraform(&self, folder: &Path) -> Outcome<Run> {
        let mut command = Command::new(&self.terraform);
        command.arg("console");
        self.run(command, folder, &folder.join("input"))
    }

    fn workload(&self, workload: &workloads::Workload) -> Outcome<()> {
        let [usual, larger] = [1, LARGER].map(|scale| self.scratch.path().join(format!("{}-{scale}", workload.name)));
        workload.write_to(&usual, 1)?;
        workload.write_to(&larger, LARGER)?;
        let (mut theirs, mut ours, mut ours_larger) = (Vec::new(), Vec::new(), Vec::new());
        for _ in 0..ROUNDS {
            theirs.push(self.terraform(&usual)?);
            // Both sizes run alike: on a virtual machine, the first run of a row pays for memory the host took back.
            for (folder, runs) in [(&usual, &mut ours), (&larger, &mut ours_larger)] {
                for _ in 0..OWN_RUNS_IN_A_ROUND {
                    runs.push(self.tfsh(folder, &folder.join("input"))?);
                }
            }
        }
        fs::remove_dir_all(larger)?;
        let [theirs, ours, ours_larger] = [theirs, ours, ours_larger].map(median);
        if ours.last_answer != theirs.last_answer {
            return Err(format!(
                "{}: tfsh answers {}, but Terraform {}",
                workload.name, ours.last_answer, theirs.last_answer
            )
            .into());
        }
        println!(
            "| {} | {:.0} ms | {:.1} ms | {:.0} | {} | {:.2} | {:.1} | {:.1} |",
            workload.name,
            theirs.seconds * 1e3,
            ours.seconds * 1e3,
            theirs.seconds / ours.seconds,
            workload.goal,
            ours.peak_bytes / theirs.peak_bytes,
            ours_larger.seconds / ours.seconds,
            ours_larger.peak_bytes / ours.peak_bytes,
        );
        Ok(())
    }

    /// A first answer in a real module, against Terraform's in an empty folder.
    fn first_answer(&self, module: &Path, question: &str) -> Outcome<()> {
        let (empty, input) = (self.scratch.path().join("empty"), self.scratch.path().join("question"));
        workloads::ALL[0].write_to(&empty, 1)?;
        fs::write(&input, question)?;
        let pairs =
            (0..ROUNDS * OWN_RUNS_IN_A_ROUND).map(|_| Ok((self.terraform(&empty)?, self.tfsh(module, &input)?)));
        let (theirs, ours): (Vec<Run>, Vec<Run>) = pairs.collect::<Outcome<_>>()?;
        let (theirs, ours) = (median(theirs).seconds, median(ours).seconds);
        println!(
            "\n`{question}` took {:.1} ms: {:.2} of Terraform's {:.0} ms in an empty folder.",
            ours * 1e3,
            ours / theirs,
            theirs * 1e3
        );
        Ok(())
    }
}

fn median(mut runs: Vec<Run>) -> Run {
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    runs.swap_remove(runs.len() / 2)
}

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let Some((terraform, rest)) = arguments.split_first() else {
        return Err(
            "usage: cargo bench --bench compare -- TERRAFORM [MODULE_FOLDER EXPRESSION | validate MODULE_FOLDER]"
                .into(),
        );
    };
    let bench = Bench { terraform: fs::canonicalize(terraform)?, scratch: tempfile::tempdir()? };
    if let [word, folder] = rest
        && word == "validate"
    {
        return validate::compare(&bench, Path::new(folder));
    }
    println!("| workload | Terraform | tfsh | times faster | goal | share of memory | time at 10× | memory at 10× |");
    println!("| --- | --: | --: | --: | --: | --: | --: | --: |");
    workloads::ALL.iter().try_for_each(|workload| bench.workload(workload))?;
    match rest {
        [module, question] => bench.first_answer(Path::new(module), question),
        _ => Ok(()),
    }
}
