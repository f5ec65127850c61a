use crate::console::{CTRL_C, CTRL_D, Console, Desk};

const TALK: &str = "# First\n> var.n = 6\n\n# Second\n> (var.n\n. * 7)\n42\n# The end\n";

fn talk(desk: &Desk) -> Console {
    let mut console = Console::start(desk.command().args(["replay", "-step", "talk.txt"]));
    console.expect("", "\n# First");
    console
}

#[test]
fn step_waits_for_a_key_and_ends_at_a_live_prompt() {
    let desk = Desk::with(&[("talk.txt", TALK)]);
    let mut console = talk(&desk);
    console.expect("\x1b[6~", "# First\n> var.n = 6\n\n# Second");
    console.expect(" ", "# Second\n> (var.n\n. * 7)\n42\n# The end\nThe prompt is yours, with the lesson's declarations. Ctrl-D leaves.\n>");
    assert_eq!(console.finish_entry("var.n + 1\r"), "> var.n + 1\n7");
    console.press(CTRL_D);
    assert_eq!(console.status(), Some(0));
    assert!(console.echoes());
}

#[test]
fn ctrl_c_skips_the_rest_of_a_talk_and_ctrl_d_leaves() {
    let desk = Desk::with(&[("talk.txt", TALK)]);
    let mut console = talk(&desk);
    console.expect("\r", "# Second");
    console.expect(CTRL_C, "# Second\nThe prompt is yours, with the lesson's declarations. Ctrl-D leaves.\n>");
    assert_eq!(console.enter("var.n"), "6");

    let mut console = talk(&desk);
    console.press(CTRL_D);
    assert_eq!(console.status(), Some(0));
    assert!(console.echoes() && console.text().ends_with("# First"));
}

#[test]
fn a_lesson_plays_in_a_session_of_its_own() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.enter("var.zones = 3");
    assert_eq!(console.enter(":lesson 6"), include_str!("../../history/06-tuple-and-list.txt").trim_end());
    assert_ne!(console.cell("false").fgcolor(), vt100::Color::Default);
    assert_eq!(console.enter("var.zones"), "3");
}
