//! Bare metal: hosts, Ironic's nodes, and what an OpenShift install leaves behind.

pub mod host;
pub mod installer;
pub mod ironic;
pub mod journal;
pub mod openshift;

use jiff::Timestamp;

use super::kinds;
use crate::core::facts::object::Tags;
use crate::core::facts::{Body, Key, Object};

#[derive(Clone, Debug, PartialEq)]
pub enum Metal {
    Empty,
    Host(Box<host::Host>),
    Ironic(ironic::Node),
    Machine(openshift::Machine),
    MachineSet(openshift::MachineSet),
    Version(openshift::Version),
    Infrastructure(openshift::Infrastructure),
    Csr(openshift::Csr),
    InstallLog(Box<installer::InstallLog>),
    Unit(journal::Unit),
}

macro_rules! accessors {
    ($($method:ident: $variant:ident -> $body:ty;)*) => {
        impl Object {
            $(pub fn $method(&self) -> Option<&$body> {
                if let Metal::$variant(body) = self.metal()? { Some(body) } else { None }
            })*
        }
    };
}

accessors! {
    host: Host -> host::Host;
    ironic_node: Ironic -> ironic::Node;
    openshift_machine: Machine -> openshift::Machine;
    openshift_machine_set: MachineSet -> openshift::MachineSet;
    cluster_version: Version -> openshift::Version;
    openshift_infrastructure: Infrastructure -> openshift::Infrastructure;
    csr: Csr -> openshift::Csr;
    install_log: InstallLog -> installer::InstallLog;
    bootstrap_unit: Unit -> journal::Unit;
}

/// Says that a bundle of the bootstrap machine's logs has been read.
pub fn bundle_key() -> Key {
    Key::new(kinds::INSTALL_FILE, "", "bundle")
}

/// The object of this key is a member of the cluster's name, as `metadata.json` gives it.
pub fn metadata_key() -> Key {
    Key::new(kinds::INSTALL_METADATA, "", "")
}

/// A host's call after it booted. With an empty name, when stagewatch began to listen for such calls.
pub fn boot(namespace: &str, host: &str, at: Timestamp) -> Object {
    Object { created: Some(at), ..Object::outside(Key::new(kinds::BOOT, namespace, host), None, ()) }
}

impl Body for Metal {
    fn tags(&self) -> Option<&Tags> {
        if let Metal::Host(host) = self { Some(&host.tags) } else { None }
    }
}

impl Object {
    pub fn metal(&self) -> Option<&Metal> {
        self.body()
    }
}
