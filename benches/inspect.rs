//! Times `dump` and `diff` beside `check`, and prints ratios. `docs/performance.md` has the command and the method.

use std::error::Error;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 21;
const INSTANCES: usize = 200;
const COMMANDS: [&[&str]; 3] = [&["check"], &["dump"], &["diff", "old.tfvars", "new.tfvars"]];

/// Ten instances, which read each other's unknown attributes.
const SERVICE: &str = r#"
locals {
  tags_@ = { Service = "service-@", Stage = var.stage }
}
resource "demo_network" "s@" {
  cidr = cidrsubnet("10.0.0.0/8", 8, @)
  tags = local.tags_@
}
resource "demo_subnet" "s@" {
  count   = 4
  network = demo_network.s@.id
  cidr    = cidrsubnet(demo_network.s@.cidr, 4, count.index)
  tags    = merge(local.tags_@, { Name = "subnet-@-${count.index}", Network = demo_network.s@.arn })
}
resource "demo_node" "s@" {
  for_each = { for n in range(5) : "node-${n}" => n }
  subnet   = element(demo_subnet.s@[*].id, each.value)
  policy   = jsonencode({ Statement = [{ Action = ["read"], Resource = "${demo_network.s@.arn}/${each.key}" }] })
  dynamic "rule" {
    for_each = [80, 443]
    content {
      port = rule.value
      from = try(demo_network.s@.ranges[0], "0.0.0.0/0")
    }
  }
}
"#;

fn tfsh(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfsh"));
    command.args(arguments).current_dir(folder).stderr(Stdio::null());
    command
}

fn write(folder: &Path, main: &str) -> std::io::Result<()> {
    fs::write(folder.join("main.tf"), format!("variable \"stage\" {{ default = \"test\" }}\n{main}"))?;
    fs::write(folder.join("old.tfvars"), "")?;
    fs::write(folder.join("new.tfvars"), "stage = \"live\"\n")?;
    fs::create_dir_all(folder.join("empty"))
}

/// Each instance is a line of the difference from an empty folder.
fn instances(folder: &Path, main: &str) -> Outcome<usize> {
    write(folder, main)?;
    let added = String::from_utf8(tfsh(folder, &["diff", "-json", "empty"]).output()?.stdout)?;
    match added.lines().filter(|line| !line.contains("provider.")).count() {
        0 => Err("the folder has an error, or no instances".into()),
        count => Ok(count),
    }
}

/// The median time of each command, in milliseconds.
fn times(folder: &Path, main: &str) -> Outcome<[f64; 3]> {
    write(folder, main)?;
    let mut all = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (arguments, times) in COMMANDS.iter().zip(&mut all) {
            let mut command = tfsh(folder, arguments);
            let (start, status) = (Instant::now(), command.stdout(Stdio::null()).status()?);
            times.push(start.elapsed().as_secs_f64() * 1e3);
            if !matches!(status.code(), Some(0 | 2)) {
                return Err(format!("{command:?} failed: {status}").into());
            }
        }
    }
    Ok(all.map(|mut times| *times.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1))
}

/// `copy` gives the configuration's text for each number. It is repeated until there are enough instances.
fn report(name: &str, folder: &Path, copy: impl Fn(usize) -> String) -> Outcome<()> {
    let each = instances(folder, &copy(0))?;
    let copies = ((INSTANCES + each / 2) / each).max(1);
    let at_scale = |scale: usize| times(folder, &(0..copies * scale).map(&copy).collect::<String>());
    let ([check, dump, diff], [_, large_dump, large_diff]) = (at_scale(1)?, at_scale(10)?);
    let ratios = [dump / check, diff / check, large_dump / dump, large_diff / diff].map(|ratio| format!("{ratio:.1}"));
    println!("| {name} | {} | {check:.1} ms | {} |", copies * each, ratios.join(" | "));
    Ok(())
}

fn main() -> Outcome<()> {
    let scratch = tempfile::tempdir()?;
    let folder = &fs::canonicalize(scratch.path())?;
    println!("| workload | instances | check | dump / check | diff / check | dump at 10× | diff at 10× |");
    println!("| --- | --: | --: | --: | --: | --: | --: |");
    report("generated", folder, |n| SERVICE.replace('@', &n.to_string()))?;
    for module in std::env::args().skip(1).filter(|argument| argument != "--bench") {
        // A local module's source must be a relative path.
        let up = "../".repeat(folder.iter().count() - 1);
        let source = format!("{up}{}", fs::canonicalize(&module)?.strip_prefix("/")?.display());
        report(&module, folder, |n| format!("module \"m{n}\" {{ source = {source:?} }}\n"))?;
    }
    Ok(())
}
