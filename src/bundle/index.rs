//! `bundle.json`: the time, what was read, and what each document is. A field may be added with a default, but
//! never renamed.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::facts::cloud::Service;
use crate::facts::store::Coverage;
use crate::facts::sunbeam::Slot;
use crate::facts::{Kind, Str};
use crate::platforms::Settings;
use crate::report::SourceHealth;
use crate::sources::Question;

pub const FORMAT: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Index {
    pub stagewatch_bundle: u64,
    pub written_by: String,
    pub time: Timestamp,
    #[serde(default)]
    pub enabled: Enabled,
    #[serde(default)]
    pub sources: Vec<SourceHealth>,
    #[serde(default)]
    pub lists: Vec<List>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sunbeam: Option<SunbeamNode>,
    pub documents: Vec<Document>,
}

/// The optional evidence that was switched on, which tells "there is none" from "it was not asked for".
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Enabled {
    clouds: Vec<Str>,
    workload_clusters: bool,
    cluster_credentials: bool,
    console_logs: bool,
    job_logs: bool,
    ara: bool,
}

impl Enabled {
    pub fn of(settings: &Settings) -> Self {
        Self {
            clouds: settings.clouds.clone(),
            workload_clusters: settings.workload_evidence,
            cluster_credentials: settings.cluster_credentials,
            console_logs: settings.console_logs,
            job_logs: settings.job_logs,
            ara: settings.ara,
        }
    }

    pub fn apply_to(&self, settings: &mut Settings) {
        settings.live = true;
        settings.clouds = self.clouds.clone();
        settings.workload_evidence = self.workload_clusters;
        settings.cluster_credentials = self.cluster_credentials;
        settings.console_logs = self.console_logs;
        settings.job_logs = self.job_logs;
        settings.ara = self.ara;
    }
}

/// Whether the documents of a kind are all that existed.
#[derive(Serialize, Deserialize)]
pub struct List {
    pub kind: Kind,
    /// A namespace, a cloud or a controller. Empty for all.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    pub within: Str,
    pub read: Coverage,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SunbeamNode {
    pub node: Str,
    pub deployment: Option<Str>,
    pub absent_models: Vec<Slot>,
    /// What a tool said instead of answering.
    pub failures: BTreeMap<Slot, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Document {
    pub file: String,
    #[serde(flatten)]
    pub holds: Holds,
    /// Why it could not be read, or not to its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "holds", rename_all = "snake_case")]
pub enum Holds {
    Objects {
        kind: Kind,
    },
    WorkloadObjects {
        namespace: Str,
        cluster: Str,
    },
    ControllerLog {
        controller: Str,
    },
    JobLog {
        namespace: Str,
        job: Str,
        pod: Str,
        container: Str,
        ended: bool,
    },
    Playbook {
        namespace: Str,
        job: Str,
        link: Option<String>,
    },
    Projects {
        cloud: Str,
    },
    Quotas {
        cloud: Str,
        region: Str,
        project_id: Str,
        project_name: Str,
        service: Service,
    },
    Flavors {
        cloud: Str,
        project_id: Str,
    },
    Addresses {
        cloud: Str,
        region: Str,
        network_id: Str,
    },
    MagnumClusters {
        cloud: Str,
    },
    Server {
        project_id: Str,
        server_id: Str,
    },
    /// `identity` is `SECRET/CLOUD/REGION`, as the cluster names them.
    Token {
        namespace: Str,
        identity: Str,
        cloud: Str,
        region: Str,
    },
    IronicNodes,
    /// `superseded`: the cluster's API had fresher copies of any objects in it.
    InstallFile {
        path: String,
        superseded: bool,
    },
    Sunbeam {
        question: Question,
    },
    Causes,
}
