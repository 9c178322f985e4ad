//! Azimuth CaaS, seen from outside: over saved files, against a real API server, and with real Ansible and ARA.

mod ansible;
mod ara;
mod bad_input;
mod deleting;
mod jobs;
mod live;
mod objects;
mod saved;
mod site;
mod tasks;
mod waiting;
