# Faults of a cluster that has worked.
platforms: [capi, magnum]
causes:
  - code: etcd_unhealthy
    meaning: A member of the cluster's etcd is lost, or has raised an alarm.
    evidence: "`EtcdMemberHealthy` or `EtcdPodHealthy` is False on a Machine whose node is Ready, or `EtcdClusterHealthy` is False on the control plane. A member that is joining or leaving does not count."
    impact: The control plane is not scaled or upgraded, and one more lost member may end its quorum. After the alarm NOSPACE the API refuses all writes.
    owner: operator
    next_steps:
      - say: Read which member it is, and what is wrong with it
        use: show_object
      - use: workload_kubeconfig
      - say: Find the member's pod, and read its log. With Talos or k3s, etcd is a service of the node instead
        run: kubectl --kubeconfig {resource_name}.kubeconfig -n kube-system get pods -l component=etcd -o wide
      - say: Take a snapshot of etcd first. For NOSPACE, compact and defragment each member, then disarm the alarm. Replace a lost member's Machine only while most members are healthy, and one at a time
        fixes: true
