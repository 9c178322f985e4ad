//! What the dashboards say of fleets that are made by editing one scrape of the demo.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use regex::Regex;
use serde_json::{Value, json};

use super::dashboard::{committed, generated};
use super::grafana::{Grafana, Page, start_demo};
use crate::support::http::plain_client;
use crate::support::metrics::Metrics;
use crate::support::mock::{Mock, Reply, Request};
use crate::support::prometheus::Prometheus;

const FLEET: &str = "/d/stagewatch-fleet";
const IN_TROUBLE: &str = "Subjects in trouble";
const STATES: [&str; 8] =
    ["Degraded", "Failed", "Stuck", "Unknown", "Building", "Deleting", "Paused", "Ready"];

#[derive(Clone)]
struct Scrape(String);

impl Scrape {
    fn of_demo() -> Self {
        let (_demo, address) = start_demo();
        Self(plain_client().get(format!("http://{address}/metrics")).send().unwrap().text().unwrap())
    }

    /// Only the subjects of Cluster API and Magnum, so that another platform does not change the rows.
    fn of_clusters() -> Self {
        let is_kept = |line: &&str| {
            !line.contains("subject=")
                || ["capi", "magnum"].iter().any(|it| line.contains(&format!("platform=\"{it}\"")))
        };
        Self(Self::of_demo().0.split_inclusive('\n').filter(is_kept).collect())
    }

    #[track_caller]
    fn replace(self, pattern: &str, with: &str) -> Self {
        let pattern = Regex::new(&format!("(?m){pattern}")).unwrap();
        assert!(pattern.is_match(&self.0), "the demo has no {pattern}");
        Self(pattern.replace_all(&self.0, with).into_owned())
    }

    /// Gives `value` to the samples of `metric` whose labels match.
    #[track_caller]
    fn set(self, metric: &str, labels: &str, value: &str) -> Self {
        self.replace(&format!(r"^(stagewatch_{metric}\{{.*{labels}.*\}}) \S+$"), &format!("$1 {value}"))
    }

    #[track_caller]
    fn without(self, metric: &str, labels: &str) -> Self {
        self.replace(&format!(r"^stagewatch_{metric}\{{.*{labels}.*\n"), "")
    }

    fn with_state(self, subject: &str, state: &str) -> Self {
        let subject = format!("subject=\"{subject}\"");
        self.set("subject_state", &subject, "0").set(
            "subject_state",
            &format!("{subject}.*state=\"{state}\""),
            "1",
        )
    }
}

fn serve(scrape: impl Fn() -> Scrape + Send + Sync + 'static) -> Mock {
    Mock::start(move |_: &Request, reply: &mut Reply| {
        reply.head(200, &[("Content-Type", "text/plain; version=0.0.4")])?;
        reply.send(&scrape().0)
    })
}

fn scraping(targets: Vec<Value>) -> Prometheus {
    let job = json!({"job_name": "stagewatch", "scheme": "https", "static_configs": targets,
                     "tls_config": {"insecure_skip_verify": true}});
    Prometheus::with_jobs(json!([job]))
}

/// Scrapes each as a replica with these target labels.
fn watch(replicas: Vec<(Scrape, Value)>) -> Grafana {
    let (mut mocks, mut targets) = (Vec::new(), Vec::new());
    for (scrape, labels) in replicas {
        let mock = serve(move || scrape.clone());
        targets.push(json!({"targets": [mock.address], "labels": labels}));
        mocks.push(mock);
    }
    // The time range is over before the mocks stop.
    Grafana::after(0, mocks.len(), scraping(targets))
}

fn watch_one(scrape: Scrape) -> Grafana {
    watch(vec![(scrape, json!({}))])
}

fn subjects(fleet: &Page) -> f64 {
    STATES.iter().map(|state| fleet.stat(state)).sum()
}

#[test]
fn the_worst_come_first_and_old_wrecks_last() {
    let scrape = Scrape::of_clusters()
        .with_state("scans", "failed")
        .with_state("course-101", "degraded")
        .set("stuck_seconds", "course-101", "700000")
        .without("cause_info", "forecast");
    let (grafana, all) = (watch_one(scrape), committed());
    let fleet = grafana.open(&all, FLEET);
    let table = fleet.table(IN_TROUBLE);
    assert_eq!(table.subjects(), ["lattice", "scans", "telescope", "sequencer", "forecast", "course-101"]);
    assert_eq!(table.column("State"), ["degraded", "failed", "stuck", "stuck", "stuck", "degraded"]);
    let row = table.row("Subject", "sequencer");
    let cells = ["Impact", "Stage", "Cause"].map(|title| table.column(title)[row]);
    assert_eq!(cells, ["blocked", "network", "quota_exceeded (security_group_rule)"]);

    let patient = generated(json!({"long_stuck_after": "30d"}));
    assert_eq!(grafana.open(&patient, FLEET).table(IN_TROUBLE).row("Subject", "course-101"), 1);
}

#[test]
fn a_subject_with_neither_a_clock_nor_a_cause_is_still_listed() {
    let (grafana, all) = (watch_one(Scrape::of_demo().with_state("ocean", "failed")), committed());
    assert_eq!(grafana.open(&all, FLEET).table(IN_TROUBLE).subjects().last(), Some(&"ocean"));
}

#[test]
fn a_second_replica_changes_no_panel_but_those_about_replicas() {
    let scrape = Scrape::of_demo();
    let grafana = watch(["a", "b"].map(|pod| (scrape.clone(), json!({"pod": pod}))).into());
    let (one, two) = (generated(json!({"selector": r#"pod="a""#})), committed());
    let mut changed = Vec::new();
    for uid in two.iter().map(|dashboard| dashboard.uid()) {
        let path = format!("/d/{uid}?var-subject=sequencer");
        let path = if uid == "stagewatch-subject" { path } else { format!("/d/{uid}") };
        let [one, two] = [&one, &two].map(|all| {
            let page = grafana.open(all, &path);
            let results = page.dashboard.panels().iter().map(|panel| {
                let mut series: Vec<_> =
                    page.results(panel).concat().iter().map(|it| format!("{it:?}")).collect();
                series.sort();
                (panel["title"].as_str().unwrap().to_owned(), series)
            });
            results.collect::<Vec<_>>()
        });
        changed.extend(one.into_iter().zip(two).filter(|(one, two)| one != two).map(|(one, _)| one.0));
    }
    // This rate needs two scrapes within 20 seconds, which a busy machine may not make.
    changed.retain(|title| title != "CPU");
    assert_eq!(changed, ["Replicas", "Replicas over time", "Subjects", "Memory", "Open files"]);
}

#[test]
fn replicas_that_disagree_give_one_row_with_the_worse_state_and_the_known_cause() {
    let scrape = Scrape::of_clusters();
    let total = scrape.0.matches("\nstagewatch_subject_info{").count() as f64;
    let other = (scrape.clone().with_state("lattice", "ready").with_state("scans", "progressing"))
        .replace(r#"cause="image_not_found""#, r#"cause="unknown""#)
        .replace(r#"(subject="sequencer",stage=)"network""#, r#"$1"first_control_plane""#)
        .without("stage_(complete|duration_seconds)", "sequencer")
        .replace(r#"message=""#, r#"message="Again: "#)
        .set("source_up", "nova", "0");
    let (grafana, all) = (watch(vec![(other, json!({})), (scrape, json!({}))]), committed());
    let fleet = grafana.open(&all, FLEET);
    let table = fleet.table(IN_TROUBLE);
    assert_eq!(table.subjects(), ["lattice", "course-101", "forecast", "telescope", "sequencer", "scans"]);
    assert_eq!(table.column("Cause")[2], "image_not_found");
    assert_eq!(subjects(&fleet), total);
    assert!(!fleet.table("Subjects under way").subjects().contains(&"scans"));
    assert_eq!(
        grafana.open(&all, &table.link(2, "Subject")).table("Diagnosis").column("Text")[1],
        "image_not_found"
    );

    assert_eq!(fleet.sight()[1], "0 All can be read");
    let health = grafana.open(&all, "/d/stagewatch-health");
    assert_eq!(health.table("Each source").column("Status")[..2], ["partly down", "up"]);
}

#[test]
fn subjects_of_one_name_at_two_sites_stay_apart_unless_no_label_tells_sites() {
    let scrape = Scrape::of_demo();
    let grafana = watch(["north", "south"].map(|site| (scrape.clone(), json!({"dc": site}))).into());
    let (apart, together) = (generated(json!({"site_label": "dc"})), generated(json!({"site_label": ""})));
    let fleet = grafana.open(&apart, FLEET);
    assert_eq!(fleet.options["site"], ["north", "south"]);
    assert_eq!(subjects(&fleet), 2.0 * subjects(&grafana.open(&together, FLEET)));
    let table = fleet.table(IN_TROUBLE);
    let subject = grafana.open(&apart, &table.link(table.row("Site", "south"), "Subject"));
    assert_eq!(subject.table("Verdict").column("Site"), ["south"]);
}

#[test]
fn a_row_leads_to_its_subject_its_runbook_its_status_page_and_its_project() {
    let all = generated(json!({"stagewatch_url": "https://stagewatch.example/lab/"}));
    let grafana = watch_one(Scrape::of_demo().replace(r#"subject_namespace="imaging","#, ""));
    let fleet = grafana.open(&all, FLEET);
    let table = fleet.table(IN_TROUBLE);
    for (name, page, cause, project) in [
        ("sequencer", "capi/genomics/sequencer", "quota_exceeded", "genomics"),
        ("scans", "capi/-/scans", "cni_not_ready", "imaging"),
        (
            "telescope",
            &format!("magnum/magnum-system/{}", table.rows[table.row("Subject", "telescope")]["subject_id"]),
            "quota_exceeded",
            "astronomy",
        ),
    ] {
        let row = table.row("Subject", name);
        assert_eq!(table.link(row, "Page"), format!("https://stagewatch.example/lab/subjects/{page}"));
        assert_eq!(table.link(row, "Cause"), format!("https://stagewatch.example/lab/runbooks/{cause}"));
        let subject = grafana.open(&all, &table.link(row, "Subject"));
        let summary = subject.table("Verdict");
        assert_eq!(summary.subjects(), [name]);
        assert!(subject.table("Diagnosis").column("Text")[1].starts_with(cause));
        let quota = grafana.open(&all, &subject.table("Quotas of its project").link(0, "Project"));
        let quotas = quota.table("Quotas of the chosen project");
        assert_eq!(quotas.column("Project")[0], project);
        assert_eq!(quotas.rows.len(), subject.table("Quotas of its project").rows.len());
    }
}

#[test]
fn an_id_tells_apart_magnum_clusters_of_one_name() {
    let twin = r#"^(.*subject="telescope",subject_id=)"[^"]+"(.*)$"#;
    let (grafana, all) = (watch_one(Scrape::of_demo().replace(twin, "$0\n$1\"twin\"$2")), committed());
    let from_alert =
        "/d/stagewatch-subject?var-platform=magnum&var-subject_namespace=magnum-system&var-subject=telescope";
    let both = grafana.open(&all, from_alert);
    let summary = both.table("Verdict");
    assert_eq!(summary.rows.len(), 2);
    let twin = summary.rows.iter().position(|row| row["subject_id"] == "twin").unwrap();
    let one = grafana.open(&all, &summary.link(twin, "Subject"));
    assert_eq!(Vec::from_iter(one.table("Verdict").rows.iter().map(|row| &row["subject_id"])), ["twin"]);
}

#[test]
fn stages_are_in_their_order_and_against_their_budgets() {
    let (grafana, all) = (watch_one(Scrape::of_demo()), committed());
    let page = grafana.open(&all, "/d/stagewatch-subject?var-platform=capi&var-subject=forecast");
    let table = page.table("Stages against their budgets");
    assert_eq!(table.column("Stage")[..3], ["network", "first_control_plane", "essential_addons"]);
    assert_eq!(table.column("Status")[..3], ["done", "over budget", "waiting"]);
    assert_eq!(table.column("Budget")[..3], ["900", "1200", "900"]);
    let bands = page.plotted(page.dashboard.panel("Over time"));
    assert_eq!([0, 1, 2].map(|band| &bands[band].0), ["state", "02 network", "03 first_control_plane"]);

    let young = grafana.open(&all, "/d/stagewatch-subject?var-platform=capi&var-subject=workshop");
    assert!(young.table("Stages against their budgets").column("Status").contains(&"running"));
}

#[test]
fn a_subject_opens_with_its_verdict_its_error_and_every_step_of_its_alert() {
    let scrape = Scrape::of_demo();
    let metrics = Metrics::parse(scrape.0.clone());
    let (grafana, all) = (watch_one(scrape), committed());
    let alerts: Vec<_> =
        metrics.samples.iter().filter(|sample| !sample.label("next_steps").is_empty()).collect();
    assert!(alerts.len() > 10);
    for alert in alerts {
        let (platform, name) = (alert.label("platform"), alert.label("subject"));
        let page =
            grafana.open(&all, &format!("/d/stagewatch-subject?var-platform={platform}&var-subject={name}"));
        let diagnosis = page.table("Diagnosis");
        let error = metrics.one("cause_evidence_info", &[("subject", name)]).unwrap().label("message");
        assert_eq!(
            [0, 3].map(|row| diagnosis.column("Text")[row]),
            [alert.label("description").lines().next().unwrap(), error]
        );

        let steps = page.table("What to do next");
        let line = |row: usize| {
            let [number, text, command] = ["#", "Do", "Type"].map(|title| steps.column(title)[row]);
            format!("{number}. {text}\n   {command}\n").replace("   -\n", "")
        };
        assert_eq!((0..steps.rows.len()).map(line).collect::<String>(), alert.label("next_steps"));
        assert!(!page.table("Parts").rows.is_empty(), "{name}");
    }
    let ready = grafana.open(&all, "/d/stagewatch-subject?var-platform=capi&var-subject=ocean");
    assert_eq!(ready.table("Diagnosis").column("Text"), ["It is ready, and nothing is known to be wrong."]);
}

#[test]
fn incidents_come_once_each_with_the_most_severe_first_and_beside_what_could_hide_one() {
    let scrape = Scrape::of_demo()
        .replace(r#"^(stagewatch_alert_priority.*"scans".*severity=)"warning""#, r#"$1"critical""#)
        .set("controller_up", "capo-controller", "0")
        .set("source_up", "nova", "0")
        .without("alert_priority", "telescope");
    let (grafana, all) = (watch_one(scrape), committed());
    let fleet = grafana.open(&all, FLEET);
    let table = fleet.table("Incidents");
    assert_eq!(table.column("Severity")[..3], ["critical", "critical", "warning"]);
    assert_eq!(
        table.column("What is wrong")[..3],
        [
            "The controller capo-controller-manager is down",
            "imaging/scans is stuck in stage essential_addons: cni_not_ready",
            "physics/lattice has lost 1 of 2 workers: server_missing",
        ]
    );
    assert_eq!(table.column("Subjects")[table.row("What is wrong", "bmc_unreachable")], "3");
    for row in [
        "cannot read openstack/demo/nova, and may miss incidents",
        "telescope will not fit in its quota for cores",
    ] {
        assert_eq!(table.column("Severity")[table.row("What is wrong", row)], "warning");
    }
    assert_eq!(
        fleet.sight(),
        ["0 All answer", "2 Down: openstack/demo/nova", "2 Down: capo-controller-manager"]
    );
}

#[test]
fn a_site_that_goes_dark_is_red_on_every_page_and_leads_the_incidents() {
    let [(_north, north), (south_demo, south)] = [start_demo(), start_demo()];
    let targets = [("north", north), ("south", south)]
        .map(|(site, address)| json!({"targets": [address], "labels": {"cluster": site}}));
    let grafana = Grafana::after(
        0,
        2,
        Prometheus::with_jobs(json!([{"job_name": "stagewatch", "static_configs": targets}])),
    );
    let all = committed();
    assert_eq!(grafana.open(&all, FLEET).sight(), ["0 All answer", "0 All can be read", "0 All are up"]);

    drop(south_demo);
    let grafana = grafana.until("up == 0");
    for dashboard in &all {
        let sight = grafana.open(&all, &format!("/d/{}", dashboard.uid())).sight();
        assert_eq!(
            sight,
            [
                "2 No answer from stagewatch south",
                "1 Not known for a dark site",
                "1 Not known for a dark site"
            ]
        );
    }
    let fleet = grafana.open(&all, FLEET);
    assert_eq!(
        ["Site", "Severity"].map(|title| fleet.table("Incidents").column(title)[0].to_owned()),
        ["south", "dark"]
    );
    assert_eq!(grafana.open(&all, &format!("{FLEET}?var-site=north")).sight()[0], "0 All answer");
}

#[test]
fn history_counts_an_operation_once_with_two_replicas() {
    let start = Scrape::of_demo();
    let later = (start.clone().replace(
        r#"^(stagewatch_operations_total.*"capi",operation="scale",outcome="succeeded"}) 0"#,
        "$1 3",
    ))
    .replace(r#"^(stagewatch_operations_total.*"capi",operation="scale",outcome="failed"}) 0"#, "$1 1");
    let has_risen = Arc::new(AtomicBool::new(false));
    let mocks = [(); 2].map(|()| {
        let (scrapes, has_risen) = ([start.clone(), later.clone()], has_risen.clone());
        serve(move || scrapes[usize::from(has_risen.load(Ordering::Relaxed))].clone())
    });
    let targets = mocks.iter().map(|mock| json!({"targets": [mock.address]})).collect();
    let grafana = Grafana::after(10, 2, scraping(targets));
    has_risen.store(true, Ordering::Relaxed);
    let (grafana, all) =
        (grafana.until(r#"count(stagewatch_operations_total{operation="scale"} == 3) == 2"#), committed());
    let page = grafana.open(&all, "/d/stagewatch-history");
    let table = page.table("Operations");
    assert_eq!(["Operation", "Ended"].map(|title| table.column(title)), [["scale"], ["4"]]);
    assert!((table.column("Succeeded")[0].parse::<f64>().unwrap() - 0.75).abs() < 0.02);
}

#[test]
fn quotas_come_fullest_first_without_those_that_are_unlimited_or_zero() {
    let scrape = Scrape::of_demo().set("quota_(limit|used|headroom)", r#"resource="router""#, "0");
    assert!(scrape.0.contains("resource=\"port\"} +Inf"));
    let (grafana, all) = (watch_one(scrape), committed());
    let page = grafana.open(&all, "/d/stagewatch-quota?var-project_name=physics");
    let resources = page.table("Quotas of the chosen project").column("Quota").join(" ");
    assert!(
        resources.contains("nova ram, in MiB")
            && !resources.contains("port")
            && !resources.contains("router"),
        "{resources}"
    );
    let table = page.table("Nearly used, or used up");
    assert_eq!(table.column("Project"), ["genomics", "physics", "astronomy", "imaging"]);
    assert_eq!(["Used", "Limit", "Left"].map(|title| table.column(title)[1]), ["126", "128", "2"]);
}

#[test]
fn without_stagewatch_the_fleet_is_dark_rather_than_free_of_trouble() {
    let (grafana, all) = (watch_one(Scrape::of_demo()), generated(json!({"selector": r#"job="absent""#})));
    let fleet = grafana.open(&all, FLEET);
    assert_eq!(fleet.sight()[0], "2 No answer from stagewatch");
    assert_eq!(fleet.table("Incidents").column("Severity"), ["dark"]);
    for state in STATES {
        assert_eq!(fleet.results(fleet.dashboard.panel(state)).concat(), [], "{state}");
    }
}

#[test]
fn each_platform_has_its_own_parts() {
    let (grafana, all) = (watch_one(Scrape::of_demo()), committed());
    for (platform, name, expected) in [
        ("capi", "lattice", "waiting; Machines: worker; 1 of 2 ready"),
        ("capi", "sequencer", "waiting; Addons; 2 Pending"),
        ("capi", "sequencer", "abnormal; OpenStackCluster sequencer; Ready is False (OpenStackError)"),
        ("caas", "batch", "wrong; Cluster of the type slurm; Failed"),
        ("caas", "batch", "-; The create Job; Tries so far: 1"),
        ("baremetal_host", "rack2-u11", "wrong; Errors in a row; 6"),
        ("sunbeam", "edge-lab", "wrong; Unit keystone/0; error"),
        ("sunbeam", "edge-lab", "fine; Ceph; HEALTH_OK"),
    ] {
        let page =
            grafana.open(&all, &format!("/d/stagewatch-subject?var-platform={platform}&var-subject={name}"));
        let table = page.table("Parts");
        let line = |row: usize| ["Status", "Part", "Says"].map(|title| table.column(title)[row]).join("; ");
        let lines: Vec<_> = (0..table.rows.len()).map(line).collect();
        assert!(lines.iter().any(|line| line == expected), "{expected}: {lines:#?}");
    }
}
