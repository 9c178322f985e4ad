//! Bare metal: the platforms `baremetal_host` and `openshift`.

pub mod bundle;
mod codes;
mod config;
mod controllers;
mod dashboard;
mod demo;
mod facts;
mod files;
mod judgement;
mod kinds;
mod layout;
mod machine_config;
mod metrics;
mod placeholders;
mod requests;
pub mod sources;
mod stored;
mod tables;
#[cfg(test)]
mod tests;

use anyhow::Result;
use futures::FutureExt;
use futures::future::BoxFuture;
use once_cell::sync::Lazy;
use serde_json::Value;

use crate::clients::files::FileReader;
use crate::clients::{Task, kube};
use crate::core::causes::CatalogueFile;
use crate::core::registry::Declarations;
use crate::core::texts::TextStyle;
use crate::platforms::integration::bundle::BundlePart;
use crate::platforms::integration::section::{SectionSpec, Sections};
use crate::platforms::integration::{Demo, Integration, SourceContext};

static HOST_TEXTS: Lazy<TextStyle> = Lazy::new(|| TextStyle::built_in(include_str!("host_texts.yaml")));
static INSTALL_TEXTS: Lazy<TextStyle> = Lazy::new(|| TextStyle::built_in(include_str!("install_texts.yaml")));

static DECLARATIONS: Declarations = Declarations {
    platforms: &[judgement::host::PLATFORM, judgement::install::PLATFORM],
    kinds: &[kinds::OBJECTS, kinds::FACTS],
    watch_groups: &[kinds::HOST_GROUP, kinds::OPENSHIFT_GROUP],
    controllers: &[controllers::BAREMETAL_OPERATOR, controllers::IRONIC],
    surveys: &[judgement::survey],
    metrics: &[metrics::ALL],
    catalogue: &[
        CatalogueFile {
            position: 59,
            name: "metal/install_causes.yaml",
            text: include_str!("install_causes.yaml"),
        },
        CatalogueFile { position: 60, name: "metal/causes.yaml", text: include_str!("causes.yaml") },
        CatalogueFile {
            position: 61,
            name: "metal/cluster_api_causes.yaml",
            text: include_str!("cluster_api_causes.yaml"),
        },
    ],
    codes: codes::ALL,
    placeholders: placeholders::ALL,
    stored_facts: &[stored::BOOTS],
    dashboards: &[dashboard::DASHBOARD],
    dashboard_rows: &[dashboard::ROWS],
    text_styles: &[&HOST_TEXTS, &INSTALL_TEXTS],
    ..Declarations::NONE
};

const SECTIONS: &[SectionSpec] = &[
    SectionSpec::new::<config::Ironic>("ironic", 20),
    SectionSpec::new::<config::OpenShift>("openshift", 30),
    SectionSpec::new::<config::BootCallback>("boot_callback", 40),
];

pub struct BareMetal;

impl Integration for BareMetal {
    fn declarations(&self) -> &'static Declarations {
        &DECLARATIONS
    }

    fn sections(&self) -> &'static [SectionSpec] {
        SECTIONS
    }

    /// The cluster that is being installed is read with the installer's kubeconfig, unless another is given.
    fn plan_kubernetes(&self, sections: &Sections, plan: &mut kube::Plan) {
        if let Some(folder) = sections.get::<config::OpenShift>().install_dir
            && plan.config.kubeconfig.is_none()
        {
            plan.config.kubeconfig = Some(folder.join("auth/kubeconfig"));
            plan.awaits_api = true;
        }
    }

    fn start<'a>(&self, context: &'a SourceContext) -> BoxFuture<'a, Result<Vec<Task>>> {
        start_sources(context).boxed()
    }

    fn lists_subjects(&self, source: &str) -> bool {
        [sources::ironic::SOURCE, sources::install_dir::SOURCE].contains(&source)
    }

    fn file_reader(&self) -> Option<&'static dyn FileReader> {
        Some(&files::MetalFiles)
    }

    fn bundle_part(&self) -> Option<&'static dyn BundlePart> {
        Some(&bundle::MetalPart)
    }

    fn generated_files(&self, sections: &Sections) -> Result<Vec<(String, Value)>> {
        machine_config::files(&sections.get())
    }

    fn add_to_demo(&self, demo: &mut Demo) {
        demo::add(demo);
    }
}

async fn start_sources(context: &SourceContext) -> Result<Vec<Task>> {
    let SourceContext { sections, sink, .. } = context;
    let mut tasks = Vec::from_iter(sources::ironic::start(&sections.get(), sink).await);
    if !context.is_one_shot {
        let requests = context.requests.clone();
        tasks.extend(sources::boot_callback::start(&sections.get(), sink, requests).await?);
    }
    if let Some(folder) = sections.get::<config::OpenShift>().install_dir {
        let api = context.connection.clone();
        tasks.push(sources::install_dir::start(&folder, context.file_readers, api, sink).await);
    }
    Ok(tasks)
}
