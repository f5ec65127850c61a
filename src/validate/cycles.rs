//! Finds the cycles in a graph of work.

use foldhash::HashMap;

use super::graph::{Graph, Task};
use crate::diagnostic::Errors;
use crate::resolve::cycle_error;

enum Progress {
    /// At this depth of the search.
    Open(usize),
    Done,
}

pub fn check(graph: &Graph, errors: &mut Errors) {
    let mut progress = HashMap::default();
    let mut stack = vec![(Task::Whole(0), graph.needs(Task::Whole(0)).into_iter())];
    // The tasks below this depth lead to a cycle that has been reported, and one is enough for them.
    let mut reported = 0;
    while let Some((task, needs)) = stack.last_mut() {
        let Some(next) = needs.next() else {
            progress.insert(*task, Progress::Done);
            stack.pop();
            reported = reported.min(stack.len());
            continue;
        };
        match progress.get(&next) {
            Some(&Progress::Open(depth)) if depth >= reported => {
                errors.add(cycle_error(stack[depth..].iter().map(|(task, _)| graph.describe(*task)).collect()));
                reported = stack.len();
            }
            Some(_) => {}
            None => {
                progress.insert(next, Progress::Open(stack.len()));
                stack.push((next, graph.needs(next).into_iter()));
            }
        }
    }
}
