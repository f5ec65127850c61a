//! What is wrong with a test file that has loaded, and can be seen without a run.

use std::rc::Rc;

use foldhash::HashMap;

use crate::config::FullAddress;
use crate::diagnostic::{Code, Diagnostic};
use crate::objects::mocks::{self, Mocks};
use crate::resolve::{Evaluation, Inputs, missing_target};
use crate::suite::file::{Run, TestFile};
use crate::suite::options::Expected;
use crate::suite::order::Subject;
use crate::suite::stage::Stage;

/// The first run that expects what cannot fail, or is passed a provider that the file lacks.
pub fn malformed_run(file: &TestFile) -> Option<(&Run, Diagnostic)> {
    let missing_provider = |run: &Run| {
        let (_, missing) = run.providers.iter().find(|(_, outer)| !file.providers.contains_key(outer))?;
        let summary = format!("this file has no `provider` or `mock_provider` block for {missing}");
        Some(Diagnostic::error(Code::Undeclared, summary).at(run.span.clone()))
    };
    file.runs.iter().find_map(|run| Some((run, Expected::of(run).err().or_else(|| missing_provider(run))?)))
}

/// Terraform installs only the providers that modules need, and needs one even to mock it.
pub fn unrequired_provider(file: &TestFile, is_required: &dyn Fn(&str) -> bool) -> Option<Diagnostic> {
    let (name, provider) = file.providers.iter().find(|(name, _)| !is_required(&name.local_name))?;
    let error =
        Diagnostic::error(Code::Undeclared, format!("no module under test uses the provider {}", name.local_name));
    Some(error.at(provider.block.header.clone()).hint("remove this block, or add the provider to `required_providers`"))
}

/// A warning for each override whose target is in none of the modules that it is for.
pub fn missing_targets(file: &TestFile, subjects: &[Subject]) -> Vec<Diagnostic> {
    let missing = |stage: &Stage, target: &FullAddress| {
        let quiet = Evaluation::new(Inputs { warnings: Rc::default(), ..stage.inputs.clone() }, stage.module().clone());
        stage.inputs.limits.run(|| missing_target(&quiet, target))
    };
    let mut warnings = Vec::new();
    let mut check = |mocks: &Mocks, stages: &[Option<&Stage>]| {
        for (subject, mock) in mocks.iter() {
            let mocks::Subject::Target(target) = subject else { continue };
            let in_each: Option<Vec<_>> = stages.iter().map(|stage| missing((*stage)?, target)).collect();
            warnings.extend(in_each.into_iter().flatten().take(1).map(|warning| mock.locate(warning)));
        }
    };
    let stages: Vec<_> = subjects.iter().map(|subject| subject.stage.as_deref()).collect();
    file.runs.iter().zip(&stages).for_each(|(run, stage)| check(&run.overrides, &[*stage]));
    let by_folder: HashMap<_, _> =
        stages.iter().map(|stage| (stage.map(|stage| &stage.module().folder), *stage)).collect();
    let mut distinct: Vec<_> = by_folder.into_values().collect();
    distinct.sort_by_key(|stage| stage.map(|stage| &stage.module().folder));
    check(&file.overrides, &distinct);
    warnings
}
