//! Comparisons of times that may be unknown. Each says what an unknown time means.

use jiff::Timestamp;

/// Whether `time` is at or after `start`. An unknown start rules nothing out. Otherwise the time must be known.
pub fn is_since(time: Option<Timestamp>, start: Option<Timestamp>) -> bool {
    match (time, start) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(time), Some(start)) => time >= start,
    }
}

/// Whether both times are known, and `time` is the earlier.
pub fn is_known_before(time: Option<Timestamp>, other: Option<Timestamp>) -> bool {
    time.zip(other).is_some_and(|(time, other)| time < other)
}

/// The earliest of the times that are known.
pub fn earliest(times: impl IntoIterator<Item = Option<Timestamp>>) -> Option<Timestamp> {
    times.into_iter().flatten().min()
}

/// The latest of the times that are known.
pub fn latest(times: impl IntoIterator<Item = Option<Timestamp>>) -> Option<Timestamp> {
    times.into_iter().flatten().max()
}
