//! What `gather` writes and `--from` reads: redacted documents in upstream's shapes, the memory and the time.
//!
//! `docs/bundles.md` describes the format. A bundle of any earlier format must keep opening.

mod archive;
mod caas;
mod cloud;
mod index;
mod kubernetes;
mod recorder;
mod replay;
pub mod scrub;
mod sunbeam;
mod write;

pub use archive::Destination;
pub use recorder::Recorder;
pub use replay::Bundle;
pub use write::Draft;

const CONFIG: &str = "config.json";
const STATE: &str = "state.json";
const VERDICTS: &str = "verdicts.json";
