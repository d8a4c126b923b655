//! The inspector, from code: a page that says why a row didn't fire, a log, and recordings.
//!
//! None of these calls is needed. The variables `FSM_INSPECT`, `FSM_LOG` and `FSM_RECORD` do the
//! same as [`serve`], [`log`] and [`record`].

#[doc(hidden)]
pub(crate) mod generated;
#[doc(hidden)]
pub(crate) mod witness;

pub use fsm_inspect::{flush, log, record, serve, shut_down, trace};

/// Gives an instance a name for the page and the log, which its clones inherit. It does nothing
/// until the inspector is on, so call it after [`serve`] or the like.
pub fn label(machine: &mut impl fsm_inspect::probe::Probed, label: &str) {
    fsm_inspect::probe::label(machine, label);
}
