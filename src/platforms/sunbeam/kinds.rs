//! The kinds of Sunbeam. None is a Kubernetes object: they hold what the node's tools print.

use crate::core::facts::kind::declare_kinds;

declare_kinds! {
    ALL at 70;
    /// The subject of a deployment, which has no top object of its own.
    SUNBEAM = KindSpec::external("Sunbeam");
    /// The answer of one tool, or the node's name.
    SUNBEAM_PART = KindSpec { implies: Some(SUNBEAM), ..KindSpec::external("SunbeamPart") };
    /// A pod, an Event, a log or the deployment's name. It says nothing by itself, so it makes no subject.
    SUNBEAM_DETAIL = KindSpec::external("SunbeamDetail");
}
