//! What a session keeps between entries changes no answer.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fastrand::Rng;

use super::Session;
use crate::host::Memory;
use crate::options::Options;

const SESSIONS: u64 = 60;
const CHANGES: usize = 14;

/// Each place, and what it may hold. A `#` is a digit, and a `@` one of `VALUES`.
const FILES: [(&str, &[&str]); 8] = [
    ("a.tf", &["locals { a = @ }", "locals { a = # }", "locals { a = [local.b, @] }", "locals { a = ", ""]),
    (
        "b.tf",
        &["locals { b = @ }\nvariable \"v\" { default = # }", "locals { b = # }\nvariable \"v\" { type = string }"],
    ),
    (
        "r.tf",
        &[
            "resource \"terraform_data\" \"r\" {\n count = var.v\n input = local.a\n}\ndata \"x_y\" \"d\" {}",
            "resource \"terraform_data\" \"r\" {\n count = 2\n input = @\n}\ndata \"x_y\" \"d\" { n = # }",
        ],
    ),
    (
        "m.tf",
        &[
            "module \"m\" {\n source = \"./m\"\n count = 2\n i = [@]\n}",
            "module \"m\" {\n source = \"./m\"\n count = var.v\n i = [count.index, local.b]\n}",
        ],
    ),
    (
        "m/main.tf",
        &[
            "variable \"i\" {}\ndata \"x_y\" \"d\" {}\nlocals { l = [var.i, data.x_y.d.id] }\noutput \"o\" { value = local.l }",
            "variable \"i\" { type = list(string) }\ndata \"x_y\" \"d\" {}\nlocals { l = # }\noutput \"o\" { value = [var.i, local.l] }",
        ],
    ),
    ("terraform.tfvars", &["", "v = #"]),
    ("text", &["#", "##"]),
    (
        "terraform.tfstate",
        &[
            r#"{"version": 4, "resources": []}"#,
            r#"{"version": 4, "resources": [{"mode": "data", "type": "x_y", "name": "d", "instances": [{"attributes": {"id": #}}]}]}"#,
        ],
    ),
];

const VALUES: [&str; 9] = [
    "#",
    "var.v",
    "local.b",
    "local.c",
    "file(\"text\")",
    "data.x_y.d.id",
    "module.m[0].o",
    "length(terraform_data.r)",
    "var.w",
];

const ENTRIES: [&str; 18] = [
    "local.a = @",
    "local.b = #",
    "local.c = @",
    "var.v = #",
    "var.w = #",
    "var.v: number",
    "data.x_y.d.id = #",
    "module.m.data.x_y.d.id = count.index + #",
    "module.m[1].local.l = #",
    "module.m[0].o = #",
    ":unset local.a",
    ":unset local.c",
    ":unset var.v",
    ":unset data.x_y.d",
    ":unset module.m",
    ":plan on",
    ":plan off",
    "resource \"terraform_data\" \"r\" { input = @ }",
];

const QUESTIONS: [&str; 8] =
    ["local.a", "local.b", "local.c", "var.v", "terraform_data.r", "module.m", "module.m[1].o", "data.x_y.d.id"];

fn filled(random: &mut Rng, choices: &[&str]) -> String {
    let choice = choices[random.usize(..choices.len())];
    let fill = |c: char| match c {
        '#' => random.usize(..3).to_string(),
        '@' => filled(random, &VALUES),
        other => other.to_string(),
    };
    choice.chars().map(fill).collect()
}

fn answer(session: &mut Session, question: &str) -> Option<String> {
    session.evaluate(question).ok().map(|value| format!("{value}: {}", value.ty()))
}

/// A session that has computed nothing, over the same files and with the same things entered.
fn afresh(kept: &Session, files: &BTreeMap<&str, String>) -> Session {
    let mut fresh = Session::open_anyway(Options::in_memory(files)).unwrap().0;
    let (from, to) = (&kept.console, &mut fresh.console);
    from.overlay.entered.iter().for_each(|(address, entered)| drop(to.set(address, Some(entered.clone()))));
    to.reassign([], |all| all.clone_from(&from.evaluation.inputs.assignments));
    to.set_mode(from.evaluation.inputs.mode);
    fresh
}

#[test]
fn after_any_declarations_and_edits_every_answer_is_a_fresh_sessions() {
    let mut answered = 0;
    for seed in 0..SESSIONS {
        let (random, host) = (&mut Rng::with_seed(seed), Arc::new(Memory::default()));
        let mut files: BTreeMap<&str, String> =
            FILES.iter().map(|(name, texts)| (*name, filled(random, texts))).collect();
        files.iter().for_each(|(name, text)| host.write(Path::new(name), text.as_bytes()));
        let mut kept = Session::open_anyway(Options { host: host.clone(), ..Options::new("/") }).unwrap().0;
        let mut story = format!("seed {seed}: {files:#?}");
        for _ in 0..CHANGES {
            if random.usize(..3) == 0 {
                let (name, texts) = FILES[random.usize(..FILES.len())];
                files.insert(name, filled(random, texts));
                host.write(Path::new(name), files[name].as_bytes());
                story += &format!("\n{name} is now {:?}", files[name]);
                kept.refresh();
            } else {
                let entry = filled(random, &ENTRIES);
                kept.run(&entry);
                story += &format!("\n> {entry}");
            }
            let mut fresh = afresh(&kept, &files);
            // Some values stay uncomputed, as they do at a prompt.
            for question in QUESTIONS.into_iter().filter(|_| random.usize(..4) > 0) {
                let expected = answer(&mut fresh, question);
                assert_eq!(answer(&mut kept, question), expected, "{question} after {story}");
                answered += usize::from(expected.is_some());
            }
        }
    }
    assert!(answered > SESSIONS as usize * CHANGES, "only {answered} questions had a value");
}
