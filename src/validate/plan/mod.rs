//! Evaluates every instance of everything, as a plan does.

mod actions;
mod cautious;
mod checks;
pub mod dropped;
mod existing;
mod moves;
mod triggers;
mod undecided;

use std::rc::Rc;

use cautious::Cautious;
pub use moves::check_declared;

use super::actions::Action;
use super::outputs::check_root_output;
use super::tofu;
use super::tree::in_written_order;
use super::unknowns::check_import;
use super::written::{Outcome, primary_blocks};
use crate::config::{Address, Declaration, Repeatable};
use crate::diagnostic::Errors;
use crate::resolve::{Evaluation, Frame, Instance, Mode};
use crate::syntax::Block;

pub struct Planner<'a> {
    evaluation: &'a Evaluation,
    /// The `provider` blocks that are in use, each with the folder of its module.
    providers: &'a [(String, Block)],
    moved: moves::Ends,
    errors: Errors,
}

/// Runs `work` on the root module, in an evaluation that is like the given one but plans.
pub fn run(given: &Evaluation, providers: &[(String, Block)], work: &dyn Fn(&mut Planner, &Rc<Instance>)) -> Errors {
    let run = |evaluation: &Evaluation| {
        let mut planner = Planner { evaluation, providers, moved: moves::Ends::default(), errors: Errors::default() };
        work(&mut planner, &evaluation.root);
        planner.errors
    };
    let evaluation = given.with(|inputs| {
        inputs.mode = Mode::Plan;
        inputs.objects = inputs.objects.clone().with(Cautious);
    });
    let mut errors = run(&evaluation);
    if !errors.is_fatal() {
        errors.add_new_places(undecided::errors(&evaluation, &|traced| drop(run(traced))));
    }
    errors
}

impl Planner<'_> {
    pub fn instance(&mut self, instance: &Rc<Instance>) {
        let (module, frame) = (&instance.module(), &Frame::new(self.evaluation, instance));
        for (address, declaration) in in_written_order(module) {
            self.declaration(instance, address, declaration);
        }
        if self.errors.is_fatal() {
            return;
        }
        for (_, provider) in self.providers.iter().filter(|(folder, _)| *folder == module.folder) {
            self.errors.keep(tofu::read_provider(frame, provider));
        }
        primary_blocks(module, "check").for_each(|check| self.keep(checks::run(frame, check)));
        for action in Action::all(module, &mut Errors::default()) {
            self.keep(actions::check_action(frame, &action));
        }
        self.moved.check(self.evaluation, instance, &mut self.errors);
        if instance.path.is_root() {
            for (import, to) in
                primary_blocks(module, "import").filter_map(|block| Some((block, block.body.formula("to")?)))
            {
                self.keep(check_import(frame, import, to));
            }
            self.keep(existing::check_existing(self.evaluation));
        }
    }

    pub fn declaration(&mut self, instance: &Rc<Instance>, address: &Address, declaration: &Declaration) {
        if self.errors.is_fatal() || checks::declares(&instance.module(), address) {
            return;
        }
        if let Declaration::Module(block) | Declaration::Resource(block) = declaration
            && let Err(errors) = tofu::check_provider_keys(&Frame::new(self.evaluation, instance), block)
        {
            self.errors.add_new_places(errors);
        }
        if let Declaration::Module(call) = declaration {
            return self.module_call(instance, call);
        }
        match (self.evaluation.value(instance, address, declaration), declaration, &instance.caller) {
            (Ok(value), Declaration::Output(output), None) => {
                self.errors.keep(check_root_output(address, output, &value));
            }
            (Ok(_), Declaration::Resource(block), _) => {
                let frame = &Frame::new(self.evaluation, instance);
                let outcome = actions::check_triggers(frame, block).and(triggers::check(frame, block));
                self.keep(outcome);
            }
            (Ok(_), ..) => {}
            (Err(errors), ..) => self.errors.add_new_places(errors),
        }
    }

    fn module_call(&mut self, parent: &Rc<Instance>, call: &Rc<Repeatable>) {
        let children = match self.evaluation.children(parent, call) {
            Ok(children) => children,
            Err(errors) => return self.errors.add_new_places(errors),
        };
        if let Some(first) = children.instances.first() {
            dropped::warn(self.evaluation, first);
        }
        // The instances of one call report a shared mistake once, but each call reports its own.
        let earlier = std::mem::take(&mut self.errors);
        let mut of_call = Errors::default();
        for child in &children.instances {
            if !of_call.is_fatal() {
                crate::limits::with_stack(|| self.instance(child));
                of_call.add_new_places(std::mem::take(&mut self.errors));
            }
        }
        self.errors = earlier;
        self.errors.add(of_call);
        // No variable reads the arguments of a module that is not installed.
        for each in children.expansion.instances().iter().filter(|_| children.module.is_none()) {
            let frame = Frame::new(self.evaluation, parent).for_instance(each);
            let outcomes = call.content.arguments.iter().map(|argument| frame.evaluate(&argument.value));
            outcomes.filter_map(Result::err).for_each(|errors| self.errors.add_new_places(errors));
        }
    }

    fn keep(&mut self, outcome: Outcome) {
        outcome.unwrap_or_else(|errors| self.errors.add_new_places(errors));
    }
}
