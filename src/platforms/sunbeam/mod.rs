//! Canonical OpenStack (Sunbeam). stagewatch runs on a node of the deployment, and asks that node's own tools.

mod alerting;
mod bundle;
mod codes;
mod config;
mod dashboard;
mod demo;
mod facts;
mod files;
mod judgement;
mod kinds;
mod layout;
mod metrics;
mod placeholders;
mod question;
mod sources;
mod stages;
mod tables;
#[cfg(test)]
mod tests;
mod tool;

use anyhow::Result;
use futures::FutureExt;
use futures::future::BoxFuture;
use once_cell::sync::Lazy;

use crate::clients::files::FileReader;
use crate::clients::{Task, kube};
use crate::core::causes::CatalogueFile;
use crate::core::registry::Declarations;
use crate::core::texts::TextStyle;
use crate::platforms::integration::bundle::BundlePart;
use crate::platforms::integration::section::{SectionSpec, Sections};
use crate::platforms::integration::{Demo, Integration, SourceContext};

static TEXTS: Lazy<TextStyle> = Lazy::new(|| TextStyle::built_in(include_str!("texts.yaml")));

static DECLARATIONS: Declarations = Declarations {
    platforms: &[judgement::PLATFORM],
    kinds: &[kinds::ALL],
    metrics: &[metrics::ALL],
    catalogue: &[CatalogueFile {
        position: 80,
        name: "sunbeam/causes.yaml",
        text: include_str!("causes.yaml"),
    }],
    codes: codes::ALL,
    placeholders: placeholders::ALL,
    dashboards: &[dashboard::DASHBOARD],
    dashboard_rows: &[dashboard::ROWS],
    partial_views: &[alerting::NODE_VIEW],
    text_styles: &[&TEXTS],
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

    /// A Sunbeam node needs no management cluster, so the lack of one is no fault there.
    fn plan_kubernetes(&self, sections: &Sections, plan: &mut kube::Plan) {
        plan.is_optional |= sources::is_sunbeam_node(&sections.get());
    }

    fn start<'a>(&self, context: &'a SourceContext) -> BoxFuture<'a, Result<Vec<Task>>> {
        async move { Ok(sources::start(&context.sections.get(), &context.sink).await) }.boxed()
    }

    fn file_reader(&self) -> Option<&'static dyn FileReader> {
        Some(&files::SunbeamFiles)
    }

    fn bundle_part(&self) -> Option<&'static dyn BundlePart> {
        Some(&bundle::NodeAnswers)
    }

    fn add_to_demo(&self, demo: &mut Demo) {
        demo::add(demo);
    }
}
