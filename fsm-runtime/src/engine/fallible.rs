//! How the errors of a machine with an `error` line pass through the loop.

/// The context that the loop is given for such a machine: the user's, and the call's first error.
pub struct Fallible<'a, C: ?Sized, X> {
    pub context: &'a mut C,
    error: Option<X>,
}

impl<'a, C: ?Sized, X> Fallible<'a, C, X> {
    #[inline]
    pub fn new(context: &'a mut C) -> Self {
        let error = None;
        Self { context, error }
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }
}

/// Keeps the error of a piece of the user's code, unless the call has one already.
#[inline]
pub fn noted<C: ?Sized, X, T>(result: Result<T, X>, call: &mut Fallible<'_, C, X>) -> Option<T> {
    result.map_err(|error| call.error.get_or_insert(error)).ok()
}

/// Ends a call, and gives its first error in place of its answer.
#[inline]
pub fn answer<C: ?Sized, X, T>(answer: T, call: &mut Fallible<'_, C, X>) -> Result<T, X> {
    call.error.take().map_or(Ok(answer), Err)
}
