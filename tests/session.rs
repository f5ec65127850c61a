//! The library's `Session`, and the commands that explain, list and save.

use std::fs;

use tempfile::TempDir;
use tfsh::{Options, Session};

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn open(folder: &TempDir) -> Session {
    Session::open(Options::new(folder)).unwrap()
}

#[track_caller]
fn answers(session: &mut Session, text: &str) -> String {
    let reply = session.run(text);
    assert!(reply.errors().is_empty(), "{}", reply.errors()[0]);
    reply.answers().collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn error(session: &mut Session, text: &str) -> String {
    session.run(text).errors().first().expect("an error").to_string()
}

#[track_caller]
fn assert_has(text: &str, present: &[&str], absent: &[&str]) {
    let flat = text.split_whitespace().collect::<Vec<_>>().join(" ");
    present.iter().for_each(|part| assert!(flat.contains(part), "no {part:?} in:\n{text}"));
    absent.iter().for_each(|part| assert!(!flat.contains(part), "{part:?} in:\n{text}"));
}

#[test]
fn a_failed_declaration_changes_nothing() {
    let folder = folder(&[]);
    let mut session = open(&folder);
    answers(&mut session, "var.n: number = 1\nlocal.a = var.n\nlocal.b = local.a");
    for failing in [
        "var.n = true",
        "var.n: bool = 7",
        "local.a = local.b",
        "locals {\n  c = 1\n  a = local.b\n}",
        "var.new = nope",
    ] {
        error(&mut session, failing);
        assert_eq!(answers(&mut session, "local.b\n:type var.n"), "1\nnumber");
    }
    assert_has(&error(&mut session, "local.c"), &["not declared"], &[]);
    assert_has(&error(&mut session, "var.new"), &["not declared"], &[]);
}

#[test]
fn options_reach_the_session() {
    let main =
        "variable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" {}\nresource \"terraform_data\" \"r\" { input = 1 }\n";
    let folder = folder(&[("main.tf", main), ("x.tfvars", "b = 2\n")]);
    let options = Options::new(&folder).var("a", "1").var_file("x.tfvars").env("TF_VAR_c", "3").plan(true);
    assert_eq!(
        answers(&mut Session::open(options).unwrap(), "\"${var.a}${var.b}${var.c}${terraform_data.r.input}\""),
        "\"1231\""
    );
    let errors = Session::open(Options::new(&folder).var_file("absent.tfvars")).err().unwrap();
    assert_has(errors[0].summary(), &["absent.tfvars"], &[]);
}

#[test]
fn explain_follows_variables_and_locals() {
    let main = "variable \"ports\" {\n  type    = map(list(string))\n  default = { web = [80] }\n}\nlocals {\n  first = var.ports.web[0]\n}\n";
    let folder = folder(&[("main.tf", main)]);
    let mut session = open(&folder);
    let text = answers(&mut session, ":explain local.first == 80");
    assert!(text.starts_with("false\n"));
    let conversion = ["main.tf:3", "var.ports", r#"["web"][0]: 80 (number) → "80" (string)"#, "A number becomes"];
    assert_has(&text, &conversion, &[]);
    assert_has(&text, &["`==` is false because the types differ"], &[]);
    // The same again, although the values are now remembered.
    answers(&mut session, "local.first");
    assert_has(&answers(&mut session, ":explain local.first"), &conversion, &[]);
}

#[test]
fn explain_folds_repeats_and_skips_what_was_not_used() {
    let folder = folder(&[]);
    let mut session = open(&folder);
    let text = answers(&mut session, ":explain length([for n in range(500) : \"n${n}\"])");
    assert_has(&text, &["497 more"], &["499"]);
    assert_has(&answers(&mut session, ":explain convert([1], list(string))"), &["[0]: 1 (number)"], &[]);
    answers(&mut session, "local.unused = \"7\" + 1");
    assert_eq!(answers(&mut session, ":explain true ? 1 : local.unused"), "1\nNothing was converted.");
    assert_eq!(answers(&mut session, ":explain try([\"7\" + 1][3], 2)"), "2\nNothing was converted.");
    assert_has(&answers(&mut session, ":explain \"a${sensitive(4321)}\""), &["(sensitive value)"], &["4321"]);
}

#[test]
fn why_names_only_the_sources_that_matter() {
    let main = "variable \"zone\" {}\nvariable \"other\" {}\nvariable \"key\" {\n  sensitive = true\n  default = \"hush\"\n}\n\
        module \"m\" {\n  source = \"./child\"\n  v = { a = var.zone, b = var.other, c = var.key }\n}\n\
        resource \"demo\" \"d\" { name = var.other }\n";
    let child = "variable \"v\" {}\noutput \"o\" { value = var.v }\n";
    let folder = folder(&[("main.tf", main), ("child/main.tf", child)]);
    let mut session = open(&folder);
    let way =
        ["var.zone (main.tf:1) has no value", "module.m.var.v (child/main.tf:1)", "module.m.output.o", "-var zone="];
    assert_has(&answers(&mut session, ":why upper(module.m.o.a)"), &way, &["var.other", "var.key"]);
    assert_has(
        &answers(&mut session, ":why module.m.o.c"),
        &["sensitive", "var.key (main.tf:3)"],
        &["hush", "var.zone"],
    );
    assert_has(&answers(&mut session, ":why false && var.zone || var.other"), &["var.other"], &["var.zone"]);
    assert_has(&answers(&mut session, ":why demo.d.id"), &["demo.d", "not in the state"], &[]);
    assert_has(&answers(&mut session, ":plan on\n:why demo.d.id"), &["demo.d", "provider"], &["var.other"]);
    assert_has(&answers(&mut session, ":why true ? 1 : var.zone"), &["known"], &["var.zone"]);
}

#[test]
fn why_says_what_an_unknown_count_waits_for() {
    let folder = folder(&[("main.tf", "variable \"n\" {}\nresource \"demo\" \"d\" { count = var.n + 1 }\n")]);
    let mut session = open(&folder);
    assert_has(&error(&mut session, ":plan on\ndemo.d"), &["`count` of demo.d is unknown", ":why"], &[]);
    assert_has(&answers(&mut session, ":why demo.d"), &["var.n (main.tf:1) has no value", "→ demo.d", "-var n="], &[]);
}

#[test]
fn vars_and_locals_say_where_each_value_came_from() {
    let main = ["a", "b", "c", "d", "e"].map(|name| format!("variable \"{name}\" {{ default = 0 }}\n")).concat();
    let main = main + "variable \"f\" { type = number }\nlocals {\n  good = 1\n  bad = [][0]\n}\n";
    let folder = folder(&[("main.tf", &main), ("terraform.tfvars", "\nb = 1\n")]);
    let mut session = Session::open(Options::new(&folder).var("c", "2").env("TF_VAR_d", "3")).unwrap();
    let rows = [
        "var.a any 0 default",
        "var.b any 1 terraform.tfvars:2",
        "\"2\" flag",
        "\"3\" environment",
        "var.e any 4 session",
    ];
    let text = answers(&mut session, "var.e = 4\n:vars");
    assert_has(&text, &rows, &[]);
    assert_has(&text, &["var.f number (known after apply) not set"], &[]);
    let rows = ["local.bad (error) main.tf:9", "local.good 1 main.tf:8", "local.own 2 session"];
    assert_has(&answers(&mut session, "local.own = 2\n:locals"), &rows, &[]);
}

#[test]
fn a_saved_session_loads_to_the_same_values() {
    let (first, second) = (folder(&[]), folder(&[]));
    let mut session = open(&first);
    let declarations = r#"
        var.list = tolist([1, "a"])
        var.mixed = { set = toset([2, 1]), none = tostring(null), for = [1 / 3, -0, 1 / 0] }
        var.text = "a\n\"b\" $${c} %%{d} \\ \u0007"
        var.odd = { "a b" = 1 }
        var.typed: object({ a = optional(number, 5), b = any }) = { b = tolist(["x"]) }
        var.unset: map(string)
        local.heredoc = <<-EOT
          ${var.list[1]}
        EOT
        local.sum = length(var.list) + 1
        output "o" { value = local.sum }"#;
    answers(&mut session, declarations);
    let reply = session.run(&format!(":save {}", second.path().join("saved.tf").display()));
    assert!(reply.errors().is_empty() && reply.warnings().is_empty(), "{reply:?}");
    let question = "[var.list, var.mixed, var.text, var.odd, var.typed, var.unset, local.heredoc, output.o]";
    let question = format!("{question}\n:type {question}\n:check");
    assert_eq!(answers(&mut open(&second), &question), answers(&mut session, &question));
}

#[test]
fn save_overwrites_nothing_and_names_what_it_leaves_out() {
    let folder = folder(&[("main.tf", "variable \"taken\" { default = 1 }\n")]);
    let mut session = open(&folder);
    answers(
        &mut session,
        "var.taken = 2\nvar.key = sensitive(\"hush\")\nlocal.a = sensitive(\"hush\")\nlocal.b = local.a\nlocal.c = int(1)",
    );
    assert_has(&error(&mut session, ":save main.tf"), &["overwrites nothing"], &[]);
    assert_has(&error(&mut session, ":save notes.txt"), &["session.tf"], &[]);
    assert_has(&error(&mut session, ":save new.tf"), &["already declares var.taken"], &[]);
    assert!(!folder.path().join("new.tf").exists());

    let reply = session.run(":unset var.taken\n:save new.tf");
    let warnings: String = reply.warnings().iter().map(|warning| format!("{warning}\n")).collect();
    assert_has(
        &warnings,
        &["value of var.key: it is sensitive", "local.a", "local.b: it needs local.a", "no function `int`"],
        &["hush"],
    );
    assert_has(&fs::read_to_string(folder.path().join("new.tf")).unwrap(), &["sensitive = true"], &["hush", "locals"]);
}

#[test]
fn load_runs_a_script_up_to_its_first_error() {
    let folder = folder(&[("a (1).tfsh", "var.n = 2\nvar.n\nnope\nvar.n = 3\n"), ("loop.tfsh", ":load loop.tfsh\n")]);
    let mut session = open(&folder);
    let reply = session.run(":load a (1).tfsh");
    assert_eq!(reply.answers().collect::<Vec<_>>(), ["2"]);
    assert_has(&reply.errors()[0].to_string(), &["a (1).tfsh:3:1"], &[]);
    assert_eq!(answers(&mut session, "var.n"), "2");
    assert_has(&error(&mut session, ":load loop.tfsh"), &["limit"], &[]);
}

#[test]
fn doc_describes_a_function_and_lists_them_all() {
    let folder = folder(&[]);
    let mut session = open(&folder);
    assert_has(&answers(&mut session, ":doc core::upper"), &["upper(", "-> string", "→"], &["Not in Terraform"]);
    assert_has(&answers(&mut session, ":doc int"), &["Not in Terraform"], &[]);
    assert_has(&answers(&mut session, ":doc"), &["Collections", "zipmap", "urldecode*"], &[]);
    assert_has(&error(&mut session, ":doc uper"), &["`upper`"], &[]);
    assert_has(&answers(&mut session, ":help"), &[":explain EXPR", "var.x = EXPR"], &[]);
}
