//! The real binary against a real API server and a real Prometheus, seen only from outside.

mod agreement;
mod alerting;
mod crashes;
mod credentials;
mod discovery;
mod doctor;
mod explain;
mod faults;
mod fleet;
mod gather;
mod history;
mod lifecycle;
mod logs;
mod outage;
mod paging;
mod permissions;
mod providers;
mod proxy;
mod serving;
mod signals;
mod status_page;
mod tenants;
mod workload;
mod workload_guards;
