//! The instances that an assignment reaches.

use std::rc::Rc;

use crate::config::{Address, Category, Declaration, FullAddress, Key};
use crate::diagnostic::{Code, Diagnostic};
use crate::resolve::{Evaluation, Expansion, Instance, key_covers};

/// The module instances that hold the target. A call that fails has none, and says so when it is read.
pub fn holders(evaluation: &Evaluation, target: &FullAddress) -> Result<Vec<Rc<Instance>>, Diagnostic> {
    let mut reached = vec![evaluation.root.clone()];
    for (name, key) in target.module.0.iter() {
        let (address, mut next, mut missing) = (Address::new(Category::Module, name.clone()), Vec::new(), None);
        for parent in &reached {
            let module = parent.module();
            let Some(Declaration::Module(call)) = module.declarations.get(&address) else { continue };
            let Ok(children) = evaluation.children(parent, call) else { continue };
            missing = missing.or(missing_instance(&children.expansion, &parent.path.at(&address, key)));
            let all = children.expansion.instances().iter().zip(&children.instances);
            next.extend(all.filter(|(each, _)| key_covers(key, &each.key)).map(|(_, child)| child.clone()));
        }
        reached = missing.filter(|_| next.is_empty()).map_or(Ok(next), Err)?;
    }
    Ok(reached)
}

/// An error if the address has a key, and the block is known not to have it.
pub fn missing_instance(expansion: &Expansion, wanted: &FullAddress) -> Option<Diagnostic> {
    let Expansion::Known(all) = expansion else { return None };
    if wanted.key == Key::Single || expansion.position(&wanted.key).is_some() {
        return None;
    }
    let (block, keys) = (wanted.module.at(&wanted.address, &Key::Single), all.iter().map(|each| each.key.to_string()));
    let error = Diagnostic::error(Code::Address, format!("there is no instance {wanted}"));
    let error = match all.first() {
        Some(first) => error.hint(format!("the first of {} is `{block}{}`", all.len(), first.key)),
        None => error.note(format!("{block} has no instances")),
    };
    let names: Vec<String> = keys.filter(|_| matches!(wanted.key, Key::Name(_))).collect();
    Some(error.suggest(&block.to_string(), &wanted.key.to_string(), names.iter().map(String::as_str)))
}
