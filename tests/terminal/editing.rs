use crate::console::{CTRL_C, CTRL_D, Console, Desk, UP};

pub const ENDLESS: &str = "[for a in range(999) : [for b in range(999) : [for c in range(999) : c if bcrypt(c) == 0]]]";
const BLOCKS: &str =
    "variable \"a\" {\n\ttype    = number\n\tdefault = \"2\"\n}\n\nlocals {\n\tb = var.a * 21\n}\nlocal.b\n";

#[test]
fn an_entry_of_several_lines_is_edited_and_recalled_as_one() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    assert_eq!(console.enter("sum([\n1,\n2])"), "3");
    // The first Up recalls the entry, and the second moves to its middle line.
    assert_eq!(console.finish_entry(&format!("{UP}{UP}\x01\x06\x064\r")), "> sum([\n  41,\n  2])\n43");
    assert_eq!(console.enter("trimspace(<<EOT\n}\nEOT\n)"), "\"}\"");
    assert_eq!(console.finish_entry("1\x1b\r2\r"), "> 1\n2\n1\n2");
}

#[test]
fn errors_count_lines_from_the_start_of_their_entry() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.enter("1");
    let shown = console.paste("2\n[\n  nope,\n]\n3");
    assert!(shown.contains("--> <prompt>:2:3\n") && shown.ends_with("\n3"), "{shown}");
}

#[test]
fn a_bracketed_paste_runs_each_block() {
    let desk = Desk::with(&[]);
    assert!(desk.open().paste(BLOCKS).ends_with("local.b\n\n42"));
}

#[test]
fn a_long_unbracketed_paste_loses_nothing() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    let chain: String = (1..=200).map(|n| format!("locals {{\n\t\tn{n} = local.n{} + 1\n}}\n", n - 1)).collect();
    console.expect(&format!("{BLOCKS}local.n0 = local.b\n{chain}local.n200\n").replace('\n', "\r"), "\n242\n>");
    console.expect("variable \"t\" {\r\ttype\t= string\r\tdefault\t= \"a\tb\"\r}\rvar.t\r", "\n\"a\\tb\"\n>");
    assert!(!console.written().contains("error"));
}

#[test]
fn ctrl_c_clears_the_entry_and_keeps_the_session() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.enter("var.kept = 5");
    assert_eq!(console.finish_entry(&format!("[1,\r2{CTRL_C}")), "> [1,\n  2");
    assert_eq!(console.enter("var.kept"), "5");
}

#[test]
fn ctrl_c_interrupts_an_evaluation_and_keeps_the_session() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.enter("var.kept = 5");
    console.start_evaluating(ENDLESS);
    console.press_until(CTRL_C, "error: interrupted");
    console.expect("var.kept\r", "\n5\n>");
}

#[test]
fn ctrl_c_cuts_a_long_answer_short() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.press("[for a in range(999) : range(999)]\r\r");
    console.wait_until("the answer to unfold", |console| console.text().contains("\n    500,\n"));
    console.expect(CTRL_C, "… interrupted\n>");
    console.expect("6 * 7\r", "\n42\n>");
}

#[test]
fn ctrl_d_and_exit_leave_the_terminal_as_it_was() {
    for keys in [CTRL_D, "exit\r", "1 + true\r:quit\r"] {
        let desk = Desk::with(&[]);
        let mut console = desk.open();
        console.press(keys);
        assert_eq!(console.status(), Some(0));
        assert!(console.echoes());
    }
}

#[test]
fn a_byte_that_is_not_text_costs_only_its_entry() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.press(b"\xff");
    console.expect("", "not UTF-8\n>");
    assert_eq!(console.enter("1"), "1");
}

#[test]
fn redirected_output_gets_only_the_answers() {
    for term in ["xterm", "dumb"] {
        let desk = Desk::with(&[]);
        let file = std::fs::File::create(desk.path("answers")).unwrap();
        let mut console = Console::start(desk.command().env("TERM", term).stdout(file));
        console.expect("", "Ctrl-D leaves.\n>");
        console.press("[\r1][0]\rnope\r");
        console.wait_until("the error", |console| console.text().contains("error") && console.text().ends_with("\n>"));
        console.press(CTRL_D);
        assert_eq!(console.status(), Some(0));
        assert_eq!(std::fs::read_to_string(desk.path("answers")).unwrap(), "1\n");
    }
}

#[test]
fn further_lines_are_indented_once() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    let tidy = "> locals {\n  a = merge({\n    b = <<EOT\n}\nEOT\n  })\n}";
    assert_eq!(console.finish_entry("locals {\ra = merge({\rb = <<EOT\r}\rEOT\r})\r}\r"), tidy);
    assert_eq!(console.finish_entry(&format!("{}\r", tidy[2..].replace('\n', "\r"))), tidy);
    assert_eq!(console.enter("local.a.b == \"}\\n\""), "true");
}

#[test]
fn a_long_answer_is_folded_until_enter() {
    let desk = Desk::with(&[]);
    let mut console = Console::with_rows(desk.command(), 24).prompted();
    console.expect("range(100)\r", "  18,\n… 82 more lines. Enter shows the whole answer.\n>");
    assert!(console.text().contains("> range(100)\ntolist([\n"));
    console.expect("\r", "  99,\n])\n>");
    console.expect("format(\"%05000d\", 1)\r", "0\n… 3402 more characters. Enter shows the whole answer.\n>");
    console.expect("1\r\r2\r", "> 1\n1\n>\n> 2\n2\n>");
}

#[test]
fn a_recalled_entry_cannot_command_the_terminal() {
    let desk = Desk::with(&[]);
    std::fs::create_dir_all(desk.history_path().parent().unwrap()).unwrap();
    std::fs::write(desk.history_path(), r#""length(\"\u001b]0;a\u0007\")""#).unwrap();
    let mut console = desk.open();
    assert_eq!(console.finish_entry(&format!("{UP}\r")), "> length(\"\\u001b]0;a\\u0007\")\n6");
    assert!(!console.written().contains("\x1b]"));
}
