use anyhow::Result;

use crate::core::causes::steps::Step;
use crate::core::causes::*;

fn with_site(yaml: &str) -> Result<Catalogue> {
    let mut catalogue = Catalogue::load(&crate::platforms::built_in().registry, &[])?;
    catalogue.add_site_file(yaml)?;
    Ok(catalogue)
}

fn told(catalogue: &Catalogue, text: &str, speaker: ErrorSource) -> String {
    match catalogue.classify(text, speaker) {
        Some((cause, detail)) => format!("{} {detail}", cause.code).trim().to_owned(),
        None => "nothing".to_owned(),
    }
}

/// Each file of `texts/` is named for the platform that its texts are told on.
fn texts() -> Vec<(ErrorSource, String)> {
    let of_platform = |platform: &crate::core::judgement::Platform| {
        let path = format!("{}/src/core/causes/texts/{}.txt", env!("CARGO_MANIFEST_DIR"), platform.name);
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        lines.map(|line| (ErrorSource::Platform(platform.name), line.to_owned())).collect::<Vec<_>>()
    };
    crate::platforms::built_in().registry.platforms().flat_map(of_platform).collect()
}

#[test]
fn each_text_is_told_by_its_body() {
    let catalogue = Catalogue::load(&crate::platforms::built_in().registry, &[]).unwrap();
    for (speaker, line) in texts() {
        let (expected, text) = line.split_once(" <- ").unwrap();
        assert_eq!(told(&catalogue, text, speaker), expected, "{text}");
    }
}

#[test]
fn every_built_in_pattern_would_be_accepted_from_a_site() {
    for rule in Catalogue::load(&crate::platforms::built_in().registry, &[]).unwrap().rules {
        for pattern in rule.patterns.iter().chain(&rule.unless) {
            classify::Pattern::checked(pattern.text()).unwrap();
        }
    }
}

#[test]
fn every_cause_with_patterns_has_a_text_in_the_table() {
    for cause in Catalogue::load(&crate::platforms::built_in().registry, &[])
        .unwrap()
        .rules
        .iter()
        .filter(|rule| !rule.patterns.is_empty())
    {
        let mut lines = texts().into_iter().map(|(_, line)| line);
        assert!(lines.any(|line| line.starts_with(&format!("{} ", cause.code))), "{}", cause.code);
    }
}

#[test]
fn a_refused_connection_is_the_clouds_only_when_the_cloud_was_called() {
    let text = "dial tcp 192.0.2.1:443: connect: connection refused";
    assert_eq!(
        told(
            &Catalogue::load(&crate::platforms::built_in().registry, &[]).unwrap(),
            text,
            ErrorSource::Kubernetes
        ),
        "nothing"
    );
}

#[test]
fn a_site_adds_a_cause_that_beats_the_general_one_and_overrides_a_field() {
    let catalogue = with_site(
        "causes:
          - {code: gpu_quota, meaning: No GPUs., owner: operator, patterns: [VGPU], next_steps: [{say: Ask.}]}
          - {code: quota_exceeded, owner: tenant, extra_patterns: [Kontingent]}",
    )
    .unwrap();
    assert_eq!(told(&catalogue, "Quota exceeded: VGPU", ErrorSource::Cloud), "gpu_quota");
    assert_eq!(told(&catalogue, "Kontingent", ErrorSource::Cloud), "quota_exceeded");
    assert_eq!(told(&catalogue, "OverQuota", ErrorSource::Cloud), "quota_exceeded");
    let quota = catalogue.iter().find(|cause| cause.code.as_str() == "quota_exceeded").unwrap();
    assert_eq!((quota.owner, quota.definite), (Owner::Tenant, true));
}

#[test]
fn a_mistake_in_a_site_file_is_named() {
    for (yaml, expected) in [
        ("causes: [{code: quota_exceded, owner: tenant}]", "cause `quota_exceded`: no such cause"),
        ("causes: [{code: unknown, patterns: ['(']}]", "cause `unknown`: patterns"),
        ("causes: [{code: unknown, patterns: ['a|']}]", "matches any text"),
        ("causes: [{code: unknown, next_steps: [{say: '{nmae}'}]}]", "`{nmae}` is not a placeholder"),
        ("causes: [{code: unknown, next_steps: [{use: nope}]}]", "no shared step is named `nope`"),
        ("causes: [{code: unknown, ownr: tenant}]", "ownr"),
    ] {
        let error = format!("{:#}", with_site(yaml).unwrap_err());
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_step_is_left_out_until_its_values_are_known() {
    let step = Step {
        say: "Look".into(),
        run: Some("curl -w %{code} {server_id} {.a}".into()),
        mends: false,
        only: vec![],
    };
    assert_eq!(step.render(&Values::default()), None);
    let mut values = Values::default();
    values.set(placeholders::SERVER_ID, "a'; reboot");
    assert_eq!(step.render(&values).unwrap().1.unwrap(), r"curl -w %{code} 'a'\''; reboot' {.a}");
}
