//! Holds the facts and the memory, judges again what changed, and publishes the report.
//!
//! [`Engine::apply`] stores what a source sends, and marks the subjects that have read it. [`Engine::judge`] asks
//! each marked subject's platform for an assessment, turns that into a verdict, and publishes the verdict.
//!
//! Nothing here but `state_file` does I/O or reads a clock.

mod apply;
mod diagnosis;
mod error_log;
mod evaluation;
mod fleet;
mod health;
mod index;
#[cfg(test)]
mod inspect;
mod judge;
mod memory;
mod other_subjects;
mod pause;
mod ranking;
mod requests;
mod sighting;
pub mod state_file;
mod subject_settings;
mod surveys;
mod tenancy;
mod update;
mod verdict;

pub use sighting::{Course, Sighting, Sightings};
pub use update::{Status, Update};

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, PoisonError, RwLock};

use jiff::Timestamp;

use super::causes::Catalogue;
use super::facts::Key;
use super::facts::store::Store;
use super::judgement::EvidenceRequests;
use super::registry::Registry;
use super::report::Report;
use super::settings::Settings;
use super::texts::findings;
use health::Health;
use index::Index;
use memory::Memory;
use other_subjects::MergedIncident;
use requests::OpenRequests;
use sighting::Lookout;
use surveys::Surveys;

pub type SharedReport = Arc<RwLock<Arc<Report>>>;

/// The report as it is now. It stays as it is for as long as it is kept, and no reader holds the lock for long.
pub fn snapshot(report: &SharedReport) -> Arc<Report> {
    report.read().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Throughout the engine, a subject goes by the key of its top object.
pub struct Engine {
    catalogue: Arc<Catalogue>,
    settings: Settings,
    store: Store,
    health: Health,
    index: Index,
    /// The subjects that the next call of [`Engine::judge`] judges again.
    dirty: BTreeSet<Key>,
    first_judged: Option<Timestamp>,
    last_judged: Option<Timestamp>,
    /// Shared with the thread that writes the state file.
    memories: BTreeMap<Key, Arc<Memory>>,
    /// By the subject whose alert reports the incident.
    merged: BTreeMap<Key, MergedIncident>,
    requests: OpenRequests,
    surveys: Surveys,
    /// The samples that belong to no subject are out of date.
    fleet_changed: bool,
    /// The state file is out of date.
    memory_changed: bool,
    /// `None` unless a history is kept.
    lookout: Option<Lookout>,
    report: SharedReport,
}

impl Engine {
    pub fn new(settings: Settings, catalogue: Arc<Catalogue>) -> Self {
        let report = Report { policy: settings.alerts.clone(), ..Report::default() };
        Self {
            catalogue,
            settings,
            store: Store::default(),
            health: Health::default(),
            index: Index::default(),
            dirty: BTreeSet::new(),
            first_judged: None,
            last_judged: None,
            memories: BTreeMap::new(),
            merged: BTreeMap::new(),
            requests: OpenRequests::default(),
            surveys: Surveys::default(),
            fleet_changed: true,
            memory_changed: false,
            lookout: None,
            report: Arc::new(RwLock::new(Arc::new(report))),
        }
    }

    /// The verdicts on a fixed set of facts.
    pub fn judge_once(mut self, updates: Vec<Update>, now: Timestamp) -> Report {
        for update in updates {
            self.apply(update, now);
        }
        self.judge(now);
        let report = Arc::unwrap_or_clone(self.snapshot());
        Report { loaded: true, findings: findings::of(&self.store, &self.catalogue, &report), ..report }
    }

    pub fn report(&self) -> SharedReport {
        self.report.clone()
    }

    pub fn snapshot(&self) -> Arc<Report> {
        snapshot(&self.report)
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn catalogue(&self) -> Arc<Catalogue> {
        self.catalogue.clone()
    }

    pub fn registry(&self) -> &'static Registry {
        self.catalogue.registry()
    }

    /// All the evidence that is requested, if that has changed since the last call.
    pub fn take_requests(&mut self) -> Option<EvidenceRequests> {
        self.requests.take_changed()
    }

    /// Whether a verdict waits for evidence that no source has tried to fetch yet.
    pub fn awaits_evidence(&self) -> bool {
        self.requests.any_pending()
    }

    /// Whether a source has yet to load or fail.
    pub fn is_loading(&self) -> bool {
        self.health.is_loading()
    }

    /// Marks the sources that are still loading as down.
    pub fn stop_waiting_for_sources(&mut self) {
        self.health.stop_waiting();
    }

    /// Says in the report that every source has loaded once, or failed.
    pub fn mark_loaded(&mut self) {
        self.change_report(|report| report.loaded = true);
    }

    /// Forgets the old errors of objects that are gone.
    pub fn sweep(&mut self, now: Timestamp) {
        error_log::sweep(&mut self.store, now);
    }

    /// Whether the state file is out of date.
    pub fn has_unsaved_memory(&self) -> bool {
        self.memory_changed
    }

    pub fn mark_memory_saved(&mut self) {
        self.memory_changed = false;
    }

    /// The report is copied first if a reader still has it.
    fn change_report<T>(&self, change: impl FnOnce(&mut Report) -> T) {
        change(Arc::make_mut(&mut self.report.write().unwrap_or_else(PoisonError::into_inner)));
    }
}
