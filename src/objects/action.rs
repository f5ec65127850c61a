//! What a plan does to an instance.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    NoOp,
    Create,
    /// A data source that is read only during the apply.
    Read,
    Update,
    Replace,
    Delete,
    Forget,
}

impl Action {
    /// From the `actions` of a change in a saved plan.
    pub(super) fn of(steps: &[&str]) -> Option<Self> {
        Some(match steps {
            ["no-op"] => Self::NoOp,
            ["create"] => Self::Create,
            ["read"] => Self::Read,
            ["update"] => Self::Update,
            ["delete" | "forget", "create"] | ["create", "delete" | "forget"] => Self::Replace,
            ["delete"] => Self::Delete,
            ["forget"] => Self::Forget,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::NoOp => "no-op",
            Self::Create => "create",
            Self::Read => "read",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Forget => "forget",
        }
    }
}
