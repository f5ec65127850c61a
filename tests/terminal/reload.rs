//! Each edit changes the file's size, as two writes may fall within one tick of the file system's clock.

use crate::console::Desk;

#[test]
fn the_next_entry_sees_an_edit_and_declarations_stay() {
    let desk = Desk::with(&[("main.tf", "locals { n = 1 }\nvariable \"v\" { default = 0 }")]);
    let mut console = desk.open();
    console.enter("local.total = local.n + var.v");
    assert_eq!(console.enter("local.total"), "1");
    desk.write("main.tf", "locals { n = 20 }\nvariable \"v\" { default = 0 }");
    assert_eq!(console.enter("local.total"), "20");
    desk.write("terraform.tfvars", "v = 300");
    assert_eq!(console.enter("local.total"), "320");
}

#[test]
fn completion_sees_an_edit() {
    let desk = Desk::with(&[("main.tf", "")]);
    let mut console = desk.open();
    desk.write("main.tf", "locals { fresh = 1 }");
    assert_eq!(console.finish_entry("local.f\t\r"), "> local.fresh\n1");
}

#[test]
fn a_broken_edit_is_reported_once_and_the_console_stays() {
    let desk = Desk::with(&[("main.tf", "locals { n = 1 }")]);
    let mut console = desk.open();
    desk.write("main.tf", "locals { n = }");
    assert_eq!(console.enter("local.n").matches("--> main.tf:1").count(), 1);
    desk.write("main.tf", "locals { n = ] }");
    // Tab meets the edit first, and the entry still reports it.
    let shown = console.enter("uppe\t\"a\")");
    assert!(shown.contains("--> main.tf:1") && shown.ends_with("\n\"A\""), "{shown}");
    desk.write("main.tf", "locals { n = 333 }");
    assert_eq!(console.enter("local.n"), "333");
}

#[test]
fn files_that_a_local_reads_are_watched() {
    let main = r#"locals {
      text   = file("data/a.txt")
      page   = templatefile("data/page.tpl", {})
      count  = length(fileset("later", "**/*.txt"))
    }"#;
    let page = "${file(\"data/b.txt\")}!";
    let desk = Desk::with(&[("main.tf", main), ("data/a.txt", "a"), ("data/b.txt", "b"), ("data/page.tpl", page)]);
    let mut console = desk.open();
    let mut answer = || console.enter("\"${local.text} ${local.page} ${local.count}\"");
    assert_eq!(answer(), "\"a b! 0\"");
    for (name, text, wanted) in [
        ("data/a.txt", "aa", "\"aa b! 0\""),
        ("data/b.txt", "bb", "\"aa bb! 0\""),
        ("data/page.tpl", "new", "\"aa new 0\""),
        ("later/deep/one.txt", "", "\"aa new 1\""),
    ] {
        desk.write(name, text);
        assert_eq!(answer(), wanted);
    }
}
