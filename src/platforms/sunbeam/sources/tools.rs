//! The commands of each tool. Those that need root are spelt exactly as `deploy/sunbeam/sudoers` allows them, and
//! carry a limit of their own where they have one, as stagewatch cannot kill what root runs.

use super::command::Runner;
use crate::platforms::sunbeam::facts::juju::{self, Model};
use crate::platforms::sunbeam::facts::{Part, Slot, ceph, k8s, logs, paste, pods, systemd};
use crate::platforms::sunbeam::question::Question;

const K8S: &str = "k8s status --output-format json --timeout 20s";
const PODS: &str = "k8s kubectl get pods,events -n openstack -o json --request-timeout 20s";
const CEPH: &str = "microceph.ceph -s --format json --connect-timeout 20";
const MICROCEPH: &str = "microceph status";
const SERVICES: &str = "systemctl show -p Id,LoadState,ActiveState,SubState,UnitFileState,Result,StateChangeTimestamp \
    snap.openstack-hypervisor.* snap.openstack.clusterd.service";

/// Sunbeam's own are tried first, so the limit matters only beside a crowd of others.
const MAX_MODELS: usize = 8;
const USUAL_MODELS: [&str; 4] = ["openstack-infra", "openstack-machines", "openstack", "controller"];
const MAX_JOURNALS: usize = 3;

pub type Reading = Result<Vec<Part>, String>;

fn words(command: &str) -> Vec<&str> {
    command.split(' ').collect()
}

pub async fn kubernetes(runner: &mut Runner) -> Reading {
    Ok(vec![Part::Kubernetes(runner.json(Question::K8sStatus, &words(K8S), k8s::Status::parse).await?)])
}

pub async fn pods(runner: &mut Runner) -> Reading {
    runner.json(Question::Pods, &words(PODS), pods::parse_list).await
}

pub async fn ceph(runner: &mut Runner) -> Reading {
    Ok(vec![Part::Ceph(runner.json(Question::CephStatus, &words(CEPH), ceph::Status::parse).await?)])
}

pub async fn microceph(runner: &mut Runner) -> Reading {
    Ok(vec![Part::MicroCeph(runner.parsed(Question::MicrocephStatus, &words(MICROCEPH), ceph::hosts).await?)])
}

pub async fn services(runner: &mut Runner) -> Reading {
    let services = runner.parsed(Question::Services, &words(SERVICES), systemd::services).await?;
    let mut parts = Vec::new();
    for service in services.iter().filter(|service| service.has_fault(true)).take(MAX_JOURNALS) {
        let command =
            ["journalctl", "-u", &service.unit, "-n", "100", "-o", "short", "--no-pager", "--quiet"];
        // The unit's state is the evidence. Its journal only adds the words.
        let question = Question::Journal(service.unit.clone());
        let journal =
            runner.parsed(question, &command, |text| logs::journal(Some(&service.unit), text)).await;
        parts.extend(
            journal
                .inspect_err(|error| tracing::debug!("{}", crate::core::causes::redact::clean(error)))
                .map(Part::Log),
        );
    }
    parts.push(Part::Services(services));
    Ok(parts)
}

/// The models have had other names and other owners, so they are told by what they hold.
pub async fn juju(runner: &mut Runner) -> Reading {
    let mut names =
        runner.json(Question::JujuModels, &["juju", "models", "--format", "json"], juju::model_names).await?;
    let usual = |name: &str| USUAL_MODELS.iter().position(|usual| name.rsplit('/').next() == Some(usual));
    names.sort_by_key(|name| usual(name).unwrap_or(USUAL_MODELS.len()));
    let mut models: Vec<Model> = Vec::new();
    let lacks = |models: &[Model], slot: &Slot| models.iter().all(|model| model.slot != *slot);
    for name in names.iter().take(MAX_MODELS) {
        if !Slot::MODELS.iter().any(|slot| lacks(&models, slot)) {
            break;
        }
        let command = ["juju", "status", "-m", name, "--format", "json", "--utc"];
        let parse = |status: &_| juju::is_status(status).then(|| Model::parse(status));
        match runner.json(Question::JujuStatus(name.clone()), &command, parse).await {
            Ok(Some(model)) if lacks(&models, &model.slot) => {
                models.push(Model { name: name.clone(), ..model })
            }
            Err(error) if !paste::is_no_model(&error) => return Err(error),
            _ => {}
        }
    }
    let unmade: Vec<_> =
        Slot::MODELS.into_iter().filter(|slot| lacks(&models, slot)).map(Part::NoModel).collect();
    Ok(models.into_iter().map(Part::Model).chain(unmade).collect())
}
