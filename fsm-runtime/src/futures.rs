//! The futures that an `async` machine's methods return.
//!
//! The compiler forgets the lifetimes in whatever an `async fn` holds. If a generated one held a future
//! of the loop, it could no longer show that this is `Send` for an error type such as `Box<dyn Error + Send>`.
//! In generic code there are no such lifetimes to forget. Each takes its context by `&mut`, or `()` by value.

use core::borrow::BorrowMut;

use crate::awaiting::entry;
use crate::awaiting::rules::Rules;
use crate::engine::chart::Chart;
use crate::engine::fallible::{Fallible, answer};
use crate::{Outcome, Report};

macro_rules! calls {
    ($($module:ident::$call:ident($($name:ident: $ty:ty),*) -> $answer:ty $(where M: $bound:ident)?;)*) => {
        pub mod plain {
            use super::*;

            $(pub async fn $call<M: Rules<C, E> $(+ $bound)?, C: ?Sized, E>(
                machine: &mut M,
                $($name: $ty,)*
                mut context: impl BorrowMut<C>,
            ) -> $answer {
                $module::$call(machine, $($name,)* context.borrow_mut()).await
            })*
        }

        pub mod fallible {
            use super::*;

            $(pub async fn $call<M, C: ?Sized, E, X>(
                machine: &mut M,
                $($name: $ty,)*
                mut context: impl BorrowMut<C>,
            ) -> Result<$answer, X>
            where
                M: Chart + for<'a> Rules<Fallible<'a, C, X>, E> $(+ $bound)?,
            {
                let room = &mut M::room_for_errors();
                let call = &mut Fallible::with_room(context.borrow_mut(), room);
                answer($module::$call(machine, $($name,)* call).await, call)
            })*
        }
    };
}

calls! {
    entry::start() -> ();
    entry::send(event: E) -> Outcome<M::Id, E>;
    entry::tick(dt: M::Time) -> Report;
    entry::settle() -> Report;
    entry::apply(next: M::Next) -> Report;
    entry::sync(other: &M) -> () where M: Clone;
}
