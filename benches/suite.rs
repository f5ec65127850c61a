//! Times `tfsh test` beside `terraform test` on a suite with a mocked aws provider. `docs/tests.md` has the command.

use std::error::Error;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

type Outcome<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 3;
/// tfsh's runs are short, so it gets more of them for the same noise.
const OWN_RUNS_IN_A_ROUND: usize = 5;
/// Each has three runs.
const SCENARIOS: usize = 4;

const MODULE: &str = r#"terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "name" {
  type = string
  validation {
    condition     = can(regex("^[a-z][a-z0-9-]*$", var.name))
    error_message = "A name is in lower case."
  }
}

variable "ports" { type = set(number) }

data "aws_availability_zones" "all" {}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = var.name }
}

resource "aws_subnet" "app" {
  for_each          = { for position, zone in data.aws_availability_zones.all.names : zone => position }
  vpc_id            = aws_vpc.main.id
  availability_zone = each.key
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, each.value)
}

resource "aws_security_group" "app" {
  name   = "${var.name}-app"
  vpc_id = aws_vpc.main.id
  dynamic "ingress" {
    for_each = var.ports
    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = [for subnet in aws_subnet.app : subnet.cidr_block]
    }
  }
}

resource "aws_s3_bucket" "logs" { bucket = "${var.name}-logs" }

output "subnets" { value = { for zone, subnet in aws_subnet.app : zone => subnet.id } }
"#;

const MOCKS: &str = r#"mock_provider "aws" {
  mock_data "aws_availability_zones" {
    defaults = { names = ["a", "b", "c"] }
  }
}

variables { ports = [80, 443] }
"#;

const SCENARIO: &str = r#"
run "plan_NUMBER" {
  command = plan
  variables { name = "app-NUMBER" }
  assert {
    condition     = aws_s3_bucket.logs.bucket == "app-NUMBER-logs" && aws_subnet.app["c"].cidr_block == "10.0.2.0/24"
    error_message = "Names and ranges follow the variables."
  }
}

run "refusal_NUMBER" {
  command = plan
  variables { name = "App NUMBER" }
  expect_failures = [var.name]
}

run "apply_NUMBER" {
  variables { name = "app-NUMBER" }
  assert {
    condition     = length(aws_security_group.app.ingress) == 2 && length(distinct(values(output.subnets))) == 3
    error_message = "Each port has a rule, and each zone a subnet."
  }
}
"#;

fn write_suite(folder: &Path, scenarios: usize) -> Outcome<()> {
    let mut text = MOCKS.to_owned();
    (0..scenarios).try_for_each(|number| text.write_str(&SCENARIO.replace("NUMBER", &number.to_string())))?;
    fs::create_dir_all(folder.join("tests"))?;
    fs::write(folder.join("main.tf"), MODULE)?;
    Ok(fs::write(folder.join("tests/main.tftest.hcl"), text)?)
}

/// Its seconds and its standard output. It must succeed.
fn run(program: &Path, arguments: &[&str], folder: &Path) -> Outcome<(f64, String)> {
    let start = Instant::now();
    let ended = Command::new(program).args(arguments).current_dir(folder).env("CHECKPOINT_DISABLE", "1").output()?;
    if !ended.status.success() {
        return Err(
            format!("{} {arguments:?} failed: {}", program.display(), String::from_utf8_lossy(&ended.stderr)).into()
        );
    }
    Ok((start.elapsed().as_secs_f64(), String::from_utf8(ended.stdout)?))
}

fn time_test(program: &Path, flags: &[&str], folder: &Path, scenarios: usize) -> Outcome<f64> {
    let (seconds, report) = run(program, &[&["test", "-no-color"], flags].concat(), folder)?;
    let has_passed = report.contains(&format!("Success! {} passed", 3 * scenarios));
    if has_passed { Ok(seconds) } else { Err(format!("{} reports:\n{report}", program.display()).into()) }
}

fn median(mut seconds: Vec<f64>) -> f64 {
    seconds.sort_by(f64::total_cmp);
    seconds[seconds.len() / 2]
}

fn main() -> Outcome<()> {
    let terraform = std::env::args().skip(1).find(|argument| argument != "--bench");
    let terraform = fs::canonicalize(terraform.ok_or("usage: cargo bench --bench suite -- TERRAFORM")?)?;
    let (scratch, tfsh) = (tempfile::tempdir()?, PathBuf::from(env!("CARGO_BIN_EXE_tfsh")));
    let sizes = [1, 10, 100].map(|scale| (scratch.path().join(scale.to_string()), SCENARIOS * scale));
    sizes.iter().try_for_each(|(folder, scenarios)| write_suite(folder, *scenarios))?;
    let usual = &sizes[0].0;
    run(&terraform, &["init"], usual)?;
    fs::write(scratch.path().join("schema.json"), run(&terraform, &["providers", "schema", "-json"], usual)?.1)?;

    let (mut theirs, mut ours) = (Vec::new(), [const { Vec::new() }; 3]);
    for _ in 0..ROUNDS {
        theirs.push(time_test(&terraform, &[], usual, SCENARIOS)?);
        for ((folder, scenarios), times) in sizes.iter().zip(&mut ours) {
            for _ in 0..OWN_RUNS_IN_A_ROUND {
                times.push(time_test(&tfsh, &["-schema=../schema.json"], folder, *scenarios)?);
            }
        }
    }
    let (theirs, [ours, tenfold, hundredfold]) = (median(theirs), ours.map(median));
    println!("| runs | Terraform | tfsh | times faster | goal | time at 10× | from 10× to 100× |");
    println!("| --: | --: | --: | --: | --: | --: | --: |");
    let (runs, growth) = (3 * SCENARIOS, format!("{:.1} | {:.1}", tenfold / ours, hundredfold / tenfold));
    println!("| {runs} | {:.0} ms | {:.1} ms | {:.0} | 100 | {growth} |", theirs * 1e3, ours * 1e3, theirs / ours);
    Ok(())
}
