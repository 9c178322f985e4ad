//! Nodes and the requests of kubelets to become one, as both a host and an install read them.

use std::cmp::Reverse;

use super::typed::Typed;
use crate::core::facts::Object;
use crate::core::judgement::{Finding, View};
use crate::platforms::metal::facts::openshift::Csr;
use crate::platforms::metal::{codes, kinds, placeholders};

pub fn is_ready(node: &Object) -> bool {
    node.conditions.when_true("Ready").is_some()
}

pub fn not_ready(node: &Object) -> Finding {
    let reason = node.conditions.get("Ready").map_or("it has not reported", |ready| ready.text());
    Finding::new(codes::NODE_NOT_JOINED, &node.key, format!("The Node exists, but is not Ready: {reason}"))
        .with(placeholders::NODE, &node.key.name)
}

/// A kubelet's CertificateSigningRequest that nobody has answered.
pub struct JoinRequest<'a> {
    pub object: &'a Object,
    /// The name that the kubelet asks for.
    pub node_name: &'a str,
}

impl<'a> JoinRequest<'a> {
    /// All pending requests, the newest first and undated ones last.
    pub fn pending(view: &View<'a>) -> Vec<Self> {
        let mut requests = Vec::new();
        for csr in Typed::<Csr>::all(view, kinds::CERTIFICATE_SIGNING_REQUEST) {
            if let Some(node_name) = &csr.body.waiting_node {
                requests.push(Self { object: csr.object, node_name });
            }
        }
        requests.sort_by_key(|request| Reverse(request.object.created));
        requests
    }

    pub fn finding(&self) -> Finding {
        let Self { object, node_name } = self;
        let message =
            format!("The node {node_name} has booted and asks to join, but its request is not approved.");
        Finding::new(codes::CSR_PENDING, &object.key, message)
            .detail(node_name)
            .with(placeholders::CSR, &object.key.name)
            .erasable()
    }
}
