//! What OpenTofu 1.11.5 adds to Terraform's blocks.

use crate::config::layouts as terraform;
use crate::syntax::Layout;
use crate::syntax::Strings::{Literal, Source, Templates};

const fn amending(base: &'static Layout) -> Layout {
    Layout { optional: &[], blocks: &[], base: Some(base), ..*base }
}

pub static FILE: Layout = Layout {
    blocks: &[
        ("terraform", &TERRAFORM),
        ("provider", &PROVIDER),
        ("module", &MODULE),
        ("resource", &RESOURCE),
        ("data", &RESOURCE),
        ("ephemeral", &RESOURCE),
    ],
    ..amending(&terraform::FILE)
};

pub static PROVIDER: Layout = Layout { optional: &[("for_each", Templates)], ..amending(&terraform::PROVIDER) };

static MODULE: Layout = Layout { blocks: &[("lifecycle", &MODULE_LIFECYCLE)], ..amending(&terraform::MODULE) };
static MODULE_LIFECYCLE: Layout = Layout { optional: &[("enabled", Templates)], ..Layout::EMPTY };

static RESOURCE: Layout = Layout { blocks: &[("lifecycle", &LIFECYCLE)], ..amending(&terraform::RESOURCE) };
static LIFECYCLE: Layout = Layout { optional: &[("enabled", Templates)], ..amending(&terraform::LIFECYCLE) };

static TERRAFORM: Layout = Layout {
    blocks: &[("backend", &BACKEND), ("cloud", &SETTINGS), ("encryption", &ENCRYPTION)],
    ..amending(&terraform::TERRAFORM)
};

static SETTINGS: Layout = Layout { other_arguments: Some(Templates), other_blocks: Some(&SETTINGS), ..Layout::EMPTY };
static BACKEND: Layout = Layout { labels: 1, ..SETTINGS };

pub static ENCRYPTION: Layout = Layout {
    blocks: &[
        ("key_provider", &TYPED_SETTINGS),
        ("method", &TYPED_SETTINGS),
        ("state", &ENFORCEABLE_TARGET),
        ("plan", &ENFORCEABLE_TARGET),
        ("remote_state_data_sources", &REMOTE_TARGETS),
    ],
    ..Layout::EMPTY
};

static TYPED_SETTINGS: Layout = Layout { labels: 2, ..SETTINGS };
static TARGET: Layout = Layout { required: &[("method", Source)], blocks: &[("fallback", &TARGET)], ..Layout::EMPTY };
static ENFORCEABLE_TARGET: Layout = Layout { optional: &[("enforced", Literal)], ..TARGET };
static NAMED_TARGET: Layout = Layout { labels: 1, ..TARGET };
static REMOTE_TARGETS: Layout =
    Layout { blocks: &[("default", &TARGET), ("remote_state_data_source", &NAMED_TARGET)], ..Layout::EMPTY };
