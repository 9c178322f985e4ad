//! The CaaS operator, which kopf runs.

use jiff::Timestamp;

use super::facts::{PLATFORM, remarks};
use super::kinds;
use crate::core::causes::ErrorSource;
use crate::core::facts::controller::{Controller, ControllerSpec, LogFormat};
use crate::core::facts::{Occurrence, logs};

pub const CAAS_OPERATOR: Controller = Controller(&ControllerSpec {
    lookalikes: &["caas-operator-ara"],
    error_source: ErrorSource::Platform(PLATFORM),
    log: LogFormat { own_reader: Some(read_line), quotes_private_values: true, ..LogFormat::KLOG },
    ..ControllerSpec::new(PLATFORM, "azimuth", "azimuth-caas-operator")
});

fn read_line(line: &str, stamp: Option<Timestamp>) -> Option<Occurrence> {
    match logs::kopf_line(line, stamp, kinds::CAAS_CLUSTER) {
        Some(occurrence) => remarks::of_handler(occurrence),
        None => remarks::of_startup(line, stamp),
    }
}
