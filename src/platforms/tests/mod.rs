//! Tests that span all integrations.

mod catalogue;
mod declarations;
