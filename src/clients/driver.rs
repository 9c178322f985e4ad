//! The engine's loop: takes updates from the sources, judges in batches, and passes on the requests for evidence.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{SyncSender, TrySendError};
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::{mpsc, watch};
use tokio::time::Instant;

use super::beat::{BEAT, until_beat};
use crate::core::engine::state_file::StateFile;
use crate::core::engine::{Engine, Sightings, Update};
use crate::core::facts::Key;
use crate::core::judgement::EvidenceRequests;

const LOAD_POLL: Duration = Duration::from_millis(50);
/// The longest that the first report waits for a source.
const LOAD_LIMIT: Duration = Duration::from_secs(120);
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const MAX_SAVE_INTERVAL: Duration = Duration::from_secs(30);
/// The pause after a save is this many times as long as the save took, within those bounds.
const SAVE_PAUSE_FACTOR: u32 = 20;
const SWEEP_INTERVAL: Duration = Duration::from_secs(300);

pub struct Driver {
    engine: Engine,
    updates: mpsc::Receiver<Update>,
    requests: watch::Sender<EvidenceRequests>,
    state_file: Option<Arc<StateFile>>,
    /// The last write of the state file failed. Only the first failure in a row is logged.
    write_failed: bool,
    history: Option<SyncSender<(Sightings, Timestamp)>>,
    /// The sightings for which the history had no room, as when its disk hangs.
    unsent: Sightings,
    /// The history begins with the first sightings, so those are sent even if there is no subject.
    has_sent: bool,
}

impl Driver {
    pub fn new(
        engine: Engine,
        updates: mpsc::Receiver<Update>,
        requests: watch::Sender<EvidenceRequests>,
    ) -> Self {
        Self {
            engine,
            updates,
            requests,
            state_file: None,
            write_failed: false,
            history: None,
            unsent: Sightings::new(),
            has_sent: false,
        }
    }

    pub fn engine(&self) -> &Engine {
        &self.engine
    }

    /// Restores the engine's memory from a state file, and saves it there from then on.
    pub fn keep_state_in(&mut self, path: &Path) {
        if let Some((file, saved)) = StateFile::open(path, self.engine.registry(), Timestamp::now()) {
            self.engine.restore(saved);
            self.state_file = Some(Arc::new(file));
        }
    }

    /// Sends the engine's sightings to a history that has seen the `known` subjects before. The driver never waits for it.
    pub fn keep_history(&mut self, history: SyncSender<(Sightings, Timestamp)>, known: BTreeSet<Key>) {
        self.engine.keep_sightings(known);
        self.history = Some(history);
    }

    fn send_sightings(&mut self, now: Timestamp) {
        let Some(history) = &self.history else { return };
        self.unsent.append(&mut self.engine.take_sightings());
        if self.has_sent && self.unsent.is_empty() {
            return;
        }
        match history.try_send((std::mem::take(&mut self.unsent), now)) {
            Err(TrySendError::Full((sightings, _))) => self.unsent = sightings,
            _ => self.has_sent = true,
        }
    }

    /// Takes updates until the given moment.
    async fn collect(&mut self, until: Instant) {
        while let Ok(update) = tokio::time::timeout_at(until, self.updates.recv()).await {
            match update {
                Some(update) => self.engine.apply(update, Timestamp::now()),
                None => return tokio::time::sleep_until(until).await,
            }
            if Instant::now() >= until {
                return;
            }
        }
    }

    pub fn judge(&mut self, now: Timestamp) {
        self.engine.judge(now);
        if let Some(requests) = self.engine.take_requests() {
            self.requests.send_replace(requests);
        }
    }

    /// Returns once every source has loaded or failed, and the evidence that the first verdicts request has been
    /// tried. Nothing is judged while a source is loading: half the facts would leave wrong clocks and causes in
    /// the memory.
    pub async fn load(&mut self, now: Option<Timestamp>) {
        let deadline = Instant::now() + LOAD_LIMIT;
        loop {
            self.collect(Instant::now() + LOAD_POLL).await;
            let is_overdue = Instant::now() >= deadline;
            if is_overdue {
                self.engine.stop_waiting_for_sources();
            }
            if !self.engine.is_loading() && (self.updates.is_empty() || is_overdue) {
                self.judge(now.unwrap_or_else(Timestamp::now));
                if !self.engine.awaits_evidence() || is_overdue {
                    self.send_sightings(Timestamp::now());
                    return self.engine.mark_loaded();
                }
            }
        }
    }

    /// Takes the updates of one beat, and judges.
    pub async fn beat(&mut self) {
        self.collect(Instant::now() + until_beat(BEAT / 2)).await;
        let now = Timestamp::now();
        self.judge(now);
        self.send_sightings(now);
    }

    /// Judges once a beat, and saves and sweeps at their intervals. Never returns.
    pub async fn follow(&mut self) {
        let (mut next_save, mut last_sweep) = (Instant::now() + SAVE_INTERVAL, Instant::now());
        loop {
            self.beat().await;
            let began = Instant::now();
            if began >= next_save {
                self.save().await;
                next_save = Instant::now()
                    + (began.elapsed() * SAVE_PAUSE_FACTOR).clamp(SAVE_INTERVAL, MAX_SAVE_INTERVAL);
            }
            if last_sweep.elapsed() >= SWEEP_INTERVAL {
                self.engine.sweep(Timestamp::now());
                last_sweep = Instant::now();
            }
        }
    }

    /// Writes the state file, if there is one and the memory has changed.
    pub async fn save(&mut self) {
        let Some(file) = self.state_file.clone() else { return };
        if !self.engine.has_unsaved_memory() {
            return;
        }
        let saved = self.engine.saved();
        let Ok(result) = tokio::task::spawn_blocking(move || file.write(&saved)).await else { return };
        match result {
            Ok(()) => {
                self.write_failed = false;
                self.engine.mark_memory_saved();
            }
            Err(error) => {
                if !self.write_failed {
                    tracing::warn!("{error:#}");
                }
                self.write_failed = true;
            }
        }
    }
}
