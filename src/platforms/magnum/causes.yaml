# Faults of Magnum itself. Those of the Cluster below it are in the other files.
platforms: [magnum]
causes:
  - code: cluster_resource_missing
    meaning: A cluster was asked for, but the management cluster has no Cluster for it.
    evidence: The Clusters of the management cluster were listed, and none has Magnum's `stack_id` as its name in the driver's namespace. If none of Magnum's clusters has a Cluster there, that is a fault of the source instead.
    impact: The cluster is never built, or if it once was, can no longer be changed or repaired.
    owner: operator
    next_steps:
      - use: conductor_log
      - say: Check that magnum-conductor runs, and that its kubeconfig is for the management cluster that stagewatch reads
        run: openstack coe service list
      - say: If the Cluster once existed, restore it from a backup. The cluster's servers go on running without it
        fixes: true
      - say: If it was never made, fix what the conductor logged. Magnum does not try again, so ask it for a new cluster
        fixes: true

  - code: magnum_status_stale
    meaning: The work is done, but Magnum has not updated the cluster's status.
    evidence: Every stage is done, or the Cluster is gone, and Magnum's status is still `IN_PROGRESS`.
    impact: Users are told that it is unfinished, and Magnum refuses further changes to it.
    owner: operator
    next_steps:
      - say: Check that magnum-conductor runs
        run: openstack coe service list
      - say: Look for errors from the conductor's periodic job, on its host
        use: conductor_log
      - say: Restart the conductor, or fix its access to the management cluster
        fixes: true
