//! Takes blocks, arguments and stored resources out of a folder for as long as it still shows a fault.

use super::tree::{Folder, Node};

pub fn shrink(mut folder: Folder, shows_fault: &dyn Fn(&Folder) -> bool) -> Folder {
    // Whole blocks go first, as each saves the trials of all that is in it.
    for depth in [0, 0, 1, 2, 0] {
        for path in folder.files.keys().cloned().collect::<Vec<_>>() {
            let length = count(&folder.files[&path], depth);
            folder = thin(folder, length, shows_fault, &|folder, position| {
                remove(folder.files.get_mut(&path).unwrap(), depth, position);
            });
        }
    }
    let stored = folder.state.as_ref().and_then(|state| state["resources"].as_array()).map_or(0, Vec::len);
    thin(folder, stored, shows_fault, &|folder, position| {
        folder.state.as_mut().unwrap()["resources"].as_array_mut().unwrap().remove(position);
    })
}

/// Tries to do without all of `length` parts, and then without each half, the later first: it may refer to the earlier.
fn thin(
    mut folder: Folder,
    length: usize,
    shows_fault: &dyn Fn(&Folder) -> bool,
    remove_part: &dyn Fn(&mut Folder, usize),
) -> Folder {
    let mut ranges = Vec::from_iter((length > 0).then_some(0..length));
    while let Some(range) = ranges.pop() {
        let mut smaller = folder.clone();
        range.clone().rev().for_each(|position| remove_part(&mut smaller, position));
        if shows_fault(&smaller) {
            folder = smaller;
        } else if range.len() > 1 {
            let middle = range.start + range.len() / 2;
            ranges.extend([range.start..middle, middle..range.end]);
        }
    }
    folder
}

fn count(nodes: &[Node], depth: usize) -> usize {
    let inside = |node: &Node| if let Node::Block { body, .. } = node { count(body, depth - 1) } else { 0 };
    if depth == 0 { nodes.len() } else { nodes.iter().map(inside).sum() }
}

/// Removes the node with this position among those at this depth.
fn remove(nodes: &mut Vec<Node>, depth: usize, mut position: usize) {
    if depth == 0 {
        nodes.remove(position);
        return;
    }
    for node in nodes {
        if let Node::Block { body, .. } = node {
            match position.checked_sub(count(body, depth - 1)) {
                Some(further) => position = further,
                None => return remove(body, depth - 1, position),
            }
        }
    }
}
