//! The pieces that a transition, a start, an update and a stop are made of.

use super::slots::{ScriptSlots, Slot};
use crate::model::{Lane, Scope, StateId};
use crate::syntax::{HookKind, Op};

#[derive(Clone, PartialEq)]
pub enum Step {
    /// Works out the defaults of the leaves that are entered without being named.
    MakeLeaves,
    /// The same for the parents.
    MakeParents,
    /// Unpacks the target, and takes the fields that it moves.
    Unpack,
    /// Something that happens to a state of this lane.
    Act(Lane, Action),
    /// An index into the walks.
    Walk(usize),
    /// The same, for only those states that the transition moves.
    WalkMoving(usize),
    /// Restores each suspended path in turn, newest first, and takes these steps in it.
    Unwind(Vec<Step>),
    /// Puts the new states in place, restarts their slots, releases the deferred events, and drops the old.
    Store,
    /// As `Store`, but the old states go on the stack.
    Suspend,
    /// Puts the newest suspended path in place, and releases its deferred events.
    Restore,
    /// Runs `on transition` for each part that moved.
    Announce,
    /// Moves on the times `since` states, and the ages of deferred events.
    Age,
    /// Where the kind of target is not known until the machine runs.
    IfOp {
        op: Op,
        then: Vec<Step>,
        otherwise: Vec<Step>,
    },
}

/// Something that happens to one state.
#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Hook(HookKind, StateId),
    /// Has the same kind of hook run in the machine that the state's script is running.
    InRun(HookKind, StateId),
    /// Runs `on enter(state)` or the like, for this parent or else for the lane's leaf.
    OnEvery(HookKind, Scope),
    /// Notes the leaves that a parent is left in, for its history.
    Remember(StateId),
    /// Restarts the time `since` the state.
    NoteLeft(Slot),
    /// Starts a clock where the transition begins.
    Start(Slot),
    /// Notes when a `final` leaf has finished, in its level's `finished_now` and `finished_ahead`.
    NoteFinal([Option<Slot>; 2]),
    /// Sets this bit if the state is entered or left ahead of moments that are still to come.
    NoteChange(Slot),
    /// Clears a bit that held only until time passed.
    Clear(Slot),
    Advance(Slot),
    AdvanceScript(ScriptSlots),
    /// Ends a `wait;`.
    NoteUpdate(Slot),
}
