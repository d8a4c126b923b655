//! The hooks that can be run from outside a transition, and how far `sync` has got with them.

/// A kind of hook, with what it is told.
#[derive(Clone, Copy)]
pub enum Hook<Id> {
    Enter(Option<Id>),
    Exit(Id),
    Pause,
    Resume,
    /// Without passing it on to the machine that the state runs, which `sync` may be changing.
    ResumeAlone,
}

/// One pass of `sync` over a machine, and over those that it runs.
pub enum Sweep {
    /// Exits the states that its twin lacks.
    Leave,
    /// Runs one of the hooks that give it the states that its twin lacks.
    Gain(Gain),
}

#[derive(Default)]
pub struct Gain {
    /// The state that runs this machine was suspended.
    pub(crate) was_suspended: bool,
    /// And it stays so, which means that it passes on no `pause`.
    pub(crate) stays_suspended: bool,
    /// The number of the hook to run, and how many the pass has come to.
    pub(crate) wanted: usize,
    pub(crate) seen: usize,
}

impl Gain {
    /// Comes to a hook, and says whether to run it.
    pub(crate) fn is_next(&mut self) -> bool {
        self.seen += 1;
        self.seen == self.wanted + 1
    }
}
