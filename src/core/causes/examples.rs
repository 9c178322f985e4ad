//! Checks a causes file's example texts against the catalogue.
//!
//! A site's examples are checked when its files are loaded. A test checks the built-in ones, as matching them would
//! compile the patterns of every platform. The catalogue keeps no example.

use anyhow::{Context, Result, bail};

use super::file::{Entry, Example, File};
use super::{Catalogue, Code, redact};

impl Catalogue {
    /// Fails for the first example that is not classified as its own cause, with its detail, and for the first
    /// counter-example that a cause claims. The error gives the text's number, since the text may hold a secret.
    pub fn check_examples(&self, file: &File) -> Result<()> {
        for entry in &file.causes {
            let platforms = self.example_platforms(file, entry);
            for (number, example) in (1..).zip(&entry.examples) {
                for platform in &platforms {
                    self.check_example(example, entry.code, platform)
                        .with_context(|| format!("cause `{}`: example {number}", entry.code))?;
                }
            }
        }
        for (number, text) in (1..).zip(&file.counter_examples) {
            for platform in self.named_or_all(&file.platforms) {
                if let Some((cause, _)) = self.classify_on(platform, text) {
                    bail!("counter-example {number}: on {platform} it matches the cause `{}`", cause.code);
                }
            }
        }
        Ok(())
    }

    fn check_example(&self, example: &Example, code: Code, platform: &str) -> Result<()> {
        let Some((cause, detail)) = self.classify_on(platform, &example.text) else {
            bail!("on {platform} it matches no cause");
        };
        if cause.code != code {
            bail!("on {platform} it matches the cause `{}` instead", cause.code);
        }
        if detail != example.detail {
            bail!(
                "on {platform} it gives {}, but the example has {}",
                describe(&detail),
                describe(&example.detail)
            );
        }
        Ok(())
    }

    /// The platforms that the entry or its file names, or else all on which the cause occurs.
    fn example_platforms<'a>(&'a self, file: &'a File, entry: &'a Entry) -> Vec<&'a str> {
        let named = file.platforms_of(entry);
        match self.get(entry.code) {
            Some(cause) if named.is_empty() => self.named_or_all(&cause.platforms),
            _ => self.named_or_all(named),
        }
    }

    fn named_or_all<'a>(&self, platforms: &'a [String]) -> Vec<&'a str> {
        if platforms.is_empty() {
            self.registry.platforms().map(|platform| platform.name).collect()
        } else {
            platforms.iter().map(String::as_str).collect()
        }
    }
}

fn describe(detail: &str) -> String {
    if detail.is_empty() { "no detail".to_owned() } else { format!("the detail `{}`", redact::clean(detail)) }
}
