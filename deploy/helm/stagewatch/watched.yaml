# What stagewatch lists and watches, by what needs it. It is made from the kinds in the code:
# run `UPDATE_GOLDEN=1 cargo test --lib rbac` to write it again.
always:
  namespaced:
    - events
    - deployments.apps
controllerLogs:
  namespaced:
    - pods
cloud:
  cluster:
    - namespaces
capi:
  namespaced:
    - clusters.cluster.x-k8s.io
    - kubeadmcontrolplanes.controlplane.cluster.x-k8s.io
    - machinedeployments.cluster.x-k8s.io
    - machinesets.cluster.x-k8s.io
    - machines.cluster.x-k8s.io
    - machinehealthchecks.cluster.x-k8s.io
    - openstackclusters.infrastructure.cluster.x-k8s.io
    - openstackmachines.infrastructure.cluster.x-k8s.io
    - openstackservers.infrastructure.cluster.x-k8s.io
    - openstackmachinetemplates.infrastructure.cluster.x-k8s.io
    - helmreleases.addons.stackhpc.com
    - manifests.addons.stackhpc.com
caas:
  namespaced:
    - clusters.caas.azimuth.stackhpc.com
    - leases.scheduling.azimuth.stackhpc.com
    - jobs.batch
    - pods
baremetal:
  namespaced:
    - baremetalhosts.metal3.io
openshift:
  namespaced:
    - machines.machine.openshift.io
    - machinesets.machine.openshift.io
  cluster:
    - nodes
    - certificatesigningrequests.certificates.k8s.io
    - clusterversions.config.openshift.io
    - clusteroperators.config.openshift.io
    - infrastructures.config.openshift.io
