//! Sunbeam, through the real binary: saved files, pasted text, and a node of stand-in tools.

#[path = "../support/mod.rs"]
mod support;

mod bad_input;
mod cloud;
mod judgement;
mod node;
mod pastes;
mod serving;
