"""The conditions that Cluster API 1.12 and CAPO 0.14 write. A list of types is a string of words."""

import time

from api import Json

TWO_HOURS = 7200
# The conditions of a Machine that fail when it has no working Node.
NODE_CONDITIONS = "Available Ready NodeHealthy NodeReady"

# Each kind's conditions, as TYPE=REASON in the healthy state. A type whose reason starts with "Not" is
# healthy when it is False.
COMMON = "Available=Available Paused=NotPaused Deleting=NotDeleting"
AT_REST = (
    "RollingOut=NotRollingOut Remediating=NotRemediating ScalingDown=NotScalingDown ScalingUp=NotScalingUp"
)
HEALTHY = {
    "Cluster": f"{COMMON} {AT_REST} RemoteConnectionProbe=ProbeSucceeded InfrastructureReady=Ready "
    "ControlPlaneInitialized=Initialized ControlPlaneAvailable=Available WorkersAvailable=Available "
    "ControlPlaneMachinesReady=Ready WorkerMachinesReady=Ready ControlPlaneMachinesUpToDate=UpToDate "
    "WorkerMachinesUpToDate=UpToDate",
    "KubeadmControlPlane": f"{COMMON} {AT_REST} Initialized=Initialized CertificatesAvailable=Available "
    "EtcdClusterHealthy=Healthy ControlPlaneComponentsHealthy=Healthy MachinesReady=Ready "
    "MachinesUpToDate=UpToDate",
    "MachineDeployment": f"{COMMON} {AT_REST} MachinesReady=Ready MachinesUpToDate=UpToDate",
    "Machine": f"{COMMON} Ready=Ready UpToDate=UpToDate Updating=NotUpdating BootstrapConfigReady=Ready "
    "InfrastructureReady=Ready NodeHealthy=NodeHealthy NodeReady=NodeReady "
    "HealthCheckSucceeded=HealthCheckSucceeded",
}
# What a control plane Machine has in addition, once it has a Node.
HEALTHY_STATIC_PODS = (
    "APIServerPodHealthy=Running ControllerManagerPodHealthy=Running SchedulerPodHealthy=Running "
    "EtcdPodHealthy=Running EtcdMemberHealthy=Healthy"
)
IRREGULAR_OPPOSITES = {
    "ProbeSucceeded": "ProbeFailed",
    "NodeReady": "NodeNotReady",
    "NodeHealthy": "NodeNotHealthy",
}


def timestamp(age: float = TWO_HOURS) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - age))


def opposite(reason: str) -> str:
    if reason.startswith("Not"):
        return reason.removeprefix("Not")
    return IRREGULAR_OPPOSITES.get(reason, f"Not{reason}")


def conditions(healthy: str, failing: str, message: str, age: float = TWO_HOURS) -> list[Json]:
    """The conditions `healthy`, of which the types in `failing` turned the other way `age` seconds ago."""
    written = []
    for pair in healthy.split():
        name, reason = pair.split("=")
        is_failing, is_true_when_healthy = name in failing.split(), not reason.startswith("Not")
        condition = {
            "type": name,
            "status": str(is_true_when_healthy != is_failing),
            "reason": opposite(reason) if is_failing else reason,
            "message": message if is_failing else "",
            "observedGeneration": 1,
            "lastTransitionTime": timestamp(age if is_failing else TWO_HOURS),
        }
        written.append(condition)
    return written


def v1beta1_true(types: str) -> list[Json]:
    """In the v1beta1 form, which CAPO writes and which Cluster API keeps under status.deprecated."""
    return [{"type": name, "lastTransitionTime": timestamp(), "status": "True"} for name in types.split()]


def v1beta1_false(types: str, reason: str, message: str = "") -> list[Json]:
    failure = {"status": "False", "severity": "Error", "reason": reason}
    if message:
        failure["message"] = message
    return [condition | failure for condition in v1beta1_true(types)]


def status(healthy: str, failing: str, message: str, v1beta1_types: str) -> Json:
    """The part of a status that all of Cluster API's own kinds have."""
    deprecated = v1beta1_false(v1beta1_types, "Provisioning") if failing else v1beta1_true(v1beta1_types)
    return {
        "conditions": conditions(healthy, failing, message),
        "observedGeneration": 1,
        "deprecated": {"v1beta1": {"conditions": deprecated}},
    }
