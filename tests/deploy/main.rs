//! What `deploy/` holds, checked by the tools that will load it, and installed on a real API server.

#[path = "../support/mod.rs"]
mod support;

mod helm;
mod hosts;
mod install;
mod manifests;
mod pack;
mod values;
