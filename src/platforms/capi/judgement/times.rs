//! Comparisons of times that an object may not give. Each says what an unknown time means.

use jiff::Timestamp;

/// The latest of the times that are known.
pub fn latest_known(times: impl IntoIterator<Item = Option<Timestamp>>) -> Option<Timestamp> {
    times.into_iter().flatten().max()
}

/// Whether `time` is at or after `start`. With no start every time counts, and otherwise an unknown one does not.
pub fn is_since(time: Option<Timestamp>, start: Option<Timestamp>) -> bool {
    match (time, start) {
        (_, None) => true,
        (None, Some(_)) => false,
        (Some(time), Some(start)) => time >= start,
    }
}

/// `time`, or `limit` if that is known and later.
pub fn not_before(time: Timestamp, limit: Option<Timestamp>) -> Timestamp {
    limit.map_or(time, |limit| time.max(limit))
}
