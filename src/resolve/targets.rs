//! Whether the target of an override exists, going by the declarations alone.

use super::Evaluation;
use super::frame::Frame;
use super::instance::Each;
use super::sources::child_module;
use crate::config::{Address, Category, Declaration, FullAddress, Key, Repetition};
use crate::diagnostic::{Code, Diagnostic};

/// A warning if no instance can have this address. What a module that is not installed holds may exist.
pub fn missing_target(evaluation: &Evaluation, target: &FullAddress) -> Option<Diagnostic> {
    let warning =
        |fault: String| Diagnostic::warning(Code::Mock, format!("the override of {target} has no effect, as {fault}"));
    let calls = target.module.0.iter().map(|(name, key)| (Address::new(Category::Module, name.clone()), key, false));
    let mut instance = evaluation.root.clone();
    for (address, key, is_last) in calls.chain([(target.address.clone(), &target.key, true)]) {
        let module = instance.module();
        let Some(Declaration::Module(block) | Declaration::Resource(block)) = module.declarations.get(&address) else {
            let declared: Vec<String> =
                module.all(address.category).iter().map(|(other, _)| other.to_string()).collect();
            let warning = warning(format!("{address} is not declared"));
            return Some(warning.suggest("", &address.to_string(), declared.iter().map(String::as_str)));
        };
        match (&block.repetition, key) {
            (Repetition::Once, Key::Single)
            | (Repetition::Count(_), Key::Index(_))
            | (Repetition::ForEach(_), Key::Name(_)) => {}
            (_, Key::Single) if is_last => {}
            (_, Key::Single) => return Some(warning(format!("{address} has several instances, and needs a key"))),
            _ => return Some(warning(format!("{address} has no key of that kind"))),
        }
        if !is_last {
            let child = child_module(&Frame::new(evaluation, &instance), block).ok()??;
            instance = instance.child(block, &child, Each::SINGLE);
        }
    }
    None
}
