//! Verdicts as the lines of `terraform test -json`.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use serde_json::{Value as Json, json};

use super::coverage::Coverage;
use super::junit::timestamp;
use super::text::{caveats, totals, word};
use super::workers::now;
use crate::diagnostic::{Diagnostic, Errors, JsonDiagnostic, plural};
use crate::shell::help::VERSION;
use crate::shell::output::Output;
use crate::suite::{FileReport, Summary, Verdict};

/// Writes the lines that are about one file or run, or about the whole suite.
struct Log<'a> {
    output: &'a mut Output,
    file: Option<&'a str>,
    run: Option<&'a str>,
    time: Duration,
}

impl<'a> Log<'a> {
    fn new(output: &'a mut Output) -> Self {
        Self { output, file: None, run: None, time: now() }
    }

    fn line(&mut self, kind: &str, message: &str, mut fields: Json) -> io::Result<()> {
        let time = format!("{}.{:06}Z", timestamp(self.time), self.time.subsec_micros());
        let level = match fields["diagnostic"]["severity"].as_str() {
            None => "info",
            Some("warning") => "warn",
            Some(_) => "error",
        };
        let always = [
            ("@level", level),
            ("@message", message),
            ("@module", "terraform.ui"),
            ("@timestamp", &time),
            ("type", kind),
        ];
        let about =
            [("@testfile", self.file), ("@testrun", self.run)].into_iter().filter_map(|(key, name)| Some((key, name?)));
        always.into_iter().chain(about).for_each(|(key, text)| fields[key] = text.into());
        self.output.line(&fields.to_string())
    }

    fn event(&mut self, kind: &str, message: &str, payload: Json) -> io::Result<()> {
        self.line(kind, message, json!({ kind: payload }))
    }

    fn version(&mut self) -> io::Result<()> {
        self.line("version", VERSION, json!({ "terraform": "1.15.5", "ui": "1.3", "tfsh": env!("CARGO_PKG_VERSION") }))
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic]) -> io::Result<()> {
        diagnostics.iter().try_for_each(|diagnostic| {
            let payload = json!(JsonDiagnostic::of(diagnostic));
            let heading = if payload["severity"] == "warning" { "Warning" } else { "Error" };
            self.event("diagnostic", &format!("{heading}: {}", diagnostic.summary()), payload)
        })
    }
}

pub fn refusal(errors: &Errors, output: &mut Output) -> io::Result<()> {
    let mut log = Log::new(output);
    log.version()?;
    log.diagnostics(&errors.0)
}

pub fn files(reports: &[FileReport], output: &mut Output) -> io::Result<()> {
    let mut log = Log::new(output);
    log.time = reports.iter().flat_map(|file| &file.runs).filter_map(|run| Some(run.time?.0)).min().unwrap_or(log.time);
    log.version()?;
    let names: BTreeMap<_, _> = reports.iter().map(|file| (&file.path, &file.run_names)).collect();
    let runs = plural(names.values().map(|runs| runs.len()).sum(), "run block");
    log.event("test_abstract", &format!("Found {} and {runs}", plural(names.len(), "file")), json!(names))?;
    for file @ FileReport { path, .. } in reports {
        log.file = Some(path);
        log.event("test_file", &format!("{path}... in progress"), json!({ "path": path, "progress": "starting" }))?;
        log.diagnostics(&file.diagnostics)?;
        for run in &file.runs {
            let name = &run.name;
            log.run = Some(name);
            if let Some((started, elapsed)) = run.time {
                log.time = started;
                let payload = json!({ "path": path, "run": name, "progress": "starting", "elapsed": 0 });
                log.event("test_run", &format!("  \"{name}\"... in progress"), payload)?;
                log.time += elapsed;
            }
            let payload = json!({ "path": path, "run": name, "progress": "complete", "status": run.verdict.status() });
            log.event("test_run", &format!("  \"{name}\"... {}", word(run.verdict)), payload)?;
            log.diagnostics(&run.diagnostics)?;
        }
        log.run = None;
        if !file.runs.is_empty() {
            log.event(
                "test_file",
                &format!("{path}... tearing down"),
                json!({ "path": path, "progress": "teardown" }),
            )?;
        }
        let payload = json!({ "path": path, "progress": "complete", "status": file.verdict().status() });
        log.event("test_file", &format!("{path}... {}", word(file.verdict())), payload)?;
    }
    Ok(())
}

pub fn coverage(coverage: &Coverage, output: &mut Output) -> io::Result<()> {
    let missed = coverage
        .missed()
        .map(|(span, what)| json!({ "filename": &*span.source.name, "line": span.line(), "summary": what }));
    let payload =
        json!({ "reached": coverage.reached(), "total": coverage.total(), "missed": missed.collect::<Vec<_>>() });
    Log::new(output).event("test_coverage", &coverage.headline(), payload)
}

pub fn summary(reports: &[FileReport], output: &mut Output) -> io::Result<()> {
    let (summary, mut log) = (Summary::of(reports), Log::new(output));
    caveats(reports).iter().try_for_each(|caveat| log.line("log", caveat, json!({})))?;
    let payload = json!({
        "status": summary.verdict.status(),
        "passed": summary.count(Verdict::Pass),
        "failed": summary.count(Verdict::Fail),
        "errored": summary.count(Verdict::Error),
        "skipped": summary.count(Verdict::Skip) + summary.count(Verdict::Undecided),
    });
    log.event("test_summary", &totals(&summary), payload)
}
