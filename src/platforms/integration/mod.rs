//! The seam between a platform and the rest of the program.

pub mod bundle;
pub mod listing;
pub mod section;

use anyhow::Result;
use futures::FutureExt;
use futures::future::BoxFuture;
use jiff::Timestamp;
use serde_json::Value;

use crate::clients::files::{FileReader, FileReaders, Loader};
use crate::clients::kube::{self, Connection};
use crate::clients::{Requests, Sink, Task};
use crate::core::engine::Update;
use crate::core::registry::{Declarations, Registry};
use crate::core::settings::Settings;
use bundle::BundlePart;
use listing::CloudListing;
use section::{SectionSpec, Sections};

/// All that one folder of `platforms/` adds to the program. Only `declarations` is required.
pub trait Integration: Sync {
    /// Its platforms, kinds, controllers, metrics, causes and dashboards. Declared kinds are watched, read from saved
    /// files and put in bundles with no more code.
    fn declarations(&self) -> &'static Declarations;

    /// Its sections of the configuration.
    fn sections(&self) -> &'static [SectionSpec] {
        &[]
    }

    /// Puts what its judgement needs to know of the configuration into `settings.of_platforms`.
    fn add_settings(&self, _: &Sections, _: &kube::Config, _: &mut Settings) {}

    /// Changes how the management cluster is read, before any source starts.
    fn plan_kubernetes(&self, _: &Sections, _: &mut kube::Plan) {}

    /// Starts its own sources. Each says that it is loading before this returns, so that the engine waits for it.
    fn start<'a>(&self, _: &'a SourceContext) -> BoxFuture<'a, Result<Vec<Task>>> {
        async { Ok(Vec::new()) }.boxed()
    }

    /// What it has listed from the services of each configured OpenStack cloud.
    fn cloud_listings(&self) -> &'static [CloudListing] {
        &[]
    }

    /// Whether subjects can be missing altogether while the source of this name is down.
    fn lists_subjects(&self, _source: &str) -> bool {
        false
    }

    /// For saved files that are not Kubernetes objects or a controller's log.
    fn file_reader(&self) -> Option<&'static dyn FileReader> {
        None
    }

    /// For what its own sources read.
    fn bundle_part(&self) -> Option<&'static dyn BundlePart> {
        None
    }

    /// More YAML files for `generate` to write: each one's path and content.
    fn generated_files(&self, _: &Sections) -> Result<Vec<(String, Value)>> {
        Ok(Vec::new())
    }

    /// Adds its invented subjects to the demo.
    fn add_to_demo(&self, _: &mut Demo) {}
}

/// What live sources start with.
pub struct SourceContext {
    pub sections: Sections,
    /// `None` if no management cluster is read.
    pub kubernetes: Option<kube::Config>,
    pub connection: Connection,
    pub file_readers: FileReaders,
    /// Those of all integrations.
    pub cloud_listings: Vec<&'static CloudListing>,
    pub sink: Sink,
    pub requests: Requests,
    /// The sources are read once, perhaps beside a running `serve`, so none may listen on a port.
    pub is_one_shot: bool,
}

/// The demo's fleet at one moment.
pub struct Demo {
    /// When the demo started.
    pub began: Timestamp,
    pub now: Timestamp,
    /// Takes documents and logs as real controllers would write them, so that the real parsers read them.
    pub files: Loader,
    /// Facts that no saved file could give.
    pub updates: Vec<Update>,
}

/// A list of integrations, with what they declare gathered.
pub struct Integrations {
    list: Vec<&'static dyn Integration>,
    file_readers: Vec<&'static dyn FileReader>,
    pub registry: Registry,
}

impl Integrations {
    /// Whether subjects can be missing altogether while the source of this name is down.
    pub fn may_hide_subjects(&self, source: &str) -> bool {
        source == crate::clients::kube::OBJECTS
            || self.iter().any(|integration| integration.lists_subjects(source))
    }

    pub fn new(list: Vec<&'static dyn Integration>) -> Self {
        Self {
            registry: Registry::new(list.iter().map(|integration| integration.declarations())),
            file_readers: list.iter().filter_map(|integration| integration.file_reader()).collect(),
            list,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &'static dyn Integration> {
        self.list.iter().copied()
    }

    pub fn file_readers(&'static self) -> FileReaders {
        &self.file_readers
    }

    pub fn bundle_parts(&self) -> impl Iterator<Item = &'static dyn BundlePart> {
        self.iter().filter_map(|integration| integration.bundle_part())
    }

    /// In the order of their positions.
    pub fn sections(&self) -> Vec<&'static SectionSpec> {
        let mut sections: Vec<_> = self.iter().flat_map(|integration| integration.sections()).collect();
        sections.sort_by_key(|section| section.position);
        sections
    }
}
