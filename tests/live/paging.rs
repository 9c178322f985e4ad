//! What people receive: two sites with external labels, each with a real Prometheus, one real Alertmanager, and
//! stand-ins for Slack, PagerDuty and mail.

use std::fs;

use serde_json::{Value, json};

use crate::support::alertmanager::{Alertmanager, Webhook};
use crate::support::mail::Mailbox;
use crate::support::poll::{throughout, until};
use crate::support::process::run;
use crate::support::prometheus::Prometheus;
use crate::support::saved_fleet::{Working, save, serve};
use crate::support::stagewatch::{Server, Stagewatch};

struct OnCall {
    slack: Webhook,
    pagerduty: Webhook,
    mail: Mailbox,
    sites: [Stagewatch; 2],
    alertmanager: Alertmanager,
}

impl OnCall {
    fn start() -> Self {
        let (slack, pagerduty, mail) = (Webhook::start(), Webhook::start(), Mailbox::start());
        let config = json!({
            "alerts": {
                "interval": "1s", "bridge": "4s", "wait": {"cause": "1s"},
                "stagewatch_url": "https://{site}.example", "context": "{site}", "subject_labels": {"team": "team"},
            },
            "alertmanager": {
                "group_wait": "4s", "group_interval": "1s",
                "slack": {"url_file": "slack-url", "channel": "#ops"},
                "pagerduty": {"routing_key_file": "pagerduty-key"},
                "email": {"smarthost": mail.address, "from": "a@example.org", "operator": "ops@example.org", "tenant": "support@example.org"},
            },
        });
        let sites = [(); 2].map(|()| Stagewatch::without_credentials(config.clone()));
        run(sites[0].command("generate").args(["--out", "."]));
        let path = |name: &str| sites[0].path(&format!("alerts/alertmanager/{name}"));
        fs::write(path("slack-url"), &slack.url).unwrap();
        fs::write(path("pagerduty-key"), "invented").unwrap();
        let text = fs::read_to_string(path("alertmanager.yaml")).unwrap();
        let text = ["slack-url", "pagerduty-key"]
            .iter()
            .fold(text, |text, name| text.replace(name, path(name).to_str().unwrap()));
        let mut routing: Value = serde_saphyr::from_str(&text).unwrap();
        routing["global"] = json!({"pagerduty_url": pagerduty.url, "smtp_require_tls": false});
        add_route_of_the_manual(&mut routing, &mail);
        fs::write(path("alertmanager.yaml"), routing.to_string()).unwrap();
        let alertmanager = Alertmanager::with_stand_ins(&path("alertmanager.yaml"));
        Self { slack, pagerduty, mail, sites, alertmanager }
    }

    fn watch(&self, east: &[Working], west: &[Working]) -> [(Prometheus, Server<'_>); 2] {
        [(0, "east", east), (1, "west", west)].map(|(index, site, clusters)| {
            let (server, rules) =
                (serve(&self.sites[index], clusters), self.sites[0].path("alerts/stagewatch.rules.yaml"));
            let name_site =
                |config: &mut Value| config["global"]["external_labels"] = json!({"cluster": site});
            (
                Prometheus::alerting_with(&server.address, &rules, &self.alertmanager.address, name_site),
                server,
            )
        })
    }

    /// The title and the text of each message, once there are this many.
    fn slack_messages(&self, count: usize) -> Vec<(String, String)> {
        let parts = |message: &Value| {
            ["title", "text"].map(|part| message["attachments"][0][part].as_str().unwrap().to_owned())
        };
        let mut messages: Vec<(String, String)> =
            self.slack.exactly(count).iter().map(|message| parts(message).into()).collect();
        messages.sort();
        messages
    }

    fn pages(&self) -> Vec<String> {
        let triggers =
            self.pagerduty.received().into_iter().filter(|event| event["event_action"] == "trigger");
        let mut summaries: Vec<_> =
            triggers.map(|event| event["payload"]["summary"].as_str().unwrap().to_owned()).collect();
        summaries.sort();
        summaries
    }
}

/// The route to one tenant's own address, as the manual gives it.
fn add_route_of_the_manual(routing: &mut Value, mail: &Mailbox) {
    let mut example = include_str!("../../docs/how-to/route-to-tenants.md")
        .split("```")
        .filter_map(|block| block.strip_prefix("yaml\n"));
    let example = example.find(|block| block.contains("team-red")).unwrap();
    let example: Value =
        serde_saphyr::from_str(&example.replace("smtp.example.org:587", &mail.address)).unwrap();
    routing["route"]["routes"].as_array_mut().unwrap().insert(0, example["route"]["routes"][0].clone());
    routing["receivers"].as_array_mut().unwrap().push(example["receivers"][0].clone());
}

fn over_quota(name: &str, resource: &str) -> Working {
    Working::new(name)
        .refused(20, &format!("but got 409 instead: Quota exceeded for resources: ['{resource}']."))
}

#[test]
fn each_incident_is_one_message_that_names_its_site_and_says_what_is_lost_and_only_impact_or_reach_pages() {
    let on_call = OnCall::start();
    let workers = (0..6).map(|number| Working::new(&format!("w{number}")).losing_a_worker(20));
    let routes = (0..5).map(|number| Working::new(&format!("r{number}")).losing_its_api(20));
    let mut of_tenant = Working::new("red").refused(20, "no flavors were found: name=huge");
    of_tenant.cluster["metadata"]["labels"]["team"] = "red".into();
    let west = [
        Working::new("shop").losing_a_worker(20),
        Working::new("till").losing_its_control_plane(20),
        over_quota("q1", "network"),
        over_quota("q2", "router"),
        over_quota("q3", "subnet"),
        of_tenant,
    ];
    let _watching = on_call.watch(&workers.chain(routes).collect::<Vec<_>>(), &west);

    let messages = on_call.slack_messages(7);
    let paged = [
        "[east] 5 subjects in 5 namespaces have each lost their API: api_server_unreachable",
        "[east] 6 subjects in 6 namespaces have each lost 1 of 7 workers: node_not_ready",
        "[west] team-till/till has lost its API: server_missing",
    ];
    assert_eq!(on_call.pages(), paged);
    let titles: Vec<_> =
        messages.iter().map(|(title, _)| title.as_str()).filter(|title| !paged.contains(title)).collect();
    assert_eq!(
        titles,
        [
            "[west] team-q1/q1 is stuck in stage network: quota_exceeded (network)",
            "[west] team-q2/q2 is stuck in stage network: quota_exceeded (router)",
            "[west] team-q3/q3 is stuck in stage network: quota_exceeded (subnet)",
            "[west] team-shop/shop has lost 1 of 7 workers: node_not_ready",
        ]
    );
    let (storm, till) = (&messages[1].1, &messages[6].1);
    assert!(
        storm.starts_with("\n```Subjects in 6 namespaces have failed alike")
            && storm.contains("In common: the zone az-1"),
        "{storm}"
    );
    assert!(storm.contains("stagewatch explain --server https://east.example team-w0/w0"), "{storm}");
    for part in [
        "kubectl --context west -n team-till",
        "<https://west.example/subjects/capi/team-till/till|Status>",
        "var-site=west",
    ] {
        assert!(till.contains(part), "{part} is not in {till}");
    }
    assert!(
        till.contains("cluster%3D%22west%22%2Cscope%3D%22subject%2Fcapi%2Fteam-till%2Ftill%22")
            && !till.contains("Ignore"),
        "{till}"
    );

    let mail = until("a mail", || on_call.mail.received(), |mail| !mail.is_empty());
    for part in [
        "To: red@example.org",
        "Subject: [west] team-red/red is stuck in stage network: flavor_not_found",
        "openstack flavor list",
    ] {
        assert!(mail.len() == 1 && mail[0].contains(part), "{part} is not in {mail:#?}");
    }
}

#[test]
fn only_the_cluster_that_recovered_is_called_resolved() {
    let on_call = OnCall::start();
    let broken = [("healed", 60), ("deleted", 120), ("ignored", 180), ("paused", 240)];
    let [healed, deleted, mut ignored, paused] =
        broken.map(|(name, minutes)| Working::new(name).losing_its_api(minutes));
    let _watching =
        on_call.watch(&[healed, deleted, ignored.clone(), paused.clone()], &[Working::new("well")]);
    on_call.slack_messages(4);

    ignored.cluster["metadata"]["annotations"] = json!({"stagewatch.io/ignore-until": "2999-01-01"});
    save(&on_call.sites[0], &[Working::new("healed"), ignored, paused.paused(0)]);
    let titles: Vec<_> = on_call.slack_messages(9).into_iter().map(|(title, _)| title).collect();
    for title in [
        "Resolved: [east] team-healed/healed has lost its API",
        "Deleted, not recovered: [east] team-deleted/deleted has lost its API",
        "Ignored, not recovered: [east] team-ignored/ignored has lost its API",
        "Paused, not recovered: [east] team-paused/paused has lost its API",
        "[east] team-paused/paused is paused, and has lost its API",
    ] {
        assert!(titles.iter().any(|sent| sent.starts_with(title)), "{title} is not among {titles:#?}");
    }
    throughout(1, || assert_eq!(on_call.pages().len(), 4));
}
