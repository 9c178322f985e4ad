# Causes that are told from the state of Cluster API's objects and of the workload cluster.
platforms: [capi, magnum]
causes:
  - code: api_server_unreachable
    meaning: A control plane server is running, but its API does not answer. Either the route to it is broken or the control plane failed to start.
    evidence: A control plane server is ACTIVE, yet the control plane is not initialised or `RemoteConnectionProbe` is False. Only the console log tells a broken route from a failed `kubeadm init`.
    impact: A new cluster gets no further nodes. A working one can no longer be watched or repaired, and may be down for its users too.
    owner: operator
    patterns:
      - cluster is not reachable|Remote connection probe failed|connection to the workload cluster is down
    examples:
      - text: 'error creating HTTP client and mapper: cluster is not reachable: Get "https://192.0.2.7:6443/?timeout=5s": i/o timeout'
    next_steps:
      - use: workload_kubeconfig
      - say: Try the API from the management cluster's network. If it times out, check routes, security groups and allowed ranges
        run: kubectl --kubeconfig {resource_name}.kubeconfig --request-timeout=10s get --raw /readyz
      - say: Check that the load balancer has a member that is online
        run: openstack loadbalancer status show {load_balancer_id}
      - use: console_log
      - say: Open the route or the allowed ranges. If kubeadm failed, correct what it names and delete the Machine
        fixes: true

  - code: bootstrap_failed
    meaning: The server's console log shows that kubeadm or cloud-init failed on it.
    evidence: The end of the console log of a server that never joined holds an error from kubeadm or cloud-init.
    impact: The server never becomes a node, and its replacements will fail alike.
    owner: operator
    next_steps:
      - use: console_log
      - say: Correct what it names. Common reasons are an image of another Kubernetes version, a registry or metadata service that cannot be reached, and a bad kubelet option
        fixes: true
      - use: replace_machine

  - code: cni_not_ready
    meaning: The nodes are not Ready because no network plugin (CNI) runs on them.
    evidence: The kubelet reports `NetworkPluginNotReady`, on the Machine or on the workload cluster's Nodes.
    impact: No node is Ready, so no pod that needs a network runs.
    owner: tenant
    managed_owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Look at the CNI's pods. If there are none, install a CNI; if they crash or cannot pull, read their logs and Events
        use: workload_pods
      - use: workload_releases
      - say: Install the CNI, or fix what stops its pods. The nodes then turn Ready by themselves
        fixes: true

  - code: cloud_controller_not_ready
    meaning: Nodes have joined, but the cloud controller manager has not initialised them.
    evidence: The workload cluster's Nodes keep the taint `node.cloudprovider.kubernetes.io/uninitialized`, or have no provider ID. Only evidence from inside the cluster shows it.
    impact: Nodes get no provider ID, so no Machine is matched to one and most pods cannot be scheduled.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Find the cloud controller manager's pod
        use: workload_pods
      - say: Read its log. The nodes must be able to resolve, reach and trust Keystone
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} logs daemonset/openstack-cloud-controller-manager --tail=50
      - say: Fix what the pod's Events or log name. Often that is the nodes' DNS, route or CA, or the credentials in the cloud configuration
        fixes: true

  - code: node_not_joined
    meaning: A server is running, but no Node has appeared for it.
    evidence: The server is ACTIVE and the API answers, but the Machine has no `nodeRef`. From the management cluster alone, a broken CNI or cloud controller manager looks the same.
    impact: The cluster lacks that node. A health check may replace it again and again.
    owner: operator
    next_steps:
      - use: console_log
      - use: workload_kubeconfig
      - say: A Node that is listed here did join, and waits for the CNI or the cloud controller manager. If it is not, check the image's version, the metadata service and the route to the API
        run: kubectl --kubeconfig {resource_name}.kubeconfig get nodes -o wide
      - use: list_machines
      - say: Correct what the console log or the Node shows. If the server must boot again, delete its Machine
        fixes: true

  - code: node_not_ready
    meaning: A node has joined, but is not Ready.
    evidence: The Machine has a node whose `Ready` condition is False or Unknown.
    impact: The node's pods are evicted or never start.
    owner: operator
    next_steps:
      - say: Check that the server is powered on
        run: openstack server show {server_id} -c status -c OS-EXT-STS:power_state
      - say: Read what the node last reported
        use: show_object
      - say: Repair its kubelet, or delete the Machine so that it is replaced
        fixes: true
        use: replace_machine

  - code: cidr_overlap
    meaning: The pod or service range overlaps an address that the cluster must reach.
    evidence: There is no error. stagewatch compares the pod and service ranges with each other, the node subnet, the DNS servers and the API's address, and blames an overlap only for an overdue stage with no cloud error.
    impact: Pods cannot reach the overlapped addresses, which often breaks DNS and with it the addons.
    owner: tenant
    next_steps:
      - say: Look at the ranges
        run: kubectl -n {resource_namespace} get clusters.cluster.x-k8s.io {resource_name} -o jsonpath='{.spec.clusterNetwork}'
      - say: They cannot be changed in place. Make a new cluster with ranges that do not overlap
        fixes: true

  - code: addon_failed
    meaning: An addon failed in a way that is not retried.
    evidence: A HelmRelease or Manifests object has the phase `Failed` and a `failureMessage`.
    impact: The addon is missing until somebody changes it. Without an essential one no node becomes usable.
    definite: true
    owner: tenant
    managed_owner: operator
    next_steps:
      - say: Read the addon's chart, version and failure message
        run: kubectl -n {resource_namespace} get {object_ref} -o yaml
      - say: Correct the chart version or the values. Any change to the addon makes the provider try again
        fixes: true
      - use: rendered_chart
      - use: controller_log

  - code: addon_volume_pending
    meaning: An addon waits for a volume that is not being made.
    evidence: A claim in the addon's namespace of the workload cluster is Pending.
    impact: The addon's pods do not start, and its install times out and is tried again for ever.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Read the claim's Events
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} describe persistentvolumeclaims
      - say: Check the volume quota, the storage class and the Cinder driver's pods
        fixes: true
        run: openstack limits show --absolute | grep -iE 'volume|gigabytes'

  - code: addon_loadbalancer_pending
    meaning: An addon's Service waits for a load balancer that is not being made.
    evidence: A Service of type LoadBalancer in the addon's namespace of the workload cluster has no address.
    impact: The addon cannot be reached from outside, and its install times out and is tried again for ever.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Read the Service's Events
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} describe services
      - say: Check the load balancer and floating IP quotas, the credential's roles, and that the Octavia provider is enabled
        fixes: true
        run: openstack loadbalancer provider list

  - code: addon_stalled
    meaning: An addon does not finish installing.
    evidence: The addon is neither `Deployed` nor `Failed` when its stage is overdue. The phase `Upgrading` with no revision is a first install that keeps timing out.
    impact: The addon is missing or half installed.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Look for what its release waits for
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} get pods,persistentvolumeclaims,services
      - use: workload_releases
      - use: controller_log
      - say: Fix what the pods wait for. The provider tries again by itself
        fixes: true

  - code: drain_blocked
    meaning: A Machine cannot be removed because its node does not drain, or its volumes do not detach.
    evidence: A Machine that is being deleted waits in `DrainingNode` or `WaitingForVolumeDetach`.
    impact: The upgrade or repair stops at this Machine. The cluster goes on running.
    owner: tenant
    next_steps:
      - say: Find the pods that hold it
        use: show_object
      - use: workload_kubeconfig
      - say: Relax the disruption budget that allows none, or move the pod. A drain timeout on the pool prevents a repeat
        fixes: true
        run: kubectl --kubeconfig {resource_name}.kubeconfig get poddisruptionbudgets -A

  - code: deletion_blocked
    meaning: Something that is being deleted is still in use, or does not go.
    evidence: The deletion is overdue. An Event or a log line may name what is still in use.
    impact: What is left goes on using quota and addresses.
    owner: tenant
    from_cloud: true
    patterns:
      - (?P<detail>NetworkInUse|SubnetInUse|SecurityGroupInUse|PortInUse|RouterInUse)
      - '[Ff]ailed ?(?:to )?delete'
    examples:
      - text: 'failed to delete network: got 409: {"type": "NetworkInUse"}'
        detail: NetworkInUse
    next_steps:
      - use: show_object
      - say: If something is still in use, find the ports that are left, such as those of Services' load balancers or of servers made by hand, and delete their owners
        fixes: true
        run: openstack port list --long
      - say: Leave the finalizers in place. Removing them leaks cloud resources
        fixes: true
      - use: controller_log

  - code: unknown
    meaning: No known cause fits. What the deepest object says is the best lead.
    evidence: A stage is overdue, and no known cause fits. The alert quotes the deepest error that was seen or, with none, names the deepest object that is not ready.
    impact: The subject makes no progress, or has stopped working.
    owner: operator
    next_steps:
      - use: show_object
      - use: controller_log
      - use: list_machines
      - use: conductor_log
      - say: Some evidence ({missing_count} in all) was not available. See which, give it to stagewatch, and ask again
        run: stagewatch explain {resource_name}
      - say: Correct what the object or its controller's log names
        fixes: true
