//! The code of each recorded error, so that a case cannot pass by failing for another reason.

use std::fs;

use super::{Case, cases_in, files_in};

/// The code of the first error, as `TFSH_ERROR_CODES` shows it.
pub fn first_code(stderr: &str) -> Option<&str> {
    stderr.lines().find_map(|line| Some(line.strip_prefix("error[")?.split_once("]: ")?.0))
}

fn lacks_pin(case: &Case) -> bool {
    case.error && case.code.is_none()
}

#[test]
fn every_recorded_error_is_pinned() {
    let unpinned: Vec<String> = cases_in("cases").into_iter().filter(lacks_pin).map(|case| case.id).collect();
    let remedy = "cargo test --test cases pin_new -- --ignored --nocapture";
    assert!(unpinned.is_empty(), "{unpinned:?} have no `code`; add it with `{remedy}`");
}

/// Adds to each line only its `code`, and prints the error, to be read against Terraform's own.
#[test]
#[ignore = "it writes to tests/cases"]
fn pin_new_errors() {
    let pinned = |line: &str| {
        let case: Case = serde_json::from_str(line).expect(line);
        if !lacks_pin(&case) {
            return format!("{line}\n");
        }
        // A case with a code runs with codes shown.
        let case = Case { code: Some(String::new()), ..case };
        let stderr = String::from_utf8_lossy(&case.run(&["console"]).stderr).into_owned();
        let Some(code) = first_code(&stderr) else { return format!("{line}\n") };
        println!("{}: {}", case.id, stderr.lines().find(|line| line.starts_with("error[")).unwrap());
        format!("{}, \"code\": \"{code}\"}}\n", line.trim_end().strip_suffix('}').unwrap())
    };
    for path in files_in("cases") {
        let text: String = fs::read_to_string(&path).unwrap().lines().map(pinned).collect();
        fs::write(path, text).unwrap();
    }
}
