//! One reason why a stage is not complete, and the component of the deployment that it is about.

use jiff::Timestamp;

use super::cloud::Cloud;
use crate::core::causes::codes::UNKNOWN;
use crate::core::causes::{Code, Placeholder};
use crate::core::judgement::{Evidence, Finding};
use crate::core::report::Observation;
use crate::platforms::sunbeam::placeholders;

/// What evidence can be about. Its name begins the evidence's object, as in `Unit/nova/0`. Messages, labels and the
/// state file hold these names, so a variant that is renamed must keep its string.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
pub enum Component {
    Unit,
    Machine,
    Model,
    /// Juju itself: its controller, or the login to it.
    Juju,
    /// A member of clusterd.
    Member,
    /// A Terraform plan.
    Plan,
    /// A systemd service.
    Service,
    Kubernetes,
    Ceph,
    Pod,
}

impl Component {
    pub fn object(self, name: &str) -> String {
        format!("{self}/{name}")
    }

    /// Reads back what [`Component::object`] wrote.
    pub fn of_object(object: &str) -> Option<Self> {
        let (component, _) = object.split_once('/')?;
        component.parse().ok()
    }

    pub fn symptom(self, name: &str, message: String) -> Observation {
        Observation { object: self.object(name), message }
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    pub finding: Finding,
    /// It is an application or a model that Terraform has yet to make.
    pub is_absence: bool,
    /// It is more than waiting. Where there is no clock, this is what makes a stage overdue.
    pub is_fault: bool,
    /// When the Juju machine that it is on was added.
    pub machine_added: Option<Timestamp>,
}

impl Problem {
    /// A problem that a healthy bootstrap also has for a while.
    pub fn waiting(code: Code, component: Component, name: &str, message: impl Into<String>) -> Self {
        let evidence =
            Evidence { code, object: component.object(name), message: message.into(), ..Evidence::default() };
        let finding = Finding { evidence, ..Finding::default() };
        Self { finding, is_absence: false, is_fault: false, machine_added: None }
    }

    pub fn fault(code: Code, component: Component, name: &str, message: impl Into<String>) -> Self {
        Self { is_fault: true, ..Self::waiting(code, component, name, message) }
    }

    pub fn absence(model: &str, message: impl Into<String>) -> Self {
        Self { is_absence: true, ..Self::waiting(UNKNOWN, Component::Model, model, message) }
    }

    pub fn with(self, placeholder: Placeholder, value: &str) -> Self {
        Self { finding: self.finding.with(placeholder, value), ..self }
    }

    pub fn with_since(self, since: Option<Timestamp>) -> Self {
        Self { finding: self.finding.since(since), ..self }
    }

    pub fn with_detail(self, detail: &str) -> Self {
        Self { finding: self.finding.detail(detail), ..self }
    }

    /// Names the node at fault. Exporters on other nodes give the problem the same scope, so that it stays one alert.
    pub fn on_node(mut self, cloud: &Cloud, node: &str) -> Self {
        if !node.is_empty() {
            self.finding.evidence.scope = format!("node/{}/{node}", cloud.name());
        }
        self.with(placeholders::NODE_NAME, node)
    }

    /// Adds an object that this problem holds up to the chain that leads down to it.
    pub fn under(mut self, object: String, message: &str) -> Self {
        self.finding.evidence.chain.push(Observation { object, message: message.to_owned() });
        self
    }

    /// Adds to the message what a log or an Event says, if there is one.
    pub fn quoting(mut self, source: &str, quotation: Option<&str>) -> Self {
        if let Some(quotation) = quotation {
            let message = &mut self.finding.evidence.message;
            *message = format!("{}. {source} says: {quotation}", message.trim_end_matches('.'));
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
