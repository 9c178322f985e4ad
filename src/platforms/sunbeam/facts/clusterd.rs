//! clusterd's members and Terraform plans: from its socket, or as `sunbeam` lists them in YAML or in a table.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::boxed_table::{self, Row};
use super::fields::{bounded_name, entries, items, name_field, time_field};
use crate::core::facts::Str;

pub const ONLINE: &str = "ONLINE";
const UNREACHABLE: &str = "UNREACHABLE";
pub const OFFLINE_STATUSES: [&str; 3] = [UNREACHABLE, "NOT TRUSTED", "NOT FOUND"];

pub const CONTROL_ROLE: &str = "control";
pub const COMPUTE_ROLE: &str = "compute";
pub const STORAGE_ROLE: &str = "storage";
pub const NETWORK_ROLE: &str = "network";
pub const REGION_CONTROLLER_ROLE: &str = "region_controller";
const ROLES: [&str; 5] = [CONTROL_ROLE, COMPUTE_ROLE, STORAGE_ROLE, NETWORK_ROLE, REGION_CONTROLLER_ROLE];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    pub name: Str,
    /// Empty if the node's host name matches no member of clusterd, which is no fault.
    pub status: Str,
    /// Each role, with the workload status of its unit. That is empty where only the role is known.
    pub roles: BTreeMap<Str, Str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub name: Str,
    pub locked: bool,
    /// When the lock was taken. Only the socket tells this.
    pub since: Option<Timestamp>,
    /// Who took the lock. Only the socket tells this.
    pub holder: Str,
}

/// The `metadata` of `/1.0/status` and of `/1.0/nodes`.
pub fn members_from_socket(statuses: &Value, nodes: &Value) -> Option<Vec<Member>> {
    let mut members = BTreeMap::<Str, Member>::new();
    for entry in statuses.as_array()? {
        let name = bounded_name(entry["name"].as_str()?);
        members
            .insert(name.clone(), Member { name, status: name_field(&entry["status"]), ..Member::default() });
    }
    for node in items(nodes) {
        let name = bounded_name(node["name"].as_str()?);
        let member = members.entry(name.clone()).or_insert(Member { name, ..Member::default() });
        member.roles = roles_without_status(&node["role"]);
    }
    Some(members.into_values().collect())
}

/// Terraform's lock on a plan, which clusterd serves as JSON inside a JSON string.
pub fn lock_from_socket(plan: &str, answer: &Value) -> Plan {
    let inner = answer.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let lock = inner.as_ref().unwrap_or(answer);
    Plan {
        name: bounded_name(plan),
        locked: true,
        since: time_field(&lock["Created"]),
        holder: name_field(&lock["Who"]),
    }
}

/// `sunbeam cluster list --format yaml`, which lists nodes by model and machine, or before 2024-06 by name.
pub(super) fn members_from_yaml(document: &Value) -> Option<Vec<Member>> {
    let mut members = Vec::new();
    for (key, value) in entries(document) {
        members.extend(member_listed_by_name(key, value));
        members.extend(entries(value).filter_map(|(_machine, node)| member_listed_by_machine(node)));
    }
    non_empty(members)
}

fn member_listed_by_name(name: &str, node: &Value) -> Option<Member> {
    if !node["status"].is_string() || !node["roles"].is_array() {
        return None;
    }
    Some(Member {
        name: bounded_name(name),
        status: member_status(&name_field(&node["status"])),
        roles: roles_without_status(&node["roles"]),
    })
}

fn member_listed_by_machine(node: &Value) -> Option<Member> {
    if !node["hostname"].is_string() || !node["status"].is_object() {
        return None;
    }
    let roles = entries(&node["status"]).filter(|(role, _)| ROLES.contains(&role.as_str()));
    Some(Member {
        name: name_field(&node["hostname"]),
        status: member_status(&name_field(&node["status"]["cluster"])),
        roles: roles.map(|(role, status)| (bounded_name(role), name_field(status))).collect(),
    })
}

/// `sunbeam plans list --format yaml`.
pub(super) fn plans_from_yaml(document: &Value) -> Option<Vec<Plan>> {
    let mut plans = Vec::new();
    for (name, state) in entries(document) {
        let locked = match state.as_str()? {
            "locked" => true,
            "unlocked" => false,
            _ => return None,
        };
        plans.push(Plan { name: bounded_name(name), locked, ..Plan::default() });
    }
    non_empty(plans)
}

/// The table of `sunbeam cluster list`.
pub(super) fn members_from_table(text: &str) -> Option<Vec<Member>> {
    non_empty(boxed_table::rows(text, "Node").iter().filter_map(member_from_row).collect())
}

fn member_from_row(row: &Row) -> Option<Member> {
    // Other programs print tables of nodes too.
    let has_column = |heading: &str| row.contains_key(heading);
    let is_from_sunbeam = ROLES.into_iter().any(has_column)
        || has_column("clusterd")
        || (has_column("cluster") && has_column("machine"));
    if !is_from_sunbeam {
        return None;
    }
    let filled_cell = |heading: &str| row.get(heading).map(String::as_str).filter(|cell| !cell.is_empty());
    let mut roles = BTreeMap::new();
    for role in ROLES {
        let unit_status = match filled_cell(role) {
            None => continue,
            // Old releases only tick the role.
            Some("x") => Str::default(),
            Some(status) => bounded_name(status),
        };
        roles.insert(bounded_name(role), unit_status);
    }
    let status = filled_cell("cluster").or(filled_cell("status")).map(member_status).unwrap_or_default();
    Some(Member { name: bounded_name(row.get("node")?), status, roles })
}

/// The table of `sunbeam plans list`.
pub(super) fn plans_from_table(text: &str) -> Option<Vec<Plan>> {
    non_empty(boxed_table::rows(text, "Plan").iter().filter_map(plan_from_row).collect())
}

fn plan_from_row(row: &Row) -> Option<Plan> {
    let locked = !matches!(row.get("locked")?.as_str(), "" | "unlocked" | "no" | "False");
    Some(Plan { name: bounded_name(row.get("plan")?), locked, ..Plan::default() })
}

/// A member's status as clusterd spells it. Old releases print `up` or `down`, and a narrow terminal cuts a word short.
fn member_status(printed: &str) -> Str {
    let printed = printed.to_uppercase();
    match printed.as_str() {
        "UP" => ONLINE.into(),
        "DOWN" => UNREACHABLE.into(),
        status => bounded_name(uncut_status(status).unwrap_or(status)),
    }
}

/// The status that was cut short to this, as `UNREACHABLE` is to `UNREA…`. One letter is too little to go by.
fn uncut_status(printed: &str) -> Option<&'static str> {
    let start = printed.strip_suffix('…').filter(|start| start.len() > 1)?;
    OFFLINE_STATUSES.into_iter().chain([ONLINE]).find(|status| status.starts_with(start))
}

fn roles_without_status(roles: &Value) -> BTreeMap<Str, Str> {
    items(roles).map(|role| (name_field(role), Str::default())).collect()
}

fn non_empty<T>(list: Vec<T>) -> Option<Vec<T>> {
    if list.is_empty() { None } else { Some(list) }
}
