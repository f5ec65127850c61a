//! Finds the instances that seem to have been renamed with no `moved` block.

use std::collections::{BTreeMap, VecDeque};

use foldhash::{HashMap, HashSet};

use super::identity::{Identities, Identity, Rigour, Side};
use super::pairs::Pairs;
use super::survey::{Item, Role};
use crate::config::{Category, FullAddress, Key};
use crate::value::Text;

pub struct Rename {
    pub from: FullAddress,
    pub to: FullAddress,
}

/// An instance that only one side has, with each of its arguments.
struct Candidate<'a> {
    address: &'a FullAddress,
    arguments: Vec<(Text, Identity)>,
}

pub fn likely(pairs: &Pairs, identities: &mut Identities) -> Vec<Rename> {
    let mut by_type: BTreeMap<Text, [Vec<Candidate>; 2]> = BTreeMap::new();
    for (address, pair) in pairs {
        let (item, side) = match *pair {
            [Some(old), None] => (old, Side::Old),
            [None, Some(new)] => (new, Side::New),
            _ => continue,
        };
        let Some(ty) = movable_type(item) else { continue };
        let entries = item.value.entries().unwrap_or_default().iter();
        let arguments = entries.map(|(name, value)| (name.clone(), identities.of(value, side, Rigour::Converted)));
        by_type.entry(ty).or_default()[side as usize].push(Candidate { address, arguments: arguments.collect() });
    }
    let mut renames: Vec<Rename> = by_type.into_values().flat_map(|[gone, come]| matched(&gone, &come)).collect();
    // A block whose instances become known, or cease to be, has not been renamed.
    let is_any = |address: &FullAddress| pairs[address].iter().flatten().any(|item| item.is_any_instance);
    renames.retain(|Rename { from, to }| is_any(from) == is_any(to));
    renames.sort_by(|a, b| a.from.cmp(&b.from));
    as_whole_blocks(renames, pairs)
}

/// What two instances must share for a move between them to be possible. A data source has nothing to move.
fn movable_type(item: &Item) -> Option<Text> {
    match item.role {
        Role::Resource { .. } if item.address.address.category == Category::Resource => {
            Some(item.address.address.resource_type.clone())
        }
        Role::Call { is_installed: false } => Some(item.value.get("source")?.as_str()?.into()),
        _ => None,
    }
}

/// Equal instances first, and then those that share most of their arguments.
fn matched(gone: &[Candidate], come: &[Candidate]) -> Vec<Rename> {
    const MOST_TRIED: usize = 10_000;
    let mut waiting: HashMap<&[(Text, Identity)], VecDeque<&Candidate>> = HashMap::default();
    come.iter().for_each(|new| waiting.entry(&new.arguments).or_default().push_back(new));
    let (mut found, mut left) = (Vec::new(), Vec::new());
    for old in gone {
        match waiting.get_mut(&old.arguments[..]).and_then(VecDeque::pop_front) {
            Some(new) => found.push((old.address, new.address)),
            None => left.push(old),
        }
    }
    let others: Vec<&Candidate> = waiting.into_values().flatten().collect();
    let mut matches = Vec::new();
    for old in left.iter().filter(|_| left.len() * others.len() <= MOST_TRIED) {
        for new in &others {
            let shared = old.arguments.iter().filter(|argument| new.arguments.binary_search(argument).is_ok()).count();
            let unshared = old.arguments.len().max(new.arguments.len()) - shared;
            matches.extend((shared > unshared).then_some((unshared, old.address, new.address)));
        }
    }
    matches.sort();
    let mut taken = HashSet::default();
    for (_, from, to) in matches {
        if !taken.contains(from) && !taken.contains(to) {
            taken.extend([from, to]);
            found.push((from, to));
        }
    }
    found.into_iter().map(|(from, to)| Rename { from: from.clone(), to: to.clone() }).collect()
}

/// One block moves all of a resource's instances, if each keeps its key and nothing else has either name.
fn as_whole_blocks(renames: Vec<Rename>, pairs: &Pairs) -> Vec<Rename> {
    let block = |address: &FullAddress| FullAddress { key: Key::Single, ..address.clone() };
    let (mut sizes, mut keeping_keys) = (HashMap::<FullAddress, usize>::default(), HashMap::<_, usize>::default());
    pairs.keys().for_each(|address| *sizes.entry(block(address)).or_default() += 1);
    for Rename { from, to } in renames.iter().filter(|rename| rename.from.key == rename.to.key) {
        *keeping_keys.entry([block(from), block(to)]).or_default() += 1;
    }
    let widened = renames.into_iter().map(|rename| {
        let ends = [block(&rename.from), block(&rename.to)];
        let is_whole = keeping_keys.get(&ends).is_some_and(|count| ends.iter().all(|end| sizes[end] == *count));
        let [from, to] = ends;
        if is_whole { Rename { from, to } } else { rename }
    });
    let mut renames: Vec<Rename> = widened.collect();
    renames.dedup_by(|a, b| a.from == b.from);
    renames
}
