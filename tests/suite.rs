//! Every test that sees the binary from outside. They are one program, so that `support` is compiled and linked once.

mod alerts;
mod caas;
mod cloud;
mod dashboards;
mod deploy;
mod live;
mod metal;
mod offline;
mod sunbeam;
mod support;
mod web;
