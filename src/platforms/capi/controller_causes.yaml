# Faults of the management cluster. Patterns are tried in the order of the files and of the entries in them, and
# these come first because their texts often hold words that a cloud would use too.
platforms: [capi, magnum]
noise:
  - the object has been modified|Operation cannot be fulfilled|context canceled
  - cluster is locked already|leader election lost|client rate limiter Wait returned
causes:
  - code: controller_panics
    meaning: A controller panics, which is a fault in its code. Often one object, with a field that it does not expect, sets it off.
    evidence: The controller's log has a Go panic. If the controller recovers, the line names the object; if not, its pod restarts and every subject that it drives is held up.
    impact: The object is never reconciled. A controller that crashes on it does little for any other.
    owner: operator
    severity: warning
    shared_through: controller
    patterns:
      - '(?:^|[ "\[])panic: |Observed a panic|^panic\(\{?0x'
    examples:
      - text: 'panic: runtime error: invalid memory address or nil pointer dereference [recovered]'
    next_steps:
      - say: Read the stack trace, and the lines before it for the object that was being reconciled
        run: (kubectl -n {controller_namespace} logs deployment/{controller} --previous; kubectl -n {controller_namespace} logs deployment/{controller}) | grep -m 1 -B 5 -A 25 'panic'
      - say: Look for the function at the top of the trace in the provider's issues. Upgrade to a release that fixes it, or set the field that it trips on
        fixes: true

  - code: crd_missing
    meaning: A controller needs a custom resource definition that is not installed.
    evidence: The controller's log repeats `no matches for kind`. The line names no object, so every subject in a stage that the controller drives is taken to be held up.
    impact: The controller restarts over and over, and reconciles little or nothing.
    definite: true
    owner: operator
    shared_through: controller
    patterns:
      - 'no matches for kind \\?"(?P<detail>[[:word:]]+)'
      - no matches for kind|if kind is a CRD, it should be installed|ensure CRDs are installed first
    examples:
      - text: no matches for kind "Image" in version "openstack.k-orc.cloud/v1alpha1"
        detail: Image
    next_steps:
      - say: Find the kind that is missing
        run: kubectl -n {controller_namespace} logs deployment/{controller} --tail=200 | grep -F 'no matches for kind' | tail -n 3
      - say: Install its CRD. CAPO 0.12 and later need the OpenStack Resource Controller (ORC), which clusterctl init does not install
        fixes: true
        only: [capi, magnum]
      - say: Restart the controller
        fixes: true
        run: kubectl -n {controller_namespace} rollout restart deployment/{controller}

  - code: controller_down
    meaning: The controller that drives this stage is not running, or its webhook does not answer.
    evidence: Its Deployment has no available replica, or another controller's calls to its webhook fail. The objects that it drives may look healthy, as nothing updates them.
    impact: Nothing that the controller drives is made, changed or deleted.
    owner: operator
    shared_through: controller
    patterns:
      - '(?s)failed calling webhook.*?https://(?P<detail>[a-z0-9-]+\.[a-z0-9-]+)\.svc'
      - failed calling webhook
    examples:
      - text: 'failed calling webhook "x": Post "https://capo-webhook-service.capo-system.svc:443/m": dial tcp 10.0.0.1:443: connection refused'
        detail: capo-webhook-service.capo-system
    next_steps:
      - say: Look at the controller's pods
        run: kubectl -n {controller_namespace} get deployments,pods -o wide
      - say: Read why it stopped
        run: kubectl -n {controller_namespace} logs deployment/{controller} --tail=50
      - say: Look for failed pulls, probes and scheduling
        run: kubectl -n {controller_namespace} get events --sort-by=.lastTimestamp
      - say: Repair the controller or scale it up. Provisioning then goes on by itself
        fixes: true

  - code: spec_rejected
    meaning: The API server or a webhook refuses an object that is made from the cluster's definition.
    evidence: A condition such as `TopologyReconciled`, a controller's log or Magnum's `status_reason` quotes the refusal.
    impact: The refused object is never made, so the install or upgrade stops there.
    definite: true
    owner: tenant
    patterns:
      - 'denied the request|is invalid: |FieldValue(?:Invalid|Required|Forbidden|NotSupported|Duplicate): '
    unless:
      - Expected HTTP response code|Bad request with
    examples:
      - text: 'admission webhook "validation.example" denied the request: spec is immutable'
    next_steps:
      - say: Find the field that the error names
        use: show_object
      - say: Correct that field in the cluster's definition, template or class
        fixes: true
      - use: rendered_chart

  - code: upgrade_blocked
    meaning: A change was asked for, and Cluster API will not begin it.
    evidence: The Cluster's `TopologyReconciled` is False because a lifecycle hook holds the change or cannot be called, or because the change waits for its ClusterClass while nothing rolls. A deferral by annotation does not count.
    impact: The cluster goes on running as it was, and takes no further change to its topology.
    owner: operator
    next_steps:
      - say: Read what holds the change in the condition TopologyReconciled
        run: kubectl -n {resource_namespace} describe clusters.cluster.x-k8s.io {resource_name}
      - say: If it names a hook, find the Service of the extension that answers it, and read that extension's log
        run: kubectl get extensionconfigs.runtime.cluster.x-k8s.io -o yaml
      - say: Give the hook what it waits for, or correct what the message names. The change then begins by itself
        fixes: true
