//! Types that make the compiler refuse a script whose locals wouldn't last as they do in plain Rust.
//!
//! Where a type's name is a sentence, that is what the compiler's error shows.

use core::marker::PhantomData;
use core::ops::Deref;

/// The type of a local that a `wait` has ended.
pub enum LostAtWaitSoKeepItInAField {}

/// Borrows a variable until it is dropped itself, so the variable must be the older one.
pub struct LocalIsLostAtWaitSoKeepItInAField<'a>(PhantomData<&'a ()>);

impl<'a> LocalIsLostAtWaitSoKeepItInAField<'a> {
    #[inline(always)]
    pub fn of<T>(_: &'a T) -> Self {
        Self(PhantomData)
    }
}

impl Drop for LocalIsLostAtWaitSoKeepItInAField<'_> {
    #[inline(always)]
    fn drop(&mut self) {}
}

#[diagnostic::on_unimplemented(
    message = "this `{Self}` would be dropped at the next statement that can wait, even when it doesn't wait",
    label = "the code after that statement would run without it",
    note = "put it in a block with the code that needs it, or keep it in a field of the state"
)]
pub trait MayBeDroppedEarly {}

/// The type of a local that may be a guard. A method call tries each `STEP` in turn, and takes the first that fits.
pub struct Local<T, const STEP: u8>(PhantomData<fn() -> T>);

macro_rules! steps {
    ($($step:literal => $next:literal),*) => {$(
        impl<T> Deref for Local<T, $step> {
            type Target = Local<T, $next>;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &Local(PhantomData)
            }
        }
    )*};
}
steps!(0 => 1, 1 => 2, 2 => 3);

impl<T> Local<T, 0> {
    #[inline(always)]
    pub fn of(_: &T) -> Self {
        Self(PhantomData)
    }
}

// A local that is never used is there to be dropped, unless dropping it can do nothing.

impl<T: Copy> Local<T, 0> {
    #[inline(always)]
    pub fn is_no_guard(&self) {}
}

impl<T: ?Sized> Local<&mut T, 1> {
    #[inline(always)]
    pub fn is_no_guard(&self) {}
}

impl<T> Local<T, 2> {
    pub fn is_no_guard(&self)
    where
        T: MayBeDroppedEarly,
    {
    }
}

// One that is used is a guard if it has a `Drop` of its own, and isn't mere data such as a `Vec`.

impl<T: Clone> Local<T, 0> {
    #[inline(always)]
    pub fn is_used_and_no_guard(&self) {}
}

impl<T: Default> Local<T, 1> {
    #[inline(always)]
    pub fn is_used_and_no_guard(&self) {}
}

#[allow(drop_bounds, reason = "a type that only holds data doesn't count")]
impl<T: Drop> Local<T, 2> {
    pub fn is_used_and_no_guard(&self)
    where
        T: MayBeDroppedEarly,
    {
    }
}

impl<T> Local<T, 3> {
    #[inline(always)]
    pub fn is_used_and_no_guard(&self) {}
}
