//! The implementation of the `stagewatch` command.
//!
//! This library is internal: it offers nothing but the binary's entry point. The supported interface is the
//! command line, the configuration, the HTTP routes, the metrics and the alerts.
//!
//! ```text
//! sources -> facts -> platforms -> engine -> report -> output
//! ```

mod bundle;
mod cli;
mod clients;
mod config;
mod core;
mod history;
mod output;
mod pack;
mod platforms;
#[cfg(any(test, feature = "_workbench"))]
#[doc(hidden)]
pub mod workbench;

#[doc(hidden)]
pub use cli::main;
