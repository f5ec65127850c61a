//! The inputs of a console inside one run.

use std::rc::Rc;
use std::time::Duration;

use super::report::Verdict;
use super::runner::{Series, run_before};
use crate::config::{Address, Category, Declaration, GivenValues, Variable};
use crate::diagnostic::{Errors, Warnings};
use crate::resolve::Inputs;
use crate::syntax::Formula;
use crate::value::Value;

/// Makes the runs up to this one. What is wrong with it becomes warnings, unless it leaves nothing to look at.
pub fn inputs(mut series: Series, position: usize, warnings: &Rc<Warnings>) -> Result<Inputs, Errors> {
    // `:why` needs the origins of unknowns.
    series.is_traced = true;
    let report = run_before(&mut series, position, &Duration::default);
    let earlier = series.scope.outputs.iter().filter_map(|(name, outputs)| Some((name.clone(), outputs.clone()?)));
    let (earlier, (attempt, _)) = (Value::object(earlier), series.run(position));
    let broken = report.runs.into_iter().filter(|run| run.verdict == Verdict::Error).flat_map(|run| run.diagnostics);
    let faults: Vec<_> = report.diagnostics.into_iter().chain(broken).chain(attempt.diagnostics()).collect();
    let Some(inputs) = attempt.inputs else { return Err(Errors(faults)) };
    faults.into_iter().for_each(|fault| warnings.add(fault.into_warning()));

    // As in an assertion, the variables that only the test file has can be read too.
    let (mut root, mut values) = (inputs.configuration.root.clone(), series.scope.variables);
    values.extend(inputs.assigned.iter().map(|(name, value)| (name.clone(), value.clone())));
    for (name, (_, span)) in &values {
        if let (None, Ok(variable)) = (root.variable(name), Variable::named(name.clone(), span.clone())) {
            let address = Address::new(Category::Variable, name.clone());
            Rc::make_mut(&mut root).declarations.insert(address, Declaration::Variable(Rc::new(variable)));
        }
    }
    let given = values.into_iter().map(|(name, (value, span))| (name, Formula::literal(value, &span)));
    Ok(Inputs {
        configuration: Rc::new(inputs.configuration.with_root(root, "")),
        given: Rc::new(GivenValues::written(given)),
        assigned: Rc::default(),
        // A value whose condition has failed is what one most wants to see.
        enforces_conditions: false,
        listener: None,
        names_at_prompt: Rc::new([("run".into(), earlier)]),
        warnings: warnings.clone(),
        ..inputs
    })
}
