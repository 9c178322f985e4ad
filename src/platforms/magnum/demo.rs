//! An invented Magnum cluster whose project has run out of cores.

use jiff::SignedDuration;
use serde_json::json;

use crate::platforms::capi::demo::{self as capi, Cluster, Fault};
use crate::platforms::integration::Demo;
use crate::platforms::openstack::demo::project_id;

const STACK_ID: &str = "kube-7hq2x";

pub fn add(demo: &mut Demo) {
    let created = demo.began - SignedDuration::from_mins(38);
    capi::add_clusters(demo, &[Cluster::new("magnum-system", STACK_ID, created).with(Fault::CoreQuota)]);
    let record = json!({
        "uuid": "0b6f3d52-8c1e-4a77-9d20-5e4c7a91f3b8", "name": "telescope", "stack_id": STACK_ID,
        "project_id": project_id("astronomy"), "status": "CREATE_IN_PROGRESS",
        "created_at": created - SignedDuration::from_secs(6),
    });
    demo.files.document("demo", record, None);
}
