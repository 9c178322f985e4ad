# The causes that a cluster of Cluster API takes from its hosts. The host's own judgement matches the error, so they
# have no patterns here, where they would claim the errors of other providers.
platforms: [capi]
causes:
  - {code: disk_full, also: true, patterns: []}
  - {code: image_checksum_mismatch, also: true, patterns: []}
  - {code: image_download_failed, also: true, patterns: []}
  - {code: bmc_certificate_untrusted, also: true, patterns: []}
  - {code: bmc_credentials_invalid, also: true, patterns: []}
  - {code: host_config_invalid, also: true, patterns: []}
  - {code: virtual_media_failed, also: true, patterns: []}
  - {code: bmc_error, also: true, patterns: []}
  - {code: bmc_unreachable, also: true, patterns: []}
  - {code: power_failed, also: true, patterns: []}
  - {code: root_device_not_found, also: true, patterns: []}
  - {code: host_no_callback, also: true, patterns: []}
  - {code: cleaning_failed, also: true, patterns: []}
  - {code: inspection_failed, also: true, patterns: []}
  - {code: deploy_failed, also: true, patterns: []}
  - {code: ironic_unreachable, also: true, patterns: []}

  - code: no_host_available
    also: true
    evidence: Under Cluster API, the Metal3Machine says `no available host found`. A spare that is failing is the cause instead.
    patterns: ['(?i)no available host found|^AssociateBMHFailed: .*requeu']
    examples:
      - text: 'failed to associate the Metal3Machine to a BareMetalHost: no available host found. Requeuing'
      - text: 'AssociateBMHFailed: Object will be requeued after 30s'
    next_steps:
      - say: Look for a host that is available, has no consumer and no error, and has the labels of the hostSelector
        run: kubectl -n {resource_namespace} get baremetalhosts.metal3.io --show-labels
      - {say: "Add a host to this namespace, correct the Metal3MachineTemplate's hostSelector, or lower the replicas", fixes: true}
