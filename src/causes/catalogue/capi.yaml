# Causes that are told from the state of Cluster API's objects and of the workload cluster.
causes:
  - code: api_server_unreachable
    meaning: A control plane server is running, but its API does not answer. Either the route to it is broken or kubeadm failed.
    owner: operator
    patterns:
      - cluster is not reachable|Remote connection probe failed|connection to the workload cluster is down
    next_steps:
      - use: workload_kubeconfig
      - say: Try the API from the management cluster's network. If it times out, check routes, security groups and allowed ranges
        run: kubectl --kubeconfig {resource_name}.kubeconfig --request-timeout=10s get --raw /readyz
      - say: Check that the load balancer has a member that is online
        run: openstack loadbalancer status show {load_balancer_id}
      - use: console_log

  - code: bootstrap_failed
    meaning: The server's console log shows that kubeadm or cloud-init failed on it.
    owner: operator
    next_steps:
      - use: console_log
      - say: Correct what it names. Common reasons are an image of another Kubernetes version, a registry or metadata service that cannot be reached, and a bad kubelet option
      - use: replace_machine

  - code: cni_not_ready
    meaning: The nodes are not Ready because no network plugin (CNI) runs on them.
    owner: tenant
    next_steps:
      - use: workload_kubeconfig
      - say: Look at the CNI's pods. If there are none, install a CNI; if they crash or cannot pull, read their logs and Events
        use: workload_pods
      - use: workload_releases

  - code: cloud_controller_not_ready
    meaning: The nodes are Ready, but the cloud controller manager has not initialised them.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Find the cloud controller manager's pod
        use: workload_pods
      - say: Read its log. The nodes must be able to resolve, reach and trust Keystone
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} logs daemonset/openstack-cloud-controller-manager --tail=50

  - code: node_not_joined
    meaning: A server is running, but no Node has appeared for it.
    owner: operator
    next_steps:
      - use: console_log
      - use: workload_kubeconfig
      - say: A Node that is listed here did join, and waits for the CNI or the cloud controller manager. If it is not, check the image's version, the metadata service and the route to the API
        run: kubectl --kubeconfig {resource_name}.kubeconfig get nodes -o wide
      - use: list_machines

  - code: node_not_ready
    meaning: A node has joined, but is not Ready.
    owner: operator
    next_steps:
      - say: Check that the server is powered on
        run: openstack server show {server_id} -c status -c OS-EXT-STS:power_state
      - say: Read what the node last reported
        use: show_object
      - say: Repair its kubelet, or delete the Machine so that it is replaced
        use: replace_machine

  - code: cidr_overlap
    meaning: The pod or service range overlaps an address that the cluster must reach.
    owner: tenant
    next_steps:
      - say: Look at the ranges
        run: kubectl -n {resource_namespace} get clusters.cluster.x-k8s.io {resource_name} -o jsonpath='{.spec.clusterNetwork}'
      - say: They cannot be changed in place. Delete the cluster and make it again with ranges that do not overlap

  - code: addon_failed
    meaning: An addon failed in a way that is not retried.
    definite: true
    owner: tenant
    next_steps:
      - say: Read the addon's chart, version and failure message
        run: kubectl -n {resource_namespace} get {object_ref} -o yaml
      - say: Correct the chart version or the values. Any change to the addon makes the provider try again
      - use: rendered_chart
      - use: controller_log

  - code: addon_volume_pending
    meaning: An addon waits for a volume that is not being made.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Read the claim's Events
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} describe persistentvolumeclaims
      - say: Check the volume quota, the storage class and the Cinder driver's pods
        run: openstack quota show --usage --volume

  - code: addon_loadbalancer_pending
    meaning: An addon's Service waits for a load balancer that is not being made.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Read the Service's Events
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} describe services
      - say: Check the load balancer and floating IP quotas, the credential's roles, and that the Octavia provider is enabled
        run: openstack loadbalancer provider list

  - code: addon_stalled
    meaning: An addon does not finish installing.
    owner: operator
    next_steps:
      - use: workload_kubeconfig
      - say: Look for what its release waits for
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n {target_namespace} get pods,persistentvolumeclaims,services
      - use: workload_releases
      - use: controller_log

  - code: drain_blocked
    meaning: A Machine cannot be removed because its node does not drain, or its volumes do not detach.
    owner: tenant
    next_steps:
      - say: Find the pods that hold it
        use: show_object
      - use: workload_kubeconfig
      - say: Relax the disruption budget that allows none, or move the pod. A drain timeout on the pool prevents a repeat
        run: kubectl --kubeconfig {resource_name}.kubeconfig get poddisruptionbudgets -A

  - code: deletion_blocked
    meaning: Something that is being deleted is still in use, or does not go.
    owner: tenant
    from_cloud: true
    patterns:
      - (?P<detail>NetworkInUse|SubnetInUse|SecurityGroupInUse|PortInUse|RouterInUse)
      - '[Ff]ailed ?(?:to )?delete'
    next_steps:
      - use: show_object
      - say: Find the ports that are left, such as those of Services' load balancers or of servers made by hand, and delete their owners
        run: openstack port list --long
      - say: Leave the finalizers in place. Removing them leaks cloud resources
      - use: controller_log

  - code: unknown
    meaning: Nothing that stagewatch could read explains it.
    owner: operator
    next_steps:
      - use: show_object
      - use: controller_log
      - use: list_machines
      - use: conductor_log
      - say: Give stagewatch the evidence that it lists as not available, and ask again
        run: stagewatch explain {resource_name}
