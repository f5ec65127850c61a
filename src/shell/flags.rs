//! The table of flags, and the struct that they are read into.

use std::path::Path;

use crate::config::Given;
use crate::diagnostic::{Code, Diagnostic};
use crate::options::{Format, Options};

use super::interrupt::INTERRUPT;

/// What the command line asks for.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    /// The arguments that are not flags, after the subcommand.
    pub operands: Vec<String>,
    pub entries: Vec<String>,
    /// `-var` and `-var-file`, in their order.
    pub variables: Vec<VariableFlag>,
    pub chdir: Option<String>,
    pub tofu: Option<bool>,
    pub plan: bool,
    pub plan_file: Option<String>,
    pub state: Option<String>,
    pub schema: Option<String>,
    pub mocks: Vec<String>,
    pub modules: Vec<String>,
    pub scope: Option<String>,
    pub json: bool,
    pub partial: bool,
    pub raw: bool,
    pub keep_going: bool,
    pub recursive: bool,
    pub no_tests: bool,
    pub update: bool,
    pub step: bool,
    pub filters: Vec<String>,
    pub test_directory: Option<String>,
    pub junit_xml: Option<String>,
    pub coverage: bool,
    pub lcov: Option<String>,
    pub console: Option<String>,
    pub watch: bool,
    pub subcommand: bool,
    pub no_color: bool,
    pub help: bool,
    pub version: bool,
}

#[derive(Clone, Debug)]
pub enum VariableFlag {
    Assignment(String),
    File(String),
}

#[rustfmt::skip]
pub const FLAGS: &[Flag] = &[
    valued("e", "EXPR", "run this entry instead of reading input; repeatable", |flags, entry| flags.entries.push(entry)),
    valued("var", "NAME=VALUE", "set a variable; repeatable", |flags, text| flags.variables.push(VariableFlag::Assignment(text))),
    valued("var-file", "FILE", "set variables from a tfvars file; repeatable", |flags, path| flags.variables.push(VariableFlag::File(path))),
    valued("chdir", "FOLDER", "work in this folder", |flags, path| flags.chdir = Some(path)),
    switch("tofu", "use OpenTofu's dialect, or with =false Terraform's", |flags, on| flags.tofu = Some(on)),
    switch("plan", "make resources follow the configuration, not the state", |flags, on| flags.plan = on),
    valued("plan-file", "FILE", "read the output of `terraform show -json PLAN`", |flags, path| flags.plan_file = Some(path)),
    valued("state", "FILE", "read this state, which may be a pipe", |flags, path| flags.state = Some(path)),
    valued("schema", "FILE", "read `terraform providers schema -json`, or `none`", |flags, path| flags.schema = Some(path)),
    valued("mock", "FILE", "take attributes from a .tfmock.hcl file; repeatable", |flags, path| flags.mocks.push(path)),
    valued("module", "SOURCE=FOLDER", "read this folder for a module to download; repeatable", |flags, pair| flags.modules.push(pair)),
    valued("scope", "ADDRESS", "start inside a module or resource instance", |flags, address| flags.scope = Some(address)),
    switch("json", "print each answer as one line of JSON", |flags, on| flags.json = on),
    switch("partial", "with -json, write unknown and sensitive parts as null", |flags, on| flags.partial = on),
    switch("raw", "print a string, number or bool as bare text", |flags, on| flags.raw = on),
    switch("keep-going", "go on after an error, and end with status 1", |flags, on| flags.keep_going = on),
    switch("recursive", "with validate and check, take every folder below", |flags, on| flags.recursive = on),
    switch("no-tests", "with validate and check, do not read test files", |flags, on| flags.no_tests = on),
    switch("update", "with replay, rewrite the answers that differ", |flags, on| flags.update = on),
    switch("step", "with replay, wait for a key before each entry", |flags, on| flags.step = on),
    valued("filter", "FILE", "with test, run only this file; repeatable", |flags, path| flags.filters.push(path)),
    valued("test-directory", "FOLDER", "look for test files here instead of in `tests`", |flags, path| flags.test_directory = Some(path)),
    valued("junit-xml", "FILE", "with test, also write the verdicts as JUnit XML", |flags, path| flags.junit_xml = Some(path)),
    switch("coverage", "with test, list what no run reaches; write lcov.info", |flags, on| flags.coverage = on),
    valued("lcov", "FILE", "as -coverage, but write this file", |flags, path| flags.lcov = Some(path)),
    valued("console", "FILE::RUN", "with test, open the console inside this run", |flags, address| flags.console = Some(address)),
    switch("watch", "with test, run again what a saved file affects", |flags, on| flags.watch = on),
    switch("subcommand", "run the subcommand, even if a script has its name", |flags, on| flags.subcommand = on),
    switch("no-color", "use no colour; so does setting NO_COLOR", |flags, on| flags.no_color = on),
    switch("input", "accepted for Terraform's sake, and ignored", |_, _| {}),
    switch("compact-warnings", "accepted for Terraform's sake, and ignored", |_, _| {}),
    switch("help", "print this text", |flags, on| flags.help = on),
    switch("version", "print the version", |flags, on| flags.version = on),
];

/// The flags that every subcommand takes.
pub const GENERAL: &[&str] =
    &["chdir", "tofu", "module", "subcommand", "no-color", "input", "compact-warnings", "help", "version"];
/// The flags that give root variables their values.
pub const VARIABLES: &[&str] = &["var", "var-file"];
/// The flags that say where resources get their attributes.
pub const OBJECTS: &[&str] = &["plan", "plan-file", "state", "schema", "mock"];
/// The flags that choose the form of answers.
pub const FORMATS: &[&str] = &["json", "partial", "raw"];

pub struct Flag {
    pub name: &'static str,
    pub summary: &'static str,
    pub kind: FlagKind,
}

#[derive(Clone, Copy)]
pub enum FlagKind {
    Switch(fn(&mut Flags, bool)),
    Valued { placeholder: &'static str, set: fn(&mut Flags, String) },
}

const fn switch(name: &'static str, summary: &'static str, set: fn(&mut Flags, bool)) -> Flag {
    Flag { name, summary, kind: FlagKind::Switch(set) }
}

const fn valued(
    name: &'static str,
    placeholder: &'static str,
    summary: &'static str,
    set: fn(&mut Flags, String),
) -> Flag {
    Flag { name, summary, kind: FlagKind::Valued { placeholder, set } }
}

impl Flag {
    pub fn named(name: &str) -> Option<&'static Self> {
        FLAGS.iter().find(|flag| flag.name == name)
    }

    /// What its value is called, unless it is a switch.
    pub fn placeholder(&self) -> Option<&'static str> {
        match self.kind {
            FlagKind::Switch(_) => None,
            FlagKind::Valued { placeholder, .. } => Some(placeholder),
        }
    }
}

impl Flags {
    /// What a session starts from, by these flags and the process's environment.
    pub fn options(&self) -> Result<Options, Diagnostic> {
        let mut options = Options::new(self.chdir.as_deref().unwrap_or(".")).plan(self.plan);
        for (name, value) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"TF_")) {
            let name = name.to_string_lossy();
            options = options.env(&*name, value.into_string().map_err(|_| usage(format!("{name} is not UTF-8 text")))?);
        }
        options = self.tofu.into_iter().fold(options, Options::tofu);
        options.given = self.variables.iter().map(VariableFlag::given).collect::<Result<_, _>>()?;
        options.state = self.state.clone();
        options = self.plan_file.iter().fold(options, Options::plan_file);
        // A file of that name has always been read.
        let is_none =
            |name: &str| name == "none" && !Path::new(self.chdir.as_deref().unwrap_or(".")).join(name).is_file();
        options.schema = self.schema.clone().filter(|name| !is_none(name));
        options.schema_cache = dirs::cache_dir().filter(|_| self.schema.is_none()).map(|all| all.join("tfsh/schemas"));
        options.mocks = self.mocks.clone();
        for pair in &self.modules {
            // A source may hold a `=` of its own, as in `?ref=v1`.
            let (source, folder) = pair.rsplit_once('=').ok_or_else(|| usage("-module takes SOURCE=FOLDER"))?;
            options = options.module(source, folder);
        }
        options.test_directory = self.test_directory.clone();
        options.test_run = self.console.clone();
        options.ignores_own_state = self.console.is_some();
        options.cancellation = Some(INTERRUPT.clone());
        options.shortens_listings = std::io::IsTerminal::is_terminal(&std::io::stdout());
        options.format = self.format()?;
        Ok(options)
    }

    fn format(&self) -> Result<Format, Diagnostic> {
        match (self.json, self.raw, self.partial) {
            (true, true, _) => Err(usage("-json and -raw cannot be used together")),
            (true, _, is_partial) => Ok(Format::Json { is_partial }),
            (_, _, true) => Err(usage("-partial works only with -json")),
            (_, true, _) => Ok(Format::Raw),
            _ => Ok(Format::Console),
        }
    }
}

impl VariableFlag {
    fn given(&self) -> Result<Given, Diagnostic> {
        match self {
            Self::File(path) => Ok(Given::File(path.clone())),
            Self::Assignment(text) => match text.split_once('=') {
                Some((name, text)) if name.trim() == name => Ok(Given::Text { name: name.into(), text: text.into() }),
                // The text is not repeated, as it may be a secret.
                _ => Err(usage("-var takes NAME=VALUE, with no space before the `=`")),
            },
        }
    }
}

/// An error in how the program was called.
pub fn usage(summary: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Usage, summary)
}
