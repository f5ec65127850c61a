//! Every block of a Terraform 1.15.5 configuration, and what it may hold.

use crate::syntax::Layout;
use crate::syntax::Strings::{Literal, Source, Templates};

pub static FILE: Layout = Layout {
    blocks: &[
        ("terraform", &TERRAFORM),
        ("provider", &PROVIDER),
        ("variable", &VARIABLE),
        ("locals", &ARGUMENTS),
        ("output", &OUTPUT),
        ("module", &MODULE),
        ("resource", &RESOURCE),
        ("data", &RESOURCE),
        ("ephemeral", &RESOURCE),
        ("action", &ACTION),
        ("moved", &MOVED),
        ("removed", &REMOVED),
        ("import", &IMPORT),
        ("check", &CHECK),
    ],
    ..Layout::EMPTY
};

pub static VALUES_FILE: Layout = Layout { other_arguments: Some(Literal), ..Layout::EMPTY };

pub static ARGUMENTS: Layout = Layout { other_arguments: Some(Templates), ..Layout::EMPTY };

/// A block whose content a provider defines.
pub static NESTED: Layout = Layout {
    blocks: &[("dynamic", &DYNAMIC)],
    other_arguments: Some(Templates),
    other_blocks: Some(&NESTED),
    ..Layout::EMPTY
};

static DYNAMIC: Layout = Layout {
    labels: 1,
    required: &[("for_each", Templates)],
    optional: &[("iterator", Source), ("labels", Templates)],
    blocks: &[("content", &NESTED)],
    ..Layout::EMPTY
};

static SETTINGS: Layout = Layout { other_arguments: Some(Literal), other_blocks: Some(&SETTINGS), ..Layout::EMPTY };
static NAMED_SETTINGS: Layout = Layout { labels: 1, ..SETTINGS };

pub(super) static TERRAFORM: Layout = Layout {
    optional: &[("required_version", Literal), ("experiments", Source), ("language", Source)],
    blocks: &[
        ("required_providers", &VALUES_FILE),
        ("backend", &NAMED_SETTINGS),
        ("cloud", &SETTINGS),
        ("provider_meta", &NAMED_SETTINGS),
        ("state_store", &NAMED_SETTINGS),
    ],
    ..Layout::EMPTY
};

pub static PROVIDER: Layout = Layout { labels: 1, optional: &[("alias", Literal), ("version", Literal)], ..NESTED };

pub static CONDITION: Layout =
    Layout { required: &[("condition", Templates), ("error_message", Templates)], ..Layout::EMPTY };

pub static VARIABLE: Layout = Layout {
    labels: 1,
    optional: &[
        ("type", Source),
        ("default", Literal),
        ("description", Literal),
        ("sensitive", Literal),
        ("ephemeral", Literal),
        ("nullable", Literal),
        ("const", Literal),
        ("deprecated", Literal),
    ],
    blocks: &[("validation", &CONDITION)],
    ..Layout::EMPTY
};

static OUTPUT: Layout = Layout {
    labels: 1,
    required: &[("value", Templates)],
    optional: &[
        ("type", Source),
        ("description", Literal),
        ("sensitive", Literal),
        ("ephemeral", Literal),
        ("deprecated", Literal),
        ("depends_on", Source),
    ],
    blocks: &[("precondition", &CONDITION)],
    ..Layout::EMPTY
};

pub static MODULE: Layout = Layout {
    labels: 1,
    required: &[("source", Templates)],
    optional: &[
        ("version", Templates),
        ("count", Templates),
        ("for_each", Templates),
        ("depends_on", Source),
        ("providers", Source),
        ("ignore_nested_deprecations", Literal),
    ],
    blocks: &[("_", &ARGUMENTS)],
    ..ARGUMENTS
};

pub static RESOURCE: Layout = Layout {
    labels: 2,
    optional: &[("count", Templates), ("for_each", Templates), ("provider", Source), ("depends_on", Source)],
    blocks: &[
        ("lifecycle", &LIFECYCLE),
        ("connection", &NESTED),
        ("provisioner", &PROVISIONER),
        ("dynamic", &DYNAMIC),
        ("_", &NESTED),
    ],
    ..NESTED
};

pub(super) static LIFECYCLE: Layout = Layout {
    optional: &[
        ("create_before_destroy", Literal),
        ("prevent_destroy", Literal),
        ("destroy", Literal),
        ("ignore_changes", Source),
        ("replace_triggered_by", Source),
    ],
    blocks: &[("precondition", &CONDITION), ("postcondition", &CONDITION), ("action_trigger", &ACTION_TRIGGER)],
    ..Layout::EMPTY
};

static ACTION_TRIGGER: Layout = Layout {
    required: &[("events", Source), ("actions", Source)],
    optional: &[("condition", Templates)],
    ..Layout::EMPTY
};

pub static PROVISIONER: Layout = Layout {
    labels: 1,
    optional: &[("when", Source), ("on_failure", Source)],
    blocks: &[("connection", &NESTED), ("dynamic", &DYNAMIC)],
    ..NESTED
};

static ACTION: Layout = Layout {
    labels: 2,
    optional: &[("count", Templates), ("for_each", Templates), ("provider", Source)],
    blocks: &[("config", &NESTED)],
    ..Layout::EMPTY
};

static MOVED: Layout = Layout { required: &[("from", Source), ("to", Source)], ..Layout::EMPTY };

static REMOVED: Layout = Layout {
    required: &[("from", Source)],
    blocks: &[("lifecycle", &LIFECYCLE), ("connection", &NESTED), ("provisioner", &PROVISIONER)],
    ..Layout::EMPTY
};

static IMPORT: Layout = Layout {
    required: &[("to", Source)],
    optional: &[("id", Templates), ("identity", Templates), ("for_each", Templates), ("provider", Source)],
    ..Layout::EMPTY
};

static CHECK: Layout = Layout { labels: 1, blocks: &[("data", &RESOURCE), ("assert", &CONDITION)], ..Layout::EMPTY };
