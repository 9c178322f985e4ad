//! Reads the configuration file, and puts the `config` crate's errors in an operator's words.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail, ensure};
use config::{ConfigError, File, FileFormat, Source};
use serde_json::{Value, json};

use crate::core::causes::redact;
use crate::core::text;

/// Reads the file, and returns it as JSON. It is checked here first, because the `config` crate
/// takes a repeated key or a bare word without reword, rounds numbers, and allocates as many items as a key such
/// as `a[999]` asks for.
pub(super) fn read(path: &Path) -> Result<String> {
    let text = text::read_settings(path)?;
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let tree = if is_toml {
        toml(&text)?
    } else {
        text::from_yaml(&text).map_err(|error| anyhow!("not valid YAML: {error}"))?
    };
    let tree = match &tree {
        Value::Null => json!({}),
        Value::Object(_) if tree["causes"].is_array() => {
            bail!("this is a causes file; name it in a configuration, under causes.extra_files")
        }
        Value::Object(sections) => {
            for (key, value) in sections {
                if key.contains('[') {
                    bail!("`{key}` is not a key");
                }
                check(key, value)?;
            }
            text::without_nulls(tree)
        }
        _ => bail!("expected keys and values, such as `budgets: {{capi: {{network: 15m}}}}`"),
    };
    Ok(tree.to_string())
}

/// Refuses a variable whose name has an index, such as `[999]`: the `config` crate would allocate that many items.
pub(super) fn check_variables() -> Result<()> {
    let mut names = std::env::vars_os().map(|(name, _)| name.to_string_lossy().to_uppercase());
    match names.find(|name| name.starts_with("STAGEWATCH__") && name.contains('[')) {
        Some(name) => bail!("the variable {name} names no key"),
        None => Ok(()),
    }
}

fn toml(text: &str) -> Result<Value> {
    let table = File::from_str(text, FileFormat::Toml).collect().map_err(|error| {
        // Between the place and the reason stands a copy of the line, which may hold a secret.
        let error = error.to_string();
        let is_copy = |line: &&str| {
            line.trim_start().trim_start_matches(char::is_numeric).trim_start().starts_with('|')
        };
        anyhow!(error.lines().filter(|line| !is_copy(line)).collect::<Vec<_>>().join(": "))
    })?;
    let tree: Value = config::Value::from(table).try_deserialize()?;
    // JSON has only null for these, which would pass for an absent key.
    ensure!(text::without_nulls(tree.clone()) == tree, "no key takes nan or inf");
    Ok(tree)
}

/// The keys that take a number that is not whole.
const FRACTIONS: [&str; 2] = ["alerts.quota_warning_ratio", "history.objective.target"];

/// Refuses the keys and values under `key` that would be misread without an error.
fn check(key: &str, value: &Value) -> Result<()> {
    // In YAML, `{a:` and a no-break space and `1}` is one key with no value.
    if let Some((before, _)) = key.split_once(text::NO_BREAK_SPACE) {
        bail!("a no-break space (U+00A0) follows `{before}` where a plain space belongs; replace it");
    }
    match value {
        Value::Object(map) => map.iter().try_for_each(|(name, value)| check(&format!("{key}.{name}"), value)),
        Value::Array(items) => {
            items.iter().enumerate().try_for_each(|(index, item)| check(&format!("{key}[{index}]"), item))
        }
        // As a label's value, 1.30 would become 1.3.
        Value::Number(number) if number.is_f64() && !FRACTIONS.contains(&key) => {
            bail!("{key}: give a whole number, or put the value in quotes if it is text")
        }
        // An unset variable in a template would otherwise widen the selector.
        Value::Null if key.starts_with("ignore[") => bail!("{key}: give a value, or remove the key"),
        _ => Ok(()),
    }
}

/// Rewords an error of the `config` crate. The key comes first, and a value of the wrong type is left out, since it
/// may be a secret in the wrong place.
pub(super) fn reword(error: ConfigError) -> Error {
    let (key, message) = match error {
        ConfigError::Type { key, expected, .. } => (key, format!("expected {expected}")),
        ConfigError::At { key, error, .. } => (key, reword(*error).to_string()),
        other => (None, other.to_string()),
    };
    let message = match message.rsplit_once(", expected ") {
        Some((found, wanted)) if found.starts_with("invalid type") => {
            let wanted = if wanted.starts_with("struct ") { "keys and values" } else { wanted };
            format!("expected {wanted}")
        }
        _ => message
            .replace("unknown field", "unknown key")
            .replace("invalid IP address syntax", "not a range such as 192.0.2.0/24"),
    };
    let message = redact::clean(&message);
    match key {
        Some(key) => anyhow!("{key}: {message}"),
        None => anyhow!(message),
    }
}

/// Resolves a path in the file against the file's `folder`, and expands `~`, which no shell has done.
pub(super) fn resolve(path: &Path, folder: &Path) -> PathBuf {
    match path.strip_prefix("~").ok().zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => folder.join(path),
    }
}
