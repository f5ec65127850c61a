//! What becomes of each instance, output and provider block.

use super::difference::{Difference, Nature, Place};
use super::finder::differences;
use super::identity::{Identities, Rigour};
use super::pairs::pairs;
use super::renames::{self, Rename};
use super::survey::{Item, Role, Survey};
use crate::config::FullAddress;
use crate::diagnostic::Errors;

pub enum Change {
    Added(Lone),
    Removed(Lone),
    Changed(FullAddress, Difference),
    /// A `moved` block, or a `count` that comes or goes, takes the instance along.
    Moved {
        from: FullAddress,
        to: FullAddress,
    },
    /// A `moved` block would join an instance that goes to one that comes.
    Alike(Rename),
}

/// An instance that only one side has.
pub struct Lone {
    pub address: FullAddress,
    /// It stands for a block whose instances are unknown.
    pub is_any_instance: bool,
}

impl Lone {
    fn of(item: &Item) -> Self {
        Self { address: item.address.clone(), is_any_instance: item.is_any_instance }
    }
}

impl Change {
    pub fn counts(&self) -> bool {
        !matches!(self, Self::Moved { .. } | Self::Alike(_))
    }
}

/// In the order of their addresses, with the suggested moves last. `share_files`: both sides read one folder.
pub fn changes([old, new]: &[Survey; 2], share_files: bool) -> Result<Vec<Change>, Errors> {
    let (pairs, mut identities) = (pairs(old, new)?, Identities::default());
    identities.share_files = share_files;
    for (to, from) in
        pairs.iter().filter_map(|(to, [old, _])| Some((to, &old.as_ref()?.address))).filter(|(to, from)| to != from)
    {
        identities.moved.insert(from.to_string().into(), to.to_string().into());
    }
    let mut changes = Vec::new();
    for (address, pair) in &pairs {
        match *pair {
            [Some(old), Some(new)] => {
                let is_instance = matches!(old.role, Role::Resource { .. } | Role::Call { .. }) && !is_transparent(old);
                if is_instance && old.address != *address {
                    changes.push(Change::Moved { from: old.address.clone(), to: address.clone() });
                }
                let is_exact = matches!(new.role, Role::Output | Role::Resource { has_schema: true });
                let rigour = if is_exact { Rigour::Exact } else { Rigour::Converted };
                let found = differences(&mut identities, address.to_string(), [&old.value, &new.value], rigour);
                changes.extend(found.into_iter().map(|difference| Change::Changed(address.clone(), difference)));
            }
            [Some(only), None] | [None, Some(only)] if is_transparent(only) => {}
            [Some(only), None] | [None, Some(only)] if only.role == Role::Output => {
                let [old, new] = pair.map(|item| Some(item?.value.clone()));
                let place = Place { path: address.to_string(), within: None };
                changes.push(Change::Changed(address.clone(), Difference { place, old, new, nature: Nature::Value }));
            }
            [Some(old), None] => changes.push(Change::Removed(Lone::of(old))),
            [None, new] => changes.extend(new.map(Lone::of).map(Change::Added)),
        }
    }
    changes.extend(renames::likely(&pairs, &mut identities).into_iter().map(Change::Alike));
    Ok(changes)
}

/// A module instance that comes, goes or moves shows in what it holds.
fn is_transparent(item: &Item) -> bool {
    item.role == (Role::Call { is_installed: true }) && !item.is_any_instance
}
