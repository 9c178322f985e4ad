# What holds an Azimuth cluster up before it has a Cluster. Magnum and CaaS have the same faults, with other steps.
platforms: [capi]
causes:
  - code: cluster_resource_missing
    also: true
    evidence: An Azimuth cluster has no Cluster of its name. kopf's annotation on it has azimuth-capi-operator's last error, such as a ClusterTemplate or an identity realm that is missing or not ready.
    next_steps:
      - say: Read azimuth-capi-operator's last error, in the annotation on_cluster_create
        use: show_object
      - say: If it names a template, see which there are
        run: kubectl get clustertemplates.azimuth.stackhpc.com
      - say: If it names a realm, an OIDC client or a platform, see which is not ready
        run: kubectl -n {resource_namespace} get realms.identity.azimuth.stackhpc.com,oidcclients.identity.azimuth.stackhpc.com,platforms.identity.azimuth.stackhpc.com
      - say: Restore or fix what the error names. azimuth-capi-operator then tries again by itself
        fixes: true
      - say: If there is no error, look at the Helm release. azimuth-capi-operator installs it again only when the cluster's spec changes
        run: helm -n {resource_namespace} history {resource_name}

  - code: lease_failed
    also: true
    patterns: []
    evidence: For an Azimuth Kubernetes cluster, azimuth-capi-operator's last error also shows a Lease that does not exist.
    next_steps:
      - say: Look at the Lease
        run: kubectl -n {resource_namespace} get leases.scheduling.azimuth.stackhpc.com
      - say: If it was refused or is missing, free capacity or add credits, then ask Azimuth for a new cluster
        fixes: true
      - say: If it is only late, check that azimuth-schedule-operator runs
        run: kubectl -n {controller_namespace} logs deployment/azimuth-schedule-operator --tail=50
        fixes: true
