//! Every block of a test file, and what it may hold.

use crate::config::layouts::{ARGUMENTS, CONDITION, PROVIDER, VARIABLE};
use crate::objects::mocks::{BY_ADDRESS, BY_TYPE, OF_MODULE};
use crate::syntax::Layout;
use crate::syntax::Strings::{Literal, Source};

pub static TEST_FILE: Layout = Layout {
    blocks: &[
        ("test", &TEST),
        ("run", &RUN),
        ("variable", &VARIABLE),
        ("variables", &ARGUMENTS),
        ("provider", &PROVIDER),
        ("mock_provider", &MOCK_PROVIDER),
        ("override_resource", &BY_ADDRESS),
        ("override_data", &BY_ADDRESS),
        ("override_module", &OF_MODULE),
    ],
    ..Layout::EMPTY
};

/// A file in the `source` folder of a `mock_provider`.
pub static MOCK_FILE: Layout = Layout {
    blocks: &[
        ("mock_resource", &BY_TYPE),
        ("mock_data", &BY_TYPE),
        ("override_resource", &BY_ADDRESS),
        ("override_data", &BY_ADDRESS),
    ],
    ..Layout::EMPTY
};

static MOCK_PROVIDER: Layout = Layout {
    labels: 1,
    optional: &[("alias", Literal), ("source", Literal), ("override_during", Source)],
    ..MOCK_FILE
};

static TEST: Layout = Layout { optional: &[("parallel", Literal)], ..Layout::EMPTY };

static RUN: Layout = Layout {
    labels: 1,
    optional: &[
        ("command", Source),
        ("providers", Source),
        ("expect_failures", Source),
        ("state_key", Literal),
        ("parallel", Literal),
    ],
    blocks: &[
        ("plan_options", &PLAN_OPTIONS),
        ("assert", &CONDITION),
        ("variables", &ARGUMENTS),
        ("module", &MODULE),
        ("override_resource", &BY_ADDRESS),
        ("override_data", &BY_ADDRESS),
        ("override_module", &OF_MODULE),
    ],
    ..Layout::EMPTY
};

static PLAN_OPTIONS: Layout = Layout {
    optional: &[("mode", Source), ("refresh", Literal), ("replace", Source), ("target", Source)],
    ..Layout::EMPTY
};

static MODULE: Layout = Layout { required: &[("source", Literal)], optional: &[("version", Literal)], ..Layout::EMPTY };
