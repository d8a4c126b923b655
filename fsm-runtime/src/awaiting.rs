//! The code in `paced/`, for machines that are `async`.

use fsm_macros::awaiting as paced;

use crate::blocking::nested::Nested as Blocking;
use crate::engine::hook::Sweep;
use crate::engine::moment::Moment;
use crate::engine::order::{Chore, Order, Ran};
use crate::engine::time::Time;

#[path = "paced/call.rs"]
pub mod call;
#[path = "paced/drive.rs"]
pub mod drive;
#[cfg_attr(not(feature = "inspect"), path = "paced/entry.rs")]
#[cfg_attr(feature = "inspect", path = "paced/inspected_entry.rs")]
pub mod entry;
#[path = "paced/methods.rs"]
pub mod methods;
#[path = "paced/nested.rs"]
pub mod nested;
#[path = "paced/rules.rs"]
pub mod rules;
#[path = "paced/step.rs"]
pub mod step;
#[path = "paced/sync.rs"]
pub mod sync;

#[cfg(feature = "inspect")]
use fsm_inspect::probe::with_own_notes;

/// Gives an `async` block its type, so that a `?` in it knows what to convert to.
#[inline(always)]
pub fn typed<T, F: Future<Output = T>>(piece: F) -> F {
    piece
}

/// An `async` machine may run either kind.
#[diagnostic::do_not_recommend]
impl<M: Blocking<C, X, T, Kind>, C: ?Sized, X, T: Time, Kind> nested::Nested<C, X, T, [Kind; 1]>
    for M
{
    fn tend(&mut self, chore: &mut Chore<'_, T>, context: &mut C) {
        Blocking::tend(self, chore, context);
    }

    async fn obey(
        &mut self,
        order: Order<T>,
        moment: &mut Moment<T>,
        context: &mut C,
    ) -> (Ran, Result<(), X>) {
        Blocking::obey(self, order, moment, context)
    }

    async fn sweep(
        &mut self,
        sweep: &mut Sweep,
        twin: Option<&mut M>,
        context: &mut C,
    ) -> Result<(), X> {
        Blocking::sweep(self, sweep, twin, context)
    }
}
