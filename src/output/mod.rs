//! The report as metrics, JSON, terminal text, web pages and HTTP.

mod api;
pub mod guard;
pub mod history;
pub mod http;
pub mod json;
pub mod metrics;
mod reply;
mod routes;
pub mod terminal;
pub mod web;
mod wording;

/// A length of time in its two largest units, such as `2h 5m`.
pub fn short_duration(seconds: i64) -> String {
    let units =
        [(seconds / 86_400, 'd'), (seconds / 3600 % 24, 'h'), (seconds / 60 % 60, 'm'), (seconds % 60, 's')];
    let two_largest = units.iter().skip_while(|(count, _)| *count == 0).take(2);
    let parts: Vec<_> =
        two_largest.filter(|(count, _)| *count > 0).map(|(count, unit)| format!("{count}{unit}")).collect();
    if parts.is_empty() { "0s".to_owned() } else { parts.join(" ") }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_duration_keeps_its_two_largest_units() {
        assert_eq!(
            [0, 59, 900, 3601, 7_500, 93_784].map(super::short_duration),
            ["0s", "59s", "15m", "1h", "2h 5m", "1d 2h"]
        );
    }
}
