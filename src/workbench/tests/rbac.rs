//! The chart grants what `deploy/helm/stagewatch/watched.yaml` lists, and that file is made from the kinds.

use std::fmt::Write;

use crate::core::facts::{Kind, kinds};
use crate::platforms::{self, openstack};

fn watched() -> String {
    // The chart grants each of these parts by a value of its own.
    let shared: [(&str, &[Kind]); 3] = [
        ("always", &[kinds::EVENT, kinds::DEPLOYMENT]),
        ("controllerLogs", &[kinds::POD]),
        ("cloud", &[openstack::kinds::NAMESPACE]),
    ];
    let groups = platforms::built_in().registry.watch_groups().map(|group| (group.name, group.kinds));
    let mut yaml =
        "# What stagewatch lists and watches, by what needs it. It is made from the kinds in the code:\n\
                    # run `UPDATE_GOLDEN=1 cargo test --lib rbac` to write it again.\n"
            .to_owned();
    for (part, kinds) in shared.into_iter().chain(groups) {
        writeln!(yaml, "{part}:").unwrap();
        for (scope, cluster_wide) in [("namespaced", false), ("cluster", true)] {
            let in_scope = kinds.iter().filter(|kind| kind.resource().unwrap().cluster_wide == cluster_wide);
            let items: Vec<_> = in_scope.map(|kind| format!("    - {}\n", kind.qualified())).collect();
            if !items.is_empty() {
                write!(yaml, "  {scope}:\n{}", items.concat()).unwrap();
            }
        }
    }
    yaml
}

#[test]
fn the_chart_grants_each_platform_exactly_the_kinds_that_are_watched_for_it() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/deploy/helm/stagewatch/watched.yaml");
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(path, watched()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), watched());
}
