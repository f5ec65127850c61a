//! The order in which `moved` blocks take effect, whatever the order in which they are written.

use super::statement::Move;
use super::tree::Tree;

/// The positions of the moves, each after those that it follows. Fails with that of one in a circle.
pub fn in_order(moves: &[Move]) -> Result<Vec<usize>, usize> {
    let earlier = predecessors(moves);
    let (mut later, mut waiting) = (vec![Vec::new(); moves.len()], Vec::from_iter(earlier.iter().map(Vec::len)));
    for (position, others) in earlier.iter().enumerate() {
        others.iter().for_each(|other| later[*other].push(position));
    }
    let mut order: Vec<usize> = (0..moves.len()).filter(|position| waiting[*position] == 0).collect();
    let mut done = 0;
    while let Some(&next) = order.get(done) {
        done += 1;
        for &follower in &later[next] {
            waiting[follower] -= 1;
            order.extend((waiting[follower] == 0).then_some(follower));
        }
    }
    // Going back from any move that still waits must end in a circle.
    let blocker = |position: &usize| earlier[*position].iter().copied().find(|other| waiting[*other] > 0);
    let stuck = waiting.iter().position(|count| *count > 0);
    std::iter::successors(stuck, blocker).nth(moves.len()).map_or(Ok(order), Err)
}

/// A move follows one that brings its source, or that brings something around either of its ends.
/// It also follows the moves inside its source, which would otherwise find nothing there.
fn predecessors(moves: &[Move]) -> Vec<Vec<usize>> {
    let ends: Vec<_> = moves.iter().map(|statement| statement.ends(&statement.home())).collect();
    let (mut sources, mut destinations) = (Tree::default(), Tree::default());
    for (position, [from, to]) in ends.iter().enumerate() {
        sources.insert(from, position);
        destinations.insert(to, position);
    }
    let mut earlier = vec![Vec::new(); moves.len()];
    for (position, [from, to]) in ends.iter().enumerate() {
        let around = |tree: &Tree, end: &[_]| tree.along(&end[..end.len() - 1]);
        let bringers = destinations.along(from).into_iter().chain(around(&destinations, to));
        earlier[position].extend(bringers.map(|(other, _)| other).filter(|other| *other != position));
        for (outer, _) in around(&sources, from).into_iter().chain(around(&sources, to)) {
            // A module's own moves apply under any key, so they can wait for a change of keys.
            let can_wait = moves[outer].only_changes_keys() && moves[outer].calls.len() < moves[position].calls.len();
            earlier[outer].extend((outer != position && !can_wait).then_some(position));
        }
    }
    earlier
}
