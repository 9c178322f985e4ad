//! Configuration files, variables and annotations.

use super::workspace::{Workspace, assert_has, assert_refused};

const SHORT_BUDGET: &str = "budgets: {capi: {network: 3m}}";

fn configured(yaml: &str) -> Workspace {
    Workspace::new().with_config("config.yaml", yaml)
}

fn annotate(workspace: &Workspace, cluster: &str, annotation: &str) {
    let name = format!("    name: {cluster}\n");
    workspace.replace("fleet/team-a.yaml", &name, &format!("{name}    annotations: {{{annotation}}}\n"));
}

/// The cluster `birch` has been in this stage for five minutes.
fn network_budget(workspace: &Workspace) -> u64 {
    workspace.report().subject("birch")["stages"][0]["budget_seconds"].as_u64().unwrap()
}

#[test]
fn check_config_accepts_an_empty_file_and_empty_sections() {
    let workspace = Workspace::new();
    for text in ["", "# nothing yet\n", "budgets:\nignore:\nweb:\n", "log: {level: DEBUG}"] {
        workspace.write("a.yaml", text);
        let finished = workspace.run(&["check-config", "a.yaml"]);
        assert_eq!(
            (finished.code, finished.stdout.as_str()),
            (Some(0), "a.yaml is valid.\n"),
            "{finished:?}"
        );
    }
}

#[test]
fn a_mistake_is_refused_with_its_file_and_key() {
    let workspace = Workspace::new();
    for (text, error) in [
        ("budget: {}", "unknown key `budget`"),
        ("kubernetes: {logs: {backlg: 1m}}", "kubernetes.logs: unknown key `backlg`"),
        ("web: on", "web: expected keys and values"),
        ("budgets: {capi: {netwrk: 1m}}", "budgets: `netwrk` is not a stage of capi"),
        ("budgets: {capi: {network: 15}}", "budgets.capi.network: `15` is not a length of time"),
        ("metrics: {conditions: every}", "metrics.conditions: expected one of: default, all"),
        ("ignore: [{}]", "ignore[0]: an empty selector"),
        ("ignore: [{platform: capi, namespace: }]", "ignore[0].namespace: give a value"),
        ("kubernetes: {platforms: [capo]}", "expected one of: capi, caas, baremetal, openshift"),
        ("kubernetes: {platforms: []}", "kubernetes.platforms: name at least one"),
        ("kubernetes: {platforms: [openshift]}", "`openshift` needs `baremetal`"),
        ("ignore: [{labels: {version: 1.30}}]", "ignore[0].labels.version: give a whole number, or put"),
        ("kubernetes: {workload: {enabled: true}}", "kubernetes.workload.allowed_networks: list"),
        ("kubernetes: {workload: {allowed_networks: [192.0.2.1]}}", "not a range such as"),
        ("state_file: ''", "has an empty path"),
        ("web:\n\u{a0}\u{a0}listen_address: ':1'", "line 2 has a no-break space"),
        ("web: {listen_address:\u{a0}x}", "a no-break space (U+00A0) follows `web.listen_address:`"),
        ("web: {}\nweb: {}", "line 2"),
        ("'a[99999999999]': 1", "`a[99999999999]` is not a key"),
        ("causes: [{code: unknown}]", "this is a causes file"),
    ] {
        workspace.write("a.yaml", text);
        let finished = workspace.run(&["check-config", "a.yaml"]);
        assert_refused(&finished, error);
        assert_has(&finished.stderr, "configuration a.yaml: ");
    }
}

#[test]
fn toml_gives_what_yaml_gives_and_its_mistakes_are_placed() {
    let yaml = configured(SHORT_BUDGET).output("json");
    for name in ["a.toml", "A.TOML"] {
        assert_eq!(Workspace::new().with_config(name, "[budgets.capi]\nnetwork = '3m'").output("json"), yaml);
    }
    assert_refused(&Workspace::new().with_config("a.toml", "[web]\nlisten_address").explain(&[]), "line 2");
    assert_refused(
        &Workspace::new().with_config("a.toml", "definite_after = inf").explain(&[]),
        "nan or inf",
    );
}

#[test]
fn a_variable_beats_the_file_and_those_that_kubernetes_sets_are_passed_over() {
    let workspace = configured(SHORT_BUDGET)
        .with_variable("STAGEWATCH__BUDGETS__CAPI__NETWORK", "1h")
        .with_variable("STAGEWATCH_PORT", "tcp://192.0.2.1:19473");
    assert_eq!(network_budget(&workspace), 3600);
}

#[test]
fn an_unknown_variable_is_refused() {
    let workspace = Workspace::new().with_variable("STAGEWATCH__METRICS__MESAGE", "false");
    assert_refused(&workspace.explain(&[]), "variable: metrics: unknown key `mesage`");
    let workspace = Workspace::new().with_variable("STAGEWATCH__A[99999999999]", "1");
    assert_refused(&workspace.explain(&[]), "names no key");
    let workspace = Workspace::new().with_variable("STAGEWATCH__KUBERNETES__PLATFORMS", "capo");
    assert_refused(
        &workspace.explain(&[]),
        "variable: kubernetes.platforms: `capo`: expected one of: capi, caas",
    );
}

#[test]
fn a_shorter_budget_makes_a_young_cluster_stuck() {
    assert_eq!(Workspace::new().report().verdict("birch"), "progressing network");
    assert_eq!(configured(SHORT_BUDGET).report().verdict("birch"), "stuck network cloud_unreachable");
}

#[test]
fn an_annotation_beats_the_namespaces_budget_which_beats_the_sites() {
    let local = |namespace| {
        format!("{SHORT_BUDGET}\nnamespace_budgets:\n  {namespace}:\n    capi:\n      network: 4m")
    };
    assert_eq!(network_budget(&configured(&local("team-b"))), 180);
    let workspace = configured(&local("team-a"));
    assert_eq!(network_budget(&workspace), 240);
    annotate(&workspace, "birch", "stagewatch.io/budget-network: 2h");
    assert_eq!(network_budget(&workspace), 7200);
}

#[test]
fn an_annotation_that_cannot_be_read_is_pointed_out_and_has_no_effect() {
    let workspace = Workspace::new();
    annotate(&workspace, "birch", "stagewatch.io/budget-network: soon");
    assert_eq!(network_budget(&workspace), 900);
    assert_has(&workspace.explain(&["birch"]).stdout, "stagewatch.io/budget-network is not a length of time");
}

#[test]
fn an_ignored_subject_stays_listed_and_has_no_cause_info() {
    for selector in
        ["{namespace: team-a}", "{platform: capi, name: 'he*'}", "{labels: {example.org/Tier: trial}}"]
    {
        let workspace = configured(&format!("ignore: [{selector}]"));
        workspace.replace("fleet/team-a.yaml", "tier:", "example.org/Tier:");
        let metrics = workspace.metrics();
        assert_eq!(metrics.verdict("heath"), "stuck network", "{selector}");
        assert_eq!(metrics.verdict("moss"), "stuck first_control_plane image_not_found", "{selector}");
    }
}

#[test]
fn a_subject_is_ignored_until_the_time_in_its_annotation() {
    for (until, verdict) in
        [("2026-03-03", "stuck network"), ("2026-03-02T10:44:00Z", "stuck network quota_exceeded")]
    {
        let workspace = Workspace::new();
        annotate(&workspace, "heath", &format!("stagewatch.io/ignore-until: '{until}'"));
        assert_eq!(workspace.metrics().verdict("heath"), verdict);
    }
}

#[test]
fn the_message_can_be_kept_out_of_the_metrics() {
    assert_has(&Workspace::new().output("prometheus"), "Quota exceeded");
    let metrics = configured("metrics: {message: false}").metrics();
    assert!(!metrics.text.contains("Quota exceeded"), "{metrics:?}");
    let evidence = metrics.one("cause_evidence_info", &[("subject", "heath")]).unwrap();
    assert_eq!(evidence.label("detail"), "security_group_rule");
}

#[test]
fn the_normal_conditions_of_parts_are_published_only_when_all_are_asked_for() {
    let normal = [("subject", "heath"), ("condition", "NetworkReady")];
    assert_eq!(Workspace::new().metrics().value("condition", &normal), None);
    assert_eq!(configured("metrics: {conditions: all}").metrics().value("condition", &normal), Some(0.0));
}

#[test]
fn a_label_of_a_namespace_is_passed_on_to_the_alerts_of_its_subjects_alone() {
    let workspace =
        Workspace::new().with_config("c.yaml", "alerts: {subject_labels: {team: example.org/team}}");
    let namespace =
        "{apiVersion: v1, kind: Namespace, metadata: {name: team-a, labels: {example.org/team: red}}}";
    workspace.write("fleet/namespace.yaml", format!("apiVersion: v1\nkind: List\nitems:\n  - {namespace}\n"));
    let scrape = workspace.output("prometheus");
    let labelled: Vec<&str> = scrape.lines().filter(|line| line.contains(r#"team="red""#)).collect();
    assert_eq!(labelled.len(), 1, "{labelled:?}");
    assert_has(
        labelled[0],
        r#"stagewatch_alert_priority{platform="capi",subject_namespace="team-a",subject="heath","#,
    );
}
