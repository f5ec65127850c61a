//! What is known of a folder's secrets, which outlasts every reading of it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::config::Variable;
use crate::diagnostic::{Code, Diagnostic, Warnings};
use crate::value::{Marks, Text};

#[derive(Default)]
pub struct Secrets {
    variables: RefCell<BTreeMap<Text, Remembered>>,
    children: RefCell<BTreeMap<String, Rc<Secrets>>>,
    /// A provider's schema is in use, and may mark any argument of a resource.
    pub has_schema: Cell<bool>,
}

/// How a variable has been marked.
#[derive(Clone, Copy, Default)]
pub struct Remembered {
    is_sensitive: bool,
    is_ephemeral: bool,
    is_from_file: bool,
}

impl Secrets {
    /// Those of the module in a folder, which is these for the root module.
    pub fn of_module(self: &Rc<Self>, folder: &str) -> Rc<Self> {
        if folder == "." {
            return self.clone();
        }
        let new = || Rc::new(Self { has_schema: self.has_schema.clone(), ..Self::default() });
        self.children.borrow_mut().entry(folder.to_owned()).or_insert_with(new).clone()
    }

    /// Whether the variable of this name is secret.
    pub fn holds(&self, name: &str) -> bool {
        self.variables.borrow().contains_key(name)
    }

    pub fn names(&self) -> Vec<Text> {
        self.variables.borrow().keys().cloned().collect()
    }

    pub(super) fn learn_from_file(&self, name: &str, [is_sensitive, is_ephemeral]: [bool; 2]) {
        let mut known = self.remembered(name);
        known.is_sensitive |= is_sensitive;
        known.is_ephemeral |= is_ephemeral;
        self.remember(name, Remembered { is_from_file: true, ..known });
    }

    /// The declaration with each mark that its variable has had, but for those that it sets to `false`.
    /// `None` if it needs no more.
    pub fn kept(&self, variable: &Variable, warnings: &Warnings) -> Option<Variable> {
        let (mut known, Marks { sensitive, ephemeral, .. }) = (self.remembered(&variable.name), &variable.refused);
        known.is_sensitive = variable.is_sensitive || (known.is_sensitive && !sensitive);
        known.is_ephemeral = variable.is_ephemeral || (known.is_ephemeral && !ephemeral);
        self.remember(&variable.name, known);
        let Remembered { is_sensitive, is_ephemeral, .. } = known;
        if (is_sensitive, is_ephemeral) == (variable.is_sensitive, variable.is_ephemeral) {
            return None;
        }
        // Terraform would take a block at its word. A short declaration has no way to give a mark.
        if !variable.span.text().starts_with("var.") {
            let mark = if is_sensitive == variable.is_sensitive { "ephemeral" } else { "sensitive" };
            let summary = format!("var.{} has been {mark}, and so it stays", variable.name);
            warnings.add(
                Diagnostic::warning(Code::Sensitive, summary).hint(format!("to end that, write `{mark} = false`")),
            );
        }
        Some(Variable { is_sensitive, is_ephemeral, ..variable.clone() })
    }

    /// The session has taken its declaration back, and no other stands.
    pub fn unset(&self, name: &str) {
        if !self.remembered(name).is_from_file {
            self.remember(name, Remembered::default());
        }
    }

    pub fn remembered(&self, name: &str) -> Remembered {
        self.variables.borrow().get(name).copied().unwrap_or_default()
    }

    pub fn remember(&self, name: &str, known: Remembered) {
        let mut variables = self.variables.borrow_mut();
        if known.is_sensitive || known.is_ephemeral {
            variables.insert(name.into(), known);
        } else {
            variables.remove(name);
        }
    }
}
