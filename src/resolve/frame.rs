//! What names mean at one spot in a configuration.

use std::path::Path;
use std::rc::Rc;

use super::expansion::Each;
use super::{Instance, Mode, World};
use crate::config::{Address, BUILT_IN_PROVIDER, Category, Declaration};
use crate::diagnostic::{Code, Diagnostic, Errors, Span};
use crate::eval::trace::Trace;
use crate::eval::{self, Callee, Environment, Scope};
use crate::functions;
use crate::syntax::{Formula, Reference};
use crate::value::{Marks, Text, Trait, Value};

#[derive(Clone)]
pub struct Frame<'a> {
    pub(super) world: &'a World,
    pub(super) instance: &'a Rc<Instance>,
    pub(super) each: &'a Each,
    /// `self`, and the iterators of `dynamic` blocks.
    pub(super) extras: &'a [(Text, Value)],
    /// A variable under validation, which reads itself as it stands.
    pub(super) validated: Option<(&'a Text, &'a Value)>,
    /// The expression was typed into the console, rather than written in a block.
    pub(super) is_typed: bool,
}

impl<'a> Frame<'a> {
    pub(super) fn new(world: &'a World, instance: &'a Rc<Instance>) -> Self {
        Self { world, instance, each: Each::single(), extras: &[], validated: None, is_typed: false }
    }

    pub(super) fn for_instance(&self, each: &'a Each) -> Self {
        Self { each, ..self.clone() }
    }

    pub fn evaluate(&self, formula: &Formula) -> Result<Value, Errors> {
        self.resolve_references(formula)?;
        self.evaluate_resolved(formula)
    }

    /// Out of line, so that its frame is not on the stack once for each link of a chain.
    #[inline(never)]
    fn evaluate_resolved(&self, formula: &Formula) -> Result<Value, Errors> {
        eval::evaluate(formula, self).map_err(|errors| errors.map(|error| self.located(error)))
    }

    /// A reference that is undeclared, circular or broken is an error even where `try` or `?:` would skip it.
    pub(super) fn resolve_references(&self, formula: &Formula) -> Result<(), Errors> {
        const MOST_PASSED_ON: usize = 20;
        let references = formula.expr.references();
        if references.is_empty() {
            return Ok(());
        }
        let (mut errors, earlier_events) = (Errors::default(), self.trace().map_or(0, Trace::len));
        for reference in references {
            errors.keep(self.lookup(reference, &formula.source.span(reference.root_range)));
            if errors.is_fatal() {
                break;
            }
            // Errors pass down a chain of references, and would pile up along it.
            if errors.0.len() >= MOST_PASSED_ON {
                errors.0.truncate(MOST_PASSED_ON);
                break;
            }
        }
        self.trace().inspect(|trace| trace.truncate(earlier_events));
        errors.or(())
    }

    /// Says which module instance an error arose in, as its file may serve several.
    pub(super) fn located(&self, error: Diagnostic) -> Diagnostic {
        if self.instance.address.is_empty() || self.is_typed {
            error
        } else {
            error.note(format!("in {}", self.instance.address))
        }
    }

    fn declared(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        let found = Address::of_reference(reference).and_then(|(address, taken)| {
            let (address, declaration) = self.instance.module.declarations.get_key_value(&address)?;
            (address.category != Category::Output || self.is_typed).then_some((address, declaration, taken))
        });
        let Some((address, declaration, taken)) = found else { return Err(self.undeclared(reference, root)) };
        match declaration {
            Declaration::Variable(_) if let Some((_, own)) = self.validated.filter(|own| *own.0 == address.name) => {
                return Ok((own.clone(), taken));
            }
            Declaration::Module(call) => return self.module_reference(call, reference),
            Declaration::Resource(resource) => self.check_resource_reference(resource, reference, taken, root)?,
            _ => {}
        }
        Ok((self.world.value(self.instance, address, declaration)?, taken))
    }

    #[cold]
    fn undeclared(&self, reference: Reference<'_>, root: &Span) -> Errors {
        if let Some(fault) = &self.world.folder.fault {
            return fault.clone();
        }
        let names: Vec<String> = self.instance.module.declarations.keys().map(Address::to_string).collect();
        let names = || names.iter().map(String::as_str);
        let Some((address, taken)) = Address::of_reference(reference) else {
            return self.located(not_a_reference(reference.root, root, names())).into();
        };
        let span = root.source.span(reference.range(taken));
        if address.category == Category::Output && !self.is_typed {
            return Diagnostic::error(Code::Reference, "a module cannot read its own outputs")
                .at(span)
                .hint("put the value in a local")
                .into();
        }
        // A secret that lacks its quotes and holds a dot reads as a resource.
        if address.category == Category::Resource && span.public_text().is_none() {
            return self
                .located(Diagnostic::error(Code::Undeclared, "no resource of this name is declared").at(span))
                .into();
        }
        let error = Diagnostic::error(Code::Undeclared, format!("{address} is not declared")).at(span);
        let error = match address.category {
            Category::Variable | Category::Local if self.is_typed && self.instance.address.is_empty() => {
                error.hint(format!("declare it with `{address} = …`"))
            }
            _ => error,
        };
        // A name is compared without its prefix, which would make any two short names look alike.
        let (name, prefix) = (&address.name, address.to_string());
        let prefix = &prefix[..prefix.len() - name.len()];
        let error =
            match names().find(|other| other.strip_suffix(name.as_str()).is_some_and(|start| start.ends_with('.'))) {
                Some(namesake) => error.hint(format!("did you mean `{namesake}`?")),
                None => error,
            };
        self.located(error.suggest(prefix, name, names().filter_map(|other| other.strip_prefix(prefix)))).into()
    }

    /// `path.*`, `terraform.*`, `count.*` and `each.*`.
    #[inline(never)]
    fn context(&self, reference: Reference<'_>, root: &Span) -> Result<Value, Diagnostic> {
        let span = root.source.span(reference.range(1));
        let only_with = |argument: &str| {
            let error =
                Diagnostic::error(Code::Reference, format!("{} exists only in a block with `{argument}`", span.text()))
                    .at(span.clone());
            if self.is_typed { error.hint("`:scope ADDRESS` moves into an instance of one") } else { error }
        };
        Ok(match (reference.root, reference.part(0).map_or("", |name| name.as_str())) {
            ("path", "module") => Value::string(self.instance.module.folder.as_str()),
            ("path", "root") => Value::string("."),
            ("path", "cwd") => Value::string(&*self.world.folder.files.started_in.to_string_lossy()),
            ("terraform", "workspace") => Value::string(self.world.folder.workspace.as_str()),
            ("terraform", "applying") => {
                let describe = || ("terraform.applying".to_owned(), "differs between plan and apply".to_owned());
                self.world.due_to(Value::Bool(false).with_marks(&Marks::ephemeral()), Trait::Marked, &span, describe)
            }
            ("count", "index") => self.each.index.clone().ok_or_else(|| only_with("count"))?,
            ("each", "key") => self.each.entry.as_ref().ok_or_else(|| only_with("for_each"))?.0.clone(),
            ("each", "value") => self.each.entry.as_ref().ok_or_else(|| only_with("for_each"))?.1.clone(),
            (root, _) => {
                let members = match root {
                    "path" => "path.module, path.root and path.cwd",
                    "terraform" => "terraform.workspace and terraform.applying",
                    "count" => "count.index",
                    _ => "each.key and each.value",
                };
                let error =
                    Diagnostic::error(Code::Reference, format!("there is no value {}", span.text())).at(span.clone());
                return Err(error.hint(format!("`{root}` has only {members}")));
            }
        })
    }

    fn provider_function(&self, local_name: &str, name: &str) -> Result<Callee, Diagnostic> {
        let full_name = format!("provider::{local_name}::{name}");
        match self.instance.module.settings.providers.get(local_name) {
            None => Err(Diagnostic::error(
                Code::UnknownFunction,
                format!("`{full_name}` needs the provider `{local_name}` in `required_providers`"),
            )
            .hint(format!(
                "add `{local_name} = {{ source = \"{}\" }}` there",
                self.instance.module.settings.provider_source(local_name)
            ))),
            Some(source) if source == BUILT_IN_PROVIDER => {
                let built_in = functions::all().filter_map(|row| row.name.strip_prefix("provider::terraform::"));
                functions::find(&format!("provider::terraform::{name}")).map(Callee::BuiltIn).ok_or_else(|| {
                    Diagnostic::error(Code::UnknownFunction, format!("there is no function `{full_name}`"))
                        .suggest("", name, built_in)
                })
            }
            Some(_) => {
                let summary = format!("tfsh starts no provider, so the result of `{full_name}` is unknown");
                self.world.folder.warn(Diagnostic::warning(Code::ProviderFunction, summary));
                Ok(Callee::Foreign)
            }
        }
    }
}

fn not_a_reference<'n>(root: &str, span: &Span, mut declared: impl Iterator<Item = &'n str>) -> Diagnostic {
    let error = |summary: String| Diagnostic::error(Code::Reference, summary).at(span.clone());
    if let Some(category) = Category::of_root(root) {
        let shape = if category.has_type() { "TYPE.NAME" } else { "NAME" };
        return error(format!("`{root}` is not a value by itself")).hint(format!("write `{root}.{shape}`"));
    }
    // A bare word may be a secret that lacks its quotes.
    let error = error(
        span.public_text().map_or("this name is not known".to_owned(), |name| format!("`{name}` is not a known name")),
    );
    let is_meant = |name: &&str| name.split('.').next() == Some(root) || name.rsplit('.').next() == Some(root);
    error.hint(match (declared.find(is_meant), root.to_lowercase().as_str()) {
        (Some(name), _) => format!("did you mean `{name}`?"),
        (_, word @ ("true" | "false" | "null" | "exit" | "help")) => format!("did you mean `{word}`?"),
        (_, "nil" | "none") => "did you mean `null`?".to_owned(),
        (_, "quit") => "`exit` or `:quit` leaves the console".to_owned(),
        _ if functions::find(root).is_some() => format!("it is a function: `{root}(…)`"),
        _ => "text takes double quotes; a variable is `var.NAME`, and a local `local.NAME`".to_owned(),
    })
}

impl Scope for Frame<'_> {
    fn lookup(&self, reference: Reference<'_>, root: &Span) -> Result<(Value, usize), Errors> {
        if let Some((_, value)) = self.extras.iter().rev().find(|(name, _)| name == reference.root) {
            return Ok((value.clone(), 0));
        }
        match reference.root {
            "path" | "terraform" | "count" | "each" => {
                Ok((self.context(reference, root).map_err(|error| self.located(error))?, 1))
            }
            "self" => Err(Diagnostic::error(
                Code::Reference,
                "`self` exists only in a resource's postconditions and provisioners",
            )
            .at(root.clone())
            .into()),
            _ => {
                let (value, taken) = self.declared(reference, root)?;
                Ok((if self.each.is_stand_in { Value::dynamic() } else { value }, taken))
            }
        }
    }

    fn function(&self, name: &str, span: &dyn Fn() -> Span) -> Result<Callee, Diagnostic> {
        if let Some((local_name, name)) = name.strip_prefix("provider::").and_then(|rest| rest.split_once("::")) {
            return self.provider_function(local_name, name).map_err(|error| error.at(span()));
        }
        let bare = name.strip_prefix("core::").filter(|bare| !bare.contains(':')).unwrap_or(name);
        let error = match (bare, functions::find(bare)) {
            ("type", _) if !self.is_typed => {
                Diagnostic::error(Code::NotAllowedHere, "`type` works only in an expression typed into the console")
            }
            ("plantimestamp", _) if self.is_typed => {
                Diagnostic::error(Code::NotAllowedHere, "`plantimestamp` works only in a configuration")
                    .hint("put it in a local, and use -plan")
            }
            (_, Some(function)) => return Ok(Callee::BuiltIn(function)),
            _ if span().public_text().is_none() => {
                Diagnostic::error(Code::UnknownFunction, "there is no function of this name")
            }
            _ => functions::not_found(name),
        };
        Err(error.at(span()))
    }

    fn environment(&self) -> Environment<'_> {
        let host = &*self.world.folder.files.host;
        Environment {
            host,
            planned_at: self.world.planned_at,
            folder: Path::new(&self.world.folder.files.base),
            is_planning: self.world.mode != Mode::State,
        }
    }

    fn watch(&self, path: &Path) {
        // The value of a typed expression is not kept, so it cannot go stale.
        if !self.is_typed {
            self.world.folder.files.watch(path);
        }
    }

    fn trace(&self) -> Option<&Trace> {
        self.world.trace.as_ref()
    }
}
