use super::Cursor;
use crate::session::{Options, Session};

const MAIN: &str = r#"
variable "region" { default = "north" }
variable "later" { type = object({ host = string, port = number }) }
variable "secret" {
  default   = { password = "x" }
  sensitive = true
}
locals {
  tags    = { team = "web", tier = 1, "cost centre" = 7, "bell\u0007" = 0 }
  servers = [{ name = "a", disks = [{ size = 1 }] }]
  mixed   = { open = 1, hidden = var.secret }
}
resource "terraform_data" "pair" { count = 2 }
module "net" { source = "./net" }
"#;
const NET: &str = r#"
resource "terraform_data" "zone" { for_each = toset(["a"]) }
output "id" { value = 1 }
"#;

/// Checks pairs of a line, with `|` for a cursor that is not at its end, and the lines that it can become.
fn check(set_up: &str, cases: &[(&str, &[&str])]) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("net")).unwrap();
    std::fs::write(folder.path().join("main.tf"), MAIN).unwrap();
    std::fs::write(folder.path().join("net/main.tf"), NET).unwrap();
    let mut session = Session::open(Options::new(&folder)).unwrap();
    assert_eq!(session.run(set_up).errors(), []);
    for (line, wanted) in cases {
        let (before, after) = line.split_once('|').unwrap_or((line, ""));
        let found = session.complete(before, after);
        let kept = &before[..before.len() - found.typed];
        let lines: Vec<String> = found.candidates.iter().map(|next| format!("{kept}{}{after}", next.text)).collect();
        assert_eq!(lines, *wanted, "for {line}");
    }
}

#[test]
fn names_and_functions() {
    check(
        "",
        &[
            ("va", &["values(", "var."]),
            ("vari", &["variable \""]),
            ("1 + var.r", &["1 + var.region"]),
            ("terraform_data.", &["terraform_data.pair"]),
            ("path.m", &["path.module"]),
            ("cou", &[]),
            ("\"${upp", &["\"${upper("]),
            ("provider::terraform::encode_e", &["provider::terraform::encode_expr("]),
            ("\"upp", &["\"upp\t"]),
            ("1 # upp", &[]),
        ],
    );
}

#[test]
fn keys_of_the_real_value() {
    check(
        "",
        &[
            ("local.tags.t", &["local.tags.team", "local.tags.tier"]),
            ("local.tags.c", &["local.tags[\"cost centre\"]"]),
            ("local.tags.b", &["local.tags[\"bell\\u0007\"]"]),
            ("local.tags[\"te", &["local.tags[\"team\"]"]),
            ("local.tags[\"te|\"]", &["local.tags[\"team\"]"]),
            ("local.servers[0].disks[0].", &["local.servers[0].disks[0].size"]),
            ("local.servers.0.n", &["local.servers.0.name"]),
            ("upper(merge(local.tags, { z = 1 }).z", &["upper(merge(local.tags, { z = 1 }).z"]),
            ("\"a ${local.tags.te|} b\"", &["\"a ${local.tags.team} b\""]),
            ("<<EOT\n${local.tags.te", &["<<EOT\n${local.tags.team"]),
            ("var.later.h", &["var.later.host"]),
            ("module.net.", &["module.net.id"]),
            ("[for s in local.servers : s.n", &["[for s in local.servers : s.name"]),
            ("local.missing.", &[]),
        ],
    );
}

#[test]
fn no_keys_of_a_sensitive_value() {
    let lines =
        ["var.secret.", "var.secret[\"", "local.mixed.hidden.", "[for s in [var.secret] : s.", "merge(var.secret)."];
    check("", &lines.map(|line| (line, &[][..])));
    check("", &[("local.mixed.h", &["local.mixed.hidden"])]);
}

#[test]
fn types_and_arguments() {
    check(
        "",
        &[
            ("var.x: s", &["var.x: set(", "var.x: string"]),
            ("var.x: object({ a = op", &["var.x: object({ a = optional("]),
            ("var.x: string = upp", &["var.x: string = upper("]),
            ("variable \"x\" {\n type = list(nu", &["variable \"x\" {\n type = list(number"]),
            ("variable \"x\" {\n type = bool\n def", &["variable \"x\" {\n type = bool\n default "]),
            ("variable \"x\" {\n type = any\n default = nu", &["variable \"x\" {\n type = any\n default = null"]),
            ("{ type = nu", &["{ type = null"]),
        ],
    );
}

#[test]
fn commands_and_their_arguments() {
    check(
        "local.mine = 1",
        &[
            (":ex", &[":explain "]),
            (":type local.ta", &[":type local.tags"]),
            (":doc cidrh", &[":doc cidrhost"]),
            (":unset ", &[":unset local.mine"]),
            (":load n", &[":load net/"]),
            (":load net/m", &[":load net/main.tf"]),
            ("file(\"ma", &["file(\"main.tf"]),
            (":steps var.r", &[":steps var.region"]),
            (":assert local.tags.te", &[":assert local.tags.team"]),
            (":show loc", &[":show local."]),
            (":show local.t", &[":show local.tags"]),
            (":show module.net.", &[":show module.net.output.", ":show module.net.terraform_data."]),
            (":resources module.net.", &[":resources module.net.terraform_data.zone[\"a\"]"]),
            (":scope t", &[":scope terraform_data.pair[0]", ":scope terraform_data.pair[1]"]),
            (":scope module.net.", &[":scope module.net.terraform_data.zone[\"a\"]"]),
        ],
    );
    check(":scope terraform_data.pair[1]", &[("count.", &["count.index"])]);
    check(":scope module.net", &[("terraform_data.", &["terraform_data.zone"])]);
}

#[test]
fn the_call_around_the_cursor() {
    let call = |text| Cursor::after(text).call().map(|(function, position)| (function.name, position));
    assert_eq!(call("substr(\"a, b\", max(1, 2), "), Some(("substr", 2)));
    assert_eq!(call("join(\",\", [1, (2"), Some(("join", 1)));
    assert_eq!(call("upper(core::lower("), Some(("lower", 0)));
    assert_eq!(call("upper(\"a\")"), None);
}

proptest::proptest! {
    #[test]
    fn any_text_can_be_completed(line in r#"(var|for| in |x|é|type|:load |<<E|\$\{|[\[\](){}".:=,*#\\ \r\n\u{feff}1]){0,12}"#) {
        let found = Session::open(Options::without_folder()).unwrap().complete(&line, "");
        proptest::prop_assert!(found.typed <= line.len());
        Cursor::after(&line).call();
    }
}
