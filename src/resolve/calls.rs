//! Module calls: finding the child, making its instances, and reading their outputs.

use std::rc::Rc;

use super::expansion::{Each, gather};
use super::{Caller, Frame, Instance, World};
use crate::config::{Address, Category, Declaration, Key, Module, Repeatable, Repetition, join};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::limits;
use crate::syntax::{Access, Expr, Reference};
use crate::value::text::quoted;
use crate::value::{Text, Trait, Type, Value};

pub(super) struct Children {
    /// `None` if it is not installed.
    pub module: Option<Rc<Module>>,
    /// In the order of their keys. `None` if they are not known.
    pub instances: Option<Vec<(Key, Rc<Instance>)>>,
}

impl Children {
    pub fn get(&self, key: &Key) -> Option<&Rc<Instance>> {
        let instances = self.instances.as_ref()?;
        instances.binary_search_by(|(other, _)| other.cmp(key)).ok().map(|at| &instances[at].1)
    }
}

impl World {
    pub(super) fn children(&self, parent: &Rc<Instance>, call: &Rc<Repeatable>) -> Result<Rc<Children>, Errors> {
        parent.children.get_or_compute(self, parent, &call.address, || {
            limits::spend(limits::STEPS_PER_MODULE_CALL)
                .map_err(|limit| Diagnostic::from(limit).at(call.span.clone()))?;
            let frame = Frame::new(self, parent);
            let module = frame.child_module(call)?;
            frame.resolve_ordering(call.meta.formula("depends_on"))?;
            let expansion = frame.expand(&call.repetition, &call.address)?;
            frame.admit(usize::from(matches!(call.repetition, Repetition::Once)), &call.span)?;
            let instances = module.as_ref().zip(expansion).map(|(module, expansion)| {
                expansion
                    .iter()
                    .map(|each| (each.key.clone(), instantiate(parent, call, module, each.clone())))
                    .collect()
            });
            Ok(Rc::new(Children { module, instances }))
        })
    }

    /// The whole call: an object of outputs, or a collection of those.
    pub(super) fn module_call(&self, parent: &Rc<Instance>, call: &Rc<Repeatable>) -> Result<Value, Errors> {
        let children = self.children(parent, call)?;
        let (Some(module), Some(instances)) = (&children.module, &children.instances) else {
            return Ok(self.due_to(Value::dynamic(), Trait::Unknown, &call.span, || {
                (parent.qualify(&call.address), "is not installed\nrun `terraform init`".to_owned())
            }));
        };
        let outputs = module.all(Category::Output);
        let mut values = Vec::with_capacity(instances.len());
        for (key, instance) in instances {
            let all = outputs
                .iter()
                .map(|(address, output)| Ok((address.name.clone(), self.value(instance, address, output)?)));
            values.push((key.clone(), Value::object(all.collect::<Result<Vec<_>, Errors>>()?)));
        }
        let whole = gather(&call.repetition, values)?;
        let declared_types = outputs.iter().map(|(address, output)| match output {
            Declaration::Output(output) if !output.ty.has_any() => {
                Some((address.name.clone(), output.ty.without_optional()))
            }
            _ => None,
        });
        Ok(match (declared_types.collect::<Option<Vec<_>>>().map(Type::object), &call.repetition) {
            (Some(element), Repetition::Count(_)) => Value::list(element, whole.children().cloned()),
            (Some(element), Repetition::ForEach(_)) => {
                Value::map(element, whole.entries().unwrap_or_default().to_vec())
            }
            _ => whole,
        })
    }
}

pub(super) fn instantiate(
    parent: &Rc<Instance>,
    call: &Rc<Repeatable>,
    module: &Rc<Module>,
    each: Each,
) -> Rc<Instance> {
    let address = parent.qualify(format_args!("{}{}", call.address, each.key));
    Instance::new(
        module.clone(),
        address.into(),
        Some(Caller { parent: Rc::downgrade(parent), call: call.clone(), each }),
    )
}

impl Frame<'_> {
    /// A reference that names one output needs only that one, so an output may feed its own module's input.
    #[inline(never)]
    pub(super) fn module_reference(
        &self,
        call: &Rc<Repeatable>,
        reference: Reference<'_>,
    ) -> Result<(Value, usize), Errors> {
        let children = self.world.children(self.instance, call)?;
        let (key, position) = match call.repetition {
            Repetition::Once => (Some(Key::Single), 1),
            _ => (reference.steps.get(1).and_then(Access::literal_key).and_then(Key::of), 2),
        };
        if let (Some(instance), Some(name)) = (key.and_then(|key| children.get(&key)), reference.part(position)) {
            let address = Address::new(Category::Output, name.clone());
            return Ok(match instance.module.declarations.get(&address) {
                Some(output) => (self.world.value(instance, &address, output)?, position + 1),
                // The names alone give the error, which `try` may catch.
                None => {
                    let outputs = instance.module.all(Category::Output).into_iter();
                    (Value::object(outputs.map(|(output, _)| (output.name.clone(), Value::NULL))), position)
                }
            });
        }
        Ok((self.world.value(self.instance, &call.address, &Declaration::Module(call.clone()))?, 1))
    }

    /// The module that a call names, once its arguments are seen to fit. `None` if it is not installed.
    pub(super) fn child_module(&self, call: &Repeatable) -> Result<Option<Rc<Module>>, Errors> {
        let (source, version) =
            (self.text_setting(call, "source")?.unwrap_or_default(), self.text_setting(call, "version")?);
        let name = self.instance.qualify(&call.address);
        let at =
            |argument: &str| call.meta.formula(argument).map_or_else(|| call.span.clone(), |formula| formula.span());
        let ancestors = || std::iter::successors(Some(self.instance.clone()), |instance| instance.parent());
        let folder = if ["./", "../", ".\\", "..\\"].iter().any(|start| source.starts_with(start)) {
            if version.is_some() {
                return Err(Diagnostic::error(Code::ModuleSource, "a module from a local folder has no `version`")
                    .at(at("version"))
                    .into());
            }
            join(&self.instance.module.folder, &source)
        } else {
            if !source.contains(['.', ':']) && !source.starts_with('/') && source.split('/').count() < 3 {
                let error =
                    Diagnostic::error(Code::ModuleSource, format!("{} is not a module's source", quoted(&source)))
                        .at(at("source"));
                return Err(error
                    .hint(format!("a local folder starts with `./`: {}", quoted(&format!("./{source}"))))
                    .into());
            }
            let mut names: Vec<Text> =
                ancestors().filter_map(|up| Some(up.caller.as_ref()?.call.address.name.clone())).collect();
            names.reverse();
            names.push(call.address.name.clone());
            let key = names.join(".");
            let Some(folder) = self.world.folder.installed_folder(&key, &source, version.as_deref())? else {
                let name = names.iter().map(|name| format!("module.{name}")).collect::<Vec<_>>().join(".");
                let warning =
                    Diagnostic::warning(Code::ModuleNotInstalled, format!("{name} is not installed, so it is unknown"));
                self.world.folder.warn(warning.at(at("source")).hint("run `terraform init` to download it"));
                return Ok(None);
            };
            folder
        };
        let module =
            self.world.folder.module(&folder).map_err(|errors| errors.map(|error| error.or_at(at("source"))))?;
        if ancestors().any(|ancestor| ancestor.module.real_path == module.real_path) {
            let summary = format!("{name} calls a module that it is inside, which passes any limit of nesting");
            return Err(Diagnostic::fatal(Code::Limit, summary).at(at("source")).into());
        }
        check_arguments(call, &name, &module)?;
        Ok(Some(module))
    }

    fn text_setting(&self, call: &Repeatable, name: &str) -> Result<Option<Text>, Errors> {
        let Some(formula) = call.meta.formula(name) else { return Ok(None) };
        let variables = formula.expr.references().into_iter().filter(|reference| reference.root == "var");
        if let Some(variable) =
            variables.filter_map(|found| self.instance.module.variable(found.part(0)?)).find(|found| !found.is_const)
        {
            let error = Diagnostic::error(
                Code::ModuleSource,
                format!("`{name}` can use var.{} only if it is const", variable.name),
            );
            return Err(error.at(formula.span()).hint("declare it with `const = true`").into());
        }
        match self.evaluate(formula)? {
            Value::String(text) => Ok(Some(text)),
            other => {
                let found = if other.is_known() && !other.is_marked() { other.phrase() } else { other.brief() };
                Err(Diagnostic::error(
                    Code::ModuleSource,
                    format!("`{name}` needs a known string, but this is {found}"),
                )
                .at(formula.span())
                .into())
            }
        }
    }
}

/// A bare word does not: it may be a secret that lacks its quotes.
fn names_a_value(expr: &Expr) -> bool {
    expr.is_reference() && expr.name().is_none()
}

fn check_arguments(call: &Repeatable, name: &str, module: &Module) -> Result<(), Errors> {
    let mut errors = Errors::default();
    for argument in &call.content.arguments {
        match module.variable(&argument.name) {
            Some(variable) if variable.is_secret() && !names_a_value(&argument.value.expr) => {
                argument.value.span().conceal()
            }
            Some(_) => {}
            None => {
                // It may be a sensitive variable's name, misspelt.
                if module.variables().any(|variable| variable.is_secret()) {
                    argument.value.span().conceal();
                }
                let error = Diagnostic::error(
                    Code::UnexpectedArgument,
                    format!("{name} has no variable {}", quoted(&argument.name)),
                )
                .at(argument.name_span());
                errors.add(error.suggest(
                    "",
                    &argument.name,
                    module.variables().map(|variable| variable.name.as_str()),
                ));
            }
        }
    }
    for variable in module.variables().filter(|v| v.default.is_none() && call.content.argument(&v.name).is_none()) {
        let error = Diagnostic::error(Code::MissingArgument, format!("{name} needs the argument `{}`", variable.name))
            .at(call.span.clone());
        errors.add(error.label(variable.span.clone(), "declared here, with no default"));
    }
    errors.or(())
}
