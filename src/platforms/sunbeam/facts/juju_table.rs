//! The tables that `juju status` prints. Bug trackers squeeze their spaces, so rows are read by their words.

use once_cell::sync::Lazy;
use regex::Regex;

use super::fields::bounded_name;
use super::is_ip_address;
use super::juju::{Application, Machine, Model, Status, Unit};
use crate::core::facts::{Str, bounded};
use crate::core::text::pattern;

const WORKLOAD_STATUSES: [&str; 7] =
    ["active", "blocked", "waiting", "maintenance", "error", "unknown", "terminated"];
const MACHINE_STATUSES: [&str; 5] = ["started", "pending", "down", "stopped", "error"];

/// A unit's name. A `*` after it marks the leader.
static UNIT: Lazy<Regex> = Lazy::new(|| pattern(r"^([a-z][a-z0-9-]*/[0-9]+)\*?$"));
static MACHINE_ID: Lazy<Regex> = Lazy::new(|| pattern(r"^[0-9]+(?:/[a-z]+/[0-9]+)?$"));
static PORTS: Lazy<Regex> = Lazy::new(|| pattern(r"^(?:[0-9,-]+/(?:tcp|udp),?|icmp,?)+$"));
static CHANNEL: Lazy<Regex> = Lazy::new(|| pattern(r"^(?:\S+/)?(?:stable|candidate|beta|edge)$"));

/// The sections of a model's table, in the order in which Juju prints them.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Section {
    Model,
    RemoteApplications,
    Applications,
    Units,
    Machines,
    /// Offers, relations and storage, which are not read.
    Other,
}

impl Section {
    fn from_heading(words: &[&str]) -> Option<Self> {
        match words {
            ["Model", "Controller", ..] => Some(Self::Model),
            ["SAAS", "Status", ..] => Some(Self::RemoteApplications),
            ["App", "Version", ..] => Some(Self::Applications),
            ["Unit", "Workload", "Agent", ..] => Some(Self::Units),
            ["Machine", "State", ..] => Some(Self::Machines),
            ["Offer", "Application", ..]
            | ["Integration" | "Relation", "provider", ..]
            | ["Storage", "Unit", ..] => Some(Self::Other),
            _ => None,
        }
    }
}

/// Those of Sunbeam's models whose tables, or parts of them, are in the text.
pub fn models(text: &str) -> Vec<Model> {
    let mut tables: Vec<Table> = Vec::new();
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let heading = Section::from_heading(&words);
        if let Some(section) = heading
            && !tables.last().is_some_and(|table| table.can_continue_with(section))
        {
            tables.push(Table::new());
        }
        let Some(table) = tables.last_mut() else { continue };
        match heading {
            Some(section) => table.read_heading(section, line, &words),
            None => table.read_row(line, &words),
        }
    }
    tables.into_iter().filter_map(Table::into_model).collect()
}

/// The table of one model, while it is being read.
struct Table {
    model: Model,
    sections: Vec<Section>,
    /// Some section has the column `Machine`, which a model on Kubernetes never has.
    has_machine_column: bool,
    /// Where the heading `Message` starts in the current section.
    message_column: Option<usize>,
}

impl Table {
    fn new() -> Self {
        Self {
            model: Model::empty("", ""),
            sections: Vec::new(),
            has_machine_column: false,
            message_column: None,
        }
    }

    /// A section that is out of order begins the table of another model.
    fn can_continue_with(&self, section: Section) -> bool {
        section == Section::Other || self.sections.last().is_none_or(|last| *last < section)
    }

    fn read_heading(&mut self, section: Section, line: &str, words: &[&str]) {
        self.sections.push(section);
        self.has_machine_column |= words.contains(&"Machine");
        self.message_column = line.find("  Message").map(|gap| gap + 2);
    }

    /// A line that is no row of the current section, such as prose, is skipped.
    fn read_row(&mut self, line: &str, words: &[&str]) {
        match self.sections.last() {
            Some(Section::Model) => self.read_model(words),
            Some(Section::RemoteApplications) => {
                self.model.remote_applications.extend(remote_application(words))
            }
            Some(Section::Applications) => self.model.applications.extend(application(words)),
            Some(Section::Units) => {
                let unit = self.unit(line, words);
                self.model.units.extend(unit);
            }
            Some(Section::Machines) => self.model.machines.extend(machine(words)),
            Some(Section::Other) | None => {}
        }
    }

    fn read_model(&mut self, words: &[&str]) {
        if let [name, _controller, cloud_and_region, _version, ..] = words
            && self.model.name.is_empty()
        {
            let cloud = cloud_and_region.split('/').next().unwrap_or(cloud_and_region);
            self.model = Model::empty(name, cloud);
        }
    }

    fn unit(&self, line: &str, words: &[&str]) -> Option<Unit> {
        let [name, workload, agent, rest @ ..] = words else { return None };
        if !WORKLOAD_STATUSES.contains(workload) {
            return None;
        }
        let (_, [name]) = UNIT.captures(name)?.extract();
        let (machine, rest) = match rest {
            [id, rest @ ..] if self.has_machine_column && MACHINE_ID.is_match(id) => (bounded_name(id), rest),
            // A subordinate is on the machine of the unit above it.
            _ => (self.model.units.last().map(|above| above.machine.clone()).unwrap_or_default(), rest),
        };
        let workload =
            Status { current: bounded_name(workload), message: self.unit_message(line, rest), since: None };
        Some(Unit { name: bounded_name(name), machine, workload, agent: bounded_name(agent) })
    }

    /// While the columns are aligned, the message is what stands under its heading. Otherwise it is what follows the
    /// address and the ports.
    fn unit_message(&self, line: &str, words_after_machine: &[&str]) -> String {
        if let Some(column) = self.message_column
            && let Some((before, message)) = line.split_at_checked(column)
            && before.ends_with("  ")
        {
            return bounded(message.trim());
        }
        let words = words_after_machine.iter().copied();
        let message: Vec<_> = words.skip_while(|word| is_ip_address(word) || PORTS.is_match(word)).collect();
        bounded(&message.join(" "))
    }

    fn into_model(self) -> Option<Model> {
        let Self { mut model, sections, has_machine_column, .. } = self;
        let has = |section| sections.contains(&section);
        model.partial = !has(Section::Model) || has(Section::Applications) != has(Section::Units);
        // A paste may hold units without the rows of their applications.
        for unit in &model.units {
            let unlisted = Application { scale: 1, ..Application::default() };
            model.applications.entry(unit.application().into()).or_insert(unlisted);
        }
        let on_kubernetes =
            if has(Section::Units) { !has_machine_column } else { model.cloud.ends_with("k8s") };
        model.identify(on_kubernetes)
    }
}

fn remote_application(words: &[&str]) -> Option<Str> {
    match words {
        [name, status, ..] if WORKLOAD_STATUSES.contains(status) => Some(bounded_name(name)),
        _ => None,
    }
}

/// The column `Version` is often empty, so the scale is found as the word after the status.
fn application(words: &[&str]) -> Option<(Str, Application)> {
    let (name, rest) = words.split_first()?;
    let status_position = rest.iter().position(|word| WORKLOAD_STATUSES.contains(word))?;
    // A scale of `0/1` is one unit asked for and none ready.
    let scale = rest.get(status_position + 1)?.rsplit('/').next()?.parse().ok()?;
    let channel = rest.iter().copied().find(|word| CHANNEL.is_match(word)).unwrap_or_default();
    Some((
        bounded_name(name),
        Application { scale, channel: bounded_name(channel), ..Application::default() },
    ))
}

/// The table has no host names, so a machine goes by its address, or by its id until it has one.
fn machine(words: &[&str]) -> Option<Machine> {
    let [id, status, rest @ ..] = words else { return None };
    if !MACHINE_ID.is_match(id) || !MACHINE_STATUSES.contains(status) {
        return None;
    }
    let host = rest.first().filter(|word| is_ip_address(word)).unwrap_or(id);
    let agent = Status { current: bounded_name(status), ..Status::default() };
    Some(Machine { id: bounded_name(id), host: bounded_name(host), agent, added: None })
}
