//! Reads from a server that a person has named on the command line: stagewatch itself, Prometheus or Alertmanager.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::{Client, Response};
use serde_json::Value;
use url::Url;

use crate::core::causes::redact;

const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Server {
    /// It may hold a user and a password, which are sent as basic authentication.
    base: Url,
    client: Client,
}

impl Server {
    pub fn new(url: &str) -> Result<Self> {
        let base = Url::parse(url).ok().filter(|url| ["http", "https"].contains(&url.scheme()));
        let base = base.with_context(|| format!("`{}` is not an http or https URL", redact::clean(url)))?;
        let agent = concat!("stagewatch/", env!("CARGO_PKG_VERSION"));
        Ok(Self { base, client: Client::builder().user_agent(agent).timeout(TIMEOUT).build()? })
    }

    /// The URL without its credentials.
    pub fn name(&self) -> String {
        format!("{}{}", self.base.origin().ascii_serialization(), self.base.path().trim_end_matches('/'))
    }

    /// Any answer, whatever its status. `path` is empty, or begins with a slash.
    pub async fn ask(&self, path: &str, query: &[(&str, &str)]) -> Result<Response> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}{path}", self.base.path().trim_end_matches('/')));
        if !query.is_empty() {
            url.query_pairs_mut().extend_pairs(query);
        }
        self.client.get(url).send().await.map_err(|error| {
            let reason = anyhow::Error::from(error.without_url()).root_cause().to_string();
            anyhow!("{} cannot be reached: {reason}", self.name())
        })
    }

    pub async fn text(&self, path: &str, query: &[(&str, &str)]) -> Result<String> {
        let response = self.ask(path, query).await?;
        let (name, status) = (self.name(), response.status());
        match status.as_u16() {
            200 => response.text().await.map_err(|_| anyhow!("the answer of {name}{path} was cut short")),
            401 => bail!("{name} asks for a password; give it in the URL, as in https://USER:PASSWORD@HOST"),
            503 => bail!("{name} is not ready yet; try again in a minute"),
            _ => {
                let body = response.json::<Value>().await.unwrap_or_default();
                let reason = body["error"].as_str().map(|error| format!(": {}", redact::clean(error)));
                bail!("{name}{path} answers {status}{}", reason.unwrap_or_default())
            }
        }
    }

    pub async fn json(&self, path: &str, query: &[(&str, &str)]) -> Result<Value> {
        let text = self.text(path, query).await?;
        serde_json::from_str(&text).map_err(|_| anyhow!("{}{path} does not answer with JSON", self.name()))
    }
}
