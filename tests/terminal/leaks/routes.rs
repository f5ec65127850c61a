//! Every route by which a value becomes secret. Those by which Terraform drops the mark are left out.

/// In a route's texts, `VALUE` is a literal secret, `JSON` the same in JSON, `MADE` an expression that gives one,
/// and `MARK` either `sensitive` or `ephemeral`.
pub struct Route {
    pub name: &'static str,
    /// What holds the secret.
    pub reference: &'static str,
    pub files: &'static [(&'static str, &'static str)],
    /// Flags, and `TF_VAR_…=` settings of the environment.
    pub words: &'static [&'static str],
    pub entries: &'static [&'static str],
}

pub const LITERALS: [(&str, &str); 2] = [
    (r#"{ zq7x = "zq7x", n = 734561 }"#, r#"{"zq7x": "zq7x", "n": 734561}"#),
    ("{\n    zq7x = \"zq7x\"\n    n = 734561\n  }", "{\n\"zq7x\": \"zq7x\",\n\"n\": 734561\n}"),
];

/// Each converts something on the way. The last two fail.
pub const EXPRESSIONS: [&str; 6] = [
    r#"tomap({ zq7x = "zq7x", n = 734561 })"#,
    r#"tomap(jsondecode(file("secret.json")))"#,
    r#"tomap({ for word in ["zq7x", 734561] : word => upper(word) })"#,
    r#"zipmap(["zq7x", 734561], tolist(["zq7x", 734561]))"#,
    r#"tomap({ n = tonumber(jsondecode(file("secret.json")).zq7x) })"#,
    r#"tomap({ n = tomap(jsondecode(file("secret.json"))).zq7 })"#,
];

const VARIABLE: (&str, &str) = ("variables.tf", "variable \"pw\" {\n  type = map(string)\n  MARK = true\n}\n");
const CHILD: (&str, &str) = (
    "child/main.tf",
    "variable \"pw\" {\n  type = map(string)\n  MARK = true\n}\noutput \"o\" {\n  value = var.pw\n  MARK = true\n}\n",
);
const DATABASE: (&str, &str) = ("db.tf", "resource \"demo_db\" \"d\" {\n}\n");
const SCHEMA: (&str, &str) = (
    "schema.json",
    r#"{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/demo": {"resource_schemas": {
      "demo_db": {"version": 0, "block": {
        "attributes": {"keys": {"type": ["map", "string"], "optional": true, "computed": true, "sensitive": true}},
        "block_types": {"user": {"nesting_mode": "list", "block": {
          "attributes": {"keys": {"type": ["map", "string"], "optional": true, "sensitive": true}}}}}}}}}}}"#,
);
const WITH_SCHEMA: &[&str] = &["-plan", "-schema=schema.json"];

const fn route(name: &'static str, reference: &'static str, files: &'static [(&str, &str)]) -> Route {
    Route { name, reference, files, words: &[], entries: &[] }
}

const fn flagged(words: &'static [&str], route: Route) -> Route {
    Route { words, ..route }
}

const fn typed(entries: &'static [&str], route: Route) -> Route {
    Route { entries, ..route }
}

#[rustfmt::skip]
pub const ROUTES: &[Route] = &[
    route("a default", "var.pw", &[("variables.tf", "variable \"pw\" {\n  type = map(string)\n  default = VALUE\n  MARK = true\n}\n")]),
    route("a default in JSON", "var.pw", &[("variables.tf.json", r#"{"variable": {"pw": {"type": "map(string)", "default": JSON, "MARK": true}}}"#)]),
    route("a default in an override", "var.pw", &[VARIABLE, ("override.tf", "variable \"pw\" {\n  default = VALUE\n}\n")]),
    route("a mark in an override", "var.pw", &[
        ("variables.tf", "variable \"pw\" {\n  type = map(string)\n  default = VALUE\n}\n"),
        ("a_override.tf", "variable \"pw\" {\n  MARK = true\n}\n"),
    ]),
    route("an optional attribute", "var.pw.a", &[
        ("variables.tf", "variable \"pw\" {\n  type = object({ a = optional(map(string), VALUE) })\n  default = {}\n  MARK = true\n}\n"),
    ]),
    route("tfvars", "var.pw", &[VARIABLE, ("terraform.tfvars", "pw = VALUE\n")]),
    route("tfvars in JSON", "var.pw", &[VARIABLE, ("a.auto.tfvars.json", r#"{"pw": JSON}"#)]),
    flagged(&["-var-file=prod.tfvars"], route("-var-file", "var.pw", &[VARIABLE, ("prod.tfvars", "pw = VALUE\n")])),
    flagged(&["-var=pw=VALUE"], route("-var", "var.pw", &[VARIABLE])),
    flagged(&["TF_VAR_pw=VALUE"], route("the environment", "var.pw", &[VARIABLE])),
    flagged(&["TF_VAR_pw={ n = 1 }"], route("a test's variables", "var.pw", &[VARIABLE, (
        "tests/b.tftest.hcl",
        "variables {\n  pw = VALUE\n}\nrun \"a\" {\n  assert {\n    condition = var.pw.n == 1\n    error_message = \"No.\"\n  }\n}\nrun \"b\" {\n  variables {\n    pw = MADE\n  }\n}\n",
    )])),
    typed(&["var.pw = MADE"], route("a variable that is set", "var.pw", &[VARIABLE])),
    typed(&["variable \"pw\" {\n  type = map(string)\n  default = VALUE\n}"], route("a block over a file's", "var.pw", &[VARIABLE])),
    typed(&["variable \"pw\" {\n  MARK = true\n}", "var.pw: map(string) = VALUE"], route("the session's block", "var.pw", &[])),
    typed(&["local.pw = sensitive(MADE)"], route("the session's call", "local.pw", &[])),
    route("a call", "local.pw", &[("locals.tf", "locals {\n  pw = sensitive(MADE)\n}\n")]),
    route("a call in a loop", "local.pw[0]", &[
        ("locals.tf", "locals {\n  pw = [for m in [tomap(jsondecode(file(\"secret.json\")))] : sensitive(m)]\n}\n"),
    ]),
    route("an output", "module.m.o", &[
        ("call.tf", "module \"m\" {\n  source = \"./child\"\n}\n"),
        ("child/main.tf", "output \"o\" {\n  value = MADE\n  MARK = true\n}\n"),
    ]),
    route("a module's input", "module.m.o", &[CHILD, ("call.tf", "module \"m\" {\n  source = \"./child\"\n  pw = MADE\n}\n")]),
    route("a module's input in JSON", "module.m.o", &[CHILD, ("call.tf.json", r#"{"module": {"m": {"source": "./child", "pw": JSON}}}"#)]),
    route("a module's for_each", "module.m[\"a\"].o", &[
        CHILD, ("call.tf", "module \"m\" {\n  source = \"./child\"\n  for_each = { a = MADE }\n  pw = each.value\n}\n"),
    ]),
    typed(&["module \"m\" {\n  source = \"./child\"\n  pw = MADE\n}"], route("the session's module", "module.m.o", &[CHILD])),
    flagged(WITH_SCHEMA, route("an argument", "demo_db.d.keys", &[SCHEMA, ("db.tf", "resource \"demo_db\" \"d\" {\n  keys = MADE\n}\n")])),
    flagged(WITH_SCHEMA, route("a dynamic block", "demo_db.d.user[0].keys", &[
        SCHEMA,
        ("db.tf", "resource \"demo_db\" \"d\" {\n  dynamic \"user\" {\n    for_each = [MADE]\n    content {\n      keys = user.value\n    }\n  }\n}\n"),
    ])),
    flagged(&["-plan", "-schema=schema.json", "-mock=m.tfmock.hcl"], route("a mock", "demo_db.d.keys", &[
        SCHEMA, DATABASE, ("m.tfmock.hcl", "mock_resource \"demo_db\" {\n  defaults = {\n    keys = VALUE\n  }\n}\n"),
    ])),
    typed(&["demo_db.d.keys = MADE"], flagged(WITH_SCHEMA, route("an assignment", "demo_db.d.keys", &[SCHEMA, DATABASE]))),
    typed(&["demo_db.d = { keys = MADE }"], flagged(WITH_SCHEMA, route("an assigned object", "demo_db.d.keys", &[SCHEMA, DATABASE]))),
    typed(&["module.m.o = MADE"], route("an assigned output", "module.m.o", &[
        CHILD, ("call.tf", "module \"m\" {\n  source = \"./child\"\n  pw = { n = 1 }\n}\n"),
    ])),
    flagged(&["-plan-file=plan.json"], route("a plan's variable", "var.pw", &[VARIABLE, (
        "plan.json",
        r#"{"format_version": "1.2", "variables": {"pw": {"value": JSON}}, "planned_values": {"root_module": {}}}"#,
    )])),
    flagged(&["-plan-file=plan.json", "-schema=schema.json"], route("a plan's resource", "demo_db.d.keys", &[SCHEMA, DATABASE, (
        "plan.json",
        r#"{"format_version": "1.2", "planned_values": {"root_module": {"resources": [{"address": "demo_db.d",
          "mode": "managed", "type": "demo_db", "name": "d", "values": {"keys": JSON}, "sensitive_values": {"keys": true}}]}},
          "resource_changes": [{"address": "demo_db.d", "mode": "managed", "type": "demo_db", "name": "d", "change":
          {"actions": ["create"], "after": {"keys": JSON}, "after_unknown": {}, "after_sensitive": {"keys": true}}}]}"#,
    )])),
    flagged(&["-schema=schema.json"], route("a state", "demo_db.d.keys", &[SCHEMA, DATABASE, (
        "terraform.tfstate",
        r#"{"version": 4, "resources": [{"mode": "managed", "type": "demo_db", "name": "d", "instances": [{"attributes":
          {"user": [], "keys": JSON}, "sensitive_attributes": [[{"type": "get_attr", "value": "keys"}]]}]}]}"#,
    )])),
];

/// What every folder does with its secret, `SECRET`.
pub const USES: &str = r#"
variable "plain" {
  default = "a"
}
locals {
  s     = SECRET
  mixed = { open = tolist([1, "a"]), closed = SECRET, text = "${var.plain}-${SECRET.n}" }
}
"#;

pub const TEST: &str = r#"
run "r" {
  command = plan
  assert {
    condition     = local.s.n == var.plain || length(local.mixed) == 0
    error_message = "It is ${local.s.n}."
  }
}
"#;

pub const QUESTIONS: &[&str] = &[
    "SECRET",
    "local.s",
    "local.mixed",
    "[upper(1), SECRET]",
    "SECRET.absent",
    "local.s.n + local.s.n / 0 + true",
    "[for k, v in SECRET : k + v]",
    "{ for k, v in local.s : \"same\" => v }",
    "tonumber(join(\"\", values(SECRET)))",
    "local.s == tomap({})",
    "\"734561\" == SECRET.n",
    "local.s.n != \"734561\"",
    "tolist([1, contains([\"zq7x\"], local.s.n)])",
    "\"zq7x\" == local.s.n + local.s",
    "[for v in local.s : v == \"zq7x\"]",
    "\"zq7x\" == SECRET.n +",
];

/// Entries that declare or set something. `QUESTION` is one of those above.
pub const STATEMENTS: &[&str] = &[
    "QUESTION",
    "local.asked = QUESTION",
    "local.asked",
    "local.same = nonsensitive(local.s.n) == \"734561\"",
    "var.stored = QUESTION",
    "var.copy: map(number) = SECRET",
    "output \"asked\" {\n  value = QUESTION\n}",
];
