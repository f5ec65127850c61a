//! One plan or one apply: evaluates each block whose needs have succeeded, as Terraform does.

mod failures;

use std::rc::Rc;

use super::gaps::{INSTALL_IT, doubt};
use super::outline::{Item, Node, Outline};
use super::providers::{Providers, State, check_destruction, instances_of};
use crate::config::{Address, Category, Declaration, FullAddress, Repeatable};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::objects::ProviderName;
use crate::resolve::{Evaluation, Frame, Instance, Listener};
use crate::syntax::Block;
use crate::validate::read_provider;
pub use failures::{Checkable, Failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It needs something that has failed, or is outside the targets.
    Left,
    Failed,
    Done,
}

pub struct Walk {
    pub evaluation: Evaluation,
    pub providers: Rc<Providers>,
    /// Of each node of the outline.
    pub progress: Vec<Progress>,
    pub failures: Vec<Failure>,
    /// All else that has gone wrong.
    pub errors: Errors,
    /// The instances of each part, and whether each is overridden.
    instances: Vec<Vec<(Rc<Instance>, bool)>>,
}

impl Walk {
    /// `order` has each node after those that it needs.
    pub fn through(order: &[usize], evaluation: Evaluation, providers: Rc<Providers>) -> Self {
        let outline = providers.cast.outline.clone();
        let (progress, mut instances) =
            (vec![Progress::Left; outline.nodes.len()], vec![Vec::new(); outline.parts.len()]);
        instances[0].push((evaluation.root.clone(), false));
        let mut walk =
            Self { evaluation, providers, progress, failures: Vec::new(), errors: Errors::default(), instances };
        for &node in order {
            if outline.nodes[node].needs.iter().all(|need| walk.progress[*need] == Progress::Done)
                && !walk.errors.is_fatal()
            {
                walk.progress[node] = walk.visit(&outline, &outline.nodes[node]);
            }
        }
        let (failures, errors) = failures::among_findings(&walk.evaluation, &walk.providers.cast.notes);
        walk.failures.extend(failures);
        walk.errors.add(errors);
        // Where instances are unknown, none is known to go.
        if walk.errors.0.is_empty() && !walk.providers.cast.notes.has_doubts() {
            let outcome = walk.check_destructions();
            walk.errors.keep(outcome);
        }
        walk
    }

    /// A module call as a whole is done once all that is wanted of it is.
    pub fn progress_of(&self, node: usize) -> Progress {
        let outline = &self.providers.cast.outline;
        let is_done =
            |need: &usize| outline.is_of(*need, Category::Ephemeral) || self.progress_of(*need) == Progress::Done;
        match &outline.nodes[node] {
            Node { item: Item::Whole, needs, .. } if needs.iter().all(is_done) => Progress::Done,
            _ => self.progress[node],
        }
    }

    /// The state after an apply. What it did not get to stays as it was.
    pub fn state(&self) -> State {
        let after = self.providers.after.borrow();
        let left = self.providers.before.iter().filter(|(address, _)| self.has_left(address));
        let all = left.chain(after.iter().map(|(address, (_, object))| (address, object)));
        all.map(|(address, object)| (address.clone(), object.clone())).collect()
    }

    fn has_left(&self, stored: &FullAddress) -> bool {
        let (outline, options) = (&self.providers.cast.outline, &self.providers.cast.run().options);
        let node = outline.part_at(&stored.module).and_then(|part| outline.declared(part, &stored.address));
        options.only_refreshes || node.map_or(!options.target.is_empty(), |node| self.progress[node] != Progress::Done)
    }

    fn check_destructions(&self) -> Result<(), Diagnostic> {
        let (outline, after) = (&self.providers.cast.outline, self.providers.after.borrow());
        let mut gone = self.providers.before.keys().filter(|old| !after.contains_key(old) && !self.has_left(old));
        gone.try_for_each(|old| {
            match outline
                .part_at(&old.module)
                .and_then(|part| outline.parts[part].module.declarations.get(&old.address))
            {
                Some(Declaration::Resource(block)) => check_destruction(old, block),
                _ => Ok(()),
            }
        })
    }

    fn visit(&mut self, outline: &Outline, Node { part, item, .. }: &Node) -> Progress {
        let (module, mut progress) = (&outline.parts[*part].module, Progress::Done);
        for (instance, is_overridden) in self.instances[*part].clone() {
            let outcome = match item {
                Item::Declared(address) if !is_overridden || address.category == Category::Output => {
                    match &module.declarations[address] {
                        Declaration::Module(call) => {
                            self.call(&instance, call, outline.parts[*part].children.get(&address.name))
                        }
                        declaration => self.declaration(&instance, address, declaration),
                    }
                }
                Item::Block(position) if !is_overridden => self.block(&instance, &module.blocks[*position]),
                _ => Ok(()),
            };
            if let Err(mut errors) = outcome {
                // These come with their addresses among the findings.
                errors.0.retain(|error| !error.is(Code::Validation) && !error.is(Code::Condition));
                self.errors.add(errors);
                progress = Progress::Failed;
            }
        }
        progress
    }

    fn declaration(&self, instance: &Rc<Instance>, address: &Address, declaration: &Declaration) -> Result<(), Errors> {
        let value = self.evaluation.value(instance, address, declaration)?;
        match declaration {
            Declaration::Output(output)
                if instance.path.is_root() && value.deep_marks().sensitive && !output.marks.sensitive =>
            {
                let error = Diagnostic::error(Code::Sensitive, format!("{address} holds a value that is sensitive"));
                Err(error.at(output.span.clone()).hint("if that is meant, add `sensitive = true`").into())
            }
            Declaration::Output(output)
                if output.preconditions.is_empty() && !output.marks.ephemeral && value.is_wholly_known() =>
            {
                self.providers
                    .settled
                    .borrow_mut()
                    .entry(instance.path.clone())
                    .or_default()
                    .push((address.name.clone(), value));
                Ok(())
            }
            Declaration::Resource(block) => {
                if instances_of(&self.providers.after.borrow(), &instance.path, address).next().is_some() {
                    self.providers.cast.notes.made_block(&block.span);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn call(&mut self, parent: &Rc<Instance>, call: &Rc<Repeatable>, part: Option<&usize>) -> Result<(), Errors> {
        let (children, cast) = (self.evaluation.children(parent, call)?, &self.providers.cast);
        for each in children.expansion.instances() {
            cast.notes.made_block(&call.span);
            let is_overridden = cast.module_override(&parent.path.at(&call.address, &each.key)).is_some();
            match part.zip(children.get(&each.key)) {
                Some((part, child)) => self.instances[*part].push((child.clone(), is_overridden)),
                None if is_overridden => {}
                None => {
                    let frame = Frame::new(&self.evaluation, parent).for_instance(each);
                    call.content.arguments.iter().try_for_each(|argument| frame.evaluate(&argument.value).map(drop))?;
                    let reason = format!("{} is not installed", parent.qualify(&call.address));
                    cast.notes.doubt(doubt(reason, &call.span).hint(INSTALL_IT));
                }
            }
        }
        Ok(())
    }

    fn block(&mut self, instance: &Rc<Instance>, block: &Block) -> Result<(), Errors> {
        let (frame, cast) = (Frame::new(&self.evaluation, instance), &self.providers.cast);
        if block.kind == "check" {
            self.failures.extend(failures::of_check(&frame, block, &cast.notes)?);
        } else if !cast.given.contains_key(&ProviderName::of_block(block)) {
            read_provider(&frame, block)?;
        }
        Ok(())
    }
}
