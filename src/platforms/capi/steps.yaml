# Steps that several causes share. A cause takes one with `use: NAME`, and may give it other words with `say`.
# `instead` is for the tenants of Magnum and Azimuth, who cannot reach the management cluster.
steps:
  controller_log:
    say: Read what the controller logged about this cluster
    run: kubectl -n {controller_namespace} logs deployment/{controller} --since=1h | grep -F -- {resource_name} | tail -n 20
    only: [capi, magnum]
  show_object:
    say: Look at the object that holds the evidence
    run: kubectl -n {resource_namespace} describe {object_ref}
    instead:
      - say: See what Magnum says of the cluster
        run: openstack coe cluster show {magnum_id} -c status -c status_reason -c labels
      - say: Open {resource_name} in Azimuth's portal, and read its status
  list_machines:
    say: See how far each Machine has come
    run: kubectl -n {resource_namespace} get machines.cluster.x-k8s.io -l cluster.x-k8s.io/cluster-name={resource_name} -o wide
    only: [capi, magnum]
  replace_machine:
    say: Once that is fixed, delete the Machine, because a server that failed is not tried again
    run: kubectl -n {resource_namespace} delete machines.cluster.x-k8s.io {machine}
    instead:
      - say: Once that is fixed, ask the operator to delete the Machine {machine}, because a server that failed is not tried again
    fixes: true
    only: [capi, magnum]
  workload_kubeconfig:
    say: Save the workload cluster's kubeconfig
    run: (umask 077; kubectl -n {resource_namespace} get secret {resource_name}-kubeconfig -o jsonpath='{.data.value}' | base64 -d > {resource_name}.kubeconfig)
    instead:
      - say: Save the cluster's kubeconfig
        run: folder=$(mktemp -d) && openstack coe cluster config --dir "$folder" {magnum_id} && install -m 600 "$folder/config" {resource_name}.kubeconfig
      - say: Download the cluster's kubeconfig from Azimuth's portal, and save it as {resource_name}.kubeconfig
    only: [capi, magnum]
  workload_pods:
    say: Look for pods that are not running
    run: kubectl --kubeconfig {resource_name}.kubeconfig get pods -A -o wide
    only: [capi, magnum]
  workload_releases:
    say: List the Helm releases there, unfinished ones included
    run: helm --kubeconfig {resource_name}.kubeconfig list -A --deployed --failed --pending
    only: [capi, magnum]
  rendered_chart:
    say: If the cluster is a Helm release, check what the chart made of its values
    run: helm -n {resource_namespace} get manifest {resource_name}
    instead:
      - say: Check the template, the flavors and the labels that the cluster was made with
        run: openstack coe cluster show {magnum_id} -c cluster_template_id -c master_flavor_id -c flavor_id -c labels
      - say: Check the template and the sizes of {resource_name} in Azimuth's portal
    only: [capi, magnum]
  console_log:
    say: Read the end of the server's console log for errors from cloud-init and kubeadm
    run: openstack console log show --lines 100 {server_id}
  conductor_log:
    say: On the conductor's host, read what it logged about this cluster
    run: grep -rF -- {magnum_id} /var/log/magnum /var/log/kolla/magnum 2>/dev/null | tail -n 20
    only: [magnum]
