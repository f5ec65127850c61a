//! An argument that is the same for every instance of a module call is computed once, and held once.

use std::rc::Rc;

use super::frame::Frame;
use super::instance::{Caller, Computed, Instance, Shared};
use crate::config::{Address, Category, Repeatable};
use crate::diagnostic::Errors;
use crate::syntax::Expr;
use crate::value::{Text, Value};

/// These give another value at each call, or may call one that does.
const NEVER_SHARED: [&str; 5] = ["uuid", "bcrypt", "timestamp", "templatefile", "templatestring"];

pub fn arguments_of(call: &Repeatable) -> Rc<Shared> {
    let is_shared = |expr: &Expr| {
        expr.references().iter().all(|reference| !matches!(reference.root, "each" | "count"))
            && expr.calls().iter().all(|call| !NEVER_SHARED.contains(&call.name.trim_start_matches("core::")))
    };
    // The value of a bare reference is shared as it is.
    let arguments = call.content.arguments.iter().filter(|argument| !argument.value.expr.is_reference());
    let names = arguments.filter(|argument| is_shared(&argument.value.expr)).map(|argument| argument.name.clone());
    Rc::new(Shared { names: names.collect(), values: Default::default() })
}

/// `compute` gives the argument of this name to `instance`, whose caller's frame is `frame`.
pub fn argument(
    frame: &Frame,
    caller: &Caller,
    instance: &Rc<Instance>,
    name: &Text,
    compute: impl FnOnce() -> Result<Value, Errors>,
) -> Result<Value, Errors> {
    let Some(shared) = caller.shared.as_ref().filter(|shared| shared.names.contains(name)) else { return compute() };
    let address = Address::new(Category::Variable, name.clone());
    let computed =
        frame.evaluation.memo.get_or_compute(&shared.values, instance, &address, || compute().map(Computed::Value));
    let Computed::Value(value) = computed? else { unreachable!("this table holds only values") };
    Ok(value)
}
