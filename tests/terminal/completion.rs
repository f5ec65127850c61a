use crate::console::{CTRL_C, Console, Desk};

const MAIN: &str = r#"
variable "login" {
  default   = { hidden_key = "x" }
  sensitive = true
}
locals {
  tags = { team = "web", tier = 1, "cost centre" = 7 }
  many = { for n in range(1000) : "key${n}" => n }
}
resource "terraform_data" "pair" { count = 2 }
"#;

fn desk() -> Desk {
    Desk::with(&[("main.tf", MAIN), ("script.tfsh", "6 * 7\n")])
}

#[test]
fn tab_completes_names_keys_functions_types_and_commands() {
    let desk = desk();
    let mut console = desk.open();
    for (keys, shown) in [
        ("loc\tta\t.te\t", "> local.tags.team\n\"web\""),
        ("local.tags[\"c\t", "> local.tags[\"cost centre\"]\n7"),
        ("\"${upp\tlocal.tags.te\t)}!\"", "> \"${upper(local.tags.team)}!\"\n\"WEB!\""),
        ("var.x: li\tnu\t)", "> var.x: list(number)"),
        (":uns\tv\t", "> :unset var.x"),
        (":loa\ts\t", "> :load script.tfsh\n42"),
    ] {
        assert_eq!(console.finish_entry(&format!("{keys}\r")), shown);
    }
}

#[test]
fn choices_are_listed_until_the_next_key() {
    let desk = desk();
    let mut console = desk.open();
    console.expect("[\rlocal.tags.\t", "> [\n  local.tags.\n  \"cost centre\"  team           tier");
    console.expect("ti\t", "> [\n  local.tags.tier");
}

#[test]
fn a_long_list_fits_the_screen() {
    let desk = desk();
    let mut console = Console::with_rows(desk.command(), 8).prompted();
    console.expect("local.many.\t", " more");
    assert_eq!(console.text().lines().count(), 8);
    assert!(console.text().contains("> local.many.key\n  key0 "), "{}", console.text());
}

#[test]
fn keys_of_a_sensitive_value_are_not_offered() {
    let desk = desk();
    let mut console = desk.open();
    console.enter("var.login.\t\t");
    console.enter("var.login[\"h\t\t");
    assert!(!console.written().contains("hidden_key"));
}

#[test]
fn the_scope_completes_and_shows_in_the_prompt() {
    let desk = desk();
    let mut console = desk.open();
    console.expect(":sc\tt\t1\t\r", "\nterraform_data.pair[1]>");
    console.expect("cou\t\t\r", "terraform_data.pair[1]> count.index\n1\nterraform_data.pair[1]>");
    console.expect(":scope\r", ":scope\n>");
}

#[test]
fn a_call_shows_its_signature_until_it_is_closed() {
    let desk = desk();
    let mut console = desk.open();
    console.expect("substr(\"hello\", ", "\n  substr(text: string, offset: number, length: number) -> string");
    console.wait_until("the current parameter", |console| {
        console.text().contains("offset") && console.cell("offset").bold()
    });
    assert!(!console.cell("length").bold());
    assert_eq!(console.finish_entry("1, 2)\r"), "> substr(\"hello\", 1, 2)\n\"el\"");
}

#[test]
fn a_hint_under_a_full_row_erases_nothing_above() {
    let desk = desk();
    let mut console = desk.open();
    assert_eq!(console.enter("6 * 7"), "42");
    console.enter(&format!("length(\"{}\")", "x".repeat(80)));
    assert!(console.text().contains("> 6 * 7\n42\n> length(\"xx") && console.text().ends_with("\")\n80\n>"));
}

#[test]
fn a_slow_value_does_not_hang_the_editor() {
    let desk = desk();
    let mut console = desk.open();
    console.paste(&format!("local.slow = {}", crate::editing::ENDLESS));
    console.expect("local.slow.\tx", "> local.slow.x");
    console.finish_entry(CTRL_C);
    assert_eq!(console.enter("local.tags.tier"), "1");
}
