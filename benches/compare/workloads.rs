//! The workloads: each a Terraform folder, with a file `input` to pipe to the console.

use std::fs::{self, File};
use std::io::{BufWriter, Result, Write};
use std::path::Path;

pub struct Workload {
    pub name: &'static str,
    /// How many times faster than Terraform tfsh is meant to be.
    pub goal: u32,
    write: fn(&mut Folder) -> Result<()>,
}

pub const ALL: [Workload; 8] = [
    Workload { name: "startup", goal: 20, write: |folder| folder.text("input", "true ? 1 : 0\n") },
    Workload { name: "lines", goal: 40, write: lines },
    Workload { name: "fractions", goal: 10, write: fractions },
    Workload { name: "pipeline", goal: 40, write: pipeline },
    Workload { name: "json", goal: 40, write: json },
    Workload { name: "sets", goal: 200, write: sets },
    Workload { name: "locals", goal: 200, write: locals },
    Workload { name: "state", goal: 40, write: state },
];

impl Workload {
    pub fn write_to(&self, path: &Path, scale: usize) -> Result<()> {
        fs::create_dir_all(path)?;
        (self.write)(&mut Folder { path, scale, random: fastrand::Rng::with_seed(1) })
    }
}

struct Folder<'a> {
    path: &'a Path,
    scale: usize,
    random: fastrand::Rng,
}

impl Folder<'_> {
    fn text(&self, name: &str, text: &str) -> Result<()> {
        fs::write(self.path.join(name), text)
    }

    /// Writes `size` items, times the scale, without holding them: a child inherits its parent's peak memory.
    fn items(
        &mut self,
        name: &str,
        [start, between, end]: [&str; 3],
        size: usize,
        item: impl Fn(usize, &mut fastrand::Rng) -> String,
    ) -> Result<()> {
        let mut file = BufWriter::new(File::create(self.path.join(name))?);
        for n in 0..size * self.scale {
            write!(file, "{}{}", if n == 0 { start } else { between }, item(n, &mut self.random))?;
        }
        file.write_all(end.as_bytes())?;
        file.flush()
    }
}

const LINES: [&str; 3] = ["", "\n", "\n"];

fn lines(folder: &mut Folder) -> Result<()> {
    folder.items("input", LINES, 100_000, |_, random| {
        let [a, b, c] = [(); 3].map(|()| random.u32(1..10_000));
        match random.u8(..5) {
            0 => format!("{a} + {b} * {c}"),
            1 => format!(r#"{a} > {b} ? "yes" : "no""#),
            2 => format!(r#""node-${{{a}}}-${{{b} % 7}}""#),
            3 => format!("[for n in [{a}, {b}, {c}] : n * 2][1]"),
            _ => format!(r#"{{ name = "web", port = {a} }}.port == {b}"#),
        }
    })
}

fn fractions(folder: &mut Folder) -> Result<()> {
    folder.items("input", LINES, 10_000, |_, random| {
        format!("{}.{} / {}", random.u32(1..9999), random.u32(1..99), random.u32(3..999))
    })
}

fn pipeline(folder: &mut Folder) -> Result<()> {
    const MAIN: &str = r#"variable "apps" { type = list(string) }
locals {
  pairs = flatten([for app in var.apps : [for port in range(100) : { app = app, port = 8000 + port }]])
  rules = { for p in local.pairs : format("%s:%d", p.app, p.port) => merge(p, { open = p.port % 2 == 0 }) }
}
"#;
    folder.text("main.tf", MAIN)?;
    folder.text("input", "sha256(jsonencode(local.rules))\n")?;
    folder.items("terraform.tfvars.json", [r#"{"apps": ["#, ", ", "]}"], 500, |n, _| format!(r#""app-{n}""#))
}

fn json(folder: &mut Folder) -> Result<()> {
    folder.text("input", "sum([for h in jsondecode(file(\"hosts.json\")) : h.cpus if h.up])\n")?;
    folder.items("hosts.json", ["[", ", ", "]"], 40_000, |n, random| {
        let (zone, cpus, up, load, team) =
            (n % 12, random.u8(1..65), n % 3 > 0, f64::from(random.u16(..800)) / 100.0, n % 40);
        let rest = format!(r#""cpus": {cpus}, "up": {up}, "load": {load:?}, "tags": {{"team": "team-{team}"}}"#);
        format!(r#"{{"name": "host-{n}", "zone": "zone-{zone}", {rest}}}"#)
    })
}

fn sets(folder: &mut Folder) -> Result<()> {
    let different = 2_000 * folder.scale;
    folder.text("main.tf", "locals { names = split(\" \", file(\"names.txt\")) }\n")?;
    folder.text("input", "length(toset(local.names)) + length(distinct(local.names))\n")?;
    folder.items("names.txt", ["", " ", ""], 2_000, |_, random| format!("name-{}", random.usize(..different)))
}

fn locals(folder: &mut Folder) -> Result<()> {
    folder.text("input", &format!("local.n{}\n", 2_000 * folder.scale))?;
    folder.items("main.tf", ["locals {\n  n0 = 0\n", "\n", "\n}\n"], 2_000, |n, _| {
        format!("  n{} = local.n{n} + 1", n + 1)
    })
}

fn state(folder: &mut Folder) -> Result<()> {
    const START: &str = r#"{
  "version": 4,
  "terraform_version": "1.15.5",
  "serial": 1,
  "lineage": "workload",
  "outputs": {},
  "resources": [
    {
      "mode": "managed",
      "type": "terraform_data",
      "name": "item",
      "provider": "provider[\"terraform.io/builtin/terraform\"]",
      "instances": [
        "#;
    folder
        .text("main.tf", &format!("resource \"terraform_data\" \"item\" {{ count = {} }}\n", 10_000 * folder.scale))?;
    folder.text("input", "length([for r in terraform_data.item : r.id if r.output[\"key-3\"] != \"\"])\n")?;
    folder.items("terraform.tfstate", [START, ",\n        ", "\n      ]\n    }\n  ]\n}"], 10_000, |n, _| {
        let value = (0..20).map(|k| format!(r#"        "key-{k}": "value-{n}-{k}""#)).collect::<Vec<_>>().join(",\n");
        let instance = format!(
            r#"{{
  "index_key": {n},
  "schema_version": 0,
  "attributes": {{
    "id": "id-{n}",
    "input": null,
    "triggers_replace": null,
    "output": {{
      "value": {{
{value}
      }},
      "type": [
        "map",
        "string"
      ]
    }}
  }}
}}"#
        );
        instance.replace('\n', "\n        ")
    })
}
