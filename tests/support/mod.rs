//! What the tests share: real servers on loopback, objects to put in them, and the binary under test.

pub mod alertmanager;
pub mod api;
pub mod bundle;
pub mod capi;
pub mod cases;
pub mod controller;
pub mod crds;
pub mod http;
pub mod kubeconfig;
pub mod kubelet;
pub mod lab;
pub mod locks;
pub mod metrics;
pub mod mock;
pub mod openstack;
pub mod paths;
pub mod poll;
pub mod ports;
pub mod process;
pub mod prometheus;
pub mod relay;
pub mod report;
pub mod stagewatch;
pub mod tls;
pub mod upstream;
