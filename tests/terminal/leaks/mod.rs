//! A secret that is planted by any route shows in no answer, error, completion, history or written file.
//!
//! The commands, subcommands and flags come from the program's help, so new ones are tried without a change here.
//! `ROUNDS=100` tries more folders.

mod planted;
mod routes;
mod sessions;
mod tables;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::Stdio;

use planted::Planted;
use routes::ROUTES;
use sessions::{Piped, Prompt, converse};
use tables::{Row, Subcommand};

/// Goes on after a failure, so that one run reports them all.
fn in_each_folder(usual_rounds: u64, mut check: impl FnMut(Planted)) {
    let rounds = std::env::var("ROUNDS").map_or(usual_rounds, |rounds| rounds.parse().unwrap());
    let folders = (0..rounds).flat_map(|round| ROUTES.iter().map(move |route| Planted::new(route, round)));
    let outcomes = folders.map(|planted| catch_unwind(AssertUnwindSafe(|| check(planted))));
    assert_eq!(outcomes.filter(Result::is_err).count(), 0, "folders failed");
}

#[test]
fn no_piped_session_shows_a_secret() {
    const FORMS: [&[&str]; 5] = [&[], &[], &["-json"], &["-json", "-partial"], &["-raw"]];
    let (commands, mut answered, mut written) = (tables::commands(), BTreeSet::new(), 0);
    in_each_folder(3, |mut planted| {
        let form = planted.rng.choice(FORMS).unwrap();
        answered.extend(converse(&mut Piped::start(&planted, form), &mut planted, &commands));
        written += planted.assert_files_hidden();
    });
    let untried = commands.iter().filter(|row| !answered.contains(&format!(":{}", row.name)));
    assert_eq!(untried.map(|row| row.name.as_str()).collect::<Vec<_>>(), ["lesson", "quit"], "these never succeeded");
    assert!(written > 20, "only {written} files were saved");
}

#[test]
fn no_prompt_shows_or_keeps_a_secret() {
    let commands = tables::commands();
    in_each_folder(1, |mut planted| {
        let mut prompt = Prompt::start(&planted);
        converse(&mut prompt, &mut planted, &commands);
        for start in ["SECRET.", "SECRET[\"", "local.mixed.closed.", "[for v in [local.s] : v."] {
            planted.assert_hidden(&prompt.complete(&planted.filled(start)));
        }
        planted.assert_files_hidden();
        assert!(
            planted.round > 0 || planted.desk.history().contains(&planted.filled("SECRET")),
            "{}",
            planted.log.join("\n")
        );
    });
}

#[test]
fn no_subcommand_shows_a_secret() {
    let (subcommands, mut answered) = (tables::subcommands(), BTreeSet::new());
    in_each_folder(1, |mut planted| {
        if !planted.route.entries.is_empty() {
            return;
        }
        for (name, text) in planted.files.clone() {
            planted.add(&format!("old/{name}"), &text.replace("734561", "7345610").replace("\"a\"\n", "\"b\"\n"));
        }
        planted.add("script.tfsh", "local.mixed\n:explain local.s\n");
        for (subcommand, is_broken) in
            subcommands.iter().flat_map(|subcommand| [(subcommand, false), (subcommand, true)])
        {
            planted.desk.write("transcript.md", "> local.mixed\n1\n> :explain local.s\n");
            if is_broken {
                planted.break_a_file();
            }
            let arguments = arguments(&mut planted, subcommand, is_broken);
            planted.log.push(format!("tfsh {arguments:?}"));
            let run = planted.program().args(arguments).stdin(Stdio::null()).output().unwrap();
            planted.assert_hidden(&String::from_utf8_lossy(&[&run.stdout[..], &run.stderr].concat()));
            planted.assert_files_hidden();
            answered.extend((run.status.success() || !run.stdout.is_empty()).then_some(&subcommand.name));
            planted.mend_files();
            planted.log.truncate(1);
        }
    });
    assert_eq!(answered, subcommands.iter().map(|subcommand| &subcommand.name).collect(), "some never answered");
}

/// The route's flags, some others, and operands. `may_confuse`: the secret's file may be named in the wrong place.
fn arguments(
    planted: &mut Planted,
    Subcommand { name, flags, operands }: &Subcommand,
    may_confuse: bool,
) -> Vec<String> {
    let confused = planted.values_file().filter(|_| may_confuse && planted.rng.bool());
    let takes = |word: &String| flags.iter().any(|flag| word.split('=').next() == Some(&format!("-{}", flag.name)));
    let mut words: Vec<String> = [name.clone()].into_iter().filter(|name| !name.is_empty()).collect();
    let own = planted.words().0;
    // Without a schema nothing says that an argument is secret.
    if own.iter().any(|word| word.starts_with("-schema") && !takes(word)) {
        return vec!["-version".to_owned()];
    }
    words.extend(own.into_iter().filter(takes));
    for Row { name, takes } in flags {
        match (name.as_str(), takes.as_str(), confused) {
            ("help" | "version" | "step" | "watch", ..) => {}
            ("junit-xml" | "lcov", ..) => words.push(format!("-{name}={name}.out")),
            (_, "", _) if planted.rng.u8(..3) == 0 && (name != "partial" || words.contains(&"-json".into())) => {
                words.push(format!("-{name}"))
            }
            (_, "FILE", Some(file)) if planted.rng.u8(..4) == 0 => words.push(format!("-{name}={file}")),
            _ => {}
        }
    }
    words.extend(match operands.trim_matches(['[', ']', '.']) {
        "" => None,
        _ if confused.is_some() => confused.map(str::to_owned),
        "SCRIPT" => Some("script.tfsh".to_owned()),
        "FILE" => Some("transcript.md".to_owned()),
        _ => Some("old".to_owned()),
    });
    words
}
