//! Why a value is unknown or marked in the first place, and how to say so.

use super::Text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The variable of this name has no value.
    Unset(Text),
    NotInState,
    NotInstalled,
    /// A resource with no schema, of which only the arguments are known.
    NoSchema,
    OnlyProviderKnows,
    /// In a test: Terraform has a value here, from a provider that is not mocked.
    RealProvider,
    /// In a test: Terraform has a value here, whose type only a schema gives.
    MissingSchema,
    /// Terraform's own plan would not know it either.
    SetByApply,
    /// A data source that waits for a change to what it depends on.
    ReadByApply,
    /// A block's `count` or `for_each` is unknown.
    UnknownInstances,
    UnknownCall,
    DeclaredSensitive,
    DeclaredEphemeral,
    MarkedByProvider,
    MarkingCall,
    Applying,
}

impl Reason {
    /// What follows the source's name in a sentence.
    pub fn text(&self) -> &'static str {
        match self {
            Self::Unset(_) => "has no value",
            Self::NotInState => "is not in the state",
            Self::NotInstalled => "is not installed",
            Self::NoSchema => "has attributes that only its provider knows",
            Self::MissingSchema => "has no schema to give its type",
            Self::OnlyProviderKnows | Self::RealProvider => "is known only to its provider, which tfsh does not start",
            Self::SetByApply => "is decided by the provider when the resource is created or changed",
            Self::ReadByApply => "is read only during the apply, after a change that it depends on",
            Self::UnknownInstances => "has an unknown `count` or `for_each`",
            Self::UnknownCall => "has an answer only when Terraform plans or applies",
            Self::DeclaredSensitive => "is declared sensitive",
            Self::DeclaredEphemeral => "is declared ephemeral",
            Self::MarkedByProvider => "has an attribute that the state or the provider marks sensitive",
            Self::MarkingCall => "marks its argument",
            Self::Applying => "differs between plan and apply",
        }
    }

    pub fn remedy(&self) -> Option<String> {
        let remedy = match self {
            Self::Unset(name) => {
                &format!("set it with `var.{name} = …`, `-var {name}=…`, TF_VAR_{name} or a tfvars file")
            }
            Self::NotInState => "pass a state that has it with -state, or follow the configuration with `:plan on`",
            Self::NotInstalled => "run `terraform init`",
            Self::NoSchema => "with -schema and a state, an unchanged resource keeps them",
            Self::OnlyProviderKnows => "`:plan off` reads it from the state",
            Self::RealProvider => "add a `mock_provider` or an override to the test file",
            Self::MissingSchema => "pass the providers' schemas with -schema",
            Self::SetByApply | Self::ReadByApply => "apply first, or use a value from the configuration",
            Self::DeclaredSensitive | Self::MarkedByProvider => "`nonsensitive(…)` shows it all the same",
            _ => return None,
        };
        Some(remedy.to_owned())
    }
}
