//! Finds the module that a call names.

use std::rc::Rc;

use super::early;
use super::frame::Frame;
use crate::config::{Module, Repeatable, join};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::value::convert::convert;
use crate::value::text::quoted;
use crate::value::{Text, Type, Value};
use crate::{limits, secrecy};

/// The module that a call names, once its arguments are seen to fit. `None` if it is not installed.
pub fn child_module(frame: &Frame, call: &Repeatable) -> Result<Option<Rc<Module>>, Errors> {
    let (source, version) =
        (text_setting(frame, call, "source")?.unwrap_or_default(), text_setting(frame, call, "version")?);
    let (evaluation, name) = (frame.evaluation, frame.instance.qualify(&call.address));
    let configuration = &evaluation.inputs.configuration;
    let watch = |name: &str| evaluation.watch(&configuration.files.base.join(name));
    let at = |argument: &str| call.meta.formula(argument).map_or_else(|| call.span.clone(), |formula| formula.span());
    let ancestors = || std::iter::successors(Some(frame.instance.clone()), |instance| instance.parent());
    let folder = if ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start)) {
        if version.is_some() {
            return Err(Diagnostic::error(Code::ModuleSource, "a module from a local folder has no `version`")
                .at(at("version"))
                .into());
        }
        let written = join(&frame.instance.module().folder, &source);
        watch(&written);
        configuration.files.without_links(&written)
    } else {
        if !source.contains(['.', ':']) && !source.starts_with('/') && source.split('/').count() < 3 {
            let error = Diagnostic::error(Code::ModuleSource, format!("{} is not a module's source", quoted(&source)))
                .at(at("source"));
            return Err(error
                .hint(format!("a local folder starts with `./`: {}", quoted(&format!("./{source}"))))
                .into());
        }
        let earlier = frame.instance.path.0.iter().map(|(name, _)| name);
        let names: Vec<&str> = earlier.chain([&call.address.name]).map(Text::as_str).collect();
        let key = names.join(".");
        watch(&configuration.manifest());
        let Some(folder) = configuration.installed_folder(&key, &source, version.as_deref())? else {
            let name = names.iter().map(|name| format!("module.{name}")).collect::<Vec<_>>().join(".");
            let warning =
                Diagnostic::warning(Code::ModuleNotInstalled, format!("{name} is not installed, so it is unknown"));
            evaluation.inputs.warnings.add(
                warning
                    .at(at("source"))
                    .hint("run `terraform init` to download it, or name a checkout with -module SOURCE=FOLDER"),
            );
            return Ok(None);
        };
        folder
    };
    let module = configuration.module(&folder).map_err(|errors| {
        secrecy::in_call_of_broken_module(call, &configuration.files.secrets.of_module(&folder));
        errors.map(|error| error.or_at(at("source")))
    })?;
    if ancestors().any(|ancestor| ancestor.module().real_path == module.real_path) {
        let summary = format!("{name} calls a module that it is inside, which passes any limit of nesting");
        return Err(Diagnostic::fatal(Code::Limit, summary).at(at("source")).into());
    }
    [&folder].into_iter().chain(&module.files).for_each(|name| watch(name));
    module.remarks.warnings.iter().for_each(|warning| evaluation.inputs.warnings.add(warning.clone()));
    check_arguments(call, &name, &module)?;
    Ok(Some(module))
}

/// `None` if it is absent, or a null `version`.
fn text_setting(frame: &Frame, call: &Repeatable, name: &str) -> Result<Option<Text>, Errors> {
    let Some(formula) = call.meta.formula(name) else { return Ok(None) };
    let value = early::value(frame, formula, name, Code::ModuleSource)?;
    match convert(&value, &Type::String).unwrap_or(value) {
        Value::String(text) => Ok(Some(text)),
        Value::Null(_) if name == "version" => Ok(None),
        other => {
            let found = if other.is_marked() { other.marks().adjective().to_owned() } else { other.phrase() };
            let summary = format!("`{name}` needs a plain string, but this is {found}");
            Err(Diagnostic::error(Code::ModuleSource, summary).at(formula.span()).into())
        }
    }
}

fn check_arguments(call: &Repeatable, name: &str, module: &Module) -> Result<(), Errors> {
    let mut errors = Errors::default();
    secrecy::in_module_call(call, module);
    for argument in call.content.arguments.iter().filter(|argument| module.variable(&argument.name).is_none()) {
        let error =
            Diagnostic::error(Code::UnexpectedArgument, format!("{name} has no variable {}", quoted(&argument.name)));
        let compared = limits::afford_hint(module.declarations.len()).then(|| module.variables());
        let names = compared.into_iter().flatten().map(|variable| variable.name.as_str());
        errors.add(error.at(argument.name_span()).suggest("", &argument.name, names));
    }
    for variable in module.variables().filter(|v| v.default.is_none() && call.argument(&v.name).is_none()) {
        let error = Diagnostic::error(Code::MissingArgument, format!("{name} needs the argument `{}`", variable.name))
            .at(call.span.clone());
        errors.add(error.label(variable.span.clone(), "declared here, with no default"));
    }
    errors.or(())
}
