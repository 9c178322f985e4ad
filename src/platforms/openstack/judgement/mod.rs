//! What any platform on OpenStack needs of the cloud: its project, its quotas, and Nova's word on a server.

mod command;
mod fit;
mod place;
pub mod servers;

pub use fit::{Need, assess, assess_spare};
pub use place::Place;
