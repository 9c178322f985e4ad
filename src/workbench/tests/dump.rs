//! Writes the outputs for a set of inputs, so that two revisions can be compared byte for byte.

use std::fs;

use crate::clients::files;
use crate::output::{json, metrics};
use crate::workbench::checks;

/// `DUMP_LIST` names a file whose lines are each `FOLDER TIME OUTPUT`. What `explain --from FOLDER --now TIME` would
/// print as JSON and as metrics is written to `OUTPUT`.
#[test]
#[ignore = "a tool for comparing revisions"]
fn dump_outputs() {
    let list = fs::read_to_string(std::env::var_os("DUMP_LIST").expect("DUMP_LIST is set")).unwrap();
    for line in list.lines() {
        let [folder, now, output] = line.split(' ').collect::<Vec<_>>()[..] else {
            panic!("not three words: {line}")
        };
        let now = now.parse().unwrap();
        let loader = files::load(crate::platforms::built_in().file_readers(), &[folder.into()], now).unwrap();
        let report = checks::engine().judge_once(loader.into_updates(), now);
        let has_subjects = !report.subjects.is_empty();
        let text = if has_subjects {
            json::render(&report, now) + &metrics::render(&report, now)
        } else {
            String::new()
        };
        fs::write(output, text).unwrap();
    }
}
