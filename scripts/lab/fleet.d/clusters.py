"""The objects of one cluster of the fleet, as the chart openstack-cluster and the controllers leave them."""

import uuid
from typing import NamedTuple

from api import API_VERSIONS, CONTROL_PLANE, CORE, INFRASTRUCTURE, Api, Json
from conditions import (
    HEALTHY,
    HEALTHY_STATIC_PODS,
    NODE_CONDITIONS,
    status,
    timestamp,
    v1beta1_false,
    v1beta1_true,
)

VERSION = "v1.33.4"
MACHINES = 10
CONTROL_PLANE_REPLICAS = 3
OVER_QUOTA = (
    "Failed to reconcile network: Expected HTTP response code [201 202] when accessing "
    "[POST https://cloud.example:9696/v2.0/networks], but got 409 instead: "
    '{"NeutronError": {"type": "OverQuota", "message": "Quota exceeded for resources: [\'network\'].", '
    '"detail": ""}}'
)
NO_NODE = "Waiting for a Node with spec.providerID to exist"
NO_CONTROL_PLANE = "Waiting for Cluster control plane to be initialized"


class Progress(NamedTuple):
    """How many of a cluster's Machines are of the control plane, have a server, and have a Node."""

    control_plane: int
    servers: int
    nodes: int


READY = Progress(CONTROL_PLANE_REPLICAS, MACHINES, MACHINES)
STUCK_IN = {
    "network": Progress(0, 0, 0),
    "first_control_plane": Progress(1, 1, 0),
    "remaining_nodes": Progress(CONTROL_PLANE_REPLICAS, MACHINES, MACHINES - 2),
}


def uid(text: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, text))


def reference(kind: str, name: str, group: str = INFRASTRUCTURE) -> Json:
    return {"apiGroup": group, "kind": kind, "name": name}


def replica_counts(total: int, ready: int) -> Json:
    return {"replicas": total, "upToDateReplicas": total, "readyReplicas": ready, "availableReplicas": ready}


def rollout(**limits: int) -> Json:
    return {"strategy": {"type": "RollingUpdate", "rollingUpdate": limits}}


def registry_mirror(host: str) -> Json:
    return {
        "path": f"/etc/containerd/certs.d/{host}/hosts.toml",
        "owner": "root:root",
        "permissions": "0644",
        "content": f'server = "https://{host}"\n[host."https://mirror.example/v2/{host}"]\n'
        'capabilities = ["pull", "resolve"]\nskip_verify = false\noverride_path = true\n',
    }


def node_info(host: str) -> Json:
    return {
        "architecture": "amd64",
        "bootID": uid(f"boot{host}"),
        "containerRuntimeVersion": "containerd://2.1.4",
        "kernelVersion": "6.8.0-79-generic",
        "kubeProxyVersion": "",
        "kubeletVersion": VERSION,
        "systemUUID": uid(host),
        "machineID": uid(host).replace("-", ""),
        "operatingSystem": "linux",
        "osImage": "Ubuntu 24.04.3 LTS",
    }


class Cluster:
    def __init__(self, index: int) -> None:
        self.index = index
        self.namespace, self.name = f"tenant-{index // 10:03}", f"kube-{index:04}"
        # Every 20th cluster is stuck, in each of the stages in turn.
        self.stuck_in = list(STUCK_IN)[index // 20 % len(STUCK_IN)] if index % 20 == 19 else None
        self.progress = STUCK_IN[self.stuck_in] if self.stuck_in else READY
        self.has_network = self.stuck_in != "network"
        self.is_initialized = self.progress.nodes > 0
        self.error = NO_NODE if self.has_network else OVER_QUOTA

        self.workers = MACHINES - self.progress.control_plane
        control_plane_nodes = min(self.progress.control_plane, self.progress.nodes)
        self.control_plane_counts = replica_counts(self.progress.control_plane, control_plane_nodes)
        self.worker_counts = replica_counts(self.workers, self.progress.nodes - control_plane_nodes)

        self.control_plane_name = f"{self.name}-control-plane"
        self.deployment_name = f"{self.name}-md-0"
        self.machine_set_name = f"{self.deployment_name}-7xk2p"
        self.labels = {f"{CORE}/cluster-name": self.name}
        self.worker_labels = {**self.labels, f"{CORE}/deployment-name": self.deployment_name}
        self.identity = {"cloudName": "openstack", "name": f"{self.name}-cloud-credentials"}
        self.endpoint = {"controlPlaneEndpoint": {"host": "127.0.0.1", "port": 9}} if self.has_network else {}

    def create(self, api: Api) -> None:
        api.call("POST", "/api/v1/namespaces", {"metadata": {"name": self.namespace}})
        cluster = self.create_cluster(api)
        self.create_openstack_cluster(api, cluster)
        control_plane = self.create_control_plane(api, cluster)
        self.create_machine_deployment(api, cluster)
        for number in range(MACHINES):
            self.create_machine(api, number, control_plane)

    def machine_name(self, number: int) -> str:
        owner = self.control_plane_name if number < self.progress.control_plane else self.machine_set_name
        return f"{owner}-{uid(f'{self.name}{number}')[:4]}{number}"

    def metadata(self, name: str, labels: Json) -> Json:
        helm_labels = {"app.kubernetes.io/managed-by": "Helm", "helm.sh/chart": "openstack-cluster-0.19.0"}
        annotations = {
            "meta.helm.sh/release-name": self.name,
            "meta.helm.sh/release-namespace": self.namespace,
        }
        if self.stuck_in:
            annotations["fleet/stuck-in"] = self.stuck_in
        return {
            "name": name,
            "namespace": self.namespace,
            "labels": labels | helm_labels,
            "annotations": annotations,
        }

    def create_cluster(self, api: Api) -> Json:
        spec = {
            "clusterNetwork": {
                "pods": {"cidrBlocks": ["172.16.0.0/13"]},
                "services": {"cidrBlocks": ["172.24.0.0/13"]},
            },
            "controlPlaneRef": reference("KubeadmControlPlane", self.control_plane_name, CONTROL_PLANE),
            "infrastructureRef": reference("OpenStackCluster", self.name),
            **self.endpoint,
        }
        failing = ""
        if self.stuck_in:
            failing += " Available WorkersAvailable WorkerMachinesReady"
        if not self.is_initialized:
            failing += " RemoteConnectionProbe ControlPlaneInitialized ControlPlaneAvailable"
            failing += " ControlPlaneMachinesReady ScalingUp"
        if not self.has_network:
            failing += " InfrastructureReady"
        v1beta1_types = "Ready ControlPlaneInitialized ControlPlaneReady InfrastructureReady"
        state = status(HEALTHY["Cluster"], failing, self.error, v1beta1_types) | {
            "phase": "Provisioned" if self.has_network else "Provisioning",
            "initialization": {
                "infrastructureProvisioned": self.has_network,
                "controlPlaneInitialized": self.is_initialized,
            },
            "controlPlane": {"desiredReplicas": CONTROL_PLANE_REPLICAS, **self.control_plane_counts},
            "workers": {"desiredReplicas": self.workers, **self.worker_counts},
        }
        return api.create("Cluster", self.metadata(self.name, self.labels), spec, state)

    def cloud_resource(self, role: str) -> Json:
        return {
            "id": uid(self.name + role),
            "name": f"k8s-clusterapi-cluster-{self.namespace}-{self.name}-{role}",
        }

    def create_openstack_cluster(self, api: Api, owner: Json) -> None:
        cidr = "192.168.3.0/24"
        spec = {
            "identityRef": self.identity,
            **self.endpoint,
            "externalNetwork": {"id": uid("public")},
            "apiServerPort": 6443,
            "managedSecurityGroups": {"allowAllInClusterTraffic": True},
            "managedSubnets": [{"cidr": cidr}],
        }
        state: Json = {"externalNetwork": {"id": uid("public"), "name": "public"}, "ready": self.has_network}
        if self.has_network:
            subnet = {**self.cloud_resource("subnet"), "cidr": cidr}
            state |= {
                "initialization": {"provisioned": True},
                "failureDomains": {"nova": {"controlPlane": True}},
                "network": {**self.cloud_resource("net"), "subnets": [subnet]},
                "router": {**self.cloud_resource("router"), "ips": [f"203.0.113.{self.index % 250 + 1}"]},
                "controlPlaneSecurityGroup": self.cloud_resource("secgroup-controlplane"),
                "workerSecurityGroup": self.cloud_resource("secgroup-worker"),
                "conditions": v1beta1_true(
                    "Ready APIEndpointReady NetworkReady RouterReady SecurityGroupsReady"
                ),
            }
        else:
            state["conditions"] = v1beta1_false("Ready NetworkReady", "NetworkCreateFailed", OVER_QUOTA)
        api.create("OpenStackCluster", self.metadata(self.name, self.labels), spec, state, owner)

    def create_control_plane(self, api: Api, owner: Json) -> Json:
        name = self.control_plane_name
        extra_args = [{"name": "cloud-provider", "value": "external"}]
        registration = {"nodeRegistration": {"name": "{{ local_hostname }}", "kubeletExtraArgs": extra_args}}
        spec = {
            "replicas": CONTROL_PLANE_REPLICAS,
            "version": VERSION,
            "rollout": rollout(maxSurge=1),
            "machineTemplate": {"spec": {"infrastructureRef": reference("OpenStackMachineTemplate", name)}},
            "kubeadmConfigSpec": {
                "clusterConfiguration": {"controllerManager": {"extraArgs": extra_args}},
                "initConfiguration": registration,
                "joinConfiguration": registration,
                "files": [registry_mirror(f"{letter}.example") for letter in "abcd"],
            },
        }
        health_types = "ControlPlaneComponentsHealthy EtcdClusterHealthy MachinesReady"
        failing = "" if self.is_initialized else f"Available Initialized {health_types} ScalingUp"
        v1beta1_types = f"Ready Available CertificatesAvailable {health_types} Resized"
        state = status(HEALTHY["KubeadmControlPlane"], failing, self.error, v1beta1_types) | {
            "version": VERSION,
            "initialization": {"controlPlaneInitialized": self.is_initialized},
            **self.control_plane_counts,
        }
        return api.create("KubeadmControlPlane", self.metadata(name, self.labels), spec, state, owner)

    def machine_spec(self, name: str, kind_suffix: str = "") -> Json:
        return {
            "clusterName": self.name,
            "version": VERSION,
            "failureDomain": "nova",
            "bootstrap": {"configRef": reference(f"KubeadmConfig{kind_suffix}", name, f"bootstrap.{CORE}")},
            "infrastructureRef": reference(f"OpenStackMachine{kind_suffix}", name),
            "deletion": {"nodeDrainTimeoutSeconds": 300, "nodeDeletionTimeoutSeconds": 300},
        }

    def create_machine_deployment(self, api: Api, owner: Json) -> None:
        name = self.deployment_name
        spec = {
            "clusterName": self.name,
            "replicas": self.workers,
            "selector": {"matchLabels": self.worker_labels},
            "rollout": rollout(maxSurge=1, maxUnavailable=0),
            "template": {
                "metadata": {"labels": self.worker_labels},
                "spec": self.machine_spec(name, "Template"),
            },
        }
        failing = "Available MachinesReady" if self.stuck_in else ""
        state = status(HEALTHY["MachineDeployment"], failing, self.error, "Ready Available MachineSetReady")
        state |= {"phase": "Running", **self.worker_counts}
        api.create("MachineDeployment", self.metadata(name, self.labels), spec, state, owner)

    def create_machine(self, api: Api, number: int, control_plane: Json) -> None:
        """Creates a Machine and its OpenStackMachine."""
        name = self.machine_name(number)
        is_control_plane = number < self.progress.control_plane
        has_server, has_node = number < self.progress.servers, number < self.progress.nodes
        if is_control_plane:
            owner = control_plane
            labels = self.labels | {f"{CORE}/control-plane": "", f"{CORE}/control-plane-name": owner["name"]}
        else:
            owner = {
                "apiVersion": API_VERSIONS["MachineSet"],
                "kind": "MachineSet",
                "uid": uid(self.name),
                "name": self.machine_set_name,
            }
            labels = self.worker_labels | {
                f"{CORE}/set-name": owner["name"],
                "machine-template-hash": "1734092817-7xk2p",
            }
        metadata = self.metadata(name, labels)

        healthy = HEALTHY["Machine"]
        if is_control_plane and has_node:
            healthy += f" {HEALTHY_STATIC_PODS}"
        if has_node:
            phase, failing, error = "Running", "", ""
        elif has_server:
            phase, failing, error = "Provisioned", NODE_CONDITIONS, NO_NODE
        else:
            phase, error = "Pending", NO_CONTROL_PLANE
            failing = f"{NODE_CONDITIONS} BootstrapConfigReady InfrastructureReady"
        state = status(healthy, failing, error, "Ready BootstrapReady InfrastructureReady NodeHealthy") | {
            "phase": phase,
            "lastUpdated": timestamp(),
            "initialization": {
                "bootstrapDataSecretCreated": has_server,
                "infrastructureProvisioned": has_server,
            },
        }
        if has_node:
            state |= {"nodeRef": {"name": name}, "nodeInfo": node_info(name)}

        spec = self.machine_spec(name)
        server_spec = {
            "identityRef": self.identity,
            "flavor": "general.medium",
            "image": {"id": uid("image")},
            "sshKeyName": "ops",
        }
        if has_server:
            spec["providerID"] = server_spec["providerID"] = f"openstack:///{uid(name)}"
            state["addresses"] = [
                {"type": "InternalIP", "address": f"192.168.3.{10 + number}"},
                {"type": "InternalDNS", "address": name},
            ]
            ingress = "APIServerIngressReadyCondition" if is_control_plane else ""
            server_state = {
                "ready": True,
                "initialization": {"provisioned": True},
                "instanceID": uid(name),
                "addresses": state["addresses"],
                "conditions": v1beta1_true(f"Ready InstanceReady {ingress}"),
            }
        else:
            server_state = {"conditions": v1beta1_false("Ready InstanceReady", "WaitingForBootstrapData")}

        machine = api.create("Machine", metadata, spec, state, owner)
        api.create("OpenStackMachine", metadata, server_spec, server_state, machine)
