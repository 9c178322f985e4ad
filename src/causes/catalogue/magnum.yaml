# Faults of Magnum itself. Those of the Cluster below it are in the other files.
causes:
  - code: cluster_resource_missing
    meaning: Magnum has a cluster for which the management cluster has no Cluster.
    owner: operator
    next_steps:
      - use: conductor_log
      - say: Check that magnum-conductor runs, and that its kubeconfig is for the management cluster that stagewatch reads
        run: openstack coe service list
      - say: If the Cluster was never made, delete the Magnum cluster and make it again

  - code: magnum_status_stale
    meaning: The work is done, but Magnum has not updated the cluster's status.
    owner: operator
    next_steps:
      - say: Check that magnum-conductor runs
        run: openstack coe service list
      - say: Look for errors from the conductor's periodic job, on its host
        use: conductor_log
