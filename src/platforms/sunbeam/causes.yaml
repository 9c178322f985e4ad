# Faults of a Sunbeam deployment. The patterns are tried on a unit's message, and on what Juju says when it fails.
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
      - say: Power it on, or mend its network. Only if it is gone for good, remove it
        run: sunbeam cluster remove {member_name}
        mends: true

  - code: service_failed
    meaning: A service of clusterd or of the hypervisor is not running on one node.
    evidence: systemd gives the unit as failed, as restarting, or as inactive although it is enabled and always needed. From another node, the hypervisor's charm says `not running`.
    impact: Without clusterd no `sunbeam` command works on that node. Without a hypervisor's service, its instances cannot be started or reached.
    owner: operator
    patterns:
      - '(?P<detail>[a-z][a-z0-9-]*) not running'
    examples:
      - text: (nova-compute) nova-compute not running, see juju debug-log
        detail: nova-compute
    next_steps:
      - say: Log in to {node_name}
      - say: Read why the service stopped
        run: sudo journalctl -xe -u {systemd_unit} --no-pager
      - say: Mend that, and start it again
        run: sudo snap restart {snap_service}
        mends: true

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
        mends: true
      - say: Run that twice a day from a timer, such as the one in stagewatch's deploy/sunbeam

  - code: load_balancer_unavailable
    meaning: MetalLB is not deployed or has no address to give, so the APIs have no ingress.
    evidence: The `load-balancer` feature of `k8s status` has failed, or traefik cannot get an address. `k8s status` still says `ready`.
    impact: No OpenStack API can be reached, and every API charm waits for its ingress.
    owner: operator
    patterns:
      - Failed to deploy MetalLB|unable to obtain an IP or hostname|gateway address unavailable|no available IPs
    examples:
      - text: Traefik load balancer is unable to obtain an IP or hostname from the cluster.
      - text: gateway address unavailable
      - text: 'Failed to deploy MetalLB, the error was: failed to enable LoadBalancer'
      - text: 'Failed to allocate IP for "openstack/traefik-lb": no available IPs'
    next_steps:
      - say: Look at MetalLB's pods and address pools
        run: sudo k8s kubectl -n metallb-system get pods,ipaddresspools -o wide
      - say: Find the Services whose address is pending
        run: sudo k8s kubectl get services -A --field-selector spec.type=LoadBalancer
      - say: Mend MetalLB, or give it a range that is large enough and that nothing else uses
        mends: true

  - code: kubernetes_not_ready
    meaning: The Kubernetes that carries the control plane is not ready.
    evidence: "`k8s status` is not ready or has a feature that failed, or a unit of `k8s` is not active. Juju's controller runs there, so Juju may be silent too."
    impact: The control plane cannot be deployed, or stops.
    owner: operator
    patterns:
      - "Node \\S+ not [Rr]eady|Unready Pods:|Feature '(?P<detail>[a-z-]+)' is not ready|Waiting for API Server|Failed to deploy"
    examples:
      - text: Node node1 not ready
      - text: 'Unready Pods: kube-system/cilium-x7k2p'
      - text: Feature 'network' is not ready
        detail: network
    next_steps:
      - say: On a control node, see which feature has failed
        run: sudo k8s status
      - say: Look for nodes and pods that are not ready
        run: sudo k8s kubectl get nodes,pods -A -o wide
      - say: Collect the logs of its services
        run: sudo k8s inspect
      - say: Mend what they show. If a sunbeam command gave up meanwhile, run it again
        mends: true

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
      - say: Mend the pod, or the route to that address
        mends: true

  - code: ceph_unhealthy
    meaning: Ceph has lost disks, monitors or data, or has no disk at all.
    evidence: "`ceph -s` says `HEALTH_ERR`, has no OSD, or has an unmuted `OSD_DOWN`, `OSD_HOST_DOWN`, `MON_DOWN` or `PG_AVAILABILITY`. A total outage can be a mere `HEALTH_WARN`, and the `microceph` charm stays active."
    impact: Volumes and images may hang, and the instances that use them.
    owner: operator
    next_steps:
      - say: On a storage node, see what is wrong
        run: sudo microceph.ceph health detail
      - say: Find the OSDs that are down, and their nodes
        run: sudo microceph.ceph osd tree
      - say: See the services and disks of each node
        run: sudo microceph status
      - say: Restart the OSDs that are down, add disks, or free space
        mends: true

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
        mends: true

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
      - say: Mend DNS, the proxy or the access to the registry. Kubernetes tries again by itself
        mends: true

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
        mends: true
      - use: charm_containers
      - use: charm_log
      - use: charm_workload_log
      - say: Delete the unit's pod, which Kubernetes makes again
        run: sudo k8s kubectl -n openstack delete pod {pod_name}
        mends: true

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
      - say: Mend what the log names, then have Juju run the hook again
        run: juju resolved -m {juju_model} {juju_unit}
        mends: true

  - code: plan_locked
    also: true
    evidence: On Sunbeam a plan is locked while its stage is overdue with applications or relations missing, or a ready cloud has had the lock for over an hour. Unlocking it under a running command corrupts its state.
    next_steps:
      - use: no_sunbeam_running
      - say: Only then release the lock
        run: sunbeam plans unlock {plan}
        mends: true
      - say: Run the interrupted sunbeam command again
        mends: true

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
        mends: true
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
      - say: Mend what its message and its logs name. The charm checks again every few minutes
        mends: true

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
      - say: Mend what the logs name. The charm checks again every few minutes
        mends: true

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
        mends: true

counter_examples:
  - (database) integration incomplete
  - (workload) Payload container not ready
  - ERROR No controllers registered.
