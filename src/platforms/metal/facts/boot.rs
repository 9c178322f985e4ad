//! Boot callbacks. Each is an object with no body, whose creation time is the time of the call.

use jiff::Timestamp;

use crate::core::facts::{Key, Object};
use crate::platforms::metal::kinds;

/// The key of a host's call.
pub fn key(host: &Key) -> Key {
    Key { kind: kinds::BOOT, ..host.clone() }
}

/// The key of the object that records when stagewatch began to listen for calls.
pub fn listener_key() -> Key {
    Key::new(kinds::BOOT, "", "")
}

pub fn of_host(host: &Key, called: Timestamp) -> Object {
    Object { created: Some(called), ..Object::marker(key(host), None) }
}

pub fn listener(started: Timestamp) -> Object {
    Object { created: Some(started), ..Object::marker(listener_key(), None) }
}
