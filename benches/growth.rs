//! Times folders of shapes that invite quadratic work, at one size and at ten times that, and prints ratios.
//! `docs/performance.md` has the command and the method.

use std::error::Error;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// Each file's name and text. The one called `input` is piped in.
type Files = Vec<(&'static str, String)>;

const RUNS: usize = 9;
const LARGER: usize = 10;

struct Shape {
    name: &'static str,
    size: usize,
    arguments: &'static [&'static str],
    status: i32,
    files: fn(usize) -> Files,
}

const SHAPES: [Shape; 7] = [
    Shape {
        name: "a wrong map key in a `for_each` resource",
        size: 200,
        arguments: &["check"],
        status: 1,
        files: wrong_key,
    },
    Shape {
        name: "undeclared tfvars entries beside variables",
        size: 200,
        arguments: &["check"],
        status: 0,
        files: undeclared,
    },
    Shape { name: "`moved` blocks", size: 500, arguments: &["-plan"], status: 0, files: moved },
    Shape {
        name: "`sensitive_attributes` paths in one instance",
        size: 1_000,
        arguments: &[],
        status: 0,
        files: sensitive_paths,
    },
    Shape {
        name: "a typed map passed to each instance of a module",
        size: 300,
        arguments: &[],
        status: 0,
        files: |size| typed_map(size, "local.all"),
    },
    Shape {
        name: "the same, built in the call",
        size: 300,
        arguments: &[],
        status: 0,
        files: |size| typed_map(size, "{ for key, value in local.all : key => value }"),
    },
    Shape { name: "mocks, each of its own data source", size: 200, arguments: &["-plan"], status: 0, files: mocks },
];

fn joined(size: usize, between: &str, item: impl Fn(usize) -> String) -> String {
    (0..size).map(item).collect::<Vec<_>>().join(between)
}

fn map_of(size: usize) -> String {
    format!("locals {{\n  all = {{\n{}\n  }}\n}}\n", joined(size, "\n", |n| format!("key-{n} = {{ port = \"{n}\" }}")))
}

fn wrong_key(size: usize) -> Files {
    let resource =
        "resource \"terraform_data\" \"r\" {\n  for_each = local.all\n  input = local.all[\"${each.key}x\"]\n}\n";
    vec![("main.tf", map_of(size) + resource)]
}

fn undeclared(size: usize) -> Files {
    vec![
        ("main.tf", joined(size, "\n", |n| format!("variable \"declared_{n}\" {{ default = {n} }}"))),
        ("terraform.tfvars", joined(size, "\n", |n| format!("declaredx_{n} = {n}"))),
    ]
}

fn state_of(resources: String) -> (&'static str, String) {
    ("terraform.tfstate", format!(r#"{{"version": 4, "resources": [{resources}]}}"#))
}

fn moved(size: usize) -> Files {
    let block = |n| {
        let moved = format!("moved {{\n  from = terraform_data.old_{n}\n  to = terraform_data.new_{n}\n}}");
        format!("resource \"terraform_data\" \"new_{n}\" {{}}\n{moved}")
    };
    let stored = |n| {
        let instance =
            format!(r#"{{"attributes": {{"id": "{n}", "input": null, "output": null, "triggers_replace": null}}}}"#);
        format!(r#"{{"mode": "managed", "type": "terraform_data", "name": "old_{n}", "instances": [{instance}]}}"#)
    };
    let question = format!("length(join(\"\", [{}]))", joined(size, ", ", |n| format!("terraform_data.new_{n}.id")));
    vec![("main.tf", joined(size, "\n", block)), state_of(joined(size, ",", stored)), ("input", question)]
}

fn sensitive_paths(size: usize) -> Files {
    let path = |n| {
        let key = format!(r#"{{"type": "index", "value": {{"value": "key-{n}", "type": "string"}}}}"#);
        format!(r#"[{{"type": "get_attr", "value": "values"}}, {key}]"#)
    };
    let (values, paths) = (joined(size, ",", |n| format!(r#""key-{n}": "{n}""#)), joined(size, ",", path));
    let instance = format!(r#"{{"attributes": {{"values": {{{values}}}}}, "sensitive_attributes": [{paths}]}}"#);
    vec![
        ("main.tf", "resource \"demo_store\" \"s\" {}".to_owned()),
        state_of(format!(r#"{{"mode": "managed", "type": "demo_store", "name": "s", "instances": [{instance}]}}"#)),
        ("input", "length(demo_store.s.values)".to_owned()),
    ]
}

fn typed_map(size: usize, argument: &str) -> Files {
    const MODULE: &str = r#"
variable "all" { type = map(object({ port = number, open = optional(bool, true) })) }
variable "key" {}
output "port" { value = var.all[var.key].port }
"#;
    let call = format!(
        "module \"m\" {{\n  source = \"./m\"\n  for_each = local.all\n  key = each.key\n  all = {argument}\n}}\n"
    );
    let question = "sum([for instance in module.m : instance.port])".to_owned();
    vec![("main.tf", map_of(size) + &call), ("m/main.tf", MODULE.to_owned()), ("input", question)]
}

fn mocks(size: usize) -> Files {
    vec![
        ("main.tf", joined(size, "\n", |n| format!("data \"demo_zone\" \"z{n}\" {{}}"))),
        ("input", joined(size, "\n", |n| format!("data.demo_zone.z{n}.id = {n}\ndata.demo_zone.z{n}.id"))),
    ]
}

/// The median time in seconds, and that run's peak memory in bytes.
fn measure(files: &Files, arguments: &[&str], status: i32) -> Outcome<(f64, f64)> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("input"), "")?;
    for (name, text) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap_or(Path::new(".")))?;
        fs::write(folder.path().join(name), text)?;
    }
    let mut runs = Vec::new();
    for _ in 0..RUNS {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfsh"));
        command.args(arguments).current_dir(&folder).stdin(File::open(folder.path().join("input"))?);
        let start = Instant::now();
        let ended = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
        runs.push((start.elapsed().as_secs_f64(), ended.rusage.maxrss as f64));
        if ended.status.code() != Some(status) {
            return Err(format!("{command:?} ended with {} in {}", ended.status, folder.keep().display()).into());
        }
    }
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(runs[RUNS / 2])
}

/// A question about 10,000 planned instances: once, and again after each of 50 declarations that it does not read.
fn recomputation() -> Outcome<()> {
    const QUESTION: &str = "length(terraform_data.r)\n";
    let main = "resource \"terraform_data\" \"r\" {\n  count = 10000\n  input = \"node-${count.index}\"\n}\n";
    let seconds = |input: String| measure(&vec![("main.tf", main.to_owned()), ("input", input)], &["-plan"], 0);
    let declaration = |n: usize| format!("{}.new_{n} = {n}\n{QUESTION}", ["local", "var"][n % 2]);
    let ((once, _), (often, _)) = (seconds(QUESTION.to_owned())?, seconds(joined(50, "", declaration))?);
    println!(
        "\nOne answer took {:.1} ms, and 50 declarations with an answer each {:.2} times that.",
        once * 1e3,
        often / once
    );
    Ok(())
}

fn main() -> Outcome<()> {
    println!("| folder | sizes | time at the larger | time at 10× | memory at 10× |\n| --- | --- | --: | --: | --: |");
    for Shape { name, size, arguments, status, files } in SHAPES {
        let usual = measure(&files(size), arguments, status)?;
        let larger = measure(&files(size * LARGER), arguments, status)?;
        let (time, memory) = (larger.0 / usual.0, larger.1 / usual.1);
        println!("| {name} | {size} → {} | {:.0} ms | {time:.1} | {memory:.1} |", size * LARGER, larger.0 * 1e3);
    }
    recomputation()
}
