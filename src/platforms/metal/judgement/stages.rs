//! The stages of a host and of an install. Both pass through theirs strictly in order.

use jiff::Timestamp;

use super::times;
use crate::core::judgement::{Stage, StageProgress};

pub const REGISTRATION: Stage = Stage::new("registration");
pub const INSPECTION: Stage = Stage::new("inspection");
pub const PROVISIONING: Stage = Stage::new("provisioning");
pub const NODE_JOIN: Stage = Stage::new("node_join");
pub const OF_HOST: [Stage; 4] = [REGISTRATION, INSPECTION, PROVISIONING, NODE_JOIN];

pub const INFRASTRUCTURE: Stage = Stage::new("infrastructure");
pub const BOOTSTRAP: Stage = Stage::new("bootstrap");
pub const CONTROL_PLANE: Stage = Stage::new("control_plane");
pub const WORKERS: Stage = Stage::new("workers");
pub const OPERATORS: Stage = Stage::new("operators");
pub const OF_INSTALL: [Stage; 5] = [INFRASTRUCTURE, BOOTSTRAP, CONTROL_PLANE, WORKERS, OPERATORS];

/// The stages of `order` that come before the current one. With no current stage, that is all of them.
pub fn completed(order: &[Stage], current: Option<Stage>) -> &[Stage] {
    let count = order.iter().take_while(|stage| Some(**stage) != current).count();
    &order[..count]
}

/// A stage that has its times only if it is complete, and its end is known and not before its start.
pub fn timed(
    stage: Stage,
    is_complete: bool,
    started: Option<Timestamp>,
    finished: Option<Timestamp>,
) -> StageProgress {
    if is_complete && finished.is_some() && times::is_since(finished, started) {
        StageProgress { stage, complete: Some(true), started, finished }
    } else {
        StageProgress::untimed(stage, Some(is_complete))
    }
}
