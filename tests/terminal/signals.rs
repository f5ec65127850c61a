use rustix::process::Signal;

use crate::console::{CTRL_D, Console, Desk};
use crate::editing::ENDLESS;

const CTRL_Z: &str = "\x1a";

#[test]
fn a_signal_that_ends_the_console_leaves_the_terminal_as_it_was() {
    for signal in [Signal::TERM, Signal::HUP, Signal::QUIT] {
        for is_evaluating in [false, true] {
            let desk = Desk::with(&[]);
            let mut console = desk.open();
            if is_evaluating {
                console.start_evaluating(ENDLESS);
            }
            console.signal(signal);
            assert_eq!(console.status(), None);
            assert!(console.echoes() && !console.screen().bracketed_paste(), "{signal:?}");
        }
    }
}

/// A shell with job control that leaves the terminal's modes as a stopped job left them.
fn under_a_shell(desk: &Desk) -> Console {
    let script = "set -m; \"$0\"; echo stopped; read line; fg >/dev/null";
    let command = pty_process::blocking::Command::new("/bin/sh").args(["-c", script, env!("CARGO_BIN_EXE_tfsh")]);
    Console::start(desk.prepared(command)).prompted()
}

#[test]
fn ctrl_z_gives_the_terminal_back_until_fg() {
    let desk = Desk::with(&[]);
    let mut console = under_a_shell(&desk);
    console.expect("6 * ", "> 6 *");
    console.expect(CTRL_Z, "stopped");
    assert!(console.echoes() && !console.screen().bracketed_paste());
    console.expect("\r", "\n> 6 *");
    assert!(!console.echoes() && console.screen().bracketed_paste());
    console.expect("7\r", "\n42\n>");

    let mut console = under_a_shell(&desk);
    console.start_evaluating(ENDLESS);
    console.press_until(CTRL_Z, "stopped");
    assert!(console.echoes());
}

#[test]
fn ctrl_z_does_nothing_where_no_shell_could_resume() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.expect(&format!("6 * {CTRL_Z}7\r"), "\n42\n>");
    console.press(CTRL_D);
    assert_eq!(console.status(), Some(0));
}

#[test]
#[cfg(target_os = "linux")]
fn a_fifo_is_given_up_on_ctrl_c_and_tab_and_can_be_read_later() {
    let desk = Desk::with(&[]);
    let fifo = desk.path("fifo");
    rustix::fs::mkfifoat(rustix::fs::CWD, &fifo, 0o600.into()).unwrap();
    let mut console = desk.open();
    console.start_evaluating("try(file(\"fifo\"), \"hidden\")");
    console.press_until(crate::console::CTRL_C, "error: interrupted");
    console.expect("jsondecode(file(\"fifo\")).\t\x156 * 7\r", "\n42\n>");
    std::thread::spawn(move || std::fs::write(fifo, "late"));
    console.expect("file(\"fifo\")\r", "\n\"late\"\n>");
}
