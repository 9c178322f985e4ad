//! Files as people really save them give the result of the clean ones, with no warning.

use super::workspace::{FILES, LOG, Workspace, assert_has};
use crate::support::paths::fixture;

#[track_caller]
fn assert_harmless<T: AsRef<[u8]>>(files: &[&str], change: impl Fn(String) -> T) {
    let workspace = Workspace::new();
    files.iter().for_each(|name| workspace.write(name, change(fixture(name))));
    assert_eq!(workspace.assert_same_as_clean("fleet"), "");
}

fn utf16(text: String) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn windows_line_endings_and_a_byte_order_mark_change_nothing() {
    assert_harmless(FILES, |text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
}

#[test]
fn utf_16_from_powershell_changes_nothing() {
    assert_harmless(FILES, |text| utf16(format!("\u{feff}{text}")));
}

#[test]
fn utf_16_with_no_byte_order_mark_is_skipped_with_a_warning_that_says_so() {
    let workspace = Workspace::new();
    workspace.write("fleet/more.yaml", utf16(fixture("fleet/team-a.yaml")));
    workspace.write("fleet/more.log", utf16(fixture(LOG)));
    let warnings = workspace.assert_same_as_clean("fleet");
    for name in ["more.yaml", "more.log"] {
        assert_has(&warnings, &format!("{name}: skipped, as it looks like UTF-16 with no byte order mark"));
    }
}

#[test]
fn a_utf_16_log_that_is_too_long_to_keep_whole_is_read_from_its_end() {
    let filler = format!("{}\n", " ".repeat(999)).repeat(9000);
    assert_harmless(&[LOG], |log| utf16(format!("\u{feff}{filler}{log}")));
}

#[test]
fn prompts_and_kubectls_warnings_around_the_output_change_nothing() {
    let warning = "W0302 10:45:00.000000 7 warnings.go:70] v1beta1 is deprecated";
    assert_harmless(FILES, |text| format!("me@host:~$ kubectl get\n{warning}\n{text}me@host:~$ \n"));
}

#[test]
fn colour_codes_change_nothing() {
    assert_harmless(FILES, |text| each_line(&text, |line| format!("\x1b[32m{line}\x1b[0m")));
}

#[test]
fn a_markdown_block_and_no_break_spaces_from_a_chat_change_nothing() {
    assert_harmless(FILES, |text| format!("```yaml\n{text}```\n"));
    assert_harmless(FILES, |text| text.replace(' ', "\u{a0}"));
}

#[test]
fn what_kubectl_or_the_container_runtime_puts_before_a_log_line_changes_nothing() {
    let time = |line: &str| format!("2026-03-02T{}Z", &line[6..21]);
    assert_harmless(&[LOG], |log| {
        each_line(&log, |line| format!("[pod/capo/manager] {} {line}", time(line)))
    });
    assert_harmless(&[LOG], |log| each_line(&log, |line| format!("{} stderr F {line}", time(line))));
}

#[test]
fn a_folder_that_happens_to_be_under_one_named_workload_changes_nothing() {
    let workspace = Workspace::new();
    for name in FILES {
        workspace.write(&name.replace("fleet", "workload/monday"), fixture(name));
    }
    assert_eq!(workspace.assert_same_as_clean("workload/monday"), "");
}
