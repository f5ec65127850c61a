//! A sensitive value reaches no output, however it is supplied and whatever is done with it.

use std::fs;

use fastrand::Rng;
use tempfile::TempDir;
use tfsh::{Diagnostic, Options, Session};

/// JSON, and so HCL too. Each part holds one of the [`TELLTALES`].
const SECRET: &str = r#"{"text": "zq7x", "number": 734561, "list": ["zq7x", "zq7x", "734561"], "map": {"zq7x": "zq7x"}, "code": "{\"zq7x\": [%d ${zq7x"}"#;
const TYPE: &str = "object({ text = string, number = number, list = list(string), map = map(string), code = string })";
const TELLTALES: [&str; 2] = ["zq7x", "734561"];

#[derive(Clone, Copy, Debug)]
enum Way {
    Default,
    Tfvars,
    JsonTfvars,
    Flag,
    Environment,
    TypedDefault,
    Assignment,
    Call,
    ModuleArgument,
    State,
}

use Way::*;
const WAYS: [Way; 10] =
    [Default, Tfvars, JsonTfvars, Flag, Environment, TypedDefault, Assignment, Call, ModuleArgument, State];

#[track_caller]
fn assert_hidden(output: &str, context: &str) {
    let lowered = output.to_lowercase();
    assert!(!TELLTALES.iter().any(|telltale| lowered.contains(telltale)), "{context}\n{output}");
}

/// Tells whether the entry succeeded.
fn run_hidden(session: &mut Session, entry: &str, way: Way) -> bool {
    let reply = session.run(entry);
    let messages = reply.warnings().iter().chain(reply.errors()).map(Diagnostic::to_string);
    reply
        .answers()
        .map(str::to_owned)
        .chain(messages)
        .for_each(|text| assert_hidden(&text, &format!("{way:?}: {entry}")));
    reply.errors().is_empty()
}

/// A session in which `local.s` is the secret, if a variable with these arguments takes it.
fn supplied(way: Way, secret: &str, arguments: &str) -> Option<(Session, TempDir)> {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: String| fs::write(folder.path().join(name), text).unwrap();
    let variable = |more: &str| format!("variable \"s\" {{\n  {more}\n  {arguments}\n  sensitive = true\n}}\n");
    let (mut options, mut main, mut entry, mut reference) =
        (Options::new(&folder), variable(""), String::new(), "var.s");
    fs::create_dir(folder.path().join("child")).unwrap();
    match way {
        Default => main = variable(&format!("default = {secret}")),
        Tfvars => write("terraform.tfvars", format!("s = {secret}")),
        JsonTfvars => write("terraform.tfvars.json", format!("{{\"s\": {}}}", secret.replace("$$", "$"))),
        Flag => options = options.var("s", secret),
        Environment => options = options.env("TF_VAR_s", secret),
        TypedDefault => (main, entry) = (String::new(), variable(&format!("default = {secret}"))),
        Assignment => entry = format!("var.s = {secret}"),
        Call => (main, entry) = (String::new(), format!("var.s = sensitive({secret})")),
        ModuleArgument => {
            write("child/main.tf", main + "output \"s\" {\n  value = var.s\n  sensitive = true\n}\n");
            (main, reference) =
                (format!("module \"m\" {{\n  source = \"./child\"\n  s = {secret}\n}}\n"), "module.m.s");
        }
        State => {
            let paths = r#"[[{"type": "get_attr", "value": "s"}]]"#;
            let instance = format!(r#"{{"attributes": {{"s": {secret}}}, "sensitive_attributes": {paths}}}"#);
            let resource = format!(r#"{{"mode": "managed", "type": "a_b", "name": "c", "instances": [{instance}]}}"#);
            write("terraform.tfstate", format!(r#"{{"version": 4, "resources": [{resource}]}}"#));
            (main, reference) = ("resource \"a_b\" \"c\" {}\n".to_owned(), "a_b.c.s");
        }
    }
    write("main.tf", main);
    let context = format!("{way:?}: {secret} for {arguments}");
    let check_all =
        |errors: Vec<Diagnostic>| errors.iter().for_each(|error| assert_hidden(&error.to_string(), &context));
    let mut session = Session::open(options).map_err(check_all).ok()?;
    let is_taken = run_hidden(&mut session, &format!("{entry}\nlocal.s = {reference}\nvar.unknown: any\nlocal.s"), way);
    run_hidden(&mut session, ":check", way);
    is_taken.then_some((session, folder))
}

/// Lists and saves all that the session holds.
fn review(session: &mut Session, folder: &TempDir, way: Way) {
    fs::create_dir(folder.path().join("saved")).unwrap();
    for entry in [":vars", ":locals", ":explain local.s", ":why local.s", ":save saved/session.tf"] {
        assert!(run_hidden(session, entry, way), "{way:?}: {entry} failed");
    }
    assert_hidden(&fs::read_to_string(folder.path().join("saved/session.tf")).unwrap(), &format!("{way:?}: saved"));
}

fn escaped_secret() -> String {
    SECRET.replace("${", "$${")
}

#[test]
fn a_secret_that_is_refused_stays_hidden() {
    let validation = |message: &str| {
        format!("type = any\n  validation {{\n    condition = var.s == 1\n    error_message = \"{message}\"\n  }}")
    };
    let declarations = [
        "type = number".to_owned(),
        "type = map(map(bool))".to_owned(),
        "type = object({ map = map(number) })".to_owned(),
        "type = object({ text = bool, missing = string })".to_owned(),
        validation("It is wrong."),
        validation("It is ${jsonencode(var.s)}."),
    ];
    let unparsable = ["\"zq7x", "[\"zq7x\" 734561]", "\"\\q zq7x\"", "\"${zq7x"];
    for way in WAYS {
        for arguments in &declarations {
            let is_untyped = matches!(way, Call | State);
            assert_eq!(supplied(way, &escaped_secret(), arguments).is_some(), is_untyped, "{way:?}: {arguments}");
        }
        // Where a reference is in order, text that looks like one may be quoted.
        let malformed: [&[&str]; 2] = match way {
            Call => [&["zq7x(1)"], &unparsable],
            ModuleArgument => [&["zq7x(1)", "zq7x"], &unparsable],
            _ => [&["zq7x(1)", "zq7x", "zq7x.zq7x"], &unparsable],
        };
        for secret in malformed.concat() {
            assert!(supplied(way, secret, "type = any").is_none(), "{way:?}: {secret}");
        }
    }
}

#[test]
fn a_secret_stays_hidden_in_a_file_that_does_not_parse() {
    let error_in = |name: &str, text: &str| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), text).unwrap();
        let opened = Session::open(Options::new(&folder));
        opened.map_or_else(|errors| errors[0].to_string(), |mut session| session.run("1").errors()[0].to_string())
    };
    let bodies = [
        "  sensitive = true\n  description = \"This variable is an output {\"\n  default = \"zq7x\" 1\n",
        "sensitive = true\ntype = object({\noutput = map(string)\n})\ndefault = \"zq7x\" 1\n",
        "default = {\na = \"zq7x\" 1\n}\nsensitive = true\n",
    ];
    for body in bodies {
        assert_hidden(&error_in("main.tf", &format!("variable \"s\" {{\n{body}}}\n")), body);
    }
    assert_hidden(&error_in("main.tf", "locals {\n  a = [sensitive(1),\n  \"zq7x\" 1]\n}\n"), "locals");
    assert_hidden(&error_in("main.tf.json", r#"{"module": {"m": {"s": "zq7x" 1}}}"#), "JSON");
    let beside = "variable \"s\" { sensitive = true }\nlocals {\n  plain = module.m.a 1\n}\nmodule \"m\" {}\n";
    assert!(error_in("main.tf", beside).contains("plain = module.m.a 1"));
}

const SECRETS: &[&str] = &["local.s", "local.s.text", "local.s.number", "local.s.list", "local.s.map", "local.s.code"];
const OTHERS: &[&str] = &[
    "0",
    "2",
    "-1",
    "\"\"",
    "\"a\"",
    "\"%v\"",
    "true",
    "null",
    "[]",
    "[\"a\"]",
    "{ a = 1 }",
    "var.unknown",
    "\"10.0.0.0/8\"",
];
/// Each `@` stands for an operand.
const FORMS: &[&str] = &[
    "[@]",
    "[@, @]",
    "{ a = @ }",
    "{ (@) = @ }",
    "(@ + @)",
    "(@ / @)",
    "(@ % @)",
    "(@ < @)",
    "(@ == @)",
    "(@ && @)",
    "(-@)",
    "(!@)",
    "(@ ? @ : @)",
    "(true ? @ : @)",
    "(var.unknown ? @ : @)",
    "(@)[@]",
    "(@).a",
    "(@)[*]",
    "(@)[*].a",
    "\"a${@}${@}\"",
    "\"%{ for k, v in @ }${k}${v}%{ endfor }\"",
    "[for k, v in @ : [k, v + @]]",
    "[for v in @ : v if @]",
    "{ for k, v in @ : v => k }",
    "{ for v in [@, @] : v => 1... }",
    "[for k, v in @ : (@)[k]]",
    "toset([@, @])",
    "tolist([@, @])",
    "tomap({ a = @, b = @ })",
    "max(@...)",
    "try(@, @)",
];

/// A call of each function, with `@` for each argument, as `:doc` describes them.
fn calls(session: &mut Session) -> Vec<String> {
    let overview: String = session.run(":doc").answers().collect();
    let names = overview.lines().filter(|line| line.starts_with(' ')).flat_map(str::split_whitespace);
    // The first two reveal on purpose, and the third is slow.
    let names =
        names.map(|name| name.trim_end_matches('*')).filter(|name| !["nonsensitive", "type", "bcrypt"].contains(name));
    let call = |name: &str| {
        let described: String = session.run(&format!(":doc {name}")).answers().collect();
        let count = described.lines().next().unwrap().split(", ").count();
        format!("{name}({})", vec!["@"; count].join(", "))
    };
    names.map(call).collect()
}

fn filled(form: &str, calls: &[String], rng: &mut Rng, depth: usize) -> String {
    let mut operand = || match rng.u8(..10) {
        0..2 if depth > 0 => filled(rng.choice(FORMS).unwrap(), calls, rng, depth - 1),
        2 if depth > 0 => filled(rng.choice(calls).unwrap(), calls, rng, depth - 1),
        0..7 => rng.choice(SECRETS).unwrap().to_string(),
        _ => rng.choice(OTHERS).unwrap().to_string(),
    };
    form.chars().map(|c| if c == '@' { operand() } else { c.to_string() }).collect()
}

#[test]
fn a_secret_stays_hidden_whatever_is_applied_to_it() {
    let (mut rng, mut answered) = (Rng::with_seed(4), 0);
    for way in WAYS {
        let (mut session, folder) = supplied(way, &escaped_secret(), &format!("type = {TYPE}")).unwrap();
        let calls = calls(&mut session);
        assert!(calls.len() > 100);
        for (position, form) in calls.iter().map(String::as_str).chain(FORMS.repeat(5)).enumerate() {
            let expression = filled(form, &calls, &mut rng, 2);
            if run_hidden(&mut session, &expression, way) {
                answered += 1;
                for start in [":explain ", ":why ", &format!("var.v{position} = "), &format!("local.v{position} = ")] {
                    run_hidden(&mut session, &format!("{start}{expression}"), way);
                }
            }
        }
        review(&mut session, &folder, way);
    }
    assert!(answered > 300, "only {answered} expressions had an answer");
}

#[test]
fn a_secret_stays_hidden_in_a_dump_and_a_diff() {
    let (mut session, _) = supplied(Tfvars, &escaped_secret(), &format!("type = {TYPE}")).unwrap();
    let (mut rng, calls) = (Rng::with_seed(5), calls(&mut session));
    let forms = calls.iter().map(String::as_str).chain(FORMS.repeat(10));
    let all: Vec<String> = forms.map(|form| filled(form, &calls, &mut rng, 2)).collect();
    let sound: Vec<String> =
        all.iter().filter(|expression| run_hidden(&mut session, expression, Tfvars)).cloned().collect();
    assert!(sound.len() > 60, "only {} expressions had an answer", sound.len());

    let top = tempfile::tempdir().unwrap();
    let write = |name: &str, expressions: &[String]| {
        let mut main = format!("variable \"s\" {{\n  type = {TYPE}\n  sensitive = true\n}}\n");
        main += "variable \"unknown\" {}\nlocals { s = var.s }\n";
        for (position, expression) in expressions.iter().enumerate() {
            main += &format!("resource \"a_b\" \"r{position}\" {{ x = {expression} }}\n");
        }
        fs::create_dir(top.path().join(name)).unwrap();
        fs::write(top.path().join(name).join("main.tf"), main).unwrap();
        fs::write(top.path().join(name).join("terraform.tfvars"), format!("s = {}", escaped_secret())).unwrap();
    };
    write("all", &all);
    write("sound", &sound);
    write("shifted", &sound[1..]);
    fs::write(top.path().join("other.tfvars"), format!("s = {}", escaped_secret().replace("zq7x", "zq7xx"))).unwrap();
    let commands: [(&[&str], i32); 4] = [
        (&["dump", "-chdir=all"], 1),
        (&["diff", "all", "sound"], 1),
        (&["diff", "sound", "shifted"], 2),
        (&["diff", "-chdir=sound", "../other.tfvars"], 2),
    ];
    for (arguments, status) in commands {
        for format in ["-json=false", "-json"] {
            let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_tfsh"));
            let run = command.args(arguments).arg(format).current_dir(&top).output().unwrap();
            let output = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
            assert_eq!(run.status.code(), Some(status), "{arguments:?}\n{output}");
            assert_hidden(&output, &format!("{arguments:?} {format}"));
        }
    }
}
