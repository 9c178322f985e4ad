platform: capi
rows:
  - code: crd_missing
    alert: [ProvisioningCrdMissing, critical, operator]
    means: A controller needs a custom resource definition that is not installed.
    steps:
      - Find the kind that is missing $ kubectl -n capo-system logs deployment/capo --tail=200 | grep -F 'no matches for kind' | tail -n 3
      - Install its CRD. CAPO 0.12 and later need the OpenStack Resource Controller (ORC), which clusterctl init does not install
      - Restart the controller $ kubectl -n capo-system rollout restart deployment/capo
  - code: controller_down
    alert: [ProvisioningControllerDown, critical, operator]
    means: The controller that drives this stage is not running, or its webhook does not answer.
    steps:
      - Look at the controller's pods $ kubectl -n capo-system get deployments,pods -o wide
      - Read why it stopped $ kubectl -n capo-system logs deployment/capo --tail=50
      - Look for failed pulls, probes and scheduling $ kubectl -n capo-system get events --sort-by=.lastTimestamp
      - Repair the controller or scale it up. Provisioning then goes on by itself
  - code: spec_rejected
    alert: [ProvisioningSpecRejected, warning, tenant]
    means: The API server or a webhook refuses an object that is made from the cluster's definition.
    steps:
      - Find the field that the error names $ kubectl -n ns describe machine/m-1
      - Correct that field in the cluster's definition, template or class
      - chart
