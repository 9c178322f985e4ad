//! The whole output for the fleet, in `tests/fixtures/golden`.
//!
//! `INSTA_UPDATE=always scripts/quick-test` rewrites the files, to be reviewed as a diff.

use super::workspace::Workspace;

#[track_caller]
fn assert_golden(form: &str, name: &str) {
    // A release should not change the files.
    let version = format!("version=\"{}\"", env!("CARGO_PKG_VERSION"));
    let output = Workspace::new().output(form).replace(&version, "version=\"VERSION\"");
    // insta overlooks carriage returns, and blank space at either end.
    assert!(!output.contains('\r'), "{name} has a carriage return");
    assert!(output == format!("{}\n", output.trim()), "{name} must have only one newline around its text");
    insta::with_settings!(
        {snapshot_path => "../fixtures/golden", prepend_module_to_snapshot => false, omit_expression => true},
        { insta::assert_snapshot!(name, output) }
    );
}

#[test]
fn the_text_is_as_recorded() {
    assert_golden("text", "fleet.txt");
}

#[test]
fn the_json_is_as_recorded() {
    assert_golden("json", "fleet.json");
}

#[test]
fn the_metrics_are_as_recorded() {
    assert_golden("prometheus", "fleet.prom");
}
