# For a Sunbeam node that has the sudoers file beside this one.
sunbeam:
  prefixes: {k8s: sudo -n, pods: sudo -n, ceph: sudo -n, microceph: sudo -n}
