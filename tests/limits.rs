//! What is within the limits is answered, and what passes one is refused by name. See `docs/limits.md`.
//! The ignored tests really reach a limit, which takes an optimised build.

use std::fs;
use std::process::Command;

use tempfile::TempDir;
use tfsh::{Options, Session};

const NESTING: &str = "levels of nesting";
const ELEMENTS: &str = "elements in one value";
const TEXT: &str = "text in one value";
const NUMBER: &str = "number size";
const STEPS: &str = "steps in one entry";
const MILLION: &str = "[for row in [range(1000)] : [for _ in row : row]][0]";

/// Files, and entries to run among them.
struct Input(Vec<(String, String)>, String);

fn typed(entries: impl Into<String>) -> Input {
    Input(Vec::new(), entries.into())
}

impl Input {
    fn with(mut self, name: &str, text: impl Into<String>) -> Self {
        self.0.push((name.to_owned(), text.into()));
        self
    }

    fn folder(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in &self.0 {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    /// The last answer, or the last error. Either way the session must still work afterwards.
    fn outcome(&self) -> Result<String, String> {
        let folder = self.folder();
        let has_schema = folder.path().join("schema.json").exists();
        let options = Options::new(&folder).plan(!folder.path().join("terraform.tfstate").exists());
        let opened = Session::open(if has_schema { options.schema("schema.json") } else { options });
        let mut session = opened.map_err(|errors| errors[0].to_string())?;
        let reply = session.run(&self.1);
        assert_eq!(session.run("[for x in [1] : abs(x)][0]").answers().next(), Some("1"));
        match reply.errors().last() {
            Some(error) => Err(error.to_string()),
            None => Ok(reply.answers().last().unwrap_or_default().to_owned()),
        }
    }

    #[track_caller]
    fn gives(&self, answer: &str) {
        assert_eq!(self.outcome().as_deref(), Ok(answer), "{:.100}", self.1);
    }

    #[track_caller]
    fn passes(&self, limit: &str) {
        let error = self.outcome().err().unwrap_or_else(|| panic!("{:.100} was answered", self.1));
        assert!(
            error.contains("limit") && error.contains(limit) && error.len() < 1_000,
            "{:.100}\n{error:.2000}",
            self.1
        );
    }
}

fn nested(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

/// Locals of which each is `step` with the one before in place of `@`. The question's `@` is the last.
fn chain(length: usize, first: &str, step: &str, question: &str) -> Input {
    let link = |at: usize| format!("a{} = {}\n", at + 1, step.replace('@', &format!("local.a{at}")));
    let links: String = (0..length).map(link).collect();
    typed(question.replace('@', &format!("local.a{length}")))
        .with("main.tf", format!("variable \"unknown\" {{ type = bool }}\nlocals {{\na0 = {first}\n{links}}}\n"))
}

fn nested_in_every_way(depth: usize) -> Vec<Input> {
    let nest = |open, core, close| nested(open, core, close, depth);
    let (array, object) = (nest("[", "1", "]"), nest("{\"a\":", "1", "}"));
    let resource = |body: &str| format!("resource \"a_b\" \"c\" {{\n{body}}}\n");
    let schema = |block: String| {
        let types = format!(r#"{{"resource_schemas": {{"a_b": {{"block": {block}}}}}}}"#);
        let file = format!(r#"{{"provider_schemas": {{"registry.terraform.io/hashicorp/a": {types}}}}}"#);
        typed("a_b.c").with("main.tf", resource("")).with("schema.json", file)
    };
    let instance =
        format!(r#"{{"mode": "managed", "type": "a_b", "name": "c", "instances": [{{"attributes": {object}}}]}}"#);
    vec![
        typed(nest("(", "1", ")")),
        typed(&array),
        typed(&object),
        typed(nest("-", "1", "")),
        typed(nest("!", "true", "")),
        typed(nest("true ? ", "1", " : 2")),
        typed(nest("false ? 1 : ", "2", "")),
        typed(nest("true || true && 1 == 1 < 1 + 1 * (", "1", " ? 1 : 1)")),
        typed(nest("try(", "1", ")")),
        typed(nest("[0][", "0", "]")),
        typed(nest("", "[1]", "[*]")),
        typed(nest("[for x in ", "[1]", " : x]")),
        typed(nest("[for x in [1] : true if ", "true", "][0]")),
        typed(nest("\"a${", "1", "}\"")),
        typed(nest("<<E\n${", "1", "}\nE\n")),
        typed(format!("\"{}\"", nest("%{if true}", "a", "%{endif}"))),
        typed(format!("\"{}\"", nest("%{for x in [1]}", "a", "%{endfor}"))),
        typed(format!("var.x: {} = {array}\n:type var.x", nest("set(", "any", ")"))),
        typed(format!("var.x: {} = {{}}", nest("object({a = optional(", "object({})", ", {})})"))),
        typed(":check").with("main.tf", resource(&nest("b {\n", "", "}\n"))),
        typed("local.a").with("main.tf.json", format!(r#"{{"locals": {{"a": {object}}}}}"#)),
        typed("var.a: any\nvar.a").with("terraform.tfvars", format!("a = {array}")),
        typed("var.a: any\nvar.a").with("terraform.tfvars.json", &object),
        typed("can(jsonencode(jsondecode(file(\"data\"))))").with("data", &object),
        typed("can(yamlencode(yamldecode(file(\"data\"))))").with("data", &object),
        typed("can(yamldecode(file(\"data\")))").with("data", nest("- ", "a", "")),
        typed("can(templatefile(\"data\", {}))").with("data", format!("${{{array}}}")),
        typed("a_b.c")
            .with("main.tf", resource(""))
            .with("terraform.tfstate", format!(r#"{{"version": 4, "resources": [{instance}]}}"#)),
        schema(format!(
            r#"{{"attributes": {{"a": {{"optional": true, "type": {}}}}}}}"#,
            nest("[\"list\",", "\"bool\"", "]")
        )),
        schema(nest(r#"{"block_types": {"b": {"nesting_mode": "list", "block": "#, "{}", "}}}")),
    ]
}

#[test]
fn nesting_500_deep_is_answered() {
    for input in nested_in_every_way(500) {
        assert!(input.outcome().is_ok_and(|answer| answer != "false"), "{:.100}", input.1);
    }
}

#[test]
fn nesting_50_000_deep_is_refused() {
    nested_in_every_way(50_000).iter().for_each(|input| input.passes(NESTING));
}

#[test]
fn nesting_that_is_built_up_is_refused() {
    for step in ["[@]", "true ? null : [@]", "var.unknown ? [@] : [@]", "slice(tolist([@]), 0, 0)"] {
        chain(2_500, "1", step, "can(@)").passes(NESTING);
    }
    typed(format!("var.x = 1\n{}", "var.x = [var.x]\n".repeat(2_500))).passes(NESTING);
}

#[test]
fn the_deepest_syntax_fits_the_stack_of_any_thread() {
    let formula = nested("true || true && 1 == 1 < 1 + 1 * (", "1", " ? 1 : 1)", 1_990);
    typed(format!("local.a = {formula}\nlocal.a")).gives("true");
}

#[test]
fn long_lines_are_answered() {
    typed(format!("length(\"{}\")", "a".repeat(1 << 20))).gives("1048576");
    typed(format!("length([{}])", "\"abcdefgh\",".repeat(100_000))).gives("100000");
    typed(["1"; 5_000].join(" + ")).gives("5000");
    typed(format!("length(flatten({MILLION}))")).gives("1000000");
}

#[test]
fn a_chain_of_20_000_locals_is_answered() {
    chain(20_000, "0", "@ + 1", "@").gives("20000");
    assert!(chain(20_000, "\"0\"", "@ + 1", ":explain @").outcome().unwrap().contains("A string becomes a number"));
    assert!(chain(20_000, "var.unknown", "!@", ":why @").outcome().unwrap().contains("var.unknown"));
    let entries: String = (0..20_000).map(|at| format!("local.a{} = local.a{at} + 1\n", at + 1)).collect();
    typed(format!("local.a0 = 0\n{entries}local.a20000")).gives("20000");
}

#[test]
fn a_value_or_type_that_doubles_is_refused() {
    for step in ["[@, @]", "{ a = @, b = @ }", "sensitive([@, @])", "tolist([@, @])", "var.unknown ? [@, @] : [@, @]"] {
        chain(60, "1", step, "can(@)").passes(ELEMENTS);
    }
    chain(60, "1", "true ? null : [@, @]", ":type @").passes(ELEMENTS);
    typed(format!("var.x = 1\n{}", "var.x = [var.x, var.x]\n".repeat(60))).passes(ELEMENTS);
    chain(60, "format(\"%1000000s\", \"\")", "[@, @]", "@").passes(TEXT);
    chain(60, "10", "@ * @", "can(@)").passes(NUMBER);
    chain(60, "0.1", "@ * @", "can(@)").passes(NUMBER);
    let aliases: String = (0..60).map(|at| format!("a{0}: &a{0} [*a{at}, *a{at}]\n", at + 1)).collect();
    typed("can(yamldecode(file(\"data\")))").with("data", format!("a0: &a0 1\n{aliases}")).passes(ELEMENTS);
}

#[test]
fn try_can_and_conditionals_hide_no_limit() {
    let expressions = [
        ("1e99999999", NUMBER),
        ("tonumber(\"1e99999999\")", NUMBER),
        ("\"1e-99999999\" + 1", NUMBER),
        ("jsondecode(\"1e99999999\")", NUMBER),
        ("setproduct(range(1000), range(1000), range(1000))", ELEMENTS),
        (&format!("[for x in [{MILLION}] : [for _ in range(1000) : x]]"), ELEMENTS),
        ("format(\"%10000000000d\", 1)", TEXT),
        ("indent(1e10, \"a\\nb\")", TEXT),
    ];
    for (expression, limit) in expressions {
        for form in ["@", "try(@, 0)", "can(@)", "true ? 0 : @", "true || @"] {
            typed(form.replace('@', expression)).passes(limit);
        }
    }
    typed("can(bcrypt(\"a\", 31))").with("terraform.tfstate", "").passes(STEPS);
}

#[test]
fn defaults_that_multiply_are_refused() {
    let ty = format!("list(object({{ a = optional(any, [{}]) }}))", "1,".repeat(20_000));
    typed(format!("var.x: {ty} = [for _ in range(1000) : {{}}]")).passes(ELEMENTS);
}

#[test]
fn what_repeats_itself_without_end_is_refused() {
    typed("a_b.c").with("main.tf", "resource \"a_b\" \"c\" { count = 1e10 }").passes("instances");
    typed("can(module.m)").with("main.tf", "module \"m\" { source = \"./\" }").passes("nesting");
    typed("templatefile(\"t\", {})").with("t", "${templatefile(\"t\", {})}").passes("nesting");
    typed(":load script").with("script", ":load script\n:load script").passes("scripts");
}

#[test]
fn errors_stay_few_and_short() {
    chain(2_000, "1", "1 + true", ":check").passes("errors");
    let piled_up = chain(1_000, "1", "@ + local.missing", "@");
    let folder = piled_up.folder();
    assert_eq!(Session::open(Options::new(&folder)).unwrap().run(&piled_up.1).errors().len(), 20);
    let error = typed(format!("var.{}", "a".repeat(1 << 20))).outcome().unwrap_err();
    assert!(error.contains("is not declared") && error.len() < 10_000);
    assert!(typed(format!("{}a()", "a::".repeat(300_000))).outcome().unwrap_err().contains("no function"));
}

#[test]
#[ignore]
fn a_billion_turns_are_refused() {
    let thrice = |body: &str| typed(format!("can({})", nested("[for x in range(1000) : ", body, "]", 3)));
    thrice("x").passes(ELEMENTS);
    thrice("x if false").passes(STEPS);
    thrice("try(x.a, 0)").passes(STEPS);
    typed(format!("\"{}\"", nested("%{for x in range(1000)}", "a", "%{endfor}", 3))).passes(STEPS);
    let blocks = nested("dynamic \"b\" {\nfor_each = range(1000)\ncontent {\n", "", "}\n}\n", 3);
    typed("a_b.c").with("main.tf", format!("resource \"a_b\" \"c\" {{\n{blocks}}}")).passes(STEPS);
}

#[test]
#[ignore]
fn copies_that_double_are_refused() {
    chain(60, "\"a\"", "\"${@}${@}\"", "can(@)").passes(TEXT);
    chain(60, "[1]", "concat(@, @)", "can(@)").passes(ELEMENTS);
    chain(300_000, "0", "@", ":explain can(@)").passes("chain");
}

#[test]
#[ignore]
fn an_answer_too_long_to_print_is_refused() {
    typed(nested("[", MILLION, "]", 1_500)).passes(TEXT);
}

#[test]
#[ignore]
fn modules_that_fan_out_are_refused() {
    let calls = "module \"a\" { source = \"./m\" }\nmodule \"b\" { source = \"./m\" }\n";
    let input =
        (0..40).fold(typed(":check"), |input, depth| input.with(&format!("{}main.tf", "m/".repeat(depth)), calls));
    input.with(&format!("{}main.tf", "m/".repeat(40)), "").passes(STEPS);
}

/// Only the program measures its memory.
#[test]
#[ignore]
fn many_large_values_at_once_are_refused() {
    let folder = chain(100, "format(\"%100000000s\", \"\")", "\"${@}a\"", "").folder();
    let arguments = ["-keep-going", "-e", "can(local.a100)", "-e", "upper(\"alive\")"];
    let run = Command::new(env!("CARGO_BIN_EXE_tfsh")).args(arguments).current_dir(&folder).output().unwrap();
    assert!(String::from_utf8_lossy(&run.stderr).contains("MiB of memory"));
    assert_eq!((run.status.code(), run.stdout.as_slice()), (Some(1), &b"\"ALIVE\"\n"[..]));
}
