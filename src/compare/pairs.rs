//! Pairs the items of two surveys, through the new side's `moved` blocks.

use std::collections::BTreeMap;

use super::survey::{Item, Role, Survey};
use crate::config::moves::Moves;
use crate::config::{FullAddress, Key};
use crate::diagnostic::Errors;

/// By each item's new address.
pub type Pairs<'a> = BTreeMap<FullAddress, [Option<&'a Item>; 2]>;

pub fn pairs<'a>(old: &'a Survey, new: &'a Survey) -> Result<Pairs<'a>, Errors> {
    let compared = |survey: &'a Survey| {
        // An output that is null does not exist.
        let is_absent =
            |item: &Item| item.role == Role::Output && item.address.module.is_root() && item.value.is_null();
        survey.items.iter().filter(move |item| item.role != Role::Working && !is_absent(item))
    };
    let mut pairs: Pairs = compared(new).map(|item| (item.address.clone(), [None, Some(item)])).collect();
    let addresses: Vec<FullAddress> = compared(old).map(|item| item.address.clone()).collect();
    for (item, mut destination) in compared(old).zip(Moves::read(new.modules.clone())?.apply(&addresses)?) {
        // A `count` that is unknown, on either side, implies no move to an index.
        let unkeyed = FullAddress { key: Key::Single, ..destination.clone() };
        let is_to_any =
            pairs.get(&unkeyed).is_some_and(|pair| matches!(pair, [None, Some(new)] if new.is_any_instance));
        let is_from_any = item.is_any_instance && destination.address == item.address.address;
        if item.address.key == Key::Single && (is_to_any || is_from_any) {
            destination = unkeyed;
        }
        pairs.entry(destination).or_default()[0] = Some(item);
    }
    Ok(pairs)
}
