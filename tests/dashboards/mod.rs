//! The dashboards, checked without Grafana: against its schemas, and with every query run on a real Prometheus.

mod dashboard;
mod demo;
mod fleets;
mod grafana;
mod lint;
mod names;
mod schema;
mod structure;
mod table;
