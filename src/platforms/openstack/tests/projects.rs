//! Which project a subject is in, and which quotas and flavors are that project's.

use serde_json::json;

use super::*;
use crate::platforms::openstack::config::Mapping;
use crate::platforms::openstack::facts::{self, CredentialScope};
use crate::platforms::openstack::requests::Credential;

fn labelled_namespace(name: &str, project_id: &str) -> Object {
    let namespace = json!({"metadata": {"name": name, "labels": {"stagewatch.io/project-id": project_id}}});
    facts::parse_namespace(namespace.to_string().as_bytes()).unwrap()
}

fn project_id_of(site: &Site, namespace: &str) -> Option<String> {
    let (project, _) = CloudProject::of_namespace(&site.view(), namespace, None);
    project.map(|project| project.id.into())
}

fn credential() -> Credential {
    Credential {
        namespace: "team".into(),
        secret: "cloud".into(),
        cloud: "openstack".into(),
        region: "".into(),
    }
}

fn site_with_cluster_credentials() -> Site {
    Site::with_settings(CloudSettings { cluster_credentials: true, ..reading_one_cloud() })
}

fn scope(project: Result<Project, String>) -> Object {
    Object::outside(credential().key(), None, CredentialScope { project })
}

#[test]
fn a_namespace_gives_its_project_by_a_label_or_else_by_its_name() {
    let named = format!("magnum-{PROJECT_ID}");
    assert_eq!(project_id_of(&Site::new(), &named).as_deref(), Some(PROJECT_ID));
    assert_eq!(project_id_of(&Site::new(), "magnum-system"), None);
    let labelled = Site::new().with(labelled_namespace(&named, "other"));
    assert_eq!(project_id_of(&labelled, &named).as_deref(), Some("other"));
}

#[test]
fn the_configuration_wins_over_a_label_and_may_give_a_name() {
    let projects = [("team".to_owned(), Mapping { project: "research".to_owned(), cloud: None })].into();
    let site = Site::with_settings(CloudSettings { projects, ..reading_one_cloud() })
        .with(labelled_namespace("team", "other"))
        .with(facts::project_object(&project_in(CLOUD, REGION)));
    assert_eq!(project_id_of(&site, "team").as_deref(), Some(PROJECT_ID));

    let namesake = Project { id: "namesake".into(), ..project_in("second", REGION) };
    let ambiguous = site.with(facts::project_object(&namesake));
    assert_eq!(project_id_of(&ambiguous, "team").as_deref(), Some("research"));
}

#[test]
fn quotas_in_two_regions_count_only_if_the_cloud_or_the_region_is_named() {
    let site = Site::new()
        .with(quotas_of(project_in("first", "east"), Service::Nova, &[("cores", 0, 10)]))
        .with(quotas_of(project_in("second", "west"), Service::Nova, &[("cores", 0, 20)]));
    let limit = |cloud: Option<&str>, region: &str| {
        let project = CloudProject::new(&site.view(), PROJECT_ID, cloud, region);
        project.quota(Service::Nova, "cores").and_then(|(_, quota)| quota.limit)
    };
    assert_eq!(limit(None, ""), None);
    assert_eq!(limit(Some("first"), ""), Some(10));
    assert_eq!(limit(None, "west"), Some(20));
    assert_eq!(limit(Some("unread"), "west"), Some(20));
}

#[test]
fn a_flavor_is_found_by_its_id_or_by_a_name_that_no_other_has() {
    let flavors = [("1", "small", 2), ("2", "twin", 4), ("3", "twin", 8)];
    let cores =
        |site: &Site, name: &str| site.project().flavor(&site.view(), name).map(|flavor| flavor.vcpus);
    let site = Site::new().with_quotas(Service::Nova, &[]).with_flavors(FlavorList::ANY_PROJECT, &flavors);
    assert_eq!(["small", "3", "twin"].map(|name| cores(&site, name)), [Some(2), Some(8), None]);

    let with_own_list = site.with_flavors(PROJECT_ID, &[("9", "small", 1)]);
    assert_eq!(cores(&with_own_list, "small"), Some(1));
}

#[test]
fn a_clusters_credentials_are_requested_and_then_give_its_project() {
    let site = site_with_cluster_credentials();
    let (project, observations) = CloudProject::of_namespace(&site.view(), "team", Some(credential()));
    assert!(project.is_none());
    assert_eq!(requests::<Credential>(&observations), [credential()]);
    assert!(observations.optional_evidence[0].pending);

    let site = site_with_cluster_credentials().with(scope(Ok(project_in("keystone.example", REGION))));
    let (project, observations) = CloudProject::of_namespace(&site.view(), "team", Some(credential()));
    assert_eq!(project.unwrap().id, PROJECT_ID);
    assert_eq!(requests::<Credential>(&observations), [credential()]);
    assert!(!observations.optional_evidence[0].pending);
}

#[test]
fn credentials_that_cannot_be_used_are_missing_evidence_and_the_label_stands() {
    let site = site_with_cluster_credentials()
        .with(labelled_namespace("team", PROJECT_ID))
        .with(scope(Err("it has expired".to_owned())));
    let (project, observations) = CloudProject::of_namespace(&site.view(), "team", Some(credential()));
    assert_eq!(project.unwrap().id, PROJECT_ID);
    assert_eq!(missing_evidence(&observations), ["the project's quotas: it has expired"]);
}

#[test]
fn no_secret_is_requested_if_that_is_off_or_a_configured_cloud_has_the_quotas() {
    let already_read = site_with_cluster_credentials()
        .with(labelled_namespace("team", PROJECT_ID))
        .with_quotas(Service::Nova, &[("cores", 0, 10)]);
    for site in [Site::new(), already_read] {
        let (_, observations) = CloudProject::of_namespace(&site.view(), "team", Some(credential()));
        assert!(observations.optional_evidence.is_empty());
    }
}
