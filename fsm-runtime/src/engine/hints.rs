//! Words for the mistakes that only the compiler can find.

use core::fmt::Debug;

/// Takes the value of a call that ends a row's body. The compiler quotes the line below if it isn't `()`.
#[inline(always)]
#[rustfmt::skip]
pub fn stay(_: ()) {} // A target can't be computed: name it in the row, or use `force` or `request`.

/// What the type of a field needs, unless the machine says otherwise.
#[diagnostic::on_unimplemented(
    message = "`{Self}` lacks `Debug`, `Clone` or `PartialEq`, which a machine derives",
    label = "the errors that follow say which",
    note = "derive it for this type, or leave it off the machine: write `#[fsm(skip_derive(Clone, PartialEq))]` before `states` or `events`"
)]
pub trait Derivable {}

#[diagnostic::do_not_recommend]
impl<T: Debug + Clone + PartialEq> Derivable for T {}

/// Compiles only for such a type.
pub const fn derivable<T: Derivable>() {}

/// Stands in for an `.await` that has been reported, so that its value still has the right type.
pub trait StrayAwait: IntoFuture + Sized {
    fn stray_await(self) -> Self::Output {
        unreachable!("the machine has a compile error")
    }
}

impl<F: IntoFuture> StrayAwait for F {}

/// The context of a `run` passes through here in each call, so that a wrong one gives the same error in all.
#[inline(always)]
pub fn context_to_run_with<C: ?Sized>(context: &mut C) -> &mut C {
    context
}
