//! Evaluates everything, and gathers every error.

use std::rc::Rc;

use foldhash::HashSet;

use super::calls::instantiate;
use super::expansion::Each;
use super::provenance::SET_BY_APPLY;
use super::resources::Resource;
use super::{Frame, Instance, World};
use crate::config::{Address, Condition, Declaration, Module, Repeatable, Repetition, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::functions;
use crate::syntax::Block;
use crate::value::Trait;

struct Checker<'a> {
    world: &'a World,
    errors: Errors,
    /// The folders whose files have been searched for what only tfsh accepts.
    searched: HashSet<String>,
    /// The folders that a stand-in instance has been checked for. Another would find the same.
    stood_in: HashSet<String>,
}

impl World {
    /// Checks the whole configuration. The world must be in `Check` mode.
    pub fn check(&self) -> Result<(), Errors> {
        self.checking(&|checker, root| checker.instance(root))
    }

    /// Checks one declaration of the root module, and all that it needs.
    pub fn check_declaration(&self, address: &Address, declaration: &Declaration) -> Result<(), Errors> {
        self.checking(&|checker, root| checker.declaration(root, address, declaration))
    }

    fn checking(&self, work: &dyn Fn(&mut Checker, &Rc<Instance>)) -> Result<(), Errors> {
        let run = |world: &World| {
            let mut checker = Checker {
                world,
                errors: Errors::default(),
                searched: HashSet::default(),
                stood_in: HashSet::default(),
            };
            work(&mut checker, &world.root);
            checker.errors
        };
        let mut errors = run(self);
        // An unknown `count` is a mistake only if Terraform could not know it either, so its cause is traced.
        if !self.undecided.borrow().is_empty() && !errors.is_fatal() {
            let traced = self.traced();
            run(&traced);
            for (value, error) in traced.undecided.take() {
                let sources = value.origins(Trait::Unknown).sources();
                let is_set_by_apply =
                    |path: &Vec<Rc<crate::value::Origin>>| path[0].reason.as_deref() == Some(SET_BY_APPLY);
                if let Some(first) = sources.first().filter(|_| sources.iter().all(is_set_by_apply)) {
                    errors.add(error.note(format!("it depends on {}, which is known only after apply", first[0].name)));
                }
            }
        }
        errors.or(())
    }
}

impl Checker<'_> {
    fn instance(&mut self, instance: &Rc<Instance>) {
        let module = &instance.module;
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
            let outcome = self.other_block(&Frame::new(self.world, instance), block);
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
        let value = self.errors.keep(self.world.value(instance, address, declaration));
        if let Declaration::Resource(block) = declaration
            && let Some(resource) = self.errors.keep(Resource::new(Frame::new(self.world, instance), block))
        {
            let frame = &resource.frame;
            let has_instances = match value {
                Some(value) => matches!(block.repetition, Repetition::Once) || value.bare().children().next().is_some(),
                None => frame.expand(&block.repetition, address).is_ok(),
            };
            if !has_instances {
                self.errors.keep(resource.instance(&Each::stand_in(&block.repetition)));
            }
            self.errors.keep(resource.check_provisioners());
        }
    }

    fn module_call(&mut self, parent: &Rc<Instance>, call: &Rc<Repeatable>) {
        let children = self.errors.keep(self.world.children(parent, call));
        let instances = children.iter().flat_map(|children| children.instances.iter().flatten());
        if instances.map(|(_, child)| crate::limits::with_stack(|| self.instance(child))).count() > 0 {
            return;
        }
        let (frame, each) = (Frame::new(self.world, parent), Each::stand_in(&call.repetition));
        match frame.child_module(call) {
            Ok(Some(module)) => {
                let stand_in = instantiate(parent, call, &module, each);
                if self.stood_in.insert(module.folder.clone()) {
                    return self.instance(&stand_in);
                }
                for variable in module.variables() {
                    self.errors.keep(self.world.converted_variable(&stand_in, variable));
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
            "provider" => return frame.check_free_form(block, &layouts::PROVIDER),
            "check" => {
                for assertion in Condition::all(&block.body, "assert") {
                    if let Some(Some(message)) = errors.keep(frame.complaint(&assertion)) {
                        let name = frame.instance.qualify(format_args!("check.{}", block.labels.join(".")));
                        self.world.folder.warn(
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
                    errors.keep(frame.for_instance(&each).check_free_form(config, &layouts::NESTED));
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
