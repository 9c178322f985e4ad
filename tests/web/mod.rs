//! The status page of the real binary, in headless Chromium.

mod browser;
mod layout;
mod markup;
mod reading;
mod routes;
mod site;
