//! An object together with its body, so that the body's type is checked once.

use std::ops::Deref;

use crate::core::facts::{Body, Key, Kind, Object};
use crate::core::judgement::View;

/// An object whose body is a `T`. It dereferences to the body.
pub struct Typed<'a, T> {
    pub object: &'a Object,
    pub body: &'a T,
}

impl<'a, T: Body> Typed<'a, T> {
    /// `None` if the object's body is of another type.
    pub fn of(object: &'a Object) -> Option<Self> {
        Some(Self { object, body: object.body()? })
    }

    /// Every object of a kind, in the order of their keys.
    pub fn all(view: &View<'a>, kind: Kind) -> Vec<Self> {
        view.all(kind).into_iter().filter_map(Self::of).collect()
    }

    pub fn key(&self) -> &'a Key {
        &self.object.key
    }

    pub fn is_deleting(&self) -> bool {
        self.object.deleted.is_some()
    }
}

impl<T> Deref for Typed<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.body
    }
}

// A derived `Copy` would require `T` to be `Copy` too.
impl<T> Copy for Typed<'_, T> {}

impl<T> Clone for Typed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}
