//! The generated alerts and Alertmanager's configuration, judged by the tools that will load them.

mod causes;
mod endings;
mod explain;
mod grouping;
mod incidents;
mod inhibition;
mod notifications;
mod objects;
mod others;
pub mod pack;
mod shared_faults;
mod site;
mod story;
mod sunbeam;
