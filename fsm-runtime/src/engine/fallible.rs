//! How the errors of a machine with an `error` line pass through the loop.

/// The context that the loop is given for such a machine: the user's, and the call's first error.
pub struct Fallible<'a, C: ?Sized, X> {
    context: &'a mut C,
    error: Option<X>,
}

impl<C: ?Sized, X> Fallible<'_, C, X> {
    /// Runs a piece of the user's code, and keeps its error unless there is one already.
    #[inline]
    pub fn run<T>(&mut self, code: impl FnOnce(&mut C) -> Result<T, X>) -> Option<T> {
        let result = code(self.context);
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }
}

/// Makes one call, and gives its first error in place of its answer.
#[inline]
pub fn attempt<C: ?Sized, X, T>(
    context: &mut C,
    call: impl FnOnce(&mut Fallible<'_, C, X>) -> T,
) -> Result<T, X> {
    let error = None;
    let mut fallible = Fallible { context, error };
    let answer = call(&mut fallible);
    fallible.error.map_or(Ok(answer), Err)
}
