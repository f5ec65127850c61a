//! The signals that are kept from ending the process.

use std::io;
use std::sync::LazyLock;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::limits::Cancellation;

/// Ctrl-C, which each of the program's sessions obeys.
pub static INTERRUPT: LazyLock<Cancellation> = LazyLock::new(Cancellation::default);

/// From here on Ctrl-C cuts an evaluation short, rather than ending the process.
pub fn catch_interrupts() -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGINT, INTERRUPT.0.clone()).map(drop)
}

/// Interrupts work that nobody has asked to wait for, such as computing a slow value in order to complete its keys.
pub fn within_patience<T>(work: impl FnOnce() -> T) -> T {
    const PATIENCE: Duration = Duration::from_secs(3);
    let (running, finished) = channel::<()>();
    std::thread::scope(|threads| {
        threads.spawn(move || {
            if finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                INTERRUPT.cancel();
            }
        });
        let _running = running;
        work()
    })
}

/// Makes a write past `ulimit -f` an error like a full disk, so that it is reported and its draft removed.
pub fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
}
