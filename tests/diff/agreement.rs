//! Where `diff` finds nothing, both sides agree, whatever the unknowns turn out to be.
//! `SEEDS=FROM..TO` tries other seeds.

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use tfsh::{Options, Session};

use super::generate::{Plan, Writer};
use super::{diff, write};

const PAIRS: usize = 150;
const MOCKINGS: usize = 6;
const VARIABLES: &str = r#"
variable "s" { type = string }
variable "n" { type = number }
variable "b" { type = bool }
variable "l" { type = list(string) }
variable "m" { type = map(string) }
variable "o" { type = object({ name = optional(string, "b") }) }
"#;

/// One side: `PAIRS` blocks named `x0`, `x1`…, and for each an expression that gives its value.
fn write_side(folder: &Path, seed: u64, style: u64, is_altered: bool) -> Vec<String> {
    let (mut random, mut writer, mut questions) = (Rng::with_seed(seed), Writer::default(), Vec::new());
    let mut main = VARIABLES.to_owned();
    for n in 0..PAIRS {
        let altered = Some(random.usize(1..8)).filter(|_| is_altered);
        let plan = &mut Plan { seed: random.u64(..) >> 1, altered, style: Rng::with_seed(style + n as u64), nodes: 0 };
        let mut part = |sort, bound: &[&str]| {
            writer.expression(sort, plan, &bound.iter().map(|name| name.to_string()).collect::<Vec<_>>())
        };
        let (body, question) = match random.u8(..6) {
            0 => (
                format!("for_each = {}\non = {}", part('M', &[]), part('S', &["each.key", "each.value"])),
                "{ for k, r in @ : k => r.on }",
            ),
            1 => (format!("count = {}\non = [count.index, {}]", part('N', &[]), part('S', &[])), "@[*].on"),
            2 => {
                let (each, on) = (part('M', &[]), part('S', &["rule.key", "rule.value"]));
                (
                    format!("rule {{ on = 0 }}\ndynamic \"rule\" {{\nfor_each = {each}\ncontent {{ on = {on} }}\n}}"),
                    "[for r in @.rule : r.on]",
                )
            }
            3 => (format!("on = {}", part(['S', 'L', 'M'][n % 3], &[])), "@.on"),
            _ => {
                main += &format!("output \"x{n}\" {{ value = {} }}\n", part('X', &[]));
                questions.push(format!("output.x{n}"));
                continue;
            }
        };
        main += &format!("resource \"demo_rule\" \"x{n}\" {{\n{body}\n}}\n");
        // A provider makes the same of a tuple and a list.
        questions.push(format!("jsonencode({})", question.replace('@', &format!("demo_rule.x{n}"))));
    }
    write(folder, &[("main.tf", &(main + &writer.declarations)), ("t.tftpl", "${x}%{ for z in y }+${z}%{ endfor }")]);
    for (position, ty) in writer.modules.iter().enumerate() {
        let text = format!("variable \"given\" {{ type = {ty} }}\noutput \"taken\" {{ value = var.given }}\n");
        write(folder, &[(&format!("m{position}/main.tf"), &text)]);
    }
    write_boxes(folder, ["", ""]);
    questions
}

fn write_boxes(folder: &Path, [a, b]: [&str; 2]) {
    let text = format!("resource \"demo_box\" \"a\" {{\nnote = var.s\n{a}}}\nresource \"demo_box\" \"b\" {{\n{b}}}\n");
    write(folder, &[("boxes.tf", &text)]);
}

/// Gives every unknown a value, from so few that they often meet, and answers the questions.
fn mocked_answers(folder: &Path, questions: &[String], seed: u64) -> Vec<Option<String>> {
    let random = &mut Rng::with_seed(seed);
    let text = |random: &mut Rng| format!("{:?}", random.choice(["a", "b", "A", "c", ""]).unwrap());
    let list = |random: &mut Rng| {
        format!("tolist([{}])", (0..random.u8(1..4)).map(|_| text(random)).collect::<Vec<_>>().join(", "))
    };
    let map = |random: &mut Rng| {
        format!("tomap({{ {} = {}, {} = {} }})", text(random), text(random), text(random), text(random))
    };
    let boxes = [(); 2].map(|()| {
        let [id, arn, from, to] = [(); 4].map(|()| text(random));
        let (ids, tags, port, on) = (list(random), map(random), random.u8(..3), random.bool());
        let maybe = if random.bool() { "tostring(null)".to_owned() } else { text(random) };
        format!("id = {id}\narn = {arn}\nids = {ids}\ntags = {tags}\nport = {port}\non = {on}\nrules = [{{ from = {from}, to = {to} }}]\nmaybe = {maybe}\n")
    });
    write_boxes(folder, [&boxes[0], &boxes[1]]);
    let mut session = Session::open(Options::new(folder).plan(true)).unwrap();
    let name = if random.bool() { "null".to_owned() } else { text(random) };
    let values = [
        text(random),
        random.u8(..3).to_string(),
        random.bool().to_string(),
        list(random),
        map(random),
        format!("{{ name = {name} }}"),
    ];
    for (variable, value) in ["s", "n", "b", "l", "m", "o"].iter().zip(values) {
        assert!(session.run(&format!("var.{variable} = {value}")).errors().is_empty());
    }
    questions.iter().map(|question| session.run(question).answers().next().map(str::to_owned)).collect()
}

/// The numbers of the blocks of which `diff` says something.
fn reported(folder: &Path) -> BTreeSet<usize> {
    let (status, changes, errors) = diff(folder, &["-json", "old", "new"]);
    assert_eq!(status, if changes.is_empty() { 0 } else { 2 }, "{errors}");
    let number = |line: &str| {
        let change: serde_json::Value = serde_json::from_str(line).unwrap();
        let name = change["address"].as_str().unwrap().split(['.', '[']).nth(1).unwrap().to_owned();
        name[1..].parse().unwrap()
    };
    changes.lines().map(number).collect()
}

fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("SEEDS").unwrap_or("0..3".to_owned());
    let (from, to) = range.split_once("..").unwrap();
    from.parse().unwrap()..to.parse().unwrap()
}

#[test]
fn no_change_is_missed() {
    let (mut agreed, mut differed) = (0, 0);
    for seed in seeds() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new] = ["old", "new"].map(|name| folder.path().join(name));
        let questions = write_side(&old, seed, 1 << 20, false);
        write_side(&new, seed, 2 << 20, true);
        let reported = reported(folder.path());
        for mocking in 0..MOCKINGS {
            let [before, after] =
                [&old, &new].map(|side| mocked_answers(side, &questions, seed * 100 + mocking as u64));
            for (n, (before, after)) in before.iter().zip(&after).enumerate() {
                if before == after {
                    agreed += usize::from(
                        before.as_ref().is_some_and(|text| !text.contains("known after")) && !reported.contains(&n),
                    );
                } else if reported.contains(&n) {
                    differed += 1;
                } else {
                    panic!("seed {seed}, in {:?}: x{n} gives {before:?} and then {after:?}", folder.keep());
                }
            }
        }
    }
    println!("{agreed} unreported answers agreed, and {differed} reported ones differed");
    let tenth = seeds().count() * PAIRS * MOCKINGS / 10;
    assert!(agreed > tenth && differed > tenth, "{agreed} and {differed} are too few to show anything");
}

#[test]
fn other_names_locals_and_modules_are_no_change() {
    for seed in seeds() {
        let folder = tempfile::tempdir().unwrap();
        write_side(&folder.path().join("old"), seed, 1 << 20, false);
        write_side(&folder.path().join("new"), seed, 2 << 20, false);
        let (status, changes, errors) = diff(folder.path(), &["old", "new"]);
        assert_eq!((status, &*changes), (0, ""), "seed {seed}: {errors}");
    }
}
