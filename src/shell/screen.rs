//! What the terminal is like.

use terminal_size::{Height, Width, terminal_size};

/// Columns and rows, when the terminal does not tell.
const USUAL_SIZE: (usize, usize) = (80, 24);

/// Columns and rows.
pub fn screen_size() -> (usize, usize) {
    terminal_size().map_or(USUAL_SIZE, |(Width(columns), Height(rows))| (columns.into(), rows.into()))
}

/// A terminal that cannot move its cursor, such as an editor's shell window.
pub fn is_dumb_terminal() -> bool {
    std::env::var("TERM").is_ok_and(|name| ["dumb", "cons25", "emacs"].contains(&name.to_lowercase().as_str()))
}
