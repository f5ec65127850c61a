//! The kinds of error and warning. Programs match on their names, so a name is never changed or reused.

macro_rules! codes {
    ($($variant:ident $name:literal,)*) => {
        /// `docs/errors.md` says what each means.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            const NAMES: &[&str] = &[$($name,)*];

            pub fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }
    };
}

codes! {
    Syntax "syntax",
    Declaration "declaration",
    Duplicate "duplicate",
    MissingArgument "missing-argument",
    UnexpectedArgument "unexpected-argument",
    Override "override",
    TypeConstraint "type-constraint",
    NotTerraform "not-terraform",
    IgnoredFile "ignored-file",
    NotAllowedHere "not-allowed-here",
    Undeclared "undeclared",
    Reference "reference",
    Cycle "cycle",
    Conversion "conversion",
    NoCommonType "no-common-type",
    Null "null",
    Attribute "attribute",
    MissingKey "missing-key",
    Index "index",
    DuplicateKey "duplicate-key",
    NotIterable "not-iterable",
    Arithmetic "arithmetic",
    UnknownFunction "unknown-function",
    ArgumentCount "argument-count",
    Argument "argument",
    Try "try",
    Validation "validation",
    Condition "condition",
    Check "check",
    Assertion "assertion",
    Expectation "expectation",
    UnknownInTest "unknown-in-test",
    Undecided "undecided",
    Sensitive "sensitive",
    Ephemeral "ephemeral",
    Count "count",
    ForEach "for-each",
    UnknownInstances "unknown-instances",
    Provider "provider",
    Move "move",
    DroppedAttribute "dropped-attribute",
    Deprecated "deprecated",
    NoConfiguration "no-configuration",
    ModuleSource "module-source",
    ModuleNotInstalled "module-not-installed",
    ProviderFunction "provider-function",
    UnknownResourceType "unknown-resource-type",
    Schema "schema",
    DataSource "data-source",
    Mock "mock",
    State "state",
    EmptyState "empty-state",
    RemoteState "remote-state",
    UnclaimedValue "unclaimed-value",
    Address "address",
    Command "command",
    Usage "usage",
    Transcript "transcript",
    Unprintable "unprintable",
    LeftOut "left-out",
    Unreadable "unreadable",
    Unwritable "unwritable",
    Unsupported "unsupported",
    Limit "limit",
    Interrupted "interrupted",
}

#[test]
fn every_code_is_in_the_manual() {
    let manual = include_str!("../../docs/errors.md");
    for name in Code::NAMES {
        assert!(manual.contains(&format!("| `{name}` |")), "{name} is not in docs/errors.md");
    }
}
