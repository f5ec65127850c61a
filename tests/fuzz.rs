//! Feeds tfsh mutated cases for a given time. See `docs/fuzzing.md`.

mod mutation;

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::panic::catch_unwind;
use std::process::ExitCode;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use mutation::{Corpus, Trial};

#[global_allocator]
static ALLOCATOR: tfsh::Metered<std::alloc::System> = tfsh::Metered(std::alloc::System);

const USAGE: &str = "usage: cargo test --profile checked --test fuzz -- SECONDS SEED";
/// Far more than any entry within the limits should take, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(60);
/// Each input is written here first, since a stack overflow leaves no chance to print it.
const LAST_INPUT: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/last-fuzz-input");

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|argument| argument.parse()).collect();
    let Ok(&[seconds, seed]) = numbers.as_deref() else {
        eprintln!("{USAGE}");
        return ExitCode::FAILURE;
    };
    let (heartbeat, pulse) = channel();
    let worker = std::thread::Builder::new()
        .stack_size(256 << 20)
        .spawn(move || fuzz(Duration::from_secs(seconds), seed, || heartbeat.send(()).unwrap()))
        .unwrap();
    loop {
        match pulse.recv_timeout(PATIENCE) {
            Ok(()) => {}
            Err(RecvTimeoutError::Disconnected) => return u8::from(worker.join().unwrap() > 0).into(),
            Err(RecvTimeoutError::Timeout) => {
                eprintln!("no answer in {PATIENCE:?} to the input in {LAST_INPUT}");
                return ExitCode::FAILURE;
            }
        }
    }
}

/// Gives the number of inputs that caused a panic.
fn fuzz(duration: Duration, seed: u64, heartbeat: impl Fn()) -> usize {
    let (corpus, mut rng, started) = (Corpus::load(), fastrand::Rng::with_seed(seed), Instant::now());
    let (mut counts, mut panics) = (BTreeMap::<&str, (usize, usize)>::new(), 0);
    let mut last_input = std::fs::File::create(LAST_INPUT).unwrap();
    while started.elapsed() < duration {
        let trial = Trial::new(&corpus, &mut rng);
        let text = format!("{trial:?}\n");
        last_input
            .rewind()
            .and(last_input.write_all(text.as_bytes()))
            .and(last_input.set_len(text.len() as u64))
            .unwrap();
        let (tried, accepted) = counts.entry(trial.target).or_default();
        *tried += 1;
        match catch_unwind(|| trial.run()) {
            Ok(is_accepted) => *accepted += usize::from(is_accepted),
            Err(_) => {
                panics += 1;
                eprintln!("  for {trial:?}");
            }
        }
        heartbeat();
    }
    println!("{:>9} {:>9}", "tried", "accepted");
    counts.iter().for_each(|(target, (tried, accepted))| println!("{tried:>9} {accepted:>9}  {target}"));
    println!("{panics} panics");
    panics
}
