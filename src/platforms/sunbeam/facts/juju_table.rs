//! The tables that `juju status` prints. Bug trackers squeeze their spaces, so rows are read by their words.

use once_cell::sync::Lazy;
use regex::Regex;

use super::juju::{Application, Machine, Model, Status, Unit};
use super::{name, pattern};
use crate::core::facts::bounded;

const WORKLOAD: [&str; 7] = ["active", "blocked", "waiting", "maintenance", "error", "unknown", "terminated"];
const MACHINE_AGENT: [&str; 5] = ["started", "pending", "down", "stopped", "error"];

static UNIT: Lazy<Regex> = Lazy::new(|| pattern(r"^([a-z][a-z0-9-]*/[0-9]+)\*?$"));
static MACHINE: Lazy<Regex> = Lazy::new(|| pattern(r"^[0-9]+(?:/[a-z]+/[0-9]+)?$"));
static PORTS: Lazy<Regex> = Lazy::new(|| pattern(r"^(?:[0-9,-]+/(?:tcp|udp),?|icmp,?)+$"));
static CHANNEL: Lazy<Regex> = Lazy::new(|| pattern(r"^(?:\S+/)?(?:stable|candidate|beta|edge)$"));

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Section {
    Model,
    Remote,
    Applications,
    Units,
    Machines,
    Other,
}

fn section(words: &[&str]) -> Option<Section> {
    match words {
        ["Model", "Controller", ..] => Some(Section::Model),
        ["SAAS", "Status", ..] => Some(Section::Remote),
        ["App", "Version", ..] => Some(Section::Applications),
        ["Unit", "Workload", "Agent", ..] => Some(Section::Units),
        ["Machine", "State", ..] => Some(Section::Machines),
        ["Offer", "Application", ..]
        | ["Integration" | "Relation", "provider", ..]
        | ["Storage", "Unit", ..] => Some(Section::Other),
        _ => None,
    }
}

struct Table {
    model: Model,
    sections: Vec<Section>,
    has_machines: bool,
    /// Where a unit's message starts, if the columns are still aligned.
    message_column: Option<usize>,
}

pub fn models(text: &str) -> Vec<Model> {
    let mut tables: Vec<Table> = Vec::new();
    for line in text.lines() {
        let words: Vec<_> = line.split_whitespace().collect();
        let Some(section) = section(&words) else {
            tables.last_mut().into_iter().for_each(|table| table.row(line, &words));
            continue;
        };
        let starts_over =
            |table: &Table| section != Section::Other && table.sections.last() >= Some(&section);
        if tables.last().is_none_or(starts_over) {
            let model = Model::named("", "");
            tables.push(Table { model, sections: Vec::new(), has_machines: false, message_column: None });
        }
        tables.last_mut().into_iter().for_each(|table| table.header(section, line, &words));
    }
    tables.into_iter().filter_map(Table::finish).collect()
}

impl Table {
    fn header(&mut self, section: Section, line: &str, words: &[&str]) {
        self.sections.push(section);
        self.has_machines |= words.contains(&"Machine");
        self.message_column = line.find("  Message").map(|gap| gap + 2);
    }

    fn row(&mut self, line: &str, words: &[&str]) {
        match (self.sections.last(), words) {
            (Some(Section::Model), [model, _, cloud, _, ..]) if self.model.name.is_empty() => {
                self.model = Model::named(model, cloud.split('/').next().unwrap_or(cloud));
            }
            (Some(Section::Remote), [remote, status, ..]) if WORKLOAD.contains(status) => {
                self.model.remote.push(name(remote));
            }
            (Some(Section::Applications), [application, rest @ ..]) => self.application(application, rest),
            (Some(Section::Units), [unit, workload, agent, rest @ ..]) if WORKLOAD.contains(workload) => {
                let Some(unit) = UNIT.captures(unit) else { return };
                let (machine, message) = self.place_and_message(line, rest);
                let workload = Status { current: name(workload), message, since: None };
                self.model.units.push(Unit { name: name(&unit[1]), machine, workload, agent: name(agent) });
            }
            (Some(Section::Machines), [id, agent, rest @ ..])
                if MACHINE.is_match(id) && MACHINE_AGENT.contains(agent) =>
            {
                let address = rest.first().filter(|word| is_address(word)).unwrap_or(id);
                let agent = Status { current: name(agent), ..Status::default() };
                self.model.machines.push(Machine { id: name(id), host: name(address), agent, added: None });
            }
            _ => {}
        }
    }

    /// The version is often empty. A scale of `0/1` is one unit asked for and none ready.
    fn application(&mut self, application: &str, rest: &[&str]) {
        let scale = rest.windows(2).find(|pair| WORKLOAD.contains(&pair[0])).map(|pair| pair[1]);
        let Some(scale) = scale.and_then(|scale| scale.rsplit('/').next()?.parse().ok()) else { return };
        let channel = name(rest.iter().find(|word| CHANNEL.is_match(word)).unwrap_or(&""));
        self.model
            .applications
            .insert(name(application), Application { scale, channel, ..Application::default() });
    }

    fn place_and_message(&self, line: &str, rest: &[&str]) -> (crate::core::facts::Str, String) {
        let (machine, rest) = match rest {
            [machine, rest @ ..] if self.has_machines && MACHINE.is_match(machine) => (name(machine), rest),
            // A subordinate is on the machine of the unit above it.
            _ => (self.model.units.last().map(|unit| unit.machine.clone()).unwrap_or_default(), rest),
        };
        let aligned = self.message_column.and_then(|column| line.split_at_checked(column));
        let message = match aligned.filter(|(before, _)| before.ends_with("  ")) {
            Some((_, message)) => message.trim().to_owned(),
            None => {
                let words = rest.iter().skip_while(|word| is_address(word) || PORTS.is_match(word));
                words.copied().collect::<Vec<_>>().join(" ")
            }
        };
        (machine, bounded(&message))
    }

    fn finish(mut self) -> Option<Model> {
        let has = |section| self.sections.contains(&section);
        self.model.partial = !has(Section::Model) || has(Section::Applications) != has(Section::Units);
        for unit in &self.model.units {
            let unlisted = || Application { scale: 1, ..Application::default() };
            self.model.applications.entry(unit.application().into()).or_insert_with(unlisted);
        }
        let on_kubernetes = match has(Section::Units) {
            true => !self.has_machines,
            false => self.model.cloud.ends_with("k8s"),
        };
        self.model.placed(on_kubernetes)
    }
}

fn is_address(word: &str) -> bool {
    word.parse::<std::net::IpAddr>().is_ok()
}
