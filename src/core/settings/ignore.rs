//! Selectors for subjects that stay listed but raise no alert.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::core::facts::object::Pairs;
use crate::core::registry::Registry;
use crate::core::report::Identity;

/// Matches a subject for which every field that is given does.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ignore {
    platform: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
    labels: BTreeMap<String, String>,
}

impl Ignore {
    pub fn matches(&self, subject: &Identity, labels: &Pairs) -> bool {
        let fits =
            |pattern: &Option<String>, text: &str| pattern.as_ref().is_none_or(|pattern| glob(pattern, text));
        fits(&self.platform, &subject.platform)
            && fits(&self.namespace, &subject.namespace)
            && fits(&self.name, &subject.name)
            && self
                .labels
                .iter()
                .all(|(key, pattern)| labels.get(key).is_some_and(|value| glob(pattern, value)))
    }

    pub fn check(&self, registry: &Registry) -> Result<()> {
        if let Some(name) = self.platform.as_ref().filter(|name| registry.platform(name).is_none()) {
            bail!("`{name}` is not a platform");
        }
        if [&self.platform, &self.namespace, &self.name].iter().all(|field| field.is_none())
            && self.labels.is_empty()
        {
            bail!("an empty selector would silence everything; give platform, namespace, name or labels");
        }
        Ok(())
    }
}

/// `*` stands for any run of characters.
fn glob(pattern: &str, text: &str) -> bool {
    let Some((front, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, back) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(front).and_then(|text| text.strip_suffix(back));
    inner
        .and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1)))
        .is_some()
}

#[cfg(test)]
mod tests {
    use super::glob;

    #[test]
    fn a_star_is_the_only_special_character() {
        assert!(glob("ci-*", "ci-42") && glob("*", "") && glob("a*b*c", "a-b-c") && glob("a.b", "a.b"));
        assert!(
            !glob("ci-*", "my-ci-42") && !glob("a*a", "a") && !glob("a*b*c", "a-c") && !glob("a.b", "axb")
        );
    }
}
