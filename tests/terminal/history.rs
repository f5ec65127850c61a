use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::console::{CTRL_R, Desk, UP};

const SECRET: &str = "variable \"pw\" {\n  sensitive = true\n  default = \"\"\n}\n";

#[test]
fn entries_last_between_runs_and_ctrl_r_finds_them() {
    let desk = Desk::with(&[]);
    let mut first = desk.open();
    first.enter("upper(\"a\\\\n\")");
    first.enter("sum([\n1, 2])");
    drop(first);
    let mut second = desk.open();
    assert_eq!(second.finish_entry(&format!("{UP}\r")), "> sum([\n  1, 2])\n3");
    assert_eq!(second.finish_entry(&format!("{CTRL_R}upp\r")), "> upper(\"a\\\\n\")\n\"A\\\\N\"");
}

#[test]
fn only_the_owner_can_read_the_file() {
    let desk = Desk::with(&[]);
    let mode = || fs::metadata(desk.history_path()).unwrap().permissions().mode() & 0o777;
    let mut console = desk.open();
    console.enter("1");
    assert_eq!(mode(), 0o600);
    fs::set_permissions(desk.history_path(), fs::Permissions::from_mode(0o644)).unwrap();
    console.enter("2");
    assert_eq!(mode(), 0o600);
}

#[test]
fn two_consoles_at_once_lose_nothing() {
    let desk = Desk::with(&[]);
    let mut consoles = [(desk.open(), 100..160), (desk.open(), 160..220)];
    for (console, numbers) in &mut consoles {
        console.press(numbers.map(|number| format!("{number}\r")).collect::<String>() + "exit\r");
    }
    consoles.iter_mut().for_each(|(console, _)| assert_eq!(console.status(), Some(0)));
    let mut numbers: Vec<i32> = desk.history().iter().filter_map(|entry| entry.parse().ok()).collect();
    numbers.sort();
    assert_eq!(numbers, (100..220).collect::<Vec<_>>());
}

/// The first release wrote this format, and every later one must read it.
#[test]
fn a_damaged_line_costs_only_itself() {
    let desk = Desk::with(&[]);
    fs::create_dir_all(desk.history_path().parent().unwrap()).unwrap();
    let stored = b"\"max(\\n7)\"\r\n\xff\xfe\n\"8\"\n\"unfinis";
    fs::write(desk.history_path(), stored).unwrap();
    let mut console = desk.open();
    assert_eq!(console.finish_entry(&format!("{UP}{UP}\r")), "> max(\n7)\n7");
    assert_eq!(fs::read(desk.history_path()).unwrap(), [&stored[..], b"\n\"max(\\n7)\"\n"].concat());
}

#[test]
fn secrets_are_not_saved() {
    let desk = Desk::with(&[("main.tf", SECRET)]);
    let mut console = desk.open();
    for entry in [
        "var.pw = \"hunter2\"",
        "var.pw = \"hunter2",
        "var.pw: string = hunter2",
        "/* new */ var.pw = \"hunter2\" + 1",
        "var[\"pw\"] = \"hunter2\"",
        "var.pw == \"hunter2\"",
        "sensitive(\"hunter2\")",
        "sensitive(var.pw)",
        "local.x = core::sensitive (\"hunter2\")",
        ":type sensitive(\"hunter2\" +)",
        ":typo sensitive(\"hunter2\")",
        "variable \"other\" {\ndefault = \"hunter2\"\nsensitive = true\n}",
        "variable \"other\" {\ndefault = hunter2 +\nsensitive = true\n}",
        "variable \"bare\" { sensitive = true }",
    ] {
        console.enter(entry);
    }
    console.paste("1\nvar.late = \"hunter2\"\nvariable \"late\" { sensitive = true }\nvar.pw = \"hunter2\"\n2");
    console.enter("issensitive(var.pw)");
    console.enter(":doc sensitive");
    assert_eq!(desk.history(), ["1\n2", "issensitive(var.pw)", ":doc sensitive"]);
}

#[test]
fn text_beside_a_secret_is_not_saved() {
    let more = "locals {\n  copy = { pw = var.pw, open = 1 }\n}\nresource \"a_b\" \"c\" {}\n";
    let desk = Desk::with(&[("main.tf", SECRET), ("more.tf", more)]);
    let mut console = desk.open();
    let public = ["local.copy.open == \"1\"", "length(var.pw) == 8", "local.copy[\"pw\"]", "a_b.c.name = \"x\""];
    let secret = [
        "\"hunter2\" == var.pw",
        "nonsensitive(var.pw) == \"hunter2\"",
        "local.same = 4711 != local.copy.pw",
        ":assert startswith(local.copy.pw, \"hunter\")",
        "coalesce(local.copy.pw, \"hunter2\")",
        "\"hunter2\" == local.copy.pw +",
        "a_b.c.password = \"hunter2\"",
        "a_b.c.password = \"hunter2",
        "a_b.c = { api_token = \"hunter2\" }",
    ];
    secret.iter().chain(&public).for_each(|entry| drop(console.enter(entry)));
    assert_eq!(desk.history(), public);
}

#[test]
fn the_prompt_does_not_wait_to_learn_whether_a_value_is_secret() {
    let desk = Desk::with(&[("main.tf", "locals {\n  slow = bcrypt(\"a\", 31)\n}\n")]);
    let mut console = desk.open();
    console.enter("local.later = \"a${local.slow}\"");
    assert_eq!(console.enter("1"), "1");
    assert_eq!(desk.history(), ["1"]);
}

#[test]
fn a_broken_folder_does_not_let_a_secret_through() {
    let desk = Desk::with(&[("main.tf", &format!("{SECRET}locals {{"))]);
    let mut console = desk.open();
    console.enter("var.pw = \"hunter2\"");
    console.enter("1");
    assert_eq!(desk.history(), ["1"]);
}

#[test]
fn an_unwritable_home_costs_only_the_history() {
    let desk = Desk::with(&[]);
    // Not even root can make a folder inside a file.
    fs::write(desk.home(), "").unwrap();
    let mut console = desk.open();
    assert!(console.enter("1 + 1").starts_with("2\nwarning: the history will not be saved"));
    assert_eq!(console.finish_entry(&format!("{UP}0\r")), "> 1 + 10\n11");
}
