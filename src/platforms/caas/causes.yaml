# Azimuth CaaS. A task's error may come from any tool, so the cloud's causes whose usual patterns are general
# (a refused connection, a 403) have narrower ones here. Patterns that begin with ^ and a reason are for Events.
#
# kopf's DEBUG records quote whole Clusters, with their extra vars, and may go on over several lines. So every step
# that reads an operator's log has awk drop them, up to the next line that begins with a date.
platforms: [caas]
steps:
  open_playbook:
    say: 'Open the run in ARA: {link}'
  job_log:
    say: Read the end of the job's log
    run: kubectl -n {resource_namespace} logs {pod_name} -c {container_name} --tail=20
  caas_operator_log:
    say: Read what azimuth-caas-operator logged about this cluster
    run: kubectl -n {controller_namespace} logs deployment/{controller} --since=1h | awk '/^\[20/ { shown = !/\[DEBUG/ } shown' | grep -F -- {resource_namespace}/{resource_name} | tail -n 20
  patch_platform:
    say: To run it again, choose Patch on {failed_platform} in Azimuth
    fixes: true
  # Azimuth refuses Patch while a Cluster is Creating, Configuring or Deleting. Any version but that of its copy has the
  # operator read the ClusterType again, and then write the true version.
  refresh_type:
    say: If you changed the ClusterType, or {blocking_job} is an update, have the next Job take a new copy of the type
    run: kubectl -n {resource_namespace} patch clusters.caas.azimuth.stackhpc.com {resource_name} --type merge -p '{"spec":{"clusterTypeVersion":"0"}}'
    fixes: true
  delete_blocking_job:
    say: azimuth-caas-operator waits for the failed Job for ever. Delete that Job, as an admin, and it goes on
    run: kubectl -n {resource_namespace} delete job {blocking_job}
    fixes: true

causes:
  - code: crd_missing
    also: true
    evidence: On CaaS, azimuth-caas-operator's Deployment exists and `clusters.caas.azimuth.stackhpc.com` is not served. It registers its CRDs as it starts, and exits if it cannot. The Deployment is then the subject itself.
    patterns: [error applying CRD]
    examples:
      - text: error applying CRD clusters.caas.azimuth.stackhpc.com - exiting
    next_steps:
      - say: Read why azimuth-caas-operator could not register its CRDs
        run: kubectl -n {controller_namespace} logs deployment/{controller} | awk '/^\[20/ { shown = !/\[DEBUG/ } shown' | tail -n 20
      - say: Fix its RBAC or its Helm release, then restart it
        run: kubectl -n {controller_namespace} rollout restart deployment/{controller}
        fixes: true

  - code: controller_down
    also: true
    evidence: On CaaS, azimuth-caas-operator has no available replica or is in a crash loop, while a Cluster waits for it to make a Job, to notice that one has ended, or to delete.
    patterns: []
    next_steps:
      - say: Look at azimuth-caas-operator's pod
        run: kubectl -n {controller_namespace} describe pods -l app.kubernetes.io/name=azimuth-caas-operator
      - say: Read why it stopped
        run: kubectl -n {controller_namespace} logs deployment/{controller} --previous | awk '/^\[20/ { shown = !/\[DEBUG/ } shown' | tail -n 50
      - say: Fix that, such as by raising its memory limit or scaling it up, then restart it. Every Cluster that waits goes on by itself
        run: kubectl -n {controller_namespace} rollout restart deployment/{controller}
        fixes: true

  - code: quota_exceeded
    also: true
    evidence: On CaaS, the cloud's answer is in the Ansible task that ended the run, usually as OpenTofu's error. The same holds for the cloud's other causes.
    examples:
      - text: 'Error: Error creating OpenStack server: Expected HTTP response code [200 202] when accessing [POST https://nova.example.org/v2.1/servers], but got 403 instead: {"forbidden": {"code": 403, "message": "Quota exceeded for cores: Requested 8, but already used 30 of 32 cores"}}'
        detail: cores
      - text: 'Error: Error creating openstack_networking_floatingip_v2: got 409 instead: {"NeutronError": {"type": "OverQuota", "message": "Quota exceeded for resources: [''floatingip'']."}}'
        detail: floatingip
      - text: 'got 413 instead: VolumeLimitExceeded: Maximum number of volumes allowed (10) exceeded for quota ''volumes''.'
        detail: volumes
    next_steps:
      - say: Raise the quota, as an admin. {quota_usage}
        run: '{quota_command}'
        fixes: true
      - say: With the project's credentials, compare its limits with its usage. Deleting what it no longer needs makes room too
        run: openstack quota show --usage 2>/dev/null || openstack limits show --absolute
      - use: patch_platform
      - use: open_playbook

  - code: no_valid_host
    also: true
    examples:
      - text: 'Error in creating the server. Compute service reports fault: No valid host was found.'
    next_steps:
      - say: Find the server that is in ERROR, and the flavor that it asked for
        run: openstack server list --status ERROR --long
      - say: Add capacity, or choose another size for the platform
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: address_pool_exhausted
    also: true
    next_steps:
      - say: See how full the networks are (as an admin)
        run: openstack ip availability list
      - say: Release floating IPs and ports that are not in use, or widen the subnet's allocation pool
        run: openstack floating ip list --status DOWN
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: external_network_unreachable
    also: true
    next_steps:
      - say: Attach the project's subnet to a router whose gateway is on that external network
        run: openstack router list --long
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: flavor_not_found
    also: true
    next_steps:
      - say: List the flavors that the project can use, and give the platform one of those
        run: openstack flavor list
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: image_not_found
    also: true
    examples:
      - text: '{"badRequest": {"code": 400, "message": "Image 5e1f could not be found."}}'
    next_steps:
      - say: List the images that the project can use
        run: openstack image list --status active
      - say: Upload or share the image that the ClusterType names, or correct the ClusterType
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: network_not_found
    also: true
    next_steps:
      - say: List the networks that the project can see, and restore or share the one that the error names
        run: openstack network list --long
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: keypair_not_found
    also: true
    next_steps:
      - say: Key pairs belong to a user, not a project. List them with the platform's own credential, and create the one that is missing
        run: openstack keypair list
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: availability_zone_invalid
    also: true
    next_steps:
      - say: List the zones, and correct the one that the platform or its ClusterType names
        run: openstack availability zone list
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: cloud_service_missing
    also: true
    next_steps:
      - say: Compare the catalog with region_name and interface in the clouds.yaml of the Secret {secret}, and correct them
        run: openstack catalog list
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: plan_locked
    meaning: The OpenTofu or Terraform state is locked by a run that no longer exists.
    evidence: The error reads `Error acquiring the state lock`. A run that was killed, such as at a Job's deadline, leaves its lock behind.
    impact: Every later run fails at once, until the lock is released.
    owner: operator
    # What was built goes on working.
    severity: warning
    patterns:
      - '(?s)Error acquiring the state lock.*?\bID: +(?P<detail>[0-9a-f-]{36})'
      - Error acquiring the state lock
    examples:
      - text: 'Error: Error acquiring the state lock Error message: the state is already locked Lock Info: ID:        3f0c1a52-7be4-90d1-55aa-0c6de2f4b817 Operation: OperationTypeApply'
        detail: '3f0c1a52-7be4-90d1-55aa-0c6de2f4b817'
    next_steps:
      - say: Check that no Job of this cluster is running
        run: kubectl -n {resource_namespace} get jobs -l azimuth-caas-cluster={resource_name}
      - say: Then release the lock with tofu force-unlock and the ID in the error, against the cluster's state backend
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: cloud_tls_untrusted
    also: true
    patterns:
      - '(?s)OpenStack.*"https://(?P<detail>[^/:"\\]+).*x509:'
      - '(?s)SSL exception connecting to https://(?P<detail>[^/:\s]+).*CERTIFICATE_VERIFY_FAILED'
    unless: &kubernetes_api
      - ':6443|/apis/[a-z0-9.-]+/v[0-9]|/api/v1/namespaces'
    examples:
      - text: 'Error: Error creating OpenStack compute client: Post "https://keystone.example.org:5000/v3/auth/tokens": tls: failed to verify certificate: x509: certificate signed by unknown authority'
        detail: keystone.example.org
    next_steps:
      - say: Put the CA that issued the cloud's certificate in the key cacert of the Secret {secret}, or in azimuth-caas-operator's trust bundle
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: cloud_unreachable
    also: true
    patterns:
      - '(?s)OpenStack.*"https?://(?P<detail>[^/:"\\]+).*(?:dial tcp|TLS handshake timeout)'
      - '(?s)accessing \[[[:word:]]+ https?://(?P<detail>[^/:\]]+).*but got 50[234]'
    unless: *kubernetes_api
    examples:
      - text: 'Error: Error creating OpenStack compute client: Post "https://keystone.example.org:5000/v3/auth/tokens": dial tcp 192.0.2.5:5000: connect: connection refused'
        detail: keystone.example.org
      - text: 'Error: Expected HTTP response code [200] when accessing [GET https://net.example/v2.0/networks], but got 503 instead'
        detail: net.example
    next_steps:
      - say: Check that the OpenStack service behind the URL in the error is up, and that pods of the management cluster can reach it
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: credentials_invalid
    also: true
    patterns:
      - Authentication failed|The request you have made requires authentication|Could not find Application Credential
    answers:
      - {statuses: [401, 401], service: identity}
    unless:
      - Authentication failed for '|(?i:\bssh\b|ldap|kerberos|sasl)
    examples:
      - text: 'Error: Error creating OpenStack networking client: Authentication failed'
      - text: 'Could not find Application Credential: 0d4b. (HTTP 404)'
      - text: 'Error: Expected HTTP response code [201] when accessing [POST https://id.example/v3/auth/tokens], but got 401 instead'
        detail: identity
    next_steps:
      - say: See whether the application credential az-caas-{resource_name} still exists, as the user who made the platform
        run: openstack application credential list
      - say: Put a new application credential in the clouds.yaml of the cluster's Secret. A deletion then goes on by itself
        run: kubectl -n {resource_namespace} edit secret {secret}
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: permission_denied
    also: true
    patterns:
      - PolicyNotAuthorized|disallowed by policy|Policy does not allow|Policy doesn.t allow
      - You are not authorized to perform the requested action
    examples:
      - text: '{"NeutronError": {"type": "PolicyNotAuthorized", "message": "rule:create_floatingip is disallowed by policy"}}'
    next_steps:
      - say: Grant the role that the request needs, then put a new application credential in the Secret {secret}, as an old one keeps its old roles
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: cloud_request_refused
    also: true
    examples:
      - text: 'Error: Error creating OpenStack server: Expected HTTP response code [202] when accessing [POST https://nova.example.org/v2.1/servers], but got 403 instead: {"forbidden": {"message": "The project is frozen"}}'
        detail: compute
    next_steps:
      - say: Correct what the service's answer names, in the platform's settings, its ClusterType or the cloud
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: lease_failed
    meaning: The reservation for the platform was refused, or has not become active.
    evidence: The Lease is in the phase `Error`, or is not `Active` when its start is overdue. A Lease that starts in the future is a booking, not a fault.
    impact: No Job is made, so nothing is built.
    owner: operator
    patterns:
      - error creating blazar lease|Not enough credits|Lease is in Error state|Lease \S+ is not active
    examples:
      - text: error creating blazar lease - Not enough hosts available
      - text: Lease caas-desk is not active.
    next_steps:
      - say: Look at the Lease
        run: kubectl -n {resource_namespace} get leases.scheduling.azimuth.stackhpc.com
      - say: If it was refused, free capacity or add credits, and make a new platform. Delete this one only if it was never built
        fixes: true
      - say: If it is only late, check that azimuth-schedule-operator runs
        run: kubectl -n {controller_namespace} logs deployment/azimuth-schedule-operator --since=1h | awk '/^\[20/ { shown = !/\[DEBUG/ } shown' | tail -n 50
        fixes: true

  - code: job_not_scheduled
    meaning: azimuth-caas-operator has made no Job for the cluster or its update, or the Job has no pod.
    evidence: kopf's annotation on the Cluster or azimuth-caas-operator's log has the handler's last error, such as a ClusterType or Secret that is not found. A Job that cannot make a pod has `FailedCreate` Events.
    impact: Nothing is built or changed. A new platform stays pending in Azimuth, and a working one still says Ready.
    owner: operator
    patterns:
      - '^FailedCreate: '
    examples:
      - text: 'FailedCreate: Error creating: pods "desk-create-b7k2q-x4m9z" is forbidden: exceeded quota: pods, requested: pods=1'
    next_steps:
      - say: Restore or fix what the error names. Unless a Job has failed, it is then tried again by itself
        fixes: true
      - use: refresh_type
      - use: delete_blocking_job
      - use: patch_platform
      - use: caas_operator_log
      - say: If there is no Job and no error, restart azimuth-caas-operator, whose watch may have stalled
        run: kubectl -n {controller_namespace} rollout restart deployment/{controller}
        fixes: true

  - code: pod_unschedulable
    meaning: No node can take a pod that this stage needs.
    evidence: The pod's condition `PodScheduled` is False, or it had `FailedScheduling` Events until the Job's deadline.
    impact: The pod does not start. A CaaS Job then fails at its deadline.
    owner: operator
    patterns:
      - '^FailedScheduling: '
    examples:
      - text: 'FailedScheduling: 0/3 nodes are available: 3 Insufficient memory.'
    next_steps:
      - say: See what the nodes have left, and their taints
        run: kubectl describe nodes | grep -E -A8 '^(Name|Taints|Allocated resources):'
      - say: Make room on the management cluster, or lift the taint
        fixes: true
      - use: patch_platform

  - code: image_pull_failed
    meaning: The image of a pod that this stage needs cannot be pulled.
    evidence: A container waits with `ImagePullBackOff`, `ErrImagePull` or `InvalidImageName`.
    impact: The pod does not start. On CaaS no Job can, for this cluster or any other.
    owner: operator
    patterns:
      - '^(?:Failed|BackOff|InspectFailed): .*(?:pull(?:ing)? image|ErrImagePull|ImagePullBackOff|InvalidImageName)'
    examples:
      - text: 'BackOff: Back-off pulling image "registry.example.org/runner:1"'
    next_steps:
      - say: Read the registry's answer in the pod's Events
        run: kubectl -n {resource_namespace} describe pod {pod_name}
      - say: Check config.ansibleRunnerImage in azimuth-caas-operator's Helm values, the registry mirror and its pull secret
        fixes: true
      - use: patch_platform

  - code: secret_missing
    meaning: A Secret that the job's pod mounts does not exist.
    evidence: The pod has `FailedMount` Events that name the Secret, and no container has started.
    impact: The Job does not start, and fails at its deadline.
    definite: true
    owner: operator
    patterns:
      - '^FailedMount: .*secrets? "(?P<detail>[^"]+)" not found'
    examples:
      - text: 'FailedMount: MountVolume.SetUp failed for volume "cloudcreds" : secret "desk-credential" not found'
        detail: desk-credential
    next_steps:
      - say: Check that the Secret is missing
        run: kubectl -n {resource_namespace} get secret {secret}
      - say: Restore it. For cloud credentials, that takes a new application credential in the key clouds.yaml. A waiting pod then starts, and a deletion goes on, by itself
        fixes: true
      - use: patch_platform

  - code: clone_failed
    meaning: The appliance's git repository could not be cloned or checked out.
    evidence: The init container `clone` exited with an error. azimuth-caas-operator never notices, so the Cluster stays `Creating`, `Configuring` or `Deleting` beside its failed Job.
    impact: No playbook runs, for this cluster or any other of its type.
    owner: operator
    next_steps:
      - use: job_log
      - say: Fix the ClusterType's gitUrl or gitVersion, or the pod's way to the git server and its trust bundle
        fixes: true
      - use: refresh_type
      - use: delete_blocking_job
      - use: patch_platform

  - code: dependencies_failed
    meaning: ansible-galaxy could not install the appliance's roles and collections.
    evidence: The container `run` failed after `ansible-galaxy install` and before Ansible's first event.
    impact: No playbook runs.
    owner: operator
    next_steps:
      - use: job_log
      - say: Check the pod's way to Galaxy and the versions in requirements.yml. If Galaxy often times out, mirror the collections
        fixes: true
      - use: patch_platform

  - code: job_timed_out
    meaning: The Job ran out of time, and Kubernetes deleted its pod.
    evidence: The Job failed with `DeadlineExceeded`. Its last task is known if stagewatch was following the log, or reads ARA.
    impact: The platform is half built, and its OpenTofu state may be left locked.
    definite: true
    owner: operator
    next_steps:
      - use: open_playbook
      - say: Find out why the last task was slow. ARA lists the run under a controller whose name begins with {job_name}
      - say: If the appliance just needs longer, raise jobTimeout in its ClusterType
        fixes: true
      - use: delete_blocking_job
      - say: Choose Patch on {failed_platform} in Azimuth. If that fails on the state lock, release the lock that this run left
        fixes: true

  - code: host_unreachable
    meaning: Ansible cannot reach a server that it has made.
    evidence: The run ended with an unreachable host, or with a wait for SSH or a port that timed out.
    impact: The servers exist and use quota, but are not configured.
    owner: operator
    patterns:
      - UNREACHABLE!|Failed to connect to the host via ssh|timed out waiting for ping module test
      - 'Timeout when waiting for (?:search string .* in )?\S+:[0-9]+'
    unless:
      - ':[0-9]+ to (?:stop|drain)'
    examples:
      - text: 'timed out waiting for ping module test: Failed to connect to the host via ssh: Connection timed out'
      - text: Timeout when waiting for search string OpenSSH in 192.0.2.14:22
    next_steps:
      - say: Check that the server runs and has its floating IP, then read its console log
        run: openstack server list --name {resource_name}
      - say: Check its security group, and the route to it from the management cluster
        fixes: true
      - use: patch_platform
      - use: open_playbook

  - code: deletion_blocked
    also: true
    evidence: On CaaS, the remove Jobs fail, or the deletion waits for a create Job. azimuth-caas-operator tries again for ever, after up to 128 minutes.
    patterns: []
    next_steps:
      - say: Fix what the error names. If something is in use, find the ports that hold it and delete their owners
        run: openstack port list --long
        fixes: true
      - use: open_playbook
      - use: job_log
      - use: delete_blocking_job
      - say: azimuth-caas-operator then tries again by itself. Leave the finalizer in place, as removing it leaks servers
        fixes: true

  - code: ansible_task_failed
    meaning: An Ansible task failed, and ended the run.
    evidence: It is the last failure that was neither ignored nor rescued, from the job's log or ARA. Without those it is the one in the Cluster's `status.error`, which can be wrong.
    impact: The platform is half built or half updated.
    owner: operator
    next_steps:
      - use: open_playbook
      - use: job_log
      - say: Fix what the task reports. If it waits for a service to become available, check Zenith and the server's console log
        fixes: true
      - use: patch_platform

  - code: unknown
    also: true
    next_steps:
      - use: show_object
      - say: See the Job's pods
        run: kubectl -n {resource_namespace} get pods -l job-name={job_name} -o wide
      - use: job_log
      - use: open_playbook
      - use: caas_operator_log
      - use: refresh_type
      - use: delete_blocking_job
      - use: patch_platform
      - say: Some evidence ({missing_count} in all) was not available. See which, give it to stagewatch, and ask again
        run: stagewatch explain {resource_name}
      - say: Correct what the error or the Job's log names
        fixes: true

counter_examples:
  - 'cp: error writing ''/home/data'': Disk quota exceeded'
  - 'Error: Error waiting for instance (7c1d) to become ready: unexpected state ''ERROR'', wanted target ''ACTIVE''.'
  - 'fatal: Authentication failed for ''https://git.example.org/site/config.git/'''
  - 'Status code was 403 and not [200]: Request forbidden'
  - 'Error: Failed to query available provider packages: Get "https://registry.example.org/v1/providers/terraform-provider-openstack/openstack/versions": dial tcp: i/o timeout'
  - 'Request failed: <urlopen error [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed>'
  - Timeout when waiting for file /var/lib/cloud/instance/boot-finished
  - Timeout when waiting for 192.0.2.14:22 to stop.
  - 'Error: Error deleting openstack_networking_secgroup_v2: SecurityGroupInUse'
  - 'FailedMount: MountVolume.SetUp failed for volume "cloudcreds" : failed to sync secret cache: timed out waiting for the condition'
