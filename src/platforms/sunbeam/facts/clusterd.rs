//! clusterd's members and Terraform plans: from its socket, or as `sunbeam` lists them in YAML or in a table.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde_json::Value;

use super::{entries, items, name, word};
use crate::core::facts::Str;

pub const ONLINE: &str = "ONLINE";
pub const OFFLINE: [&str; 3] = ["UNREACHABLE", "NOT TRUSTED", "NOT FOUND"];
const ROLES: [&str; 5] = ["control", "compute", "storage", "network", "region_controller"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Member {
    pub name: Str,
    /// Empty if its host name matches no member of clusterd, which is no fault.
    pub status: Str,
    /// Each with the workload status of its unit, or empty where only the role is known.
    pub roles: BTreeMap<Str, Str>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub name: Str,
    pub locked: bool,
    /// Only the socket tells these.
    pub since: Option<Timestamp>,
    pub holder: Str,
}

fn bare_roles(list: &Value) -> BTreeMap<Str, Str> {
    items(list).map(|role| (word(role), Str::default())).collect()
}

/// The `metadata` of `/1.0/status` and of `/1.0/nodes`.
pub fn served_members(statuses: &Value, nodes: &Value) -> Option<Vec<Member>> {
    let mut members = BTreeMap::<Str, Member>::new();
    for status in statuses.as_array()? {
        let name = name(status["name"].as_str()?);
        members.insert(name.clone(), Member { name, status: word(&status["status"]), ..Member::default() });
    }
    for node in items(nodes) {
        let name = name(node["name"].as_str()?);
        let member = members.entry(name.clone()).or_insert(Member { name, ..Member::default() });
        member.roles = bare_roles(&node["role"]);
    }
    Some(members.into_values().collect())
}

/// Terraform's lock, which clusterd serves as JSON inside a JSON string.
pub fn served_lock(plan: &str, answer: &Value) -> Plan {
    let inner = answer.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
    let lock = inner.as_ref().unwrap_or(answer);
    let since = lock["Created"].as_str().and_then(|time| time.parse().ok());
    Plan { name: name(plan), locked: true, since, holder: word(&lock["Who"]) }
}

/// `sunbeam cluster list --format yaml`: by model and machine, or before 2024-06 by name.
pub(super) fn listed_members(document: &Value) -> Option<Vec<Member>> {
    let mut members = Vec::new();
    for (key, value) in entries(document) {
        if value["status"].is_string() && value["roles"].is_array() {
            let (status, roles) = (member_status(&word(&value["status"])), bare_roles(&value["roles"]));
            members.push(Member { name: name(key), status, roles });
        }
        for (_, node) in
            entries(value).filter(|(_, it)| it["hostname"].is_string() && it["status"].is_object())
        {
            let roles = entries(&node["status"]).filter(|(role, _)| ROLES.contains(&role.as_str()));
            members.push(Member {
                name: word(&node["hostname"]),
                status: member_status(&word(&node["status"]["cluster"])),
                roles: roles.map(|(role, status)| (name(role), word(status))).collect(),
            });
        }
    }
    (!members.is_empty()).then_some(members)
}

/// `sunbeam plans list --format yaml`.
pub(super) fn listed_plans(document: &Value) -> Option<Vec<Plan>> {
    let plan = |(plan, state): (&String, &Value)| {
        let locked = matches!(state.as_str()?, "locked" | "unlocked").then_some(state == "locked")?;
        Some(Plan { name: name(plan), locked, ..Plan::default() })
    };
    entries(document).map(plan).collect::<Option<Vec<_>>>().filter(|plans| !plans.is_empty())
}

type Row = BTreeMap<String, String>;

/// The rows of the boxed tables whose first column is `first`, by heading, as the order of columns varies.
fn rows(text: &str, first: &str) -> Vec<Row> {
    const BARS: [char; 3] = ['│', '┃', '|'];
    let (mut rows, mut headings) = (Vec::<Row>::new(), Vec::new());
    for line in text.lines().map(str::trim) {
        let Some(inside) = line.strip_prefix(BARS).and_then(|rest| rest.strip_suffix(BARS)) else {
            if line.starts_with(['└', '┏']) || line.contains(char::is_alphanumeric) {
                headings.clear();
            }
            continue;
        };
        let cells: Vec<_> = inside.split(BARS).map(str::trim).collect();
        if cells[0] == first {
            headings = cells.iter().map(|cell| cell.to_lowercase().replace(' ', "_")).collect();
        } else if cells.len() == headings.len() && !cells[0].starts_with('-') {
            // A cell that is too wide goes on in a line whose first cell is empty.
            if !cells[0].is_empty() {
                rows.push(Row::new());
            }
            let Some(row) = rows.last_mut() else { continue };
            for (heading, cell) in headings.iter().zip(cells) {
                let known = row.entry(heading.clone()).or_default();
                *known = format!("{known} {cell}").trim().to_owned();
            }
        }
    }
    rows
}

/// Old releases print `up` or `down`, and a narrow terminal cuts a word short.
fn member_status(cell: &str) -> Str {
    let whole = |start| OFFLINE.into_iter().chain([ONLINE]).find(|status| status.starts_with(start));
    let cell = &*cell.to_uppercase();
    match cell {
        "UP" => ONLINE.into(),
        "DOWN" => OFFLINE[0].into(),
        _ => name(cell.strip_suffix('…').filter(|start| start.len() > 1).and_then(whole).unwrap_or(cell)),
    }
}

pub(super) fn table_of_members(text: &str) -> Option<Vec<Member>> {
    let member = |row: &Row| {
        let status = |role: &str| row.get(role).filter(|cell| !cell.is_empty());
        let role =
            |role: &str| status(role).map(|cell| (name(role), name(if cell == "x" { "" } else { cell })));
        let is_sunbeams = ROLES.iter().chain(&["clusterd"]).any(|role| row.contains_key(*role))
            || row.contains_key("cluster") && row.contains_key("machine");
        Some(Member {
            name: name(row.get("node").filter(|_| is_sunbeams)?),
            status: status("cluster")
                .or(status("status"))
                .map(|cell| member_status(cell))
                .unwrap_or_default(),
            roles: ROLES.into_iter().filter_map(role).collect(),
        })
    };
    Some(rows(text, "Node").iter().filter_map(member).collect::<Vec<_>>())
        .filter(|members| !members.is_empty())
}

pub(super) fn table_of_plans(text: &str) -> Option<Vec<Plan>> {
    let plan = |row: &Row| {
        let locked = !["", "unlocked", "no", "False"].contains(&row.get("locked")?.as_str());
        Some(Plan { name: name(row.get("plan")?), locked, ..Plan::default() })
    };
    Some(rows(text, "Plan").iter().filter_map(plan).collect::<Vec<_>>()).filter(|plans| !plans.is_empty())
}
