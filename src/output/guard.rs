//! Who may talk to the HTTP server: TLS and passwords, from a file that is read again so that they can rotate.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderMap, header};
use subtle::ConstantTimeEq;
use tokio::sync::Semaphore;

use crate::config::WebFile;

const REREAD: Duration = Duration::from_secs(1);

struct State {
    file: Arc<WebFile>,
    read_at: Instant,
    broken: bool,
    /// The password that was found to fit each hash, as bcrypt is too slow to run at every scrape.
    verified: BTreeMap<String, Vec<u8>>,
}

pub struct Guard {
    path: Option<PathBuf>,
    state: Mutex<State>,
    /// One check at a time, so that wrong passwords cannot take the processor from scrapes.
    checks: Semaphore,
}

impl Guard {
    pub fn new(path: Option<&Path>) -> Result<Self> {
        let file = Arc::new(path.map(WebFile::load).transpose()?.unwrap_or_default());
        let state = State { file, read_at: Instant::now(), broken: false, verified: BTreeMap::new() };
        Ok(Self { path: path.map(Path::to_owned), state: Mutex::new(state), checks: Semaphore::new(1) })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// A file that is broken, or caught half written, never opens the port: the last good one stands.
    pub fn current(&self) -> Arc<WebFile> {
        let mut state = self.state();
        if let Some(path) = self.path.as_ref().filter(|_| state.read_at.elapsed() > REREAD) {
            let is_weaker = |new: &WebFile| {
                new.tls.is_none() && state.file.tls.is_some()
                    || new.users.is_empty() && !state.file.users.is_empty()
            };
            let fresh = WebFile::load(path).and_then(|new| match is_weaker(&new) {
                true => anyhow::bail!(
                    "{} no longer asks for TLS or passwords, which takes a restart",
                    path.display()
                ),
                false => Ok(new),
            });
            let was_broken = std::mem::replace(&mut state.broken, fresh.is_err());
            match fresh {
                Ok(file) => {
                    state.verified.retain(|hash, _| file.users.values().any(|current| current == hash));
                    state.file = Arc::new(file);
                }
                Err(error) if !was_broken => tracing::warn!("{error:#}; the last good settings stand"),
                Err(_) => {}
            }
            state.read_at = Instant::now();
        }
        state.file.clone()
    }

    pub fn scheme(&self) -> &'static str {
        if self.current().tls.is_some() { "https" } else { "http" }
    }

    pub async fn admits(&self, headers: &HeaderMap) -> bool {
        let file = self.current();
        let Some(any_hash) = file.users.values().next() else { return true };
        let Some((user, password)) = credentials(headers) else { return false };
        let hash = file.users.get(&user);
        if hash.is_some_and(|hash| {
            self.state().verified.get(hash).is_some_and(|known| known.ct_eq(&password).into())
        }) {
            return true;
        }
        let _turn = self.checks.acquire().await;
        // An unknown user takes as long as a known one.
        let (against, attempt) = (hash.unwrap_or(any_hash).clone(), password.clone());
        let fits =
            tokio::task::spawn_blocking(move || bcrypt::verify(attempt, &against).unwrap_or(false)).await;
        let hash = hash.filter(|_| fits.unwrap_or(false));
        self.state().verified.extend(hash.map(|hash| (hash.clone(), password)));
        hash.is_some()
    }
}

fn credentials(headers: &HeaderMap) -> Option<(String, Vec<u8>)> {
    let (scheme, encoded) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    let decoded = STANDARD.decode(encoded.trim()).ok().filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
    let colon = decoded.iter().position(|byte| *byte == b':')?;
    Some((String::from_utf8(decoded[..colon].to_vec()).ok()?, decoded[colon + 1..].to_vec()))
}
