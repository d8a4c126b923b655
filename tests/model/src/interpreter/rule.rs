//! The situations that the runs must reach for their agreement to mean something.

use std::collections::BTreeMap;

/// How often each rule decided something.
pub type Reached = BTreeMap<Rule, u32>;

macro_rules! rules {
    ($($rule:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Rule {
            $($rule,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule,)*];
        }
    };
}

rules! {
    SourceAny,
    SourceOneOf,
    SourceAnyBut,
    SourceWithin,
    FieldPatternFails,
    PriorityRowFires,
    ParentKept,
    FourLevelsActive,
    OvershootHandedOn,
    OvershootHeldBack,
    DoneFires,
    OncePerVisitUsedUp,
    InterruptFires,
    InterruptHeldBack,
    InterruptTargetSuspended,
    RequestTaken,
    RequestDropped,
    Force,
    StepLimit,
    RaisedEvent,
    RaiseOverflows,
    ShallowHistory,
    DeepHistory,
    HistoryNeverLeft,
    Push,
    Pop,
    ResetWithSuspended,
    PushRefused,
    PopRefused,
    Deferred,
    DeferredAgain,
    DeferredTaken,
    DeferredUnhandled,
    DeferredQueueFull,
    DeferredExpires,
    DeferredWaitsForPop,
    SavedAndLoaded,
}
