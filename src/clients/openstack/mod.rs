//! Signs in to a cloud, and makes requests to the services in its catalog.

pub mod account;
pub mod catalog;
pub mod cloud;
pub mod session;
