//! Kinds of value that a configuration file and an environment variable must both be able to give.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;
use std::time::Duration;

use anyhow::bail;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use crate::core::causes::redact;

/// Longer spans overflow the clocks that they are added to.
const LONGEST: Duration = Duration::from_secs(10 * 366 * 86_400);

/// A length of time, such as `15m` or `1h 30m`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span(pub Duration);

impl Span {
    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    pub const fn minutes(minutes: u64) -> Self {
        Self::seconds(minutes * 60)
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match humantime::parse_duration(text.trim()) {
            // To humantime `15M` is fifteen months, which nobody means.
            Ok(span) if span <= LONGEST && !text.contains('M') => Ok(Self(span)),
            _ => Err(format!("`{text}` is not a length of time such as 90s, 15m or 2h")),
        }
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
    }
}

/// Reads one of a few words, in any letter case. The `config` crate's own error does not say which they are.
pub fn choice<'de, D: Deserializer<'de>, T: clap::ValueEnum>(deserializer: D) -> Result<T, D::Error> {
    let word = String::deserialize(deserializer)?;
    let ignore_case = true;
    T::from_str(&word, ignore_case).map_err(|_| {
        let choices = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = choices.map(|choice| choice.get_name().to_owned()).collect();
        D::Error::custom(format!("expected one of: {}", names.join(", ")))
    })
}

/// A list, or one string with commas in it.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<T>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: FromStr<Err: fmt::Display>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a list of strings")]
        enum Written {
            Joined(String),
            Apart(Vec<String>),
        }
        let items = match Written::deserialize(deserializer)? {
            Written::Joined(text) => text.split(',').map(|item| item.trim().to_owned()).collect(),
            Written::Apart(items) => items,
        };
        let parse =
            |item: &String| item.parse().map_err(|error| D::Error::custom(format!("`{item}`: {error}")));
        items.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }
}

/// Checks an address to listen on. `:19473` means every interface, as it does to other exporters.
pub fn listen_address(text: &str) -> anyhow::Result<String> {
    match text.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() && !host.contains(['/', '@']) => {
            Ok(format!("{}:{port}", if host.is_empty() { "0.0.0.0" } else { host }))
        }
        _ => bail!("`{}` is not an address such as 127.0.0.1:19473 or :19473", redact::clean(text)),
    }
}
