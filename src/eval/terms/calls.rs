//! The terms of function calls.

use super::{Evaluated, Evaluator, is_unsettled_set, or_failure};
use crate::dialect::Dialect;
use crate::syntax::{Call, Expr, Kind};
use crate::value::{Operation, Value};

/// The functions whose results hold an unknown of their arguments only if it is that very value.
/// Any other function's unknowns are parts of the call as a whole, which is safe but tells less.
const PASSING_ON: &[&str] = &[
    "chunklist",
    "coalesce",
    "coalescelist",
    "concat",
    "element",
    "flatten",
    "lookup",
    "merge",
    "nonsensitive",
    "one",
    "reverse",
    "sensitive",
    "setproduct",
    "slice",
    "templatefile",
    "templatestring",
    "tolist",
    "tomap",
    "toset",
    "values",
    "zipmap",
];

impl Evaluator<'_> {
    pub(super) fn with_call_terms(&mut self, result: Value, call: &Call, since: usize) -> Evaluated {
        let name = call.name.strip_prefix("core::").unwrap_or(&call.name);
        let mut operands = match (name, &call.arguments[..]) {
            ("try" | "can", arguments) if !call.expands_last => self.attempts(arguments, since)?,
            ("convert", [value, ty]) => {
                vec![or_failure(self.evaluated(value, since)?.value), Value::string(self.span(ty.range).text())]
            }
            (_, arguments) => self.operands(arguments, since)?,
        };
        let passes_on = PASSING_ON.contains(&name) && !operands.iter().any(is_unsettled_set);
        if passes_on && !result.lacks_terms() {
            return Ok(result);
        }
        if name.starts_with("file") || name.starts_with("template") {
            operands.push(self.files_read(name, call, &operands)?);
        }
        let whole = self.term(Operation::Call { name: name.into(), expands_last: call.expands_last }, operands);
        Ok(if passes_on { result.defined_as(&whole) } else { result.redefined_as(&whole) })
    }

    /// The arguments that may give the answer: none that fails already, and none after one that is sure to succeed.
    fn attempts(&mut self, arguments: &[Expr], since: usize) -> Evaluated<Vec<Value>> {
        let mut attempts = Vec::new();
        for argument in arguments {
            let operand = self.evaluated(argument, since)?;
            match operand.value {
                None => {}
                Some(value) if value.is_wholly_known() => return Ok([attempts, vec![value]].concat()),
                Some(value) => {
                    let made = self.terms().made.get(operand.made).unwrap_or_default().to_vec();
                    attempts.push(Value::made_by(Operation::Attempt, [value].into_iter().chain(made)));
                }
            }
        }
        Ok(attempts)
    }

    /// What a function that an unknown has kept from running would have read.
    fn files_read(&mut self, name: &str, call: &Call, operands: &[Value]) -> Evaluated {
        let text = match (name, operands.first()) {
            ("templatestring", Some(text)) => text.clone(),
            ("templatefile", Some(path)) if path.is_known() && !call.expands_last => {
                let arguments = vec![Expr::new(Kind::Literal(path.clone()), call.name_range)];
                let read = Call { name: "file".into(), arguments, ..call.clone() };
                let (text, errors) = self.attempt(&Expr::new(Kind::Call(Box::new(read)), call.name_range))?;
                or_failure(errors.is_empty().then_some(text))
            }
            _ => return Ok(Value::made_by(Operation::Files, [])),
        };
        let reads_files = name == "templatefile" || self.scope.dialect() == Dialect::OpenTofu;
        // In OpenTofu a template may pass on text that it was given, which may do anything.
        let is_reader = |text: &str| text.contains("file") || text.contains("templatestring");
        let may_read_more = reads_files && text.bare().as_str().is_none_or(is_reader);
        Ok(if may_read_more { Value::made_by(Operation::Files, [text]) } else { text })
    }
}
