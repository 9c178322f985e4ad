//! One reason why a stage is not done.

use jiff::Timestamp;

use super::cloud::Cloud;
use crate::core::causes::codes::UNKNOWN;
use crate::core::causes::{Code, Placeholder};
use crate::core::judgement::{Evidence, Finding};
use crate::core::report::Observation;
use crate::platforms::sunbeam::facts::Slot;
use crate::platforms::sunbeam::placeholders;

/// What evidence can be about. Its name begins the evidence's object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Thing {
    Unit,
    Machine,
    Model,
    Juju,
    Member,
    Plan,
    Service,
    Kubernetes,
    Ceph,
    Pod,
}

impl Thing {
    /// The answers that evidence about this object comes from.
    pub fn sources(object: &str) -> &'static [Slot] {
        const ALL: [(Thing, &[Slot]); 6] = [
            (Thing::Member, &[Slot::Members]),
            (Thing::Plan, &[Slot::Plans]),
            (Thing::Service, &[Slot::Services]),
            (Thing::Kubernetes, &[Slot::Kubernetes]),
            (Thing::Ceph, &[Slot::Ceph]),
            (Thing::Pod, &[Slot::Pods]),
        ];
        ALL.iter().find(|(thing, _)| thing.is(object)).map_or(&Slot::MODELS, |(_, slots)| slots)
    }

    pub fn object(self, name: &str) -> String {
        format!("{self:?}/{name}")
    }

    pub fn is(self, object: &str) -> bool {
        object.starts_with(&self.object(""))
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub finding: Finding,
    /// An application or a model that Terraform has yet to make.
    pub is_absence: bool,
    /// More than waiting. Where there is no clock, this is what makes a stage overdue.
    pub is_fault: bool,
    /// When the Juju machine that it is on was added.
    pub machine_added: Option<Timestamp>,
}

impl Problem {
    /// Every healthy bootstrap shows many of these.
    pub fn waiting(code: Code, thing: Thing, name: &str, message: impl Into<String>) -> Self {
        let evidence =
            Evidence { code, object: thing.object(name), message: message.into(), ..Evidence::default() };
        let finding = Finding { evidence, ..Finding::default() };
        Self { finding, is_absence: false, is_fault: false, machine_added: None }
    }

    pub fn fault(code: Code, thing: Thing, name: &str, message: impl Into<String>) -> Self {
        Self { is_fault: true, ..Self::waiting(code, thing, name, message) }
    }

    pub fn absence(model: &str, message: impl Into<String>) -> Self {
        Self { is_absence: true, ..Self::waiting(UNKNOWN, Thing::Model, model, message) }
    }

    pub fn with(self, placeholder: Placeholder, value: &str) -> Self {
        Self { finding: self.finding.with(placeholder, value), ..self }
    }

    pub fn dated(self, since: Option<Timestamp>) -> Self {
        Self { finding: self.finding.since(since), ..self }
    }

    pub fn detail(self, detail: &str) -> Self {
        Self { finding: self.finding.detail(detail), ..self }
    }

    /// Exporters on other nodes give the same scope to this fault, so that it stays one alert.
    pub fn on_node(mut self, cloud: &Cloud, node: &str) -> Self {
        if !node.is_empty() {
            self.finding.evidence.scope = format!("node/{}/{node}", cloud.name());
        }
        self.with(placeholders::NODE_NAME, node)
    }

    /// Adds a link to the chain that leads down to this.
    pub fn under(mut self, object: String, message: &str) -> Self {
        self.finding.evidence.chain.push(Observation { object, message: message.to_owned() });
        self
    }

    /// Adds what a log or an Event says.
    pub fn quoting(mut self, speaker: &str, said: Option<&str>) -> Self {
        if let Some(said) = said {
            let message = &mut self.finding.evidence.message;
            *message = format!("{}. {speaker} says: {said}", message.trim_end_matches('.'));
        }
        self
    }

    pub fn code(&self) -> Code {
        self.finding.evidence.code
    }

    pub fn object(&self) -> &str {
        &self.finding.evidence.object
    }

    pub fn message(&self) -> &str {
        &self.finding.evidence.message
    }

    pub fn since(&self) -> Option<Timestamp> {
        self.finding.evidence.since
    }
}
