//! The value of a field that `skip_serializing_if` has left out, and that has no `serde(default)`.
//!
//! The declared default won't do: it wasn't written with the predicate in mind, and saving must not
//! run it to find out. So such a field is left out only if it is `None`, or equals the `Default` of
//! its type. Which of these the type has is found by method resolution on `&&&Blank::<T>::NEW`.

use core::marker::PhantomData;

pub struct Blank<T>(PhantomData<T>);

impl<T> Blank<T> {
    pub const NEW: Self = Self(PhantomData);
}

pub trait BlankValue<T> {
    fn blank(&self) -> Option<T>;
    fn is_blank(&self, value: &T) -> bool;
}

impl<T> BlankValue<Option<T>> for &&Blank<Option<T>> {
    fn blank(&self) -> Option<Option<T>> {
        Some(None)
    }

    fn is_blank(&self, value: &Option<T>) -> bool {
        value.is_none()
    }
}

impl<T: Default + PartialEq> BlankValue<T> for &Blank<T> {
    fn blank(&self) -> Option<T> {
        Some(T::default())
    }

    fn is_blank(&self, value: &T) -> bool {
        *value == T::default()
    }
}

impl<T> BlankValue<T> for Blank<T> {
    fn blank(&self) -> Option<T> {
        None
    }

    fn is_blank(&self, _: &T) -> bool {
        false
    }
}
