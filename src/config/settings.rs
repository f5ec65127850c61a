//! What `terraform` blocks say, and the rules for the other blocks that declare no value.

use foldhash::HashMap;

use super::constant::setting;
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::syntax::{Argument, Block, Body, Kind};
use crate::value::{Text, Type, Value};

pub const BUILT_IN_PROVIDER: &str = "terraform.io/builtin/terraform";

#[derive(Clone, Default)]
pub struct Settings {
    /// The `source` of each required provider, in lower case, by its local name.
    pub providers: HashMap<Text, String>,
    pub backend: Backend,
    /// The arguments of a local backend, if they are not plain literals. Only the root module's are ever worked out.
    pub computed_backend: Option<Body>,
}

#[derive(Clone)]
pub enum Backend {
    Local {
        path: Option<String>,
        workspace_dir: Option<String>,
    },
    /// Its name, such as `s3` or `cloud`.
    Remote(Text),
}

impl Default for Backend {
    fn default() -> Self {
        Self::Local { path: None, workspace_dir: None }
    }
}

impl Settings {
    pub(super) fn read(primary: &[Block], overrides: &[Block]) -> Result<Self, Errors> {
        check_blocks(primary)?;
        let mut settings = Self::default();
        for block in primary.iter().chain(overrides).flat_map(inside_terraform) {
            let text = |name: &str| Some(setting(&block.body, name, &Type::String).ok()??.as_str()?.to_owned());
            match (block.kind.as_str(), block.labels.first()) {
                ("required_providers", _) => settings.providers.extend(block.body.arguments.iter().map(requirement)),
                ("backend", Some(name)) if name == "local" && is_computed(block) => {
                    settings.backend = Backend::default();
                    settings.computed_backend = Some(block.body.clone());
                }
                ("backend", Some(name)) if name == "local" => {
                    settings.computed_backend = None;
                    settings.backend = Backend::Local { path: text("path"), workspace_dir: text("workspace_dir") };
                }
                ("backend" | "cloud" | "state_store", name) => {
                    settings.computed_backend = None;
                    settings.backend = Backend::Remote(name.unwrap_or(&block.kind).clone());
                }
                _ => {}
            }
        }
        Ok(settings)
    }

    /// The source of the provider with this local name, whether it is required or only implied.
    pub fn provider_source(&self, local_name: &str) -> String {
        self.providers.get(local_name).cloned().unwrap_or_else(|| implied_source(local_name))
    }
}

fn is_computed(block: &Block) -> bool {
    block.body.arguments.iter().any(|argument| argument.value.expr.literal().is_none())
}

fn inside_terraform(block: &Block) -> &[Block] {
    if block.kind == "terraform" { &block.body.blocks } else { &[] }
}

fn implied_source(local_name: &str) -> String {
    if local_name == "terraform" { BUILT_IN_PROVIDER.to_owned() } else { format!("hashicorp/{local_name}") }
}

fn requirement(argument: &Argument) -> (Text, String) {
    let items = match &argument.value.expr.kind {
        Kind::Object(items) | Kind::JsonObject(items) => items.as_slice(),
        _ => &[],
    };
    let source = items.iter().find(|(key, _)| key.literal().and_then(Value::as_str) == Some("source"));
    let source = source.and_then(|(_, source)| source.literal()?.as_str()).map(str::to_lowercase);
    (argument.name.clone(), source.unwrap_or_else(|| implied_source(&argument.name)))
}

/// Refuses a second block of a kind that a module may have once, and a `check` with nothing to check.
fn check_blocks(blocks: &[Block]) -> Result<(), Errors> {
    let (mut first_of, mut errors) = (HashMap::default(), Errors::default());
    for block in blocks.iter().flat_map(|block| [block].into_iter().chain(inside_terraform(block))) {
        let labels = block.labels.join(".");
        let name = match block.kind.as_str() {
            "backend" | "cloud" | "state_store" => "the backend".to_owned(),
            "required_providers" => "`required_providers`".to_owned(),
            "provider" => match errors.keep(setting(&block.body, "alias", &Type::String)).flatten() {
                Some(Value::String(alias)) => format!("the provider {labels}.{alias}"),
                _ => format!("the provider {labels}"),
            },
            kind @ ("check" | "action") => format!("{kind}.{labels}"),
            _ => continue,
        };
        if let Some(first) = first_of.insert(name.clone(), &block.header) {
            let error =
                Diagnostic::error(Code::Duplicate, format!("{name} is declared twice")).at(block.header.clone());
            errors.add(error.label(first.clone(), "first declared here"));
        }
        if block.kind == "check" && block.body.blocks_of("assert").next().is_none() {
            errors.add(
                Diagnostic::error(Code::MissingArgument, "a `check` needs an `assert` block").at(block.header.clone()),
            );
        }
    }
    errors.or(())
}
