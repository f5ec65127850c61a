//! Sides that are git revisions.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{diff, write};

fn git(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "protocol.file.allow=always"]);
    command.env("GIT_CONFIG_GLOBAL", folder.join("absent")).env("GIT_CONFIG_NOSYSTEM", "1");
    let run = command.args(arguments).current_dir(folder).output().expect("these tests need git");
    assert!(run.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

fn commit(folder: &Path, files: &[(&str, &str)]) {
    write(folder, files);
    git(folder, &["add", "--all"]);
    git(folder, &["commit", "--quiet", "--message", "Change"]);
}

fn repository(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    git(folder.path(), &["init", "--quiet"]);
    commit(folder.path(), files);
    folder
}

fn node(size: &str) -> String {
    format!("resource \"demo_node\" \"n\" {{ size = {size} }}\n")
}

fn changes(text: &str) -> (i32, String, String) {
    (2, text.to_owned(), String::new())
}

#[test]
fn a_revision_has_its_own_modules_and_files_and_nothing_is_touched() {
    let call = "module \"m\" { source = \"../../modules/m\" }\n";
    let module = node(r#"join("+", [for f in fileset(path.module, "*.txt") : file("${path.module}/${f}")])"#);
    let top = repository(&[("live/prod/main.tf", call), ("modules/m/main.tf", &module), ("modules/m/a.txt", "1")]);
    commit(top.path(), &[("modules/m/a.txt", "2")]);
    write(top.path(), &[("modules/m/b.txt", "3")]);
    let (prod, index) = (top.path().join("live/prod"), || fs::read(top.path().join(".git/index")).unwrap());
    let before = index();
    assert_eq!(diff(&prod, &["HEAD~1", "HEAD"]), changes("~ module.m.demo_node.n.size   \"1\" → \"2\"\n"));
    assert_eq!(
        diff(top.path(), &["-chdir=live/prod", "HEAD"]),
        changes("~ module.m.demo_node.n.size   \"2\" → \"2+3\"\n")
    );
    assert_eq!(index(), before);
    assert_eq!(git(top.path(), &["status", "--porcelain"]), "?? modules/m/b.txt\n");
}

#[test]
fn untracked_values_serve_both_sides_but_tracked_ones_and_new_code_do_not() {
    let main = format!(
        "variable \"a\" {{}}\nvariable \"b\" {{ default = 0 }}\nvariable \"c\" {{}}\n{}",
        node("var.a + var.b + var.c")
    );
    let top = repository(&[("main.tf", &main)]);
    commit(top.path(), &[("b.auto.tfvars", "b = 20\n")]);
    write(
        top.path(),
        &[
            ("terraform.tfvars", "a = 1\n"),
            ("env/c.tfvars", "c = 300\n"),
            ("more.tf", "resource \"demo_disk\" \"d\" {}\n"),
        ],
    );
    assert_eq!(
        diff(top.path(), &["-var-file=env/c.tfvars", "HEAD~1"]),
        changes("+ demo_disk.d\n~ demo_node.n.size   301 → 321\n")
    );
}

#[test]
fn an_installed_module_serves_both_sides_or_neither() {
    let call = |version: &str, size: u8| {
        format!(
            "module \"m\" {{\n  source = \"acme/node/demo\"\n  version = \"{version}\"\n  size = {size}\n}}\noutput \"id\" {{ value = module.m.id }}\n"
        )
    };
    let top = repository(&[(".gitignore", ".terraform\n"), ("main.tf", &call("1.0.0", 1))]);
    commit(top.path(), &[("main.tf", &call("2.0.0", 1))]);
    let manifest = r#"{"Modules": [{"Key": "m", "Source": "registry.terraform.io/acme/node/demo", "Version": "2.0.0", "Dir": ".terraform/modules/m"}]}"#;
    let module =
        format!("variable \"size\" {{}}\noutput \"id\" {{ value = demo_node.n.id }}\n{}", node("var.size * 10"));
    write(
        top.path(),
        &[
            (".terraform/modules/modules.json", manifest),
            (".terraform/modules/m/main.tf", &module),
            ("main.tf", &call("2.0.0", 2)),
        ],
    );
    assert_eq!(diff(top.path(), &["HEAD"]), changes("~ module.m.demo_node.n.size   10 → 20\n"));
    assert_eq!(
        diff(top.path(), &["HEAD~1"]).1,
        "~ module.m.size   1 → 2\n~ module.m.version   \"1.0.0\" → \"2.0.0\"\n"
    );
}

#[cfg(unix)]
#[test]
fn links_lead_within_the_revision() {
    let top = repository(&[("shared/node.tf", &node("1")), ("prod/main.tf", "")]);
    std::os::unix::fs::symlink("../shared/node.tf", top.path().join("prod/node.tf")).unwrap();
    commit(top.path(), &[]);
    write(top.path(), &[("shared/node.tf", &node("2"))]);
    assert_eq!(diff(&top.path().join("prod"), &["HEAD"]), changes("~ demo_node.n.size   1 → 2\n"));

    std::os::unix::fs::symlink("loop.tf", top.path().join("prod/loop.tf")).unwrap();
    commit(top.path(), &[]);
    assert!(diff(&top.path().join("prod"), &["HEAD", "HEAD~1"]).2.contains("circle"));
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_names() {
    let (module, top) = (repository(&[("main.tf", &node("1"))]), repository(&[("README", "")]));
    git(top.path(), &["submodule", "add", module.path().to_str().unwrap(), "m"]);
    commit(top.path(), &[("main.tf", "module \"m\" { source = \"./m\" }\n")]);
    commit(&top.path().join("m"), &[("main.tf", &node("2"))]);
    assert_eq!(diff(top.path(), &["HEAD"]), changes("~ module.m.demo_node.n.size   1 → 2\n"));
}

#[test]
fn what_a_partial_clone_lacks_is_not_fetched() {
    let origin = repository(&[("main.tf", &node("1"))]);
    commit(origin.path(), &[("main.tf", &node("2"))]);
    git(origin.path(), &["config", "uploadpack.allowFilter", "true"]);
    let clone = tempfile::tempdir().unwrap();
    git(clone.path(), &["clone", "--quiet", "--filter=blob:none", "--no-local", origin.path().to_str().unwrap(), "."]);
    let (status, _, errors) = diff(clone.path(), &["HEAD~1"]);
    assert!(status == 1 && errors.contains("fetches nothing"), "{errors}");
}

#[test]
fn a_name_that_is_nothing_is_refused() {
    let top = repository(&[("main.tf", &node("1"))]);
    for name in ["HEAD~1", "HEAD:main.tf", "a b", "HEAD\nHEAD", ""] {
        let (status, _, errors) = diff(top.path(), &[name]);
        assert!(status == 1 && errors.contains("git revision"), "{name}: {errors}");
    }
}

#[test]
fn a_folder_that_a_revision_lacks_is_empty() {
    let top = repository(&[("README", "")]);
    write(top.path(), &[("new/main.tf", &node("1"))]);
    let (status, changes, warnings) = diff(top.path(), &["-chdir=new", "HEAD"]);
    assert_eq!((status, &*changes), (2, "+ demo_node.n\n"));
    assert!(warnings.contains("does not have this folder"), "{warnings}");
    assert_eq!(diff(top.path(), &["-chdir=new", "HEAD", "HEAD"]).0, 1);
}
