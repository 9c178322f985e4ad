//! Holds the source to its layers: imports point down, and shared code names no platform.

use std::path::Path;

use once_cell::sync::Lazy;
use regex::Regex;
use walkdir::WalkDir;

use crate::core::text::pattern;

/// From the bottom up. A module may import from its own folder and from lower layers.
const LAYERS: &[&[&str]] = &[
    &["core"],
    &["clients"],
    &["platforms"],
    &["config"],
    &["pack", "history"],
    &["output"],
    &["bundle"],
    &["cli"],
    &["workbench", "bin", "lib", "main"],
];

/// What `platforms/` holds beside the integrations.
const SEAM: &[&str] = &["integration", "testing", "tests"];

/// An integration, and another that it may use.
const MAY_USE: &[(&str, &str)] = &[("magnum", "capi"), ("azimuth", "capi"), ("metal", "capi")];
/// Any integration may use this one. As the name of a client too, it is no platform's name.
const SHARED_CLOUD: &str = "openstack";

/// Words that belong to one platform, beside the names of the folders and platforms themselves.
const PLATFORM_WORDS: &[&str] =
    &["capo", "azimuth", "juju", "ironic", "metal3", "baremetal", "ara", "stackhpc"];
const NOT_IN_CORE: &[&str] = &["tokio", "kube", "k8s_openapi", "reqwest", "hyper", "axum"];

static USE: Lazy<Regex> = Lazy::new(|| pattern(r"\buse ([^;]+);"));
static PATH: Lazy<Regex> = Lazy::new(|| pattern(r"[A-Za-z_][A-Za-z0-9_]*(?:::[A-Za-z_][A-Za-z0-9_]*)+"));
static WORD: Lazy<Regex> = Lazy::new(|| pattern("[A-Z]?[a-z][a-z0-9]*|[A-Z][A-Z0-9]*"));

/// The paths of a `use` tree, such as `a::{b, c::d}`.
fn paths_of_tree(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut current) = (Vec::new(), vec![String::new()], String::new());
    for char in tree.chars().chain([',']) {
        let prefix = prefixes.last().cloned().unwrap_or_default();
        match char {
            '{' => prefixes.push(prefix + std::mem::take(&mut current).trim()),
            ',' | '}' => {
                if let Some(name) = std::mem::take(&mut current).split_whitespace().next() {
                    paths.push(prefix + name);
                }
                if char == '}' {
                    prefixes.pop();
                }
            }
            _ => current.push(char),
        }
    }
    paths
}

/// A path from the crate's root, or `None` for one that is of another crate or below this module.
fn resolve<'a>(module: &[&'a str], path: &'a str) -> Option<Vec<&'a str>> {
    let segments: Vec<_> = path.split("::").collect();
    let levels_up = segments.iter().take_while(|segment| **segment == "super").count();
    if segments[0] == "crate" {
        Some(segments[1..].to_vec())
    } else if levels_up > 0 {
        Some([&module[..module.len().saturating_sub(levels_up)], &segments[levels_up..]].concat())
    } else {
        None
    }
}

fn layer(folder: &str) -> usize {
    let layer = LAYERS.iter().position(|folders| folders.contains(&folder));
    layer.unwrap_or_else(|| panic!("src/{folder} is in no layer"))
}

fn integration_folders() -> Vec<String> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/platforms")).unwrap();
    let folders = entries.flatten().filter(|entry| entry.path().is_dir());
    let names = folders.map(|entry| entry.file_name().into_string().unwrap());
    names.filter(|name| !SEAM.contains(&name.as_str())).collect()
}

/// The integration that a path leads into.
fn integration<'a>(path: &[&'a str], folders: &[String]) -> Option<&'a str> {
    match path {
        ["platforms", name, ..] if folders.iter().any(|folder| folder == name) => Some(name),
        _ => None,
    }
}

/// `file` is the path below `src/`. Comments and tests may mention anything.
fn violations(file: &str, source: &str) -> Vec<String> {
    let module: Vec<_> = file.trim_end_matches(".rs").trim_end_matches("/mod").split('/').collect();
    let is_test = module.iter().any(|name| ["tests", "testing"].contains(name));
    if is_test || layer(module[0]) == LAYERS.len() - 1 {
        return Vec::new();
    }
    let before_tests = source.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let lines = before_tests.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.collect::<Vec<_>>().join("\n");
    let mut paths: Vec<_> = USE.captures_iter(&code).flat_map(|found| paths_of_tree(&found[1])).collect();
    paths.extend(PATH.find_iter(&USE.replace_all(&code, "")).map(|found| found.as_str().to_owned()));

    let (folders, mut found) = (integration_folders(), Vec::new());
    let own = integration(&module, &folders);
    for path in &paths {
        if module[0] == "core" && NOT_IN_CORE.contains(&path.split("::").next().unwrap_or_default()) {
            found.push(format!("{file} uses {path}"));
        }
        let Some(target) = resolve(&module, path).filter(|target| !target.is_empty()) else { continue };
        if layer(target[0]) > layer(module[0]) {
            found.push(format!("{file} imports {path}, which is above it"));
        } else if let Some(other) = integration(&target, &folders) {
            let is_allowed = own
                .is_some_and(|own| other == own || other == SHARED_CLOUD || MAY_USE.contains(&(own, other)));
            if !is_allowed {
                found.push(format!("{file} reaches {path} past the list of integrations"));
            }
        }
    }
    if ["core", "clients"].contains(&module[0]) {
        found.extend(
            platform_names(&code, &folders).map(|name| format!("{file} names the platform word `{name}`")),
        );
    }
    found
}

fn platform_names(code: &str, folders: &[String]) -> impl Iterator<Item = String> {
    let platforms = crate::platforms::built_in().registry.platforms().map(|platform| platform.name);
    let folders = folders.iter().map(String::as_str).filter(|folder| *folder != SHARED_CLOUD);
    let mut names: Vec<_> = platforms.chain(PLATFORM_WORDS.iter().copied()).map(str::to_owned).collect();
    names.extend(folders.map(str::to_owned));
    let words: Vec<_> = WORD.find_iter(code).map(|word| word.as_str().to_lowercase()).collect();
    // `OpenShift` and `BareMetal` are two words each.
    let pairs: Vec<_> = words.windows(2).map(|pair| pair.concat()).collect();
    names.sort();
    names.dedup();
    names.into_iter().filter(move |name| words.contains(name) || name.len() > 4 && pairs.contains(name))
}

#[test]
fn imports_point_down_and_shared_code_names_no_platform() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let entries = WalkDir::new(&root).sort_by_file_name().into_iter().flatten();
    let files: Vec<_> =
        entries.filter(|entry| entry.path().extension().is_some_and(|end| end == "rs")).collect();
    assert!(files.len() > 100, "the source was not found");
    let mut found = Vec::new();
    for file in files {
        let name = file.path().strip_prefix(&root).unwrap().to_string_lossy();
        found.extend(violations(&name, &std::fs::read_to_string(file.path()).unwrap()));
    }
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn each_kind_of_violation_is_noticed() {
    for (file, source, expected) in [
        ("core/a.rs", "use crate::{clients::Sink, core::text};", "above it"),
        ("core/engine/mod.rs", "fn a() { super::super::cli::main(); }", "above it"),
        ("clients/a.rs", "use crate::platforms;", "above it"),
        ("platforms/caas/a.rs", "use crate::config::Config;", "above it"),
        ("core/a.rs", "use tokio::sync::Mutex;", "uses tokio"),
        ("core/a.rs", "fn a(_: reqwest::Client) {}", "uses reqwest"),
        ("core/a.rs", "use kube;", "uses kube"),
        ("core/a.rs", r#"const A: &str = "sunbeam";"#, "`sunbeam`"),
        ("clients/a.rs", "struct OpenShiftMachine;", "`openshift`"),
        ("clients/a.rs", "fn is_of_caas() {}", "`caas`"),
        ("pack/a.rs", "use crate::platforms::{built_in, capi::metrics};", "past the list"),
        ("platforms/capi/a.rs", "use super::super::magnum::facts;", "past the list"),
    ] {
        let found = violations(file, source).join("\n");
        assert!(found.contains(expected), "{source} in {file} gave: {found}");
    }
    assert_eq!(
        violations("platforms/magnum/a.rs", "use crate::platforms::{capi::kinds, openstack};"),
        [""; 0]
    );
    assert_eq!(violations("core/a.rs", "// As CAPO does.\nfn escaping() {}"), [""; 0]);
}
