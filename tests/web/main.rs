//! The status page of the real binary, in headless Chromium.

#[path = "../support/mod.rs"]
mod support;

mod browser;
mod layout;
mod markup;
mod reading;
mod routes;
mod site;
