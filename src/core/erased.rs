//! Values of a platform's own types, which shared code holds without knowing them.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

/// A value that can be compared, and turned back into its type, through a trait object.
pub trait Erased: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + PartialEq + Send + Sync> Erased for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// At most one value of each type.
#[derive(Clone, Debug, Default)]
pub struct TypeMap(Vec<Arc<dyn Any + Send + Sync>>);

impl TypeMap {
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find_map(|value| value.downcast_ref())
    }

    /// Replaces any earlier value of the same type.
    pub fn insert<T: Any + Send + Sync>(&mut self, value: T) {
        self.0.retain(|earlier| !earlier.is::<T>());
        self.0.push(Arc::new(value));
    }
}
