//! The evidence that the judgement of a host can ask for.

use crate::core::facts::{Key, Str};

/// Listens for the boot callback of a host, which may name itself by any of `names`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BootRequest {
    pub host: Key,
    pub names: Vec<Str>,
}
