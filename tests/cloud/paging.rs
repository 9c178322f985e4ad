//! Long lists, whose links to the next page cannot be trusted.

use serde_json::{Value, json};

use crate::support::mock::{Reply, Request};
use crate::support::openstack::stand_in::{PROJECT, StandIn};
use crate::support::openstack::{source, watching};

const PAGE: usize = 2;

/// The numbers on the page after the request's marker. Item N has the id `id-N`.
fn page(request: &Request, total: usize) -> Vec<usize> {
    let first = request.query.get("marker").map_or(0, |marker| marker[3..].parse::<usize>().unwrap() + 1);
    (first..total).take(PAGE).collect()
}

fn magnum_cluster(number: usize) -> Value {
    json!({
        "uuid": format!("id-{number}"),
        "name": format!("cluster-{number}"),
        "project_id": PROJECT,
        "stack_id": null,
        "status": "CREATE_FAILED",
    })
}

#[test]
fn every_page_of_magnum_is_read_from_its_own_endpoint() {
    let (cloud, elsewhere) = (StandIn::start(), StandIn::start());
    let wrong_host = elsewhere.mock.url();
    // A full page always has a link, so the last page here is empty.
    cloud.replace("/magnum/v1/clusters", move |request: &Request, reply: &mut Reply| {
        let page = page(request, 3 * PAGE);
        let next = page.get(PAGE - 1).map(|last| format!("{wrong_host}/v1/clusters/detail?marker=id-{last}"));
        reply.json(
            200,
            &json!({"clusters": Value::from_iter(page.into_iter().map(magnum_cluster)), "next": next}),
        )
    });

    let metrics = watching(&cloud.entry(), None, json!({})).serve().metrics();
    assert_eq!(metrics.select("subject_info", &[("platform", "magnum")]).len(), 3 * PAGE);
    assert_eq!(elsewhere.mock.connections(), 0);
}

#[test]
fn every_page_of_octavia_is_counted_with_the_project_kept_in_the_query() {
    let (cloud, elsewhere) = (StandIn::start(), StandIn::start());
    let wrong_host = elsewhere.mock.url();
    cloud.replace("/octavia/v2/lbaas/loadbalancers", move |request: &Request, reply: &mut Reply| {
        let filtered = request.query.get("project_id").is_some_and(|project| project == PROJECT);
        let page = page(request, if filtered { 5 } else { 50 });
        let link = |last| json!({"rel": "next", "href": format!("{wrong_host}/v2/lbaas/loadbalancers?marker=id-{last}")});
        let links = Value::from_iter(page.get(PAGE - 1).map(link));
        let items = Value::from_iter(page.iter().map(|number| json!({"id": format!("id-{number}")})));
        reply.json(200, &json!({"loadbalancers": items, "loadbalancers_links": links}))
    });

    let metrics = watching(&cloud.entry(), None, json!({})).serve().metrics();
    assert_eq!(metrics.value("quota_used", &[("resource", "load_balancer")]), Some(5.0));
    assert_eq!(elsewhere.mock.connections(), 0);
}

#[test]
fn a_list_that_ignores_its_marker_takes_the_source_down() {
    let cloud = StandIn::start();
    cloud.replace("/magnum/v1/clusters", |_: &Request, reply: &mut Reply| {
        reply.json(200, &json!({"clusters": [magnum_cluster(0)], "next": "/v1/clusters/detail?marker=id-0"}))
    });

    let metrics = watching(&cloud.entry(), None, json!({"openstack": {"interval": "1h"}})).serve().metrics();
    assert_eq!(metrics.source_up(&source("magnum")), Some(false));
    assert_eq!(cloud.requests("/magnum/v1/clusters").len(), 2);
}
