//! The code of a cause, as a type, so that a misspelt one does not compile.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize};

/// Code that names a cause uses a constant of [`declare_codes`]. Other codes come from causes files and stored state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(transparent)]
pub struct Code(&'static str);

/// Declares a constant for each code, and `ALL`. The catalogue does not load if it lacks one of them.
macro_rules! declare_codes {
    ($($(#[$doc:meta])* $name:ident = $code:literal;)*) => {
        pub const ALL: &[$crate::core::causes::Code] = &[$($name),*];
        $($(#[$doc])* pub const $name: $crate::core::causes::Code = $crate::core::causes::Code::declared($code);)*
    };
}
pub(crate) use declare_codes;

impl Code {
    /// For [`declare_codes`] alone.
    pub const fn declared(code: &'static str) -> Self {
        Self(code)
    }

    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl Default for Code {
    fn default() -> Self {
        super::UNKNOWN
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.0)
    }
}

/// Codes are read only from files that are loaded once, and each distinct one is kept for the rest of the process.
impl<'de> Deserialize<'de> for Code {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        static KEPT: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        let text = String::deserialize(deserializer)?;
        let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(code) = kept.get(text.as_str()) {
            return Ok(Self(code));
        }
        let code: &'static str = text.leak();
        kept.insert(code);
        Ok(Self(code))
    }
}
