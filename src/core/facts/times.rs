//! Comparisons of times that may be unknown, as saved text often gives none.

use jiff::Timestamp;

/// The earlier of two times. An unknown time is passed over.
pub fn earliest(one: Option<Timestamp>, other: Option<Timestamp>) -> Option<Timestamp> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.min(other)),
        (time, None) | (None, time) => time,
    }
}

/// The later of two times. An unknown time is passed over.
pub fn latest(one: Option<Timestamp>, other: Option<Timestamp>) -> Option<Timestamp> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.max(other)),
        (time, None) | (None, time) => time,
    }
}

/// Whether `time` is later than `other`. An unknown time counts as older than every known one.
pub fn is_after(time: Option<Timestamp>, other: Option<Timestamp>) -> bool {
    match (time, other) {
        (Some(time), Some(other)) => time > other,
        (Some(_), None) => true,
        (None, _) => false,
    }
}
