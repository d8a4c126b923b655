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
    // Calls
    SavedAndLoaded,
    SavedWithRegions,
    SavedGeneric,
    SavedInCountedLoop,
    Force,
    TickedAsCrowd,
    BadDt,
    StepLimit,
    Stop,
    StopWithSuspended,
    // Rows
    FieldPatternFails,
    GuardFails,
    BodyFails,
    SourceAny,
    SourceAnyBut,
    SourceOneOf,
    SourceExcludes,
    PriorityRowFires,
    Condition,
    ConditionWithPattern,
    ExcludedStateDoesNotFit,
    SecondActiveAlternative,
    // Events
    RaisedEvent,
    EventHandledAfterFailure,
    DeferredAgain,
    DeferredUnhandled,
    DeferredTaken,
    RowLoses,
    SeveralRowsMove,
    SeveralRegionsDefer,
    DeferredWhileAnotherMoves,
    AcceptsSkipsDefer,
    Accepts,
    DeferredForAnotherRegion,
    DeferredQueueFull,
    Deferred,
    DeferredRetries,
    DeferredStaysUntaken,
    DeferredWaitsForPop,
    DeferredExpires,
    // Polls
    RequestRefused,
    RequestTaken,
    RequestDropped,
    RequestHeldBack,
    RequestInAnotherRegionGoesOn,
    InterruptHeldBack,
    InterruptInAnotherRegionGoesOn,
    InterruptLetsOut,
    InterruptFires,
    InterruptTargetSuspended,
    OncePerVisitUsedUp,
    DrawnLengthKept,
    DoneFires,
    Join,
    StretchBroken,
    StretchUsedUp,
    StretchFires,
    // Moments
    EarlierMoment,
    SendCatchesUp,
    MomentsSkipped,
    MomentComesAtPop,
    StateWaitsForPresent,
    TimerBeginsAtMoment,
    HeldTimerFreedAtMoment,
    HeldTimerBeginsInPresent,
    DoneAtMoment,
    ChoiceAtMoment,
    ScriptBeginsAtMoment,
    // Scripts
    ScriptFails,
    ScriptBegins,
    WaitForUpdateEnds,
    TimedWaitEnds,
    WaitUntilEnds,
    ScriptEnds,
    LoopRound,
    WhileRound,
    ForRound,
    ScriptMatch,
    TimedWaitAlreadyDue,
    WaitUntilHoldsAtOnce,
    ForWithoutRounds,
    ScriptReturns,
    LabelledJump,
    Break,
    Continue,
    // Transitions
    StaleTargetsCollide,
    StaleMoveRefused,
    RefusedForMissingDefault,
    PushRefused,
    PopRefused,
    ParentKept,
    Push,
    PushWithRegions,
    Pop,
    ResetWithSuspended,
    HistoryNeverLeft,
    ShallowHistoryOfRegions,
    ShallowHistory,
    DeepHistoryOfRegions,
    DeepHistory,
    FourLevelsActive,
    TupleMovesSeveralParts,
    TransitionCompletedAfterFailure,
    TupleOfParentAndChild,
    TupleOnTheStack,
    ParentWithoutDefaultEntered,
    MoveFromLeaf,
    MoveFromParent,
    MoveInReset,
    RegionInRegion,
    TopLevelRegions,
    // User code
    HookFails,
    SecondFailureDropped,
    AsksIs,
    TimeFails,
    RaiseOverflows,
    // Queries
    AccessorOfActive,
    AccessorOfSuspended,
    SinceSuspended,
    SinceNever,
    SinceLeft,
}
