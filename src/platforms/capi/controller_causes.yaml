# Faults of the management cluster. Patterns are tried in the order of the files and of the entries in them, and
# these come first because their texts often hold words that a cloud would use too.
platforms: [capi, magnum]
causes:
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
        mends: true
        only: [capi, magnum]
      - say: Restart the controller
        mends: true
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
        mends: true

  - code: spec_rejected
    meaning: The API server or a webhook refuses an object that is made from the cluster's definition.
    evidence: A condition such as `TopologyReconciled`, a controller's log or Magnum's `status_reason` quotes the refusal.
    impact: The refused object is never made, so the install or upgrade stops there.
    definite: true
    owner: tenant
    patterns:
      - 'denied the request|is invalid: '
    unless:
      - Expected HTTP response code|Bad request with
    examples:
      - text: 'admission webhook "validation.example" denied the request: spec is immutable'
    next_steps:
      - say: Find the field that the error names
        use: show_object
      - say: Correct that field in the cluster's definition, template or class
        mends: true
      - use: rendered_chart
