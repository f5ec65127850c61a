//! One plan or one apply: evaluates each block whose needs have succeeded, as Terraform does.

use std::rc::Rc;

use super::gaps::{INSTALL_IT, doubt};
use super::outline::{Item, Node, Outline};
use super::providers::{Providers, State, instances_of, is_protected, kept_from_harm};
use crate::config::{Address, Category, Condition, Declaration, FullAddress, Key, Repeatable, layouts};
use crate::diagnostic::{Code, Diagnostic, Errors};
use crate::resolve::{Evaluation, FindingKind, Frame, Instance, Listener, complaint, read_free_form};
use crate::syntax::Block;
use crate::value::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It needs something that has failed, or is outside the targets.
    Left,
    Failed,
    Done,
}

/// What `expect_failures` can name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Checkable {
    Declared(Address, Key),
    Check(Text),
}

/// A condition that is false.
pub struct Failure {
    pub owner: Checkable,
    pub is_in_root: bool,
    pub error: Diagnostic,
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
        walk.gather_findings();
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
        let (outline, after) = (&self.providers.cast.outline, self.providers.after.borrow());
        let is_left = |address: &FullAddress| {
            let node = outline.part_at(&address.module).and_then(|part| outline.declared(part, &address.address));
            let options = &self.providers.cast.run().options;
            options.only_refreshes
                || node.map_or(!options.target.is_empty(), |node| self.progress[node] != Progress::Done)
        };
        let left = self.providers.before.iter().filter(|(address, _)| is_left(address));
        let all = left.chain(after.iter().map(|(address, (_, object))| (address, object)));
        all.map(|(address, object)| (address.clone(), object.clone())).collect()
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
                let after = self.providers.after.borrow();
                let planned = instances_of(&after, &instance.path, address).count();
                if planned > 0 {
                    self.providers.cast.notes.made_block(&block.span);
                }
                let stored = || instances_of(&self.providers.before, &instance.path, address);
                let gone = stored().find(|(old, _)| !after.contains_key(old));
                gone.filter(|_| is_protected(block)).map_or(Ok(()), |(old, _)| Err(kept_from_harm(old, block).into()))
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
        let (frame, cast, name) = (Frame::new(&self.evaluation, instance), &self.providers.cast, &block.labels[0]);
        if block.kind == "provider" {
            let is_replaced = cast.given.keys().any(|given| given.name == *name);
            return if is_replaced { Ok(()) } else { read_free_form(&frame, block, &layouts::PROVIDER).map(drop) };
        }
        for assertion in Condition::all(&block.body, "assert") {
            let (verdict, span) = (frame.evaluate(&assertion.test)?, assertion.test.span());
            let fault = match complaint(&frame, &assertion)? {
                Some(message) => format!("fails: {message}"),
                None if verdict.is_known() || cast.notes.is_in_doubt(&verdict, "this condition", &span) => continue,
                None => "is not known until an apply".to_owned(),
            };
            let error =
                Diagnostic::error(Code::Check, format!("{} {fault}", instance.qualify(format_args!("check.{name}"))))
                    .at(span);
            self.failures.push(Failure {
                owner: Checkable::Check(name.clone()),
                is_in_root: instance.path.is_root(),
                error,
            });
        }
        Ok(())
    }

    fn gather_findings(&mut self) {
        for finding in self.evaluation.findings() {
            let (address, error) = (&finding.address, finding.error.clone());
            match &finding.kind {
                FindingKind::FailedCondition => {
                    let owner = Checkable::Declared(address.address.clone(), address.key.clone());
                    self.failures.push(Failure { owner, is_in_root: address.module.is_root(), error });
                }
                FindingKind::UnknownInstances(value) => {
                    let subject = format!("the number of instances of {address}");
                    if !error.span().is_some_and(|span| self.providers.cast.notes.is_in_doubt(value, &subject, span)) {
                        self.errors.add(error);
                    }
                }
            }
        }
    }
}
