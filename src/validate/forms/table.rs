//! Each kind of block, and the rules for it. `config/layouts.rs` has the names that it may hold.

use super::rules::Form::{By, Flag, Keyword, Name, Only, Refused, RefusedInRoot, Text, Versions};
use super::rules::Rules;
use super::rules::Times::{Any, Never, Once};
use super::{actions, addresses, blocks, requirements, sources};
use crate::dialect::Dialect::Terraform;
use crate::validate::providers::names;

static FREE: Rules = Rules::NONE;

pub(super) static FILE: Rules = Rules {
    blocks: &[
        ("terraform", Any, &TERRAFORM),
        ("provider", Any, &PROVIDER),
        ("variable", Any, &Rules { whole: &[blocks::variable_name, blocks::complete_alone], ..Rules::NONE }),
        ("locals", Any, &Rules { whole: &[blocks::local_names], ..Rules::NONE }),
        ("output", Any, &OUTPUT),
        ("module", Any, &MODULE),
        ("resource", Any, &RESOURCE),
        ("data", Any, &DATA),
        ("ephemeral", Any, &DATA),
        ("action", Any, &ACTION),
        ("moved", Any, &Rules { whole: &[blocks::no_override, addresses::moved], ..Rules::NONE }),
        ("removed", Any, &REMOVED),
        ("import", Any, &IMPORT),
        ("check", Any, &CHECK),
    ],
    ..Rules::NONE
};

const EXPERIMENTAL: &str = "only Terraform's alpha releases have it";
const RESERVED: &str = "Terraform reserves the name";
const ONLY_RESOURCES: &str = "only a `resource` takes it";

static TERRAFORM: Rules = Rules {
    arguments: &[
        ("required_version", Versions),
        ("required_version", Only(Terraform, &By(requirements::releases_only))),
        ("experiments", Refused(EXPERIMENTAL)),
        ("language", By(requirements::language)),
    ],
    blocks: &[
        ("required_providers", Any, &Rules { whole: &[requirements::providers], ..Rules::NONE }),
        ("backend", Once, &FREE),
        ("cloud", Once, &FREE),
        (
            "provider_meta",
            Any,
            &Rules {
                whole: &[blocks::provider_label, requirements::constants, requirements::only_meta],
                ..Rules::NONE
            },
        ),
        ("state_store", Never(EXPERIMENTAL), &FREE),
    ],
    whole: &[requirements::backend],
};

static PROVIDER: Rules = Rules {
    arguments: &[
        ("alias", Name),
        ("version", Versions),
        ("source", Refused("it belongs in `required_providers`")),
        ("count", Refused(RESERVED)),
        ("depends_on", Refused(RESERVED)),
    ],
    blocks: &[("lifecycle", Never(RESERVED), &FREE), ("locals", Never(RESERVED), &FREE), ("_", Once, &FREE)],
    whole: &[blocks::provider_label, blocks::dynamic_blocks],
};

static CONDITION: Rules = Rules { arguments: &[("condition", By(addresses::condition))], ..Rules::NONE };

static OUTPUT: Rules = Rules {
    arguments: &[
        ("deprecated", Text),
        ("deprecated", Only(Terraform, &RefusedInRoot("nothing calls the root module"))),
        ("depends_on", By(addresses::depends_on)),
    ],
    blocks: &[("precondition", Any, &CONDITION)],
    whole: &[blocks::complete_alone],
};

static MODULE: Rules = Rules {
    arguments: &[
        ("depends_on", By(addresses::depends_on)),
        ("providers", By(names::check_passed)),
        ("ignore_nested_deprecations", Flag),
    ],
    blocks: &[("_", Once, &FREE)],
    whole: &[blocks::complete_alone, blocks::escapes, sources::check],
};

static RESOURCE: Rules = Rules {
    arguments: &[("depends_on", By(addresses::depends_on)), ("provider", By(names::check_chosen))],
    blocks: &[
        ("lifecycle", Once, &LIFECYCLE),
        ("connection", Once, &FREE),
        ("provisioner", Any, &PROVISIONER),
        ("locals", Never(RESERVED), &FREE),
        ("_", Once, &FREE),
    ],
    whole: &[
        blocks::escapes,
        blocks::dynamic_blocks,
        blocks::implied_provider,
        addresses::own_address_in_conditions,
        addresses::at_destruction,
    ],
};

static LIFECYCLE: Rules = Rules {
    arguments: &[
        ("create_before_destroy", Flag),
        ("prevent_destroy", Flag),
        ("destroy", Refused("only a `removed` block takes it")),
        ("ignore_changes", By(addresses::ignored)),
        ("replace_triggered_by", By(addresses::triggers)),
    ],
    blocks: &[
        ("precondition", Any, &CONDITION),
        ("postcondition", Any, &CONDITION),
        ("action_trigger", Any, &ACTION_TRIGGER),
    ],
    whole: &[blocks::no_labels],
};

static PROVISIONER: Rules = Rules {
    arguments: &[("when", Keyword(&["create", "destroy"])), ("on_failure", Keyword(&["continue", "fail"]))],
    blocks: &[("connection", Once, &FREE), ("lifecycle", Never(RESERVED), &FREE), ("_", Once, &FREE)],
    whole: &[blocks::escapes],
};

/// Data sources and ephemeral resources.
static DATA: Rules = Rules {
    blocks: &[
        ("lifecycle", Once, &DATA_LIFECYCLE),
        ("connection", Never(ONLY_RESOURCES), &FREE),
        ("provisioner", Never(ONLY_RESOURCES), &FREE),
        ("locals", Never(RESERVED), &FREE),
        ("_", Once, &FREE),
    ],
    ..RESOURCE
};

static DATA_LIFECYCLE: Rules = Rules {
    blocks: &[
        ("precondition", Any, &CONDITION),
        ("postcondition", Any, &CONDITION),
        ("action_trigger", Never(ONLY_RESOURCES), &FREE),
    ],
    ..Rules::NONE
};

static ACTION: Rules = Rules {
    arguments: &[("provider", By(names::check_chosen))],
    blocks: &[("config", Once, &FREE)],
    whole: &[blocks::labels_are_names],
};

static ACTION_TRIGGER: Rules =
    Rules { arguments: &[("events", By(actions::events)), ("actions", By(actions::actions))], ..Rules::NONE };

static REMOVED: Rules = Rules {
    blocks: &[("lifecycle", Any, &REMOVED_LIFECYCLE), ("connection", Once, &FREE), ("provisioner", Any, &PROVISIONER)],
    whole: &[addresses::removed, addresses::at_destruction],
    ..Rules::NONE
};

static REMOVED_LIFECYCLE: Rules = Rules {
    arguments: &[
        ("destroy", Flag),
        ("create_before_destroy", Refused(ONLY_RESOURCES)),
        ("prevent_destroy", Refused(ONLY_RESOURCES)),
        ("ignore_changes", Refused(ONLY_RESOURCES)),
        ("replace_triggered_by", Refused(ONLY_RESOURCES)),
    ],
    blocks: &[
        ("precondition", Never(ONLY_RESOURCES), &FREE),
        ("postcondition", Never(ONLY_RESOURCES), &FREE),
        ("action_trigger", Never(ONLY_RESOURCES), &FREE),
    ],
    ..Rules::NONE
};

static IMPORT: Rules = Rules {
    arguments: &[("provider", By(names::check_chosen))],
    whole: &[blocks::no_override, blocks::only_in_opentofus_root, addresses::import],
    ..Rules::NONE
};

const ONE_INSTANCE: &str = "the data source of a `check` has one instance";

static CHECK: Rules = Rules {
    blocks: &[("data", Once, &CHECKED_DATA), ("assert", Any, &CONDITION)],
    whole: &[blocks::no_override, blocks::labels_are_names],
    ..Rules::NONE
};

static CHECKED_DATA: Rules = Rules {
    arguments: &[
        ("count", Refused(ONE_INSTANCE)),
        ("for_each", Refused(ONE_INSTANCE)),
        ("depends_on", By(addresses::depends_on)),
        ("provider", By(names::check_chosen)),
    ],
    blocks: &[
        ("lifecycle", Never("a `check` has `assert` for that"), &FREE),
        ("connection", Never(ONLY_RESOURCES), &FREE),
        ("provisioner", Never(ONLY_RESOURCES), &FREE),
    ],
    ..DATA
};
