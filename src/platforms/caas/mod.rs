//! Azimuth's Cluster-as-a-Service.

pub mod bundle;
pub mod codes;
pub mod config;
pub mod controllers;
pub mod dashboard;
pub mod demo;
pub mod facts;
pub mod files;
pub mod judgement;
pub mod kinds;
pub mod metrics;
pub mod placeholders;
pub mod requests;
pub mod scrub;
pub mod settings;
pub mod sources;

use anyhow::Result;
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::clients::files::FileReader;
use crate::clients::{Task, kube};
use crate::core::causes::CatalogueFile;
use crate::core::registry::Declarations;
use crate::core::settings::{Mode, Settings};
use crate::platforms::integration::bundle::BundlePart;
use crate::platforms::integration::section::{SectionSpec, Sections};
use crate::platforms::integration::{Demo, Integration, SourceContext};

static DECLARATIONS: Declarations = Declarations {
    platforms: &[judgement::PLATFORM],
    kinds: &[kinds::ALL],
    watch_groups: &[kinds::WATCH_GROUP],
    controllers: &[controllers::CAAS_OPERATOR],
    metrics: &[metrics::ALL],
    catalogue: &[CatalogueFile { position: 70, name: "caas/causes.yaml", text: include_str!("causes.yaml") }],
    dashboard_rows: &[dashboard::ROWS],
    codes: codes::ALL,
    placeholders: placeholders::ALL,
    ..Declarations::NONE
};

pub struct AzimuthCaas;

impl Integration for AzimuthCaas {
    fn declarations(&self) -> &'static Declarations {
        &DECLARATIONS
    }

    fn sections(&self) -> &'static [SectionSpec] {
        const { &[SectionSpec::new::<config::Caas>("caas", 50)] }
    }

    fn add_settings(&self, sections: &Sections, kubernetes: &kube::Config, settings: &mut Settings) {
        let is_live = settings.mode == Mode::Live;
        let has_ara = sections.get::<config::Caas>().ara.url.is_some();
        settings.of_platforms.insert(settings::CaasSettings {
            job_logs: is_live && kubernetes.logs.enabled,
            ara: is_live && has_ara,
        });
    }

    fn start<'a>(&self, context: &'a SourceContext) -> BoxFuture<'a, Result<Vec<Task>>> {
        start_sources(context).boxed()
    }

    fn file_reader(&self) -> Option<&'static dyn FileReader> {
        Some(&files::CaasFiles)
    }

    fn bundle_part(&self) -> Option<&'static dyn BundlePart> {
        Some(&bundle::RunsPart)
    }

    fn add_to_demo(&self, demo: &mut Demo) {
        demo::add(&mut demo.files, demo.began, demo.now);
    }
}

async fn start_sources(context: &SourceContext) -> Result<Vec<Task>> {
    let Some(kubernetes) = &context.kubernetes else { return Ok(Vec::new()) };
    let config = context.sections.get::<config::Caas>();
    let mut tasks =
        Vec::from_iter(sources::ara::start(&config.ara, &context.sink, context.requests.clone()).await);
    if kubernetes.logs.enabled {
        let (connection, sink, requests) =
            (context.connection.clone(), context.sink.clone(), context.requests.clone());
        // Once started it outlives the CRDs, so that it can drop what it has read.
        tasks.push(Task::spawn(async move {
            if let Some(api) = connection.when_served(kinds::CAAS_CLUSTER).await {
                sources::job_logs::serve(api, config.max_log_streams, sink, requests).await;
            }
        }));
    }
    Ok(tasks)
}
