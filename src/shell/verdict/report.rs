//! The errors and warnings of one folder.

use std::rc::Rc;

use serde::Serialize;

use crate::config::Files;
use crate::diagnostic::{Code, Diagnostic, Errors, JsonDiagnostic};
use crate::folder::Folder;
use crate::objects::Schemas;
use crate::resolve::Evaluation;
use crate::suite::check_files;
use crate::validate::{Stage, verdict};

const TERRAGRUNT_FILES: [&str; 3] = ["terragrunt.hcl", "terragrunt.hcl.json", "terragrunt.stack.hcl"];

/// How much of a folder is judged.
#[derive(Clone, Copy)]
pub struct Extent {
    pub stage: Stage,
    pub reads_tests: bool,
}

#[derive(Default)]
pub struct Report {
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// What `terraform validate -json` prints.
#[derive(Serialize)]
struct JsonReport<'a> {
    format_version: &'static str,
    valid: bool,
    error_count: usize,
    warning_count: usize,
    diagnostics: Vec<JsonDiagnostic<'a>>,
}

impl Report {
    /// `schemas` holds those that have been read for another folder under the same options, or else gets this one's.
    pub fn of(folder: &Folder, extent: Extent, schemas: &mut Option<Rc<Schemas>>) -> Self {
        let mut report = Self::default();
        folder.limits.run(|| match folder.read() {
            Ok(mut inputs) => {
                // Those from the cache go by each folder's own lock file.
                if folder.options.schema.is_some() {
                    inputs.schemas = schemas.get_or_insert(inputs.schemas).clone();
                }
                let root = inputs.configuration.root.clone();
                report.judge(&Evaluation::new(inputs, root), extent.stage);
                if extent.reads_tests {
                    report.errors.extend(check_files(&folder.files, &folder.options).err().unwrap_or_default().0);
                }
            }
            Err(errors) => report.errors = errors.0,
        });
        report.warnings.splice(..0, folder.warnings.take());
        // The console only warns of what Terraform alone refuses.
        report.warnings.retain(|warning| !warning.is(Code::NotTerraform));
        report
    }

    pub fn of_errors(errors: impl Into<Errors>) -> Self {
        Self { errors: errors.into().0, warnings: Vec::new() }
    }

    fn judge(&mut self, evaluation: &Evaluation, stage: Stage) {
        let (inputs, root) = (&evaluation.inputs, evaluation.root.module());
        if root.files.is_empty() {
            let error = no_configuration(&inputs.configuration.files);
            return if stage == Stage::Plan {
                self.errors.push(error)
            } else {
                self.warnings.push(error.into_warning())
            };
        }
        self.errors = verdict(evaluation, stage).err().unwrap_or_default().0;
        self.add(inputs.given.unclaimed(&root, |name| root.variable(name).is_some()));
    }

    pub fn add(&mut self, (errors, warnings): (Errors, Vec<Diagnostic>)) {
        self.errors.extend(errors.0);
        self.warnings.extend(warnings);
    }

    pub fn to_json(&self) -> String {
        let report = JsonReport {
            format_version: "1.0",
            valid: self.errors.is_empty(),
            error_count: self.errors.len(),
            warning_count: self.warnings.len(),
            diagnostics: self.warnings.iter().chain(&self.errors).map(JsonDiagnostic::of).collect(),
        };
        serde_json::to_string_pretty(&report).expect("a report has only text and numbers")
    }
}

fn no_configuration(files: &Files) -> Diagnostic {
    let error =
        Diagnostic::error(Code::NoConfiguration, "this folder has no configuration: no `.tf` or `.tf.json` file");
    match TERRAGRUNT_FILES.into_iter().find(|name| files.kind(name).is_ok()) {
        Some(name) => error
            .note(format!("the folder is Terragrunt's, and tfsh does not read its {name}"))
            .hint("use -chdir to name the module in its `source`"),
        None => error.hint("-chdir names another folder, and -recursive takes those below"),
    }
}
