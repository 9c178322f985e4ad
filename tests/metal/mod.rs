//! The real binary over bare metal: OpenShift's files, a real API server, a real Ironic and the boot callback.

mod boot_callback;
mod bundles;
mod files;
mod following;
mod ironic;
mod must_gather;
mod objects;
mod retry_loop;
mod secrets;
