//! Run by `scripts/fuzz`, which names the target in `FUZZ_TARGET`.

#![no_main]

use once_cell::sync::Lazy;
use stagewatch::workbench::fuzz::{TARGETS, Target};

static TARGET: Lazy<Target> = Lazy::new(|| {
    let wanted = std::env::var("FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("FUZZ_TARGET names a target").1
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| TARGET(data));
