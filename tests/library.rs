//! The values and diagnostics that the library gives to a program.

use std::sync::Barrier;

use serde_json::json;
use tfsh::{Diagnostic, Options, Session};

fn in_memory(main: &str) -> Session {
    Session::open(Options::in_memory([("main.tf", main)])).unwrap()
}

#[test]
fn a_value_has_a_type_elements_and_a_json_form() {
    let mut session =
        in_memory("variable \"ports\" {\n  type    = map(list(number))\n  default = { web = [\"80\", 0.5] }\n}");
    let value = session.evaluate("var.ports").unwrap();
    assert_eq!(value.ty(), "map(list(number))");
    assert!(value.is_known() && !value.is_sensitive());
    let (key, list) = value.entries().next().unwrap();
    assert_eq!(
        (key, list.elements().map(|port| port.to_string()).collect()),
        ("web", vec!["80".to_owned(), "0.5".to_owned()])
    );
    assert_eq!(serde_json::to_value(&value).unwrap(), json!({ "web": [80, 0.5] }));
    let huge = session.evaluate("[1e30, null]").unwrap();
    assert_eq!(serde_json::to_string(&huge).unwrap(), format!("[1{},null]", "0".repeat(30)));
}

#[test]
fn json_refuses_unknown_and_sensitive_parts_and_nothing_shows_a_secret() {
    let mut session = in_memory("variable \"unset\" {}");
    let unknown = session.evaluate("[1, var.unset]").unwrap();
    assert!(!unknown.is_known());
    assert!(serde_json::to_string(&unknown).unwrap_err().to_string().contains("unknown"));
    for expression in ["{ a = sensitive(\"plum\") }", "sensitive({ plum = 1 })"] {
        let secret = session.evaluate(expression).unwrap();
        assert!(secret.is_sensitive());
        assert!(serde_json::to_string(&secret).unwrap_err().to_string().contains("sensitive"));
        let shown = format!("{secret} {secret:?} {:?}", secret.entries().collect::<Vec<_>>());
        assert!(!shown.contains("plum"), "{shown}");
    }
}

#[test]
fn a_diagnostic_has_a_code_and_a_position_and_crosses_threads() {
    fn assert_shareable<T: Send + Sync + std::error::Error>(_: &T) {}
    let errors: Vec<Diagnostic> = in_memory("locals {\n  a = [1][3]\n}").evaluate("local.a").unwrap_err();
    assert_shareable(&errors[0]);
    let position = errors[0].position().unwrap();
    assert_eq!((errors[0].code(), position.file, position.line, position.column), ("index", "main.tf", 2, 11));
}

#[test]
fn a_session_in_memory_reads_modules_values_and_files_from_there() {
    let files = [
        ("main.tf", "variable \"n\" {}\nmodule \"m\" {\n  source = \"./m\"\n  n      = var.n\n}"),
        ("terraform.tfvars", "n = 2"),
        ("m/main.tf", "variable \"n\" {}\noutput \"o\" { value = \"${file(\"${path.module}/t\")}${var.n}\" }"),
        ("m/t", "text "),
    ];
    let mut session = Session::open(Options::in_memory(files)).unwrap();
    assert_eq!(session.evaluate("module.m.o").unwrap().to_string(), "\"text 2\"");
    assert_eq!(session.evaluate("fileexists(\"/etc/passwd\")").unwrap().to_string(), "false");
}

#[test]
fn sessions_on_two_threads_share_nothing() {
    let start = Barrier::new(2);
    let sum = |size: usize| {
        let mut session = in_memory("variable \"n\" {}\nlocals { all = range(var.n) }");
        start.wait();
        for n in size..size + 50 {
            session.run(&format!("var.n = {n}"));
            assert_eq!(session.evaluate("sum(local.all)").unwrap().to_string(), (n * (n - 1) / 2).to_string());
            assert_eq!(session.evaluate("1e99999999").unwrap_err()[0].code(), "limit");
        }
    };
    std::thread::scope(|scope| {
        [10, 500].map(|size| scope.spawn(move || sum(size))).map(|thread| thread.join().unwrap())
    });
}
