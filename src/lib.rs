mod diagnostic;
mod eval;
mod functions;
mod limits;
mod syntax;
mod value;

use diagnostic::{Diagnostic, Errors, Source, Span};

struct Functions(std::path::PathBuf);

impl eval::Scope for Functions {
    fn lookup(&self, _: syntax::Reference<'_>, root: &Span) -> Result<(value::Value, usize), Errors> {
        Err(Diagnostic::error("nothing is declared").at(root.clone()).into())
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<eval::Callee, Diagnostic> {
        let found = functions::find(name.strip_prefix("core::").unwrap_or(name));
        found.map(eval::Callee::BuiltIn).ok_or_else(|| Diagnostic::error(format!("no function `{name}`")).at(span()))
    }

    fn environment(&self) -> eval::Environment<'_> {
        eval::Environment { folder: &self.0, is_planning: false }
    }
}

pub fn main() -> std::process::ExitCode {
    let scope = Functions(std::env::current_dir().unwrap_or_default());
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let formula = syntax::parse_expression(&Source::new("<stdin>", line).whole());
        match formula.map_err(Errors::from).and_then(|formula| eval::evaluate(&formula, &scope)) {
            Ok(value) => println!("{}", value.console_text()),
            Err(errors) => {
                errors.0.iter().for_each(|error| eprintln!("{error}"));
                return std::process::ExitCode::FAILURE;
            }
        }
    }
    std::process::ExitCode::SUCCESS
}
