//! `provider` blocks with `for_each`, and the keys that choose among their instances.

use crate::config::tofu::{ProviderUse, provider_layout, provider_uses};
use crate::config::{Category, Key, Repeatable};
use crate::diagnostic::{Code, Diagnostic};
use crate::eval::Scope;
use crate::resolve::{Each, Frame, early, expand, read_free_form};
use crate::syntax::Block;
use crate::validate::providers::names::name_of;
use crate::validate::written::{Outcome, primary_blocks};
use crate::value::convert::convert;
use crate::value::{Type, Value};

/// Evaluates the arguments of a `provider` block, for each of its instances.
pub fn read_provider(frame: &Frame, provider: &Block) -> Outcome {
    let layout = provider_layout(frame.dialect());
    let read = |each: &Each| read_free_form(&frame.for_instance(each), provider, layout).map(drop);
    early::provider_instances(frame, provider)?.instances().iter().try_for_each(read)
}

/// Each instance of a resource or a module call must choose an instance that its provider has.
pub fn check_provider_keys(frame: &Frame, block: &Repeatable) -> Outcome {
    let module = frame.instance.module();
    let kind = if block.address.category == Category::Module { "module" } else { "resource" };
    for ProviderUse { name, key, .. } in provider_uses(kind, &block.meta) {
        let Some(key) = key else { continue };
        let is_meant = |found: &&Block| name_of(found).is_some_and(|found| found.to_string() == name);
        let Some(provider) = primary_blocks(&module, "provider").find(is_meant) else { continue };
        let offered = early::provider_instances(frame, provider)?;
        for each in expand(frame, block)?.instances() {
            let chosen = convert(&frame.for_instance(each).evaluate(&key)?, &Type::String)
                .map_err(|mismatch| mismatch.report("a provider's key", Some(key.span())))?;
            let summary = match &chosen {
                Value::Unknown(_) => continue,
                Value::String(text) if offered.position(&Key::Name(text.clone())).is_some() => continue,
                Value::String(_) => format!("the provider {name} has no instance {}", chosen.brief()),
                _ => format!("a provider's key needs a plain string, but this is {}", chosen.brief()),
            };
            let user = frame.instance.path.at(&block.address, &each.key);
            return Err(Diagnostic::error(Code::Provider, summary).at(key.span()).note(format!("for {user}")).into());
        }
    }
    Ok(())
}
