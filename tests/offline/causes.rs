//! A site's own causes files.

use serde_json::json;

use super::workspace::{Workspace, assert_has, assert_refused};

const RETIRED: &str = "causes:
  - code: image_retired
    meaning: The site has retired this image.
    owner: tenant
    definite: true
    patterns: ['name=(?P<detail>ubuntu-jammy[^,]*)']
    next_steps:
      - {say: Pick a newer one, run: 'site-images --for {resource_namespace}/{resource_name}'}
";

fn with_causes(text: &str) -> Workspace {
    let workspace = Workspace::new().with_config("etc/config.yaml", "causes: {extra_files: [site.yaml]}");
    workspace.write("etc/site.yaml", text);
    workspace
}

#[test]
fn a_new_cause_beats_the_built_in_one_and_its_steps_hold_the_real_names() {
    let report = with_causes(RETIRED).report();
    let cause = &report.subject("moss")["cause"];
    assert_eq!([&cause["code"], &cause["detail"]], ["image_retired", "ubuntu-jammy-kube-v1.30.6"]);
    assert_eq!(cause["next_steps"], json!(["Pick a newer one: site-images --for team-b/moss"]));
}

#[test]
fn an_entry_for_a_known_cause_changes_only_the_fields_that_it_gives() {
    let mut expected = Workspace::new().report().subject("heath").clone();
    expected["cause"]["owner"] = "tenant".into();
    expected["alert"]["owner"] = "tenant".into();
    let report = with_causes("causes: [{code: quota_exceeded, owner: tenant}]").report();
    assert_eq!(report.subject("heath"), &expected);
}

#[test]
fn a_path_in_the_configuration_may_start_at_home() {
    let workspace = Workspace::new().with_config("etc/config.yaml", "causes: {extra_files: [~/mine.yaml]}");
    workspace.write("mine.yaml", RETIRED);
    assert_eq!(workspace.report().subject("moss")["cause"]["code"], "image_retired");
}

#[test]
fn a_mistake_is_refused_with_its_file_and_cause() {
    let finished = with_causes(&RETIRED.replace("{resource_name}", "{cluster}")).explain(&[]);
    assert_refused(&finished, "causes file etc/site.yaml: cause `image_retired`");
    assert_has(&finished.stderr, "`{cluster}` is not a placeholder");
}

#[test]
fn a_step_that_fixes_the_fault_may_say_so_under_either_name() {
    for key in ["fixes", "mends"] {
        let workspace = with_causes(&RETIRED.replace("{say:", &format!("{{{key}: true, say:")));
        let generated = workspace.run(&["generate", "--only", "runbooks", "--out", "pack"]);
        assert_eq!(generated.code, Some(0), "{}", generated.stderr);
        let runbook =
            std::fs::read_to_string(workspace.path("pack/docs/runbooks/ProvisioningImageRetired.md"))
                .unwrap();
        assert_has(runbook.split("## Mitigation").nth(1).unwrap(), "Pick a newer one");
    }
}

#[test]
fn a_line_that_only_a_cause_knows_for_an_error_is_not_said_to_be_skipped() {
    let workspace = with_causes(RETIRED);
    workspace.write("known.txt", "looked for name=ubuntu-jammy-kube\n");
    workspace.write("plain.txt", "looked for name=debian\n");
    let known = workspace.explain_from("known.txt", &[]);
    assert_has(&known.stdout, "image_retired (ubuntu-jammy-kube)");
    assert_eq!(known.stderr, "");
    assert_has(&workspace.explain_from("plain.txt", &[]).stderr, "plain.txt: skipped, as it has no error");
}
