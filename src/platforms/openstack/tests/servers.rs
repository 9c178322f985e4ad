//! What a server's fault and console log make of a finding, and which servers Nova is asked about.

use super::*;
use crate::core::report::Observation;
use crate::platforms::openstack::codes::{
    API_SERVER_UNREACHABLE, BOOTSTRAP_FAILED, NODE_NOT_JOINED, QUOTA_EXCEEDED, SERVER_ERROR,
};
use crate::platforms::openstack::facts::{Boot, ServerReport};
use crate::platforms::openstack::judgement::explain_servers;
use crate::platforms::openstack::placeholders::SERVER_ID;
use crate::platforms::openstack::requests::ServerRequest;

const SERVER: &str = "ab-1";

fn about_server(code: Code, server_id: &str) -> Finding {
    finding(code, "It waits.").with(SERVER_ID, server_id)
}

fn request(server_id: &str, console: bool) -> ServerRequest {
    ServerRequest { server: Key::new(kinds::SERVER, PROJECT_ID, server_id), console }
}

fn site_with_report(report: ServerReport) -> Site {
    Site::new().with(Object::outside(request(SERVER, false).server, None, report))
}

fn site_with_fault(fault: &str) -> Site {
    site_with_report(ServerReport { fault: Some(fault.to_owned()), ..ServerReport::default() })
}

fn site_with_boot(boot: Boot) -> Site {
    site_with_report(ServerReport { boot: Some(boot), ..ServerReport::default() })
}

fn explain(site: &Site, findings: Vec<Finding>) -> Observations {
    explain_servers(&site.view(), Some(&site.project()), false, findings)
}

#[test]
fn a_fault_is_requested_at_once_and_a_console_log_only_in_trouble() {
    let findings = vec![about_server(SERVER_ERROR, "a"), about_server(NODE_NOT_JOINED, "b")];
    let observations = explain(&Site::new(), findings.clone());
    assert_eq!(observations.findings, findings);
    assert_eq!(requests::<ServerRequest>(&observations), [request("a", false), request("b", true)]);
    let flags: Vec<_> =
        observations.optional_evidence.iter().map(|evidence| (evidence.pending, evidence.always)).collect();
    assert_eq!(flags, [(true, true), (true, false)]);
}

#[test]
fn a_known_fault_replaces_the_finding_which_stays_in_the_chain() {
    let observations =
        explain(&site_with_fault("No valid host was found."), vec![about_server(SERVER_ERROR, SERVER)]);
    let [finding] = &observations.findings[..] else { panic!("{:?}", observations.findings) };
    let evidence = &finding.evidence;
    assert_eq!(evidence.code.as_str(), "no_valid_host");
    assert_eq!(
        (evidence.object.as_str(), evidence.message.as_str()),
        ("Server/ab-1", "No valid host was found.")
    );
    assert_eq!(
        evidence.chain,
        [Observation { object: "Namespace/team".into(), message: "It waits.".into() }]
    );
    assert!(finding.erasable);
    assert!(!observations.optional_evidence[0].pending);
}

#[test]
fn an_unknown_fault_is_quoted_as_a_server_error() {
    let routine = about_server(NODE_NOT_JOINED, SERVER).routine();
    let observations = explain(&site_with_fault("The rack is on fire."), vec![routine]);
    let finding = &observations.findings[0];
    assert_eq!(
        (finding.evidence.code, finding.evidence.message.as_str()),
        (SERVER_ERROR, "The rack is on fire.")
    );
    assert!(!finding.routine);
}

#[test]
fn a_failed_boot_is_added_after_all_other_findings() {
    let site = site_with_boot(Boot::Failed("kubeadm: not found".to_owned()));
    let observations =
        explain(&site, vec![about_server(NODE_NOT_JOINED, SERVER), finding(QUOTA_EXCEEDED, "")]);
    let codes: Vec<_> = observations.findings.iter().map(|finding| finding.evidence.code).collect();
    assert_eq!(codes, [NODE_NOT_JOINED, QUOTA_EXCEEDED, BOOTSTRAP_FAILED]);
    assert_eq!(observations.findings[2].evidence.message, "kubeadm: not found");
}

#[test]
fn a_finished_boot_says_where_else_to_look() {
    let site = site_with_boot(Boot::Finished);
    let message = |code: Code, is_first_boot: bool| {
        let findings = vec![about_server(code, SERVER)];
        explain_servers(&site.view(), Some(&site.project()), is_first_boot, findings)
            .findings
            .remove(0)
            .evidence
            .message
    };
    assert_eq!(
        message(NODE_NOT_JOINED, false),
        "It waits. (The console log shows that kubeadm finished, so its Node waits for a provider ID.)"
    );
    assert_eq!(
        message(API_SERVER_UNREACHABLE, true),
        "It waits. (The console log shows that kubeadm finished, so the fault is on the way to it.)"
    );
    assert_eq!(message(API_SERVER_UNREACHABLE, false), "It waits.");
}

#[test]
fn nova_is_asked_about_three_servers_once_each_and_never_with_a_malformed_id() {
    let findings = ["../x", "a", "b", "a", "c", "d"].map(|id| about_server(SERVER_ERROR, id));
    let observations = explain(&Site::new(), findings.to_vec());
    assert_eq!(requests::<ServerRequest>(&observations), ["a", "b", "c"].map(|id| request(id, false)));
    assert_eq!(observations.findings, findings);
}

#[test]
fn what_keeps_nova_from_answering_is_missing_evidence() {
    let not_joined = || vec![about_server(NODE_NOT_JOINED, SERVER)];
    let no_cloud = Site::with_settings(CloudSettings::default());
    let logs_off = Site::with_settings(CloudSettings { console_logs: false, ..reading_one_cloud() });
    let refused =
        site_with_report(ServerReport { error: Some("Nova: 403".to_owned()), ..ServerReport::default() });
    for (observations, reason, request_count) in [
        (explain(&no_cloud, not_joined()), "no OpenStack cloud is read", 0),
        (explain(&logs_off, not_joined()), "openstack.console_logs is off", 0),
        (explain(&refused, not_joined()), "Nova: 403", 1),
        (
            explain_servers(&Site::new().view(), None, false, not_joined()),
            "its project is not known; see openstack.namespaces",
            0,
        ),
    ] {
        assert_eq!(missing_evidence(&observations), [format!("the server's console log: {reason}")]);
        assert_eq!(requests::<ServerRequest>(&observations).len(), request_count, "{reason}");
        assert!(!observations.optional_evidence[0].pending, "{reason}");
    }
}
