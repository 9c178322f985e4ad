# Faults of a Sunbeam deployment. The patterns are tried on a unit's message, on what a tool says when it fails, and on
# text that belongs to no subject, so each must be in words that only these tools use.
platforms: [sunbeam]
steps:
  juju_unit_log:
    say: Read what Juju logged for the unit
    run: juju debug-log -m {juju_model} -i {juju_unit} --replay --no-tail | tail -n 100
  juju_model_status:
    say: See every unit of the model, and its relations
    run: juju status -m {juju_model} --relations
  charm_containers:
    say: List the containers of its pod
    run: sudo k8s kubectl -n openstack get pod {pod_name} -o jsonpath='{.spec.containers[*].name}'
  charm_log:
    say: Fetch the charm's log
    run: sudo k8s kubectl -n openstack logs {pod_name} --container=charm --tail=200
  charm_workload_log:
    say: Fetch the workload's log
    run: sudo k8s kubectl -n openstack logs {pod_name} {workload_containers} --tail=200
  charm_pod:
    say: Read the pod's Events
    run: sudo k8s kubectl -n openstack describe pod {pod_name}
  no_sunbeam_running:
    say: Make sure that no operation is running. On every node, this must print nothing
    run: pgrep -af '[/](sunbeam|terraform) '

causes:
  - code: member_offline
    meaning: A node of the deployment does not answer clusterd.
    evidence: clusterd gives the member as `UNREACHABLE`, `NOT TRUSTED` or `NOT FOUND`. Its lost Juju agents and Ceph's warnings follow from that, and the `machine` column still says `running`.
    impact: Its instances and disks are out of reach, and the deployment has lost redundancy.
    owner: operator
    next_steps:
      - say: Check that {node_name} is powered on, and that its clusterd answers
        run: nc -vz -w 5 {member_name} 7000
      - say: On {node_name}, see whether clusterd runs
        run: snap services openstack
      - say: Power it on, or fix its network. Only if it is gone for good, remove it
        run: sunbeam cluster remove {member_name}
        fixes: true

  - code: service_failed
    meaning: A service of the hypervisor, or the daemon of one of Sunbeam's snaps, is not running on one node.
    evidence: systemd gives the unit as failed, as restarting, or as inactive although it is enabled and always needed. From another node, the hypervisor's charm says `not running`.
    impact: Without clusterd no `sunbeam` command works on that node. Without the daemon of Kubernetes, MicroCeph or MicroOVN, that snap cannot be managed there. Without a hypervisor's service, its instances cannot be started or reached.
    owner: operator
    patterns:
      - '(?P<detail>(?:nova|neutron|ceilometer|masakari|ovn|ovs|ovsdb)-[a-z-]+|libvirtd|virtlogd) not running'
      - Clusterd service is not active
      - '(?P<detail>microceph|microovn)\.daemon\[[0-9]+\]: (?:cannot |Error: )'
    examples:
      - text: 'Error: Clusterd service is not active'
      - text: 'microceph.daemon[512]: Error: Unable to start daemon: address already in use'
        detail: microceph
      - text: (nova-compute) nova-compute not running, see juju debug-log
        detail: nova-compute
    next_steps:
      - say: Log in to {node_name}
      - say: See which of the snaps' services are stopped
        run: snap services
      - say: Read why the service stopped
        run: sudo journalctl -xe -u {systemd_unit} --no-pager
      - say: Fix that, and start it again
        run: sudo snap restart {snap_service}
        fixes: true

  - code: juju_session_expired
    meaning: The Juju login of the user that runs stagewatch has expired. The cloud itself may be well.
    evidence: Juju asks for a password. A login lasts 24 hours.
    impact: No fault of a charm is seen, and `juju` prompts that user too.
    definite: true
    owner: operator
    severity: warning
    patterns:
      - please enter password for|cannot get discharge
    examples:
      - text: 'please enter password for node1.example.net on sunbeam-controller:'
      - text: 'ERROR cannot get discharge from "https://192.0.2.201:17070/auth": cannot start interactive session: EOF'
    next_steps:
      - say: Log in to {node_name}, and to any other node whose source sunbeam/juju is down
      - say: Renew the login, as the user that runs stagewatch
        run: sunbeam utils juju-login
        fixes: true
      - say: Have that done whenever the login expires, with the timer in stagewatch's deploy/sunbeam

  - code: load_balancer_unavailable
    meaning: MetalLB is not deployed or has no address to give, so the APIs have no ingress.
    evidence: The `load-balancer` feature of `k8s status` has failed, or traefik cannot get an address. `k8s status` still says `ready`.
    impact: No OpenStack API can be reached, and every API charm waits for its ingress.
    owner: operator
    patterns:
      - Failed to deploy MetalLB|unable to obtain an IP or hostname|gateway address unavailable|Failed to allocate IP for .*no available IPs
      - 'metallb[a-z-]*: another operation'
    examples:
      - text: 'failed to upgrade metallb: another operation (install/upgrade/rollback) is in progress'
      - text: Traefik load balancer is unable to obtain an IP or hostname from the cluster.
      - text: gateway address unavailable
      - text: 'Failed to deploy MetalLB, the error was: failed to enable LoadBalancer'
      - text: 'Failed to allocate IP for "openstack/traefik-lb": no available IPs'
    next_steps:
      - say: Look at MetalLB's pods and address pools
        run: sudo k8s kubectl -n metallb-system get pods,ipaddresspools -o wide
      - say: Find the Services whose address is pending
        run: sudo k8s kubectl get services -A --field-selector spec.type=LoadBalancer
      - say: If the error says that another operation is in progress, find the Helm release that was left pending
        run: sudo k8s helm list -n metallb-system --pending
      - say: If one stays pending for minutes, drop that revision's record, and Kubernetes deploys it again
        run: sudo k8s kubectl -n metallb-system delete secret -l 'owner=helm,status in (pending-install,pending-upgrade)'
        fixes: true
      - say: Otherwise fix MetalLB, or give it a range that is large enough and that nothing else uses
        fixes: true

  - code: kubernetes_not_ready
    meaning: The Kubernetes that carries the control plane is not ready.
    evidence: "`k8s status` is not ready, has a feature that failed or cannot reach k8sd, the CNI's pod cannot start, or a unit of `k8s` is not active. Juju's controller runs there, so Juju may be silent too."
    impact: The control plane cannot be deployed, or stops.
    owner: operator
    patterns:
      - "Node \\S+ not [Rr]eady|Unready Pods:|Feature '(?P<detail>[a-z-]+)' is not ready|Waiting for API Server|Failed to deploy [A-Za-z -]+, the error was"
      - Failed to (?:check the current node|retrieve the cluster) status|Failed to create a k8sd client
      - 'failed to start: daemon creation failed'
    examples:
      - text: 'Error: Failed to check the current node status.'
      - text: 'Failed to deploy Cilium Network, the error was: context deadline exceeded'
      - text: 'level=fatal msg="failed to start: daemon creation failed: unable to determine direct routing device"'
      - text: Node node1 not ready
      - text: 'Unready Pods: kube-system/cilium-x7k2p'
      - text: Feature 'network' is not ready
        detail: network
    next_steps:
      - say: Read why the pod exits
        run: sudo k8s kubectl -n kube-system logs {pod_name} {workload_containers} --previous --tail=20
      - say: On a control node, see which feature has failed, and whether the snap's services run
        run: sudo k8s status; snap services k8s
      - say: Look for nodes and pods that are not ready
        run: sudo k8s kubectl get nodes,pods -A -o wide
      - say: Collect the logs of its services
        run: sudo k8s inspect
      - say: Fix what they show. If a sunbeam command gave up meanwhile, run it again
        fixes: true

  - code: controller_down
    also: true
    evidence: On Sunbeam, Juju cannot reach its controller, or hangs while Kubernetes is well.
    patterns:
      - 'unable to connect to API|:17070.*(?:no route to host|connection refused|i/o timeout)'
    examples:
      - text: 'ERROR unable to connect to API: dial tcp 192.0.2.201:17070: connect: no route to host'
    next_steps:
      - say: On a control node, look at the pod of Juju's controller
        run: sudo k8s kubectl get pods -A -o wide --field-selector metadata.name=controller-0
      - say: Check that its Service has an address
        run: sudo k8s kubectl get services -A --field-selector metadata.name=controller-service
      - say: Compare that with the address that Juju calls
        run: grep api-endpoints ~/.local/share/juju/controllers.yaml
      - say: Fix the pod, or the route to that address
        fixes: true

  - code: ceph_unhealthy
    meaning: Ceph has lost disks, monitors or data, or has no disk at all.
    evidence: "`ceph -s` says `HEALTH_ERR`, has no OSD, or has an unmuted `OSD_DOWN`, `OSD_HOST_DOWN`, `MON_DOWN` or `PG_AVAILABILITY`. With no quorum it only times out. A total outage can be a mere `HEALTH_WARN`, and the `microceph` charm stays active."
    impact: Volumes and images may hang, and the instances that use them.
    owner: operator
    patterns:
      - RADOS timed out|monclient\(hunting\). authenticate timed out
      - Microceph Adding disks .* failed|device \S+ is not pristine
    examples:
      - text: '[errno 110] RADOS timed out (error connecting to the cluster)'
      - text: data device /dev/sdb is not pristine (contains data) - use --wipe to override
    next_steps:
      - say: On a storage node, see what is wrong
        run: sudo microceph.ceph health detail --connect-timeout 20
      - say: If that times out, too few monitors run or reach each other. Look on each storage node
        run: snap services microceph
      - say: Find the OSDs that are down, and their nodes
        run: sudo microceph.ceph osd tree --connect-timeout 20
      - say: See the services and disks of each node
        run: sudo microceph status
      - say: Restart the monitors or OSDs that are down, add disks, or free space
        fixes: true
      - say: A new disk that is refused as not pristine holds old data. Only if that may be lost, set dangerous_i_acknowledge_i_will_lose_data_wipe_disks in the node's microceph_config in the manifest, and run the command again
        fixes: true

  - code: pod_unschedulable
    also: true
    evidence: On Sunbeam it is a pod of the control plane, and Juju says only `installing agent`.
    next_steps:
      - use: charm_pod
      - say: See what the nodes have left
        run: sudo k8s kubectl describe nodes | grep -A 8 'Allocated resources'
      - say: Look for claims that are pending
        run: sudo k8s kubectl -n openstack get persistentvolumeclaims
      - say: Free or add memory or disk on the control nodes
        fixes: true

  - code: image_pull_failed
    also: true
    evidence: On Sunbeam it is a pod of the control plane, and Juju shows its unit as waiting or in error.
    patterns:
      - ImagePullBackOff|ErrImagePull
    examples:
      - text: 'unknown container reason "ImagePullBackOff": Back-off pulling image'
    next_steps:
      - use: charm_pod
      - say: Check the proxy that the nodes use
        run: sunbeam proxy show
      - say: Fix DNS, the proxy or the access to the registry. Kubernetes tries again by itself
        fixes: true

  - code: agent_lost
    meaning: A Juju agent does not talk to the controller.
    evidence: A machine is `down` or a unit's agent is `lost`, and clusterd does not give the node as offline. The application's status can stay active.
    impact: Its workload may still run, but Juju can neither see nor change it.
    owner: operator
    next_steps:
      - use: juju_model_status
      - say: On {node_name}, read the agent's log
        run: sudo tail -n 100 /var/log/juju/machine-{juju_machine}.log
      - say: Restart the agent there
        run: sudo systemctl restart jujud-machine-{juju_machine}
        fixes: true
      - use: charm_containers
      - use: charm_log
      - use: charm_workload_log
      - say: Delete the unit's pod, which Kubernetes makes again
        run: sudo k8s kubectl -n openstack delete pod {pod_name}
        fixes: true

  - code: hook_failed
    meaning: A hook of a charm keeps failing.
    evidence: The unit's workload status is `error`. Each retry renews its time, so the clock is the stage's.
    impact: The unit handles no other event, and the charms that need it wait.
    owner: operator
    patterns:
      - 'hook failed: "(?P<detail>[[:word:]-]+)"'
    examples:
      - text: 'hook failed: "identity-service-relation-changed"'
        detail: identity-service-relation-changed
    next_steps:
      - use: juju_unit_log
      - use: charm_containers
      - use: charm_log
      - use: charm_workload_log
      - use: juju_model_status
      - say: Fix what the log names, then have Juju run the hook again
        run: juju resolved -m {juju_model} {juju_unit}
        fixes: true

  - code: plan_locked
    also: true
    evidence: On Sunbeam a plan is locked while its stage is overdue with applications or relations missing, a ready cloud has had the lock for over an hour, or the last command failed on it. Unlocking it under a running command corrupts its state.
    patterns:
      - remote state already locked|terraform command failed \(state locked\)|Error acquiring the state lock
    examples:
      - text: 'Error message: HTTP remote state already locked: ID=3f0c1a52'
    next_steps:
      - use: no_sunbeam_running
      - say: Only then release the lock
        run: sunbeam plans unlock {plan}
        fixes: true
      - say: Once `sunbeam plans list` shows no lock, run the interrupted sunbeam command again
        fixes: true

  - code: integration_missing
    meaning: A charm lacks a relation that Terraform should have made.
    evidence: The unit is blocked on `integration missing` or `Missing relation`, and is not one that is expected to be.
    impact: That service is not configured, and does not run.
    owner: operator
    patterns:
      - '\((?P<detail>[[:word:]-]+)\) integration missing'
      - 'Missing relation: (?P<detail>[[:word:]-]+)'
      - 'Missing (?P<detail>[[:word:]-]+) integration'
    examples:
      - text: (amqp) integration missing
        detail: amqp
      - text: 'Missing relation: database'
        detail: database
      - text: Missing cluster integration
        detail: cluster
    next_steps:
      - use: no_sunbeam_running
      - use: juju_model_status
      - say: Run the interrupted sunbeam command again, so that Terraform makes the relation. One made by hand is not in its state
        fixes: true
      - say: If it stays blocked, list the containers of its pod
        use: charm_containers
      - use: charm_log
      - use: charm_workload_log

  - code: unit_blocked
    meaning: A charm is blocked, and says that it needs a person.
    evidence: The unit's workload status is `blocked`. Of several, the one that the others depend on is named.
    impact: That service does not work, nor do those that need it.
    owner: operator
    next_steps:
      - use: juju_unit_log
      - use: charm_containers
      - use: charm_log
      - use: charm_workload_log
      - use: juju_model_status
      - say: Fix what its message and its logs name. The charm checks again every few minutes
        fixes: true

  - code: unit_waiting
    meaning: A charm keeps waiting, and nothing that stagewatch can see explains why.
    evidence: The unit is `waiting` or in `maintenance`, and no other unit that it names is in trouble.
    impact: That service does not work, nor do those that need it.
    owner: operator
    next_steps:
      - use: juju_unit_log
      - say: Read the log of the other end of the relation that it waits for
        run: juju debug-log -m {juju_model} -i {peer_application} --replay --no-tail | tail -n 100
      - use: charm_containers
      - use: charm_log
      - use: charm_workload_log
      - use: juju_model_status
      - say: Fix what the logs name. The charm checks again every few minutes
        fixes: true

  - code: sunbeam_command_failed
    meaning: A sunbeam command has stopped with an error, and left its work unfinished.
    evidence: The newest log of a command that changes the deployment ends in an exception or a failed step. A command that only timed out is named if nothing that it waited for can be seen.
    impact: Nothing goes on until someone runs the command again.
    owner: operator
    severity: warning
    general: true
    patterns:
      - '[Tt]imed out while wai?ting for (?:model|application|units?) |No cilium pod found on node|Failed to get k8s nodes to update'
      - 'terraform command failed: |Error configuring cloud'
    examples:
      - text: "Error: Timed out while waiting for model 'openstack' to be ready"
      - text: 'Error: No cilium pod found on node node1'
    next_steps:
      - say: On the node where it ran, find the command's log, and read how it ends
        run: grep -lE 'ResultType.FAILED|ERROR Error' ~/snap/openstack/common/logs/* | tail -n 3
      - say: See what it has made so far
        run: juju status -m admin/openstack-machines; juju status -m openstack
      - say: Fix what the error names, and run the same command again. It skips the steps that are done
        fixes: true

  - code: unknown
    also: true
    evidence: On Sunbeam this is usual when bootstrap was stopped between two plans.
    next_steps:
      - say: Find the newest logs of the sunbeam command, and read how they end
        run: ls -t ~/snap/openstack/common/logs/* | head -n 5
      - use: juju_model_status
      - use: juju_unit_log
      - use: charm_containers
      - use: charm_log
      - use: charm_workload_log
      - say: If no sunbeam command is running on any node, run the last one again
        fixes: true

counter_examples:
  - (database) integration incomplete
  - (workload) Payload container not ready
  - ERROR No controllers registered.
  - container not running
  - Failed to deploy instance 7
