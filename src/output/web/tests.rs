//! The pages for reports that are hard to bring about from outside. The tests with a browser are under `tests/`.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use hyper::service::Service as _;
use hyper_util::service::TowerToHyperService;

use super::*;
use crate::core::facts::Key;
use crate::core::facts::quota::{Project, Quota, Quotas};
use crate::core::report::{Identity, Observation, Published, PublishedQuotas, SourceHealth, State, Subject};
use crate::output::reply::Renderer;
use crate::output::terminal;

struct Reply {
    status: StatusCode,
    body: String,
}

#[tokio::main(flavor = "current_thread")]
async fn get(report: &Report, path: &str) -> Reply {
    let markdown =
        "<script>a()</script>\n\nSee <b>this</b>, [one](javascript:a()), ![two](x.png) and [three](Own.md).";
    let runbook = Runbook {
        name: "Own".into(),
        cause: Some("own".into()),
        summary: "<i>".into(),
        markdown: markdown.into(),
    };
    let web = Web::new(vec![runbook], 0.9, false).unwrap();
    let (report, recorder) = (report.clone(), crate::history::testing::recorder());
    let service = TowerToHyperService::new(router(
        web,
        Renderer::new(Box::new(move || report.clone().into()), recorder.history()),
    ));
    let response = service.call(http::Request::get(path).body(Body::empty()).unwrap()).await.unwrap();
    let status = response.status();
    let body = to_bytes(response.into_body(), usize::MAX).await.unwrap();
    Reply { status, body: String::from_utf8(body.to_vec()).unwrap() }
}

#[track_caller]
fn assert_shows(report: &Report, path: &str, text: &str) {
    let body = get(report, path).body;
    assert!(body.contains(text), "{text:?} is not in:\n{body}");
}

fn subject(name: &str, id: &str, state: State) -> Subject {
    let identity =
        Identity { platform: "any".into(), name: name.into(), id: id.into(), ..Identity::default() };
    Subject { identity, state, ..Subject::default() }
}

fn fleet(subjects: impl IntoIterator<Item = Subject>) -> Report {
    let publish = |(index, subject): (usize, Subject)| {
        let published = Published::new(subject, &Default::default());
        (Key::new(crate::platforms::capi::kinds::CLUSTER, "", &index.to_string()), Arc::new(published))
    };
    Report {
        loaded: true,
        subjects: subjects.into_iter().enumerate().map(publish).collect(),
        ..Report::default()
    }
}

fn projects(quotas: impl IntoIterator<Item = Quota>) -> Report {
    let publish = |(index, quota): (usize, Quota)| {
        let name = format!("project-{index}");
        let project = Project {
            cloud: "c".into(),
            region: "".into(),
            id: index.to_string().into(),
            name: name.as_str().into(),
        };
        let quotas = Arc::new(Quotas { project, service: "nova", entries: vec![quota] });
        (Quotas::key("c", &name, "nova"), Arc::new(PublishedQuotas::new(quotas)))
    };
    Report { quotas: quotas.into_iter().enumerate().map(publish).collect(), ..fleet([]) }
}

#[test]
fn while_sources_load_every_page_says_so_and_no_subject_is_called_absent() {
    let source = SourceHealth { name: "kubernetes".into(), up: true, error: None, last_success: None };
    let report = Report { sources: vec![source], ..Report::default() };
    for path in ["/", "/quotas", "/sources", "/runbooks/", "/subjects/any/-/late"] {
        assert_shows(&report, path, "are still loading");
    }
    assert_shows(&report, "/", "<h1>Still loading");
    assert_shows(&report, "/sources", ">loading<");
    assert_eq!(get(&report, "/subjects/any/-/late").status, StatusCode::SERVICE_UNAVAILABLE);
}

#[test]
fn the_headline_says_all_is_well_only_when_that_is_known() {
    let ready = || subject("a", "", State::Ready);
    let stuck = || subject("b", "", State::Stuck);
    let down =
        SourceHealth { name: "kubernetes".into(), up: false, error: Some("no".into()), last_success: None };
    let blind = |report| Report { sources: vec![down.clone()], ..report };
    for (report, headline) in [
        (fleet([]), "Nothing is being provisioned"),
        (blind(fleet([])), "No subjects can be seen"),
        (fleet([ready()]), "Nothing needs attention"),
        (blind(fleet([ready()])), "No subject is known to need attention"),
        (fleet([subject("c", "", State::Unknown)]), "No subject is known to need attention"),
        (fleet([ready(), stuck()]), "1 subject needs attention"),
        (fleet([Subject { long_stuck: true, ..stuck() }]), "Nothing new needs attention"),
        (fleet([Subject { ignored: true, ..stuck() }]), "Nothing needs attention"),
    ] {
        assert_shows(&report, "/", &format!("<h1>{headline}</h1>"));
    }
}

#[test]
fn long_stuck_and_ignored_subjects_look_quieter() {
    let stuck = || subject("a", "", State::Stuck);
    let report =
        fleet([stuck(), Subject { long_stuck: true, ..stuck() }, Subject { ignored: true, ..stuck() }]);
    assert_eq!(get(&report, "/").body.matches(r#"class="stuck quiet""#).count(), 2);
}

#[test]
fn a_thousand_subjects_come_in_pages_that_keep_the_filter() {
    let report = fleet((0..1000).map(|index| subject(&format!("s{index:03}"), "", State::Ready)));
    assert_eq!(get(&report, "/").body.matches(r#"class="who""#).count(), 100);
    assert_shows(&report, "/?state=ready&page=2", "101 to 200 of 1000");
    assert_shows(&report, "/?state=ready&page=2", "?state=ready&amp;page=3");
    assert_shows(&report, "/?page=99", ">s999<");
    for odd in ["0", "-1", "x", "99999999999999999999999"] {
        assert_shows(&report, &format!("/?page={odd}"), ">s000<");
    }
}

#[test]
fn a_thousand_projects_come_in_pages_with_the_fullest_first() {
    let report = projects((0..1000).map(|used| Quota::new("cores", 999, Some(used))));
    let body = get(&report, "/quotas").body;
    assert_eq!(body.split("<h2>").nth(1).and_then(|rest| rest.split('<').next()), Some("project-999"));
    assert_eq!(body.matches("<h2>").count(), 30);
    assert_shows(&report, "/quotas", "1 with a quota used up. 99 close to a limit.");
    assert_shows(&report, "/quotas?q=PROJECT-123", "<b>123</b> of 999");
}

#[test]
fn a_quota_that_is_unlimited_or_not_offered_is_not_used_up() {
    for (limit, used, level) in [(-1, 5, "roomy"), (0, 0, "roomy"), (0, 1, "full"), (2, i64::MAX, "full")] {
        assert_shows(
            &projects([Quota::new("cores", limit, Some(used))]),
            "/quotas",
            &format!("meter {level}"),
        );
    }
}

#[test]
fn a_subject_is_found_by_its_id_or_its_encoded_name() {
    let report = fleet([subject("a b/ü", "id-1", State::Ready)]);
    for name in ["id-1", "a%20b%2F%C3%BC", "a+b%2F%C3%BC"] {
        assert_shows(&report, &format!("/subjects/any/-/{name}"), "<dd>id-1</dd>");
    }
    assert_shows(&report, "/subjects/any/former-namespace/id-1", "<dd>id-1</dd>");
    for path in [
        "/subjects/other/-/id-1",
        "/subjects/any/team/a%20b%2F%C3%BC",
        "/subjects/any/-/%FF%",
        "/subjects/any",
    ] {
        assert_eq!(get(&report, path).status, StatusCode::NOT_FOUND, "{path}");
    }
    assert_eq!(subject("a b/+?", "", State::Ready).identity.path(), "subjects/any/-/a%20b%2F%2B%3F");
}

#[test]
fn a_name_that_two_subjects_share_lists_both() {
    let report = fleet([subject("twin", "id-1", State::Ready), subject("twin", "id-2", State::Ready)]);
    assert_shows(&report, "/subjects/any/-/twin", "id-1\">twin");
    assert_shows(&report, "/subjects/any/-/twin", "id-2\">twin");
}

#[test]
fn a_runbook_keeps_html_as_text_and_links_only_to_what_is_served() {
    let expected = "See &lt;b&gt;this&lt;/b&gt;, one, two and <a href=\"Own.md\">three</a>.";
    assert_shows(&fleet([]), "/runbooks/own", expected);
    assert_shows(&fleet([]), "/runbooks/Own", "&lt;script&gt;a()");
    assert_shows(&fleet([]), "/runbooks/", "&lt;i&gt;");
}

#[test]
fn a_page_is_found_with_extra_slashes_and_its_links_still_lead_to_the_root() {
    for (path, root) in
        [("/sources", ".&#x2f;"), ("/sources/", "..&#x2f;"), ("//sources/", "..&#x2f;..&#x2f;")]
    {
        assert_shows(&fleet([]), path, "<h1>Sources and controllers</h1>");
        assert_shows(&fleet([]), path, &format!("href=\"{root}static/style.css\""));
    }
}

/// A subject that is held up in the second of three stages.
fn troubled(state: State, has_worked: bool, basis: &str, impact: &str, lost: &str) -> Subject {
    let stage = |name: &str| json!({"name": name, "complete": name == "first_stage", "budget_seconds": 60});
    let code = if basis == "unrecognised" { "unknown" } else { "own" };
    let cause = json!({
        "code": code, "meaning": "The meaning.", "basis": basis, "impact": impact, "lost": lost, "definite": false,
        "owner": "operator", "scope": "", "object": "Part", "detail": "", "message": "The quoted words", "chain": [],
        "next_steps": [], "steps": [], "values": {},
    });
    let stages = ["first_stage", "second_stage", "third_stage"].map(stage);
    let fields = json!({
        "platform": "any", "name": "a", "state": state, "has_worked": has_worked, "stage": "second_stage",
        "stages": stages, "cause": cause, "symptoms": [{"object": "Part", "message": "A symptom"}],
    });
    serde_json::from_value(fields).unwrap()
}

/// The subject in the terminal, on its own page and on that of the fleet.
fn every_view(subject: Subject) -> [String; 3] {
    let report = fleet([subject]);
    let text = terminal::render(&report, Timestamp::UNIX_EPOCH);
    [text, get(&report, "/subjects/any/-/a").body, get(&report, "/").body]
}

#[test]
fn a_working_subject_in_trouble_is_shown_by_its_loss_and_not_as_an_install() {
    for view in every_view(troubled(State::Degraded, true, "state", "reduced", "1 of 7 workers")) {
        assert!(view.contains("reduced") && view.contains("1 of 7 workers"), "{view}");
        assert!(!view.contains("_stage") && !view.contains("stages done"), "{view}");
    }
    for view in every_view(troubled(State::Stuck, true, "state", "blocked", "")) {
        assert!(view.contains("blocked") && view.contains("second_stage"), "{view}");
        assert!(!view.contains("third_stage") && !view.contains("stages done"), "{view}");
    }
    let [text, page, row] = every_view(troubled(State::Stuck, false, "state", "blocked", ""));
    assert!(
        text.contains("third_stage") && page.contains("third_stage") && row.contains("1 of 3 stages done")
    );
}

#[test]
fn an_error_that_is_not_known_comes_first_and_once() {
    for view in every_view(troubled(State::Stuck, false, "unrecognised", "blocked", "")) {
        let (before, after) = view.split_once("The quoted words").unwrap();
        assert!(!before.contains("The meaning.") && !after.contains("The quoted words"), "{view}");
    }
}

#[test]
fn a_guess_is_called_one_and_dismisses_no_symptom() {
    for view in every_view(troubled(State::Stuck, false, "inferred", "blocked", "")) {
        assert!(view.contains("a guess") && !view.contains("to ignore"), "{view}");
    }
}

#[test]
fn errors_that_are_not_the_cause_have_their_own_heading_and_show_on_a_ready_subject() {
    let other_errors = vec![Observation { object: "Part".into(), message: "Another error".into() }];
    let stuck = troubled(State::Stuck, false, "matched", "blocked", "");
    for view in &every_view(Subject { other_errors: other_errors.clone(), ..stuck })[..2] {
        let (above_symptoms, _) = view.split_once("Symptoms to ignore").unwrap();
        assert!(
            above_symptoms.contains("Other errors") && above_symptoms.contains("Another error"),
            "{view}"
        );
    }
    let ready = Subject { other_errors, ..subject("a", "", State::Ready) };
    let among_others = fleet([ready.clone(), subject("b", "", State::Ready)]);
    for view in every_view(ready).into_iter().chain([terminal::render(&among_others, Timestamp::UNIX_EPOCH)])
    {
        assert!(view.contains("Another error"), "{view}");
    }
}
