//! `condition ? a : b`.

use std::mem::discriminant;

use super::trace::Purpose;
use super::watch::Part;
use super::{Evaluated, Evaluator};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::Expr;
use crate::value::unify::{Reach, stays_mixed, unify};
use crate::value::{Facts, Marks, Parting, Type, Value, shortened};

impl Evaluator<'_> {
    pub(super) fn conditional(&mut self, [condition, if_true, if_false]: &[Expr; 3]) -> Evaluated {
        let test = self.eval(condition)?;
        // The type of an unknown condition is not checked until its value is known.
        let test = if test.is_known() {
            self.require(test, &Type::Bool, condition.range, Purpose::Condition)?
        } else {
            Some(test)
        };
        let choice = test.as_ref().and_then(|test| test.bare().as_bool());
        if let Some(choice) = choice.filter(|_| !self.is_aside) {
            self.scope.chose(self.source, condition.range, choice);
        }
        self.watcher.inspect(|watcher| watcher.add(Part::Chose(choice)));
        let yes = self.branch(if_true, choice == Some(true))?;
        let no = self.branch(if_false, choice == Some(false))?;
        // Results of one primitive type need no unifying, and bring no marks.
        if let (Some(Value::Bool(choice)), Value::String(_) | Value::Number(_) | Value::Bool(_)) = (&test, &yes)
            && discriminant(&yes) == discriminant(&no)
        {
            return Ok(if *choice { yes } else { no });
        }

        let Some(ty) = result_type(&yes, &no) else {
            return self.fail(self.no_common_type([(&yes, if_true), (&no, if_false)]));
        };
        let Some(test) = test else { return Ok(Value::unknown(ty)) };
        let mut marks = Marks::default();
        let [test, yes, no] = [test, yes, no].map(|value| marks.take(value));
        let result = match choice {
            None => self.derived(either(&yes, &no, ty), [&test, &yes, &no]),
            Some(choice) => {
                let (chosen, other, range) = if choice { (yes, no, if_true.range) } else { (no, yes, if_false.range) };
                if ty.is_any() || chosen.ty() == ty {
                    chosen
                } else if chosen.children().next().is_some()
                    && matches!(other.ty(), Type::List(_) | Type::Map(_))
                    && stays_mixed(&chosen, &ty)
                {
                    let error = self.error(
                        Code::NoCommonType,
                        range,
                        format!("{} must be {}, but these elements differ in type", Purpose::Branch, ty.phrase()),
                    );
                    self.fail(error.hint(format!("give them one type first, with `to{}(…)`", ty.keyword())))?;
                    Value::unknown(ty)
                } else {
                    let converted =
                        self.guarding(!marks.is_empty(), |this| this.convert(chosen, &ty, range, Purpose::Branch))?;
                    converted.unwrap_or_else(|| Value::unknown(ty))
                }
            }
        };
        Ok(result.with_marks(&marks))
    }

    /// A result that is not chosen is evaluated only for its type and marks.
    fn branch(&mut self, expr: &Expr, is_chosen: bool) -> Evaluated {
        if is_chosen || expr.literal().is_some() {
            self.eval(expr)
        } else {
            Ok(self.untraced(|this| this.attempt(expr))?.0)
        }
    }

    fn no_common_type(&self, results: [(&Value, &Expr); 2]) -> Diagnostic {
        let [yes, no] = results.map(|(value, _)| match value.ty() {
            ty if ty.is_primitive() || self.is_secret || value.contains_marks() => ty.phrase(),
            ty => shortened(ty.to_string(), 70),
        });
        let error = Diagnostic::error(Code::NoCommonType, "the two results of `?:` have no type in common")
            .label(self.span(results[0].1.range.to(results[1].1.range)), "")
            .note(format!("if true: {yes}"))
            .note(format!("if false: {no}"));
        // The names in a sensitive object are part of the secret.
        if self.is_secret || results.iter().any(|(value, _)| value.contains_marks()) {
            return error;
        }
        let types = results.map(|(value, _)| value.ty());
        let parting = Parting::of(&types[0], &types[1]);
        let ([yes, no], path) = (parting.phrases(), parting.path.to_string());
        let error = match path.trim_start_matches('.') {
            "" if types[0].keyword() != types[1].keyword() || yes == no => error,
            "" => error.note(format!("one is {yes}, and the other {no}")),
            path => error.note(format!("they part at {path}: {yes} if true, {no} if false")),
        };
        let is_one_kind = parting.types[0].is_mapping() == parting.types[1].is_mapping()
            && parting.types[0].is_sequence() == parting.types[1].is_sequence();
        let mixed =
            parting.types.into_iter().zip([true, false]).find_map(|(ty, side)| Some((Parting::within(ty)?, side)));
        let Some(((paths, types), side)) = mixed.filter(|_| is_one_kind) else { return error };
        let [first, other] = paths.map(|inner| format!("{path}{inner}").trim_start_matches('.').to_owned());
        let [first_type, other_type] = Parting { path: Default::default(), types }.phrases();
        error.note(format!(
            "their elements would need one type, but if {side}, {first} is {first_type} and {other} {other_type}"
        ))
    }
}

fn result_type(yes: &Value, no: &Value) -> Option<Type> {
    match (yes, no) {
        (Value::Null(Type::Any), other) | (other, Value::Null(Type::Any)) => Some(other.ty()),
        _ if yes.is_untyped() || no.is_untyped() => Some(Type::Any),
        _ => match (yes.ty(), no.ty()) {
            (a, b) if a == b => Some(a),
            (a, b) => unify([&a, &b], Reach::Possible),
        },
    }
}

/// All that is known of a value that will be one of these two.
fn either(yes: &Value, no: &Value, ty: Type) -> Value {
    if yes.is_null() && no.is_null() {
        return Value::Null(ty);
    }
    let facts = match &ty {
        _ if yes.ty() != no.ty() => Facts::None,
        Type::Number => {
            let ((a_least, a_most), (b_least, b_most)) = (yes.number_bounds(), no.number_bounds());
            let least = if a_least.compare(&b_least).is_lt() { a_least } else { b_least };
            Facts::Between(least, if a_most.compare(&b_most).is_gt() { a_most } else { b_most })
        }
        Type::List(_) | Type::Set(_) | Type::Map(_) => {
            let ((a_least, a_most), (b_least, b_most)) = (yes.inherited_length_bounds(), no.inherited_length_bounds());
            Facts::Length(a_least.min(b_least), a_most.max(b_most))
        }
        _ => Facts::None,
    };
    let not_null = yes.is_never_null() && no.is_never_null() && !ty.is_any();
    Value::refined(ty, not_null, facts)
}
