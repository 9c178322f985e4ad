//! Canonical OpenStack (Sunbeam).

pub mod bundle;
pub mod codes;
pub mod config;
pub mod dashboard;
pub mod demo;
pub mod facts;
pub mod files;
pub mod judgement;
pub mod kinds;
pub mod metrics;
pub mod placeholders;
pub mod question;
pub mod sources;

use anyhow::Result;
use futures::FutureExt;
use futures::future::BoxFuture;

use crate::clients::files::FileReader;
use crate::clients::{Task, kube};
use crate::core::causes::CatalogueFile;
use crate::core::registry::Declarations;
use crate::platforms::integration::bundle::BundlePart;
use crate::platforms::integration::section::{SectionSpec, Sections};
use crate::platforms::integration::{Demo, Integration, SourceContext};

static DECLARATIONS: Declarations = Declarations {
    platforms: &[judgement::PLATFORM],
    kinds: &[kinds::ALL],
    metrics: &[metrics::ALL],
    catalogue: &[CatalogueFile {
        position: 80,
        name: "sunbeam/causes.yaml",
        text: include_str!("causes.yaml"),
    }],
    dashboards: &[dashboard::DASHBOARD],
    codes: codes::ALL,
    placeholders: placeholders::ALL,
    ..Declarations::NONE
};

pub struct SunbeamCloud;

impl Integration for SunbeamCloud {
    fn declarations(&self) -> &'static Declarations {
        &DECLARATIONS
    }

    fn sections(&self) -> &'static [SectionSpec] {
        const { &[SectionSpec::new::<config::Sunbeam>("sunbeam", 60)] }
    }

    fn plan_kubernetes(&self, sections: &Sections, plan: &mut kube::Plan) {
        plan.is_optional |= sources::is_node(&sections.get());
    }

    fn start<'a>(&self, context: &'a SourceContext) -> BoxFuture<'a, Result<Vec<Task>>> {
        start_sources(context).boxed()
    }

    fn file_reader(&self) -> Option<&'static dyn FileReader> {
        Some(&files::SunbeamFiles)
    }

    fn bundle_part(&self) -> Option<&'static dyn BundlePart> {
        Some(&bundle::NodePart)
    }

    fn add_to_demo(&self, demo: &mut Demo) {
        demo::add(demo);
    }
}

async fn start_sources(context: &SourceContext) -> Result<Vec<Task>> {
    let config = context.sections.get();
    if !sources::is_node(&config) {
        return Ok(Vec::new());
    }
    Ok(sources::start(&config, &context.sink).await)
}
