use vt100::Color;

use crate::console::{Console, Desk, LEFT};

const GREEN: Color = Color::Idx(2);
const MAGENTA: Color = Color::Idx(5);
const CYAN: Color = Color::Idx(6);

#[test]
fn entries_and_answers_are_coloured() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    console.enter("[upper(\"abc\"), 6 * 7, \"$${x\", sensitive(1)]");
    let colours = ["upper", "\"abc\"", "\"ABC\"", "42", "x\",\n", "(sensitive value)", "]"];
    let colours = colours.map(|text| console.cell(text).fgcolor());
    assert_eq!(colours, [CYAN, GREEN, GREEN, MAGENTA, GREEN, MAGENTA, Color::Default]);
}

#[test]
fn the_bracket_at_the_cursor_shows_its_partner() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    let underlined = |console: &Console| {
        let cells = (2..12).map(|column| console.screen().cell(1, column).unwrap());
        cells.filter(|cell| cell.underline()).map(|cell| cell.contents()).collect::<String>()
    };
    console.press("[(\")\"), 2]");
    console.wait_until("the outer pair", |console| underlined(console) == "[]");
    console.press(LEFT.repeat(4));
    console.wait_until("the inner pair", |console| underlined(console) == "()");
    console.finish_entry("\r");
    assert_eq!(underlined(&console), "");
}

#[test]
fn colour_can_be_switched_off() {
    let desk = Desk::with(&[]);
    let has_colour = |command| {
        let mut console = Console::start(command).prompted();
        console.enter("upper(\"a\")");
        console.enter("1 + true");
        let sets_style =
            |rest: &str| rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m');
        console.written().split("\x1b[").skip(1).any(sets_style)
    };
    assert!(has_colour(desk.command().env("NO_COLOR", "")));
    assert!(!has_colour(desk.command().env("NO_COLOR", "1")));
    assert!(!has_colour(desk.command().arg("-no-color")));
}

#[test]
fn control_characters_are_shown_escaped() {
    let broken = "locals {\n  keys = { \"a\\u001b]0;\" = 1, b = 2 }\n  bad = \"\x1b]0;\u{9b}\" + 1\n}\n";
    let desk = Desk::with(&[("main.tf", broken)]);
    let mut console = desk.open();
    assert_eq!(console.enter("\"a\\u001b]0;\\r\\nb\""), "<<EOT\na\\x1b]0;\\r\nb\nEOT");
    assert!(console.enter("local.bad").contains("\"␛]0;\\u009b\" + 1"));
    console.enter("variable \"v\" {\nvalidation {\ncondition = var.v\nerror_message = \"No\\u001b]0;.\"\n}\n}");
    assert!(console.enter("var.v = false").contains("No\\x1b]0;."));
    console.expect("local.keys.\t", "\n  \"a\\u001b]0;\"  b");
    assert!(!console.written().contains("\x1b]") && !console.written().contains('\u{9b}'));
}

#[test]
fn raw_text_is_escaped_on_a_terminal_only() {
    let desk = Desk::with(&[]);
    let raw = || desk.command().args(["-raw", "-e", "\"a\\u001b[2Jb\""]);
    let mut shown = Console::start(raw());
    assert_eq!((shown.status(), shown.text().as_str()), (Some(0), "a\\x1b[2Jb"));
    assert_eq!(Console::start(raw().stdout(std::fs::File::create(desk.path("out")).unwrap())).status(), Some(0));
    assert_eq!(std::fs::read_to_string(desk.path("out")).unwrap(), "a\x1b[2Jb\n");
}

#[test]
fn long_messages_break_between_words() {
    let desk = Desk::with(&[]);
    let mut console = desk.open();
    let shown = console.enter("resource \"terraform_data\" \"with_a_long_name\" {\nfor_each = [1]\n}");
    assert!(shown.lines().nth(1).unwrap().starts_with("       "), "{shown}");
}

#[test]
fn lists_and_errors_fit_80_columns() {
    let main = r#"
variable "a_rather_long_name_for_a_variable" { type = map(object({ name = string, ports = list(number) })) }
variable "short" { default = "a text that is long enough to need cutting, since it goes on and on and on" }
locals { numbers = range(100) }"#;
    let desk = Desk::with(&[("main.tf", main)]);
    let long_line = format!("[{}nope]", "1, ".repeat(40));
    let entries = [":help", ":doc", ":lessons", ":vars", ":locals", &long_line];
    for arguments in entries.map(|entry| vec!["-e", entry]).into_iter().chain([vec!["-help"]]) {
        let mut console = Console::start(desk.command().args(arguments));
        console.status();
        assert!(console.text().lines().count() > 1);
        assert!((0..150).all(|row| !console.screen().row_wrapped(row)), "{}", console.text());
    }
}
