//! What the terminal is like.

/// Columns and rows, when the terminal does not tell.
const USUAL_SIZE: (usize, usize) = (80, 24);

/// Columns and rows.
#[cfg(unix)]
pub fn screen_size() -> (usize, usize) {
    use rustix::termios::tcgetwinsize;

    let size = tcgetwinsize(std::io::stdin()).or_else(|_| tcgetwinsize(std::io::stderr())).ok();
    size.filter(|size| size.ws_col > 0 && size.ws_row > 0)
        .map_or(USUAL_SIZE, |size| (size.ws_col.into(), size.ws_row.into()))
}

#[cfg(not(unix))]
pub fn screen_size() -> (usize, usize) {
    USUAL_SIZE
}

/// A terminal that cannot move its cursor, such as an editor's shell window.
pub fn is_dumb_terminal() -> bool {
    std::env::var("TERM").is_ok_and(|name| ["dumb", "cons25", "emacs"].contains(&name.to_lowercase().as_str()))
}
