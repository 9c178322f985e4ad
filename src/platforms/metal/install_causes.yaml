# What stops an OpenShift install, apart from the faults of its hosts.
steps:
  gather_bootstrap:
    say: Gather the bootstrap machine's logs, and ask again with them
    run: openshift-install gather bootstrap --dir {gather_dir} && stagewatch explain --from {gather_dir}
    only: [openshift]
  bootstrap_log:
    say: On the bootstrap machine, read that service's log
    run: sudo journalctl -b -n 100 -u {bootstrap_unit}; sudo podman logs --tail 100 {bootstrap_unit}
  list_workers:
    say: See how far each host and Machine has come
    run: oc -n openshift-machine-api get baremetalhosts,machines.machine.openshift.io,machinesets.machine.openshift.io
    only: [openshift]

platforms: [baremetal_host, openshift]
causes:
  - code: install_config_invalid
    platforms: [openshift]
    meaning: The installer refuses install-config.yaml or agent-config.yaml.
    evidence: The installer's last command cannot load or validate the file, and names the field.
    impact: Nothing is made.
    definite: true
    owner: operator
    patterns:
      - 'failed to create install config|failed to load asset [\\"]*(?:Install|Agent) Config|invalid [\\"]*install-config'
      - 'failed to unmarshal (?:install|agent)-config|invalid Agent Config|Platform Provisioning Check[\\"]*: .*platform\.baremetal'
    unless: ['virError|failed UserInput']
    examples:
      - text: 'failed to load asset "Install Config": failed to unmarshal: json: cannot unmarshal array into Go struct field'
      - text: 'failed to load asset "Agent Config": invalid Agent Config configuration: rendezvousIP: Invalid value'
      - text: 'failed to load asset "Install Config": failed to create install config: invalid "install-config.yaml" file'
    next_steps:
      - {say: 'Correct the field that the error names, and run the installer again', fixes: true}

  - code: bootstrap_vm_failed
    platforms: [openshift]
    meaning: libvirt cannot make or start the bootstrap machine.
    evidence: The installer's log has an error about a libvirt domain, volume or pool.
    impact: The install ends before any host is touched.
    definite: true
    owner: operator
    patterns: ['(?i)failed to create bootstrap|libvirt[ _](?:domain|volume|pool|ignition)|virError|dial libvirt|connect to libvirt']
    unless: ['(?i)No space left on device|cached bootstrap libvirt image']
    examples:
      - text: 'Error: error creating libvirt domain: virError(Code=38): Cannot get interface MTU on ''provisioning'''
    next_steps:
      - say: On the provisioning host, check libvirt, what an earlier try left behind, and that both bridges are up
        run: sudo virsh list --all; sudo virsh pool-list --all; ip -br link show type bridge
      - {say: 'Fix what the error names, remove the leftovers, and run the installer again in a fresh directory', fixes: true}

  - code: ignition_certificates_expired
    platforms: [openshift]
    meaning: The certificates in the Ignition files have expired. They last 24 hours from when the install directory first made them.
    evidence: The installer warns of expired certificates, or the temporary API or the machine config server is refused for one.
    impact: Nothing trusts the bootstrap machine, so no control plane forms.
    definite: true
    owner: operator
    patterns:
      - 'Ignition-Config(?: Certificate [^ ]+ expired at|: [0-9]+ certificates expired)'
      - '(?:for the Kubernetes API|Bootstrap failed to complete|:22623/config/|bootkube\.sh.*:6443).*certificate has expired or is not yet valid'
    # A certificate that is not yet valid shows a wrong clock.
    unless: ['current time [^ ]+ is before']
    examples:
      - text: Bootstrap Ignition-Config Certificate aggregator-ca.crt expired at 2026-03-01T08:13:00Z.
      - text: 'GET error: Get "https://api-int.a.example:22623/config/master": x509: certificate has expired or is not yet valid'
    next_steps:
      - {say: 'Rule out a wrong clock, here and on the machines', run: date -u}
      - {say: 'Make the Ignition files again in an empty directory, as hidden files keep the old certificates, and reinstall every machine from them', fixes: true}

  - code: host_validation_failed
    platforms: [openshift]
    meaning: The agent-based installer will not start, because a host or the cluster fails a validation.
    evidence: The installer's wait lists a validation that has not passed since. Some fail in the first minutes of every install.
    impact: No host is installed until all of them pass.
    owner: operator
    patterns: ['Host cannot be installed due to following failing validation|(?:WARNING|level=warning msg=)"? *(?:Host [^ ]+|Cluster) validation: ']
    examples:
      - text: 'Host a: updated status from discovering to insufficient (Host cannot be installed due to following failing validation(s): No connectivity)'
    next_steps:
      - {say: 'On the rendezvous host, read why the check fails', run: sudo journalctl -b -n 200 -u assisted-service -u agent}
      - {say: 'Fix what it names, such as NTP, DNS or a disk. The install then starts by itself. A change to agent-config.yaml needs a new image', fixes: true}

  - code: disk_full
    meaning: A disk is full, usually the bootstrap machine's.
    evidence: A host's error, or a log of the bootstrap machine, reads `No space left on device`.
    impact: Whatever writes there fails, for every host.
    definite: true
    owner: operator
    patterns: ['(?i)No space left on device']
    examples:
      - text: 'provisioning error: Deploy step deploy.deploy failed: [Errno 28] No space left on device'
    next_steps:
      - {say: 'On the machine that has the path in the error, find the full file system', run: df -h}
      - {say: Free space there or enlarge the disk, fixes: true}

  - code: release_image_pull_failed
    platforms: [openshift]
    meaning: The bootstrap machine cannot pull the release image.
    evidence: The unit `release-image` repeats `Pull failed. Retrying` without ever failing.
    impact: Every other service of the bootstrap machine waits for it, so neither Ironic nor the API starts.
    owner: operator
    patterns: ['(?i)Pull failed\. Retrying|failed to download the release image|unable to pull|(?:bootkube|release-image-download|node-image-pull)\.sh.*initializing source docker://']
    examples:
      - text: The bootstrap machine failed to download the release image
    next_steps:
      - use: gather_bootstrap
      - {say: 'On the bootstrap machine, read why the pull fails', run: sudo journalctl -b -n 50 -u release-image}
      - {say: "Correct the pull secret, the mirror's contents, additionalTrustBundle, the proxy or DNS", fixes: true}

  - code: bootstrap_service_failed
    meaning: A service of the bootstrap machine keeps failing.
    evidence: Its journal shows repeated failures, and the line before them is the program's own. `bootkube` counts only if the API never came up, as it also restarts while hosts are missing.
    impact: The control plane's hosts time out one after another, though nothing is wrong with them.
    owner: operator
    patterns: ['(?i)Unexpected service status for|Start request repeated too quickly|The bootkube service failed at stage']
    examples:
      - text: 'ERROR: Unexpected service status for ironic-conductor'
    next_steps:
      - use: gather_bootstrap
      - use: bootstrap_log
      - say: Release the hosts that were left paused
        run: oc -n openshift-machine-api annotate baremetalhosts {paused_host} baremetalhost.metal3.io/paused-
        fixes: true
        only: [openshift]
      - {say: 'Fix what its log names, often a value from install-config.yaml, and restart the service', fixes: true}

  - code: workers_missing
    platforms: [openshift]
    meaning: The cluster lacks workers, and nothing is known of their hosts.
    evidence: Cluster operators say that they have no worker nodes, or the MachineSets are short, and the hosts were not among the evidence.
    impact: Ingress, authentication, the console and monitoring cannot run, so the install times out.
    owner: operator
    patterns: ['(?i)minimum worker replica count|Got 0 worker nodes|NoReadyIngressNodes|sufficient worker nodes']
    examples:
      - text: 'minimum worker replica count (2) not yet met: current running replicas 0'
    next_steps:
      - use: list_workers
      - {say: 'Workers that you provisioned yourself join only once you approve their requests', run: oc get csr}
      - say: Give stagewatch the hosts, and follow the cause that it then finds
        run: oc get baremetalhosts,machines.machine.openshift.io,machinesets.machine.openshift.io,nodes,csr,events,clusterversion,clusteroperators -A -o yaml | stagewatch explain --from -
        fixes: true

  - code: api_server_unreachable
    also: true
    platforms: [openshift]
    evidence: In an OpenShift install, the installer's wait for the Kubernetes API fails, and no service of the bootstrap machine is known to be failing.
    patterns: ['(?i)waiting for Kubernetes API|Still waiting for the Kubernetes API: ']
    examples:
      - text: 'Still waiting for the Kubernetes API: Get "https://api.a.example:6443/version": dial tcp: lookup api.a.example: no such host'
      - text: Failed waiting for Kubernetes API. This error usually happens when there is a problem on the bootstrap host
    next_steps:
      - use: gather_bootstrap
      - {say: 'On the bootstrap machine, read the log of the temporary control plane', run: sudo journalctl -b -n 100 -u bootkube}
      - {say: "Check that the api name resolves where the installer runs, and that its virtual IP or load balancer passes port 6443", fixes: true}

  - code: ingress_unreachable
    platforms: [openshift]
    meaning: The cluster cannot reach its own routes under *.apps, though nothing says that the routers are down.
    evidence: The probe of a route by `ingress`, `authentication` or `console` gets no answer, and no cluster operator further upstream complains.
    impact: Nobody can log in or open the console, and the install does not complete.
    owner: operator
    patterns:
      - 'Canary route checks for the default ingress controller are failing|CanaryChecksRepetitiveFailures'
      - '(?:failed to GET route|https://(?:oauth-openshift|console-openshift-console)\.apps\.).{0,300}(?:EOF|no such host|server misbehaving|connection re(?:fused|set)|no route to host|i/o timeout|deadline exceeded|Client\.Timeout)'
    unless: ['DeploymentAvailable=False|DeploymentReplicasMinAvailable=False|PodsScheduled=False']
    examples:
      - text: 'RouteHealthDegraded: failed to GET route: EOF'
      - text: 'CanaryChecksSucceeding=False (CanaryChecksRepetitiveFailures: Canary route checks for the default ingress controller are failing)'
    next_steps:
      - {say: See on which nodes the routers run, run: oc -n openshift-ingress get pods -o wide}
      - {say: 'Make *.apps resolve, for the nodes too, to the ingress virtual IP or to a load balancer that sends ports 80 and 443 to those nodes', fixes: true}

  - code: operator_degraded
    platforms: [openshift]
    meaning: A cluster operator is unavailable or degraded, and no host or worker is known to be at fault.
    evidence: Of the cluster operators that complain, the one furthest upstream is named, from etcd and the API server down to ingress, authentication and the console. The network comes first while Nodes lack its plugin, and its pod is named if that crashes.
    impact: The install does not complete, and the cluster operators that need this one fail too.
    owner: operator
    patterns:
      - 'Cluster operator (?P<detail>[a-z-]+) (?:Degraded is True|Available is False) with|failed to initialize the cluster: .*[Cc]luster operator'
      - 'pool is degraded because|during syncRequiredMachineConfigPools|machineconfig\.machineconfiguration\.openshift\.io [\\"]*rendered-[^ ]+ not found'
    examples:
      - text: 'Cluster operator dns Degraded is True with DNSDegraded: DNS default is degraded'
        detail: dns
      - text: 'Node a is reporting: "machineconfig.machineconfiguration.openshift.io \"rendered-master-1\" not found"'
    next_steps:
      - {say: Read its conditions and find its objects, run: 'oc describe clusteroperator {operator}'}
      - {say: "Fix what it names. The cluster operators that wait for it then recover by themselves", fixes: true}
