//! All that is known of the deployment at one moment, and what follows from it for every stage.

use std::collections::BTreeMap;

use super::{NAME, View};
use crate::core::causes::{Code, ErrorSource};
use crate::core::facts::{Object, Str};
use crate::platforms::sunbeam::facts::clusterd::{Member, Plan};
use crate::platforms::sunbeam::facts::juju::{self, Model};
use crate::platforms::sunbeam::facts::logs::Excerpt;
use crate::platforms::sunbeam::facts::pods::{Pod, Warning};
use crate::platforms::sunbeam::facts::systemd::Service;
use crate::platforms::sunbeam::facts::{Part, Slot, ceph, k8s};
use crate::platforms::sunbeam::kinds;

pub struct Cloud<'a> {
    pub view: &'a View<'a>,
    answers: BTreeMap<Slot, &'a Part>,
    node: Option<&'a str>,
    active: Option<&'a str>,
    pub pods: Vec<&'a Pod>,
    pub warnings: Vec<&'a Warning>,
    pub logs: Vec<&'a Excerpt>,
}

/// Gives `Cloud` a method that borrows the answer in a slot.
macro_rules! answers {
    ($($method:ident: $variant:ident => $seen:ty;)*) => {
        impl<'a> Cloud<'a> {
            $(pub fn $method(&self) -> Option<&'a $seen> {
                match self.answers.get(&Slot::$variant)? {
                    Part::$variant(answer) => Some(answer),
                    _ => None,
                }
            })*
        }
    };
}

answers! {
    members: Members => [Member];
    plans: Plans => [Plan];
    kubernetes: Kubernetes => k8s::Status;
    ceph: Ceph => ceph::Status;
    microceph: MicroCeph => [ceph::Host];
    services: Services => [Service];
}

impl<'a> Cloud<'a> {
    pub fn read(view: &'a View<'a>) -> Option<Self> {
        let (pods, warnings, logs) = (Vec::new(), Vec::new(), Vec::new());
        let mut cloud =
            Self { view, answers: BTreeMap::new(), node: None, active: None, pods, warnings, logs };
        let objects = view.all(kinds::SUNBEAM_PART).into_iter().chain(view.all(kinds::SUNBEAM_DETAIL));
        for part in objects.filter_map(Object::sunbeam) {
            match part {
                Part::Node(node) => cloud.node = Some(node),
                Part::Name(name) => cloud.active = Some(name),
                Part::Pod(pod) => cloud.pods.push(pod),
                Part::Warning(warning) => cloud.warnings.push(warning),
                Part::Log(log) => cloud.logs.push(log),
                answer => cloud.answers.extend(answer.slot().map(|slot| (slot, answer))),
            }
        }
        (cloud.node.is_some() || !cloud.answers.is_empty()).then_some(cloud)
    }

    pub fn model(&self, slot: Slot) -> Option<&'a Model> {
        if let Part::Model(model) = self.answers.get(&slot)? { Some(model) } else { None }
    }

    pub fn machines(&self) -> Option<&'a Model> {
        self.model(Slot::MachineModel)
    }

    pub fn control_plane(&self) -> Option<&'a Model> {
        self.model(Slot::ControlPlaneModel)
    }

    pub fn models(&self) -> impl Iterator<Item = &'a Model> {
        [self.model(Slot::InfraModel), self.machines(), self.control_plane()].into_iter().flatten()
    }

    pub fn failure(&self, slot: Slot) -> Option<&'a str> {
        if let Part::Failure(_, said) = self.answers.get(&slot)? { Some(said) } else { None }
    }

    /// Bootstrap has not got that far. On a finished cloud the same error means only that another user owns it.
    pub fn has_yet_to_make(&self, slot: Slot) -> bool {
        matches!(self.answers.get(&slot), Some(Part::NoModel(_))) && !self.is_deployed()
    }

    pub fn has_answer(&self, slot: Slot) -> bool {
        match self.answers.get(&slot) {
            None | Some(Part::Failure(..)) => false,
            Some(Part::NoModel(_)) => self.has_yet_to_make(slot),
            Some(_) => true,
        }
    }

    pub fn classify(&self, text: &str) -> Option<(Code, Str)> {
        let (cause, detail) = self.view.catalogue.classify(text, ErrorSource::Platform(NAME))?;
        Some((cause.code, detail))
    }

    pub fn name(&self) -> &'a str {
        let earlier =
            self.view.earlier.map(|subject| subject.identity.name.as_str()).filter(|name| *name != NAME);
        self.models().find_map(Model::deployment).or(self.active).or(earlier).unwrap_or(NAME)
    }

    /// The track of the charms, such as `2024.1`.
    pub fn release(&self) -> &'a str {
        let charm = |model: &'a Model| {
            [juju::SUNBEAM_MACHINE, "keystone"].iter().find_map(|it| model.applications.get(*it))
        };
        self.models()
            .filter_map(charm)
            .find_map(|it| it.channel.split_once('/'))
            .map_or("", |(track, _)| track)
    }

    /// The node whose services were read. Saved files name it only in a journal, or by having no other.
    pub fn node(&self) -> &'a str {
        let logged = || self.logs.iter().map(|log| log.node.as_str()).find(|node| !node.is_empty());
        let only =
            || if let [only] = &self.machines()?.machines[..] { Some(only.host.as_str()) } else { None };
        self.node.or_else(logged).or_else(only).unwrap_or_default()
    }

    pub fn log(&self, of: &str, container: &str) -> Option<&'a str> {
        let log = self.logs.iter().find(|log| log.of == of && log.container == container)?;
        Some(log.line.as_str()).filter(|line| !line.is_empty())
    }

    fn has_role(&self, role: &str) -> bool {
        self.members().unwrap_or_default().iter().any(|member| member.roles.contains_key(role))
    }

    /// `None` if nothing that would tell was read.
    pub fn has_storage(&self) -> Option<bool> {
        if self.has_role("storage") || self.machines().is_some_and(|model| model.has_units("microceph")) {
            return Some(true);
        }
        (self.machines().is_some_and(|model| !model.partial) || self.members().is_some()).then_some(false)
    }

    pub fn has_microovn(&self) -> bool {
        self.machines().map_or_else(|| self.has_role("network"), |model| model.has_units("microovn"))
    }

    /// It serves other regions, and runs no hypervisor.
    pub fn is_region_controller(&self) -> bool {
        let is_idle = |model: &Model| {
            model.applications.get("glance").is_some_and(|it| it.scale == 0 && !it.unreadable)
                && !model.has_units("glance")
        };
        self.has_role("region_controller") || self.control_plane().is_some_and(is_idle)
    }

    /// Bootstrap makes the hypervisor last, so once that has units, every stage before it has been done.
    pub fn is_deployed(&self) -> bool {
        let is_computing =
            |member: &Member| member.roles.get("compute").is_some_and(|status| !status.is_empty());
        let runs_nova = |service: &Service| service.short_name() == "nova-compute" && service.enabled;
        let without_juju = || {
            self.members().unwrap_or_default().iter().any(is_computing)
                || self.services().unwrap_or_default().iter().any(runs_nova)
        };
        self.machines()
            .map_or_else(|| self.view.was_ready || without_juju(), |it| it.has_units(juju::HYPERVISOR))
    }

    /// Disabling a feature removes applications too, but never these.
    pub fn is_being_torn_down(&self) -> bool {
        let essential =
            [juju::SUNBEAM_MACHINE, juju::HYPERVISOR, "k8s"].into_iter().chain(juju::CORE_SERVICES);
        let is_dying =
            |name| self.models().any(|model| model.applications.get(name).is_some_and(|it| it.dying));
        essential.into_iter().any(is_dying)
    }
}
