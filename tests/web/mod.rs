//! The status page of the real binary, in headless Chromium.

pub mod browser;
mod controls;
mod layout;
mod markup;
mod reading;
mod routes;
mod site;
mod truth;
