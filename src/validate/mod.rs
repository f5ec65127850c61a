//! Evaluates everything, and gathers every error.

mod cautious;

use std::rc::Rc;

use cautious::Cautious;
use foldhash::HashSet;

use crate::config::{Address, Condition, Declaration, Module, Output, Repeatable, Repetition, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::functions;
use crate::resolve::{
    Each, Evaluation, FindingKind, Frame, Instance, Mode, Resource, child_module, complaint, expand, read_free_form,
    variables,
};
use crate::syntax::Block;
use crate::value::{Reason, Text, Trait, Value};

struct Checker<'a> {
    evaluation: &'a Evaluation,
    errors: Errors,
    /// The folders whose files have been searched for what only tfsh accepts.
    searched: HashSet<String>,
    /// The folders that a stand-in instance has been checked for. Another would find the same.
    stood_in: HashSet<String>,
}

/// Checks the whole configuration, under the inputs of this evaluation but as a plan.
pub fn check(evaluation: &Evaluation) -> Result<(), Errors> {
    checking(evaluation, &|checker, root| checker.instance(root))
}

/// Checks one declaration of the root module, and all that it needs.
pub fn check_declaration(evaluation: &Evaluation, address: &Address, declaration: &Declaration) -> Result<(), Errors> {
    checking(evaluation, &|checker, root| checker.declaration(root, address, declaration))
}

fn checking(given: &Evaluation, work: &dyn Fn(&mut Checker, &Rc<Instance>)) -> Result<(), Errors> {
    let run = |evaluation: &Evaluation| {
        let (errors, searched, stood_in) = Default::default();
        let mut checker = Checker { evaluation, errors, searched, stood_in };
        work(&mut checker, &evaluation.root);
        checker.errors
    };
    let evaluation = given.with(|inputs| {
        (inputs.mode, inputs.follows_depends_on, inputs.warnings) = (Mode::Plan, true, Rc::default());
        inputs.objects = inputs.objects.clone().with(Cautious);
    });
    let mut errors = run(&evaluation);
    // An unknown `count` is a mistake only if Terraform could not know it either, so its cause is traced.
    let has_unknown_instances =
        evaluation.findings().iter().any(|found| matches!(found.kind, FindingKind::UnknownInstances(_)));
    if has_unknown_instances && !errors.is_fatal() {
        let traced = evaluation.traced();
        traced.inputs.limits.run(|| run(&traced));
        for finding in traced.findings() {
            let FindingKind::UnknownInstances(value) = &finding.kind else { continue };
            let sources = value.origins(Trait::Unknown).sources();
            if let Some(first) =
                sources.first().filter(|_| sources.iter().all(|way| way[0].reason == Some(Reason::SetByApply)))
            {
                let note = format!("it depends on {}, which is known only after apply", first[0].name);
                errors.add(finding.error.clone().note(note));
            }
        }
    }
    // A check needs no state, so it is no news that one is out of reach.
    let warnings = evaluation.inputs.warnings.take().into_iter().filter(|warning| !warning.is(Code::RemoteState));
    warnings.for_each(|warning| given.inputs.warnings.add(warning));
    errors.or(())
}

impl Checker<'_> {
    fn instance(&mut self, instance: &Rc<Instance>) {
        let module = &instance.module();
        if self.searched.insert(module.folder.clone()) {
            self.extensions(module);
        }
        let mut declarations: Vec<_> = module.declarations.iter().collect();
        declarations.sort_by_cached_key(|(address, declaration)| {
            let span = declaration.span();
            (span.source.name.clone(), span.range.start, *address)
        });
        for (address, declaration) in declarations {
            self.declaration(instance, address, declaration);
        }
        for block in module.blocks.iter() {
            let outcome = self.other_block(&Frame::new(self.evaluation, instance), block);
            self.errors.keep(outcome);
        }
    }

    fn declaration(&mut self, instance: &Rc<Instance>, address: &Address, declaration: &Declaration) {
        if self.errors.is_fatal() {
            return;
        }
        if let Declaration::Module(call) = declaration {
            return self.module_call(instance, call);
        }
        let value = self.errors.keep(self.evaluation.value(instance, address, declaration));
        if let (Declaration::Output(output), Some(value), None) = (declaration, &value, &instance.caller) {
            self.errors.keep(check_root_output(address, output, value));
        }
        if let Declaration::Resource(block) = declaration
            && let Some(resource) = self.errors.keep(Resource::new(Frame::new(self.evaluation, instance), block))
        {
            let frame = &resource.frame;
            let has_instances = match value {
                Some(value) => matches!(block.repetition, Repetition::Once) || value.bare().children().next().is_some(),
                None => expand(frame, block).is_ok(),
            };
            if !has_instances {
                self.errors.keep(resource.planned(&Each::stand_in(&block.repetition)));
            }
            self.errors.keep(check_provisioners(&resource));
        }
    }

    fn module_call(&mut self, parent: &Rc<Instance>, call: &Rc<Repeatable>) {
        let children = self.errors.keep(self.evaluation.children(parent, call));
        let instances = children.iter().flat_map(|children| &children.instances);
        if instances.map(|child| crate::limits::with_stack(|| self.instance(child))).count() > 0 {
            return;
        }
        let (frame, each) = (Frame::new(self.evaluation, parent), Each::stand_in(&call.repetition));
        match child_module(&frame, call) {
            Ok(Some(module)) => {
                let stand_in = parent.child(call, &module, each);
                if self.stood_in.insert(module.folder.clone()) {
                    return self.instance(&stand_in);
                }
                for variable in module.variables() {
                    self.errors.keep(variables::converted(self.evaluation, &stand_in, variable));
                }
            }
            _ => {
                for argument in &call.content.arguments {
                    self.errors.keep(frame.for_instance(&each).evaluate(&argument.value));
                }
            }
        }
    }

    /// The blocks that declare no value.
    fn other_block(&self, frame: &Frame, block: &Block) -> Result<(), Errors> {
        let mut errors = Errors::default();
        match block.kind.as_str() {
            "provider" => return read_free_form(frame, block, &layouts::PROVIDER).map(drop),
            "check" => {
                for assertion in Condition::all(&block.body, "assert") {
                    if let Some(Some(message)) = errors.keep(complaint(frame, &assertion)) {
                        let name = frame.instance.qualify(format_args!("check.{}", block.labels.join(".")));
                        self.evaluation.inputs.warnings.add(
                            Diagnostic::warning(Code::Check, format!("{name} fails: {message}"))
                                .at(assertion.test.span()),
                        );
                    }
                }
            }
            "import" | "action" => {
                let repetition = Repetition::of(&block.body)?;
                let each = Each::stand_in(&repetition);
                for formula in
                    ["count", "for_each", "id", "identity"].iter().filter_map(|name| block.body.formula(name))
                {
                    errors.keep(frame.for_instance(&each).evaluate(formula));
                }
                for config in &block.body.blocks {
                    errors.keep(read_free_form(&frame.for_instance(&each), config, &layouts::NESTED));
                }
            }
            _ => {}
        }
        errors.or(())
    }

    fn extensions(&mut self, module: &Module) {
        self.errors.add(Errors(module.remarks.extensions.clone()));
        for block in module.blocks.iter() {
            for formula in block.body.all_arguments().into_iter().map(|argument| &argument.value) {
                for call in functions::extensions_in(&formula.expr) {
                    let error = Diagnostic::error(
                        Code::NotTerraform,
                        format!("Terraform has no function `{}`; only tfsh does", call.name),
                    );
                    self.errors.add(error.at(formula.source.span(call.name_range)));
                }
            }
        }
    }
}

/// What a child module's output may do, and the root's may not.
fn check_root_output(address: &Address, output: &Output, value: &Value) -> Result<(), Diagnostic> {
    if !output.marks.sensitive && value.deep_marks().sensitive {
        let error = Diagnostic::error(Code::Sensitive, format!("{address} holds a value that is sensitive"));
        return Err(error.at(output.span.clone()).hint("if that is meant, add `sensitive = true`"));
    }
    if output.marks.ephemeral {
        let error = Diagnostic::error(Code::Ephemeral, "an output of the root module cannot be ephemeral");
        return Err(error.at(output.span.clone()));
    }
    Ok(())
}

/// Provisioners and connections give no value, and may refer to the resource that holds them.
fn check_provisioners(resource: &Resource) -> Result<(), Errors> {
    let (each, own) = (Each::stand_in(&resource.block.repetition), [(Text::from("self"), Value::dynamic())]);
    let frame = Frame { extras: &own, ..resource.frame.for_instance(&each) };
    let mut errors = Errors::default();
    for block in resource.block.meta.blocks.iter().filter(|block| block.kind != "lifecycle") {
        errors.keep(read_free_form(&frame, block, &layouts::PROVISIONER));
    }
    errors.or(())
}
