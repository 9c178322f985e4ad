# Bare-metal hosts, and the OpenShift installs that wait for them. A wrapper names the step and its text the cause,
# so the exact texts come first and the general ones last.
steps:
  show_host:
    say: Look at the host and its Events
    run: kubectl -n {host_namespace} describe baremetalhosts.metal3.io {host}
  show_ironic_node:
    say: Ask Ironic about its node
    run: baremetal node show {ironic_node} -c provision_state -c last_error -c maintenance_reason -c power_state
  find_bmc:
    say: Find the BMC's address
    run: kubectl -n {host_namespace} get baremetalhosts.metal3.io {host} -o jsonpath='{.spec.bmc.address}'
  edit_host:
    say: Correct the host
    run: kubectl -n {host_namespace} edit baremetalhosts.metal3.io {host}
    fixes: true
  operator_log:
    say: Read the end of baremetal-operator's log
    run: kubectl -n {controller_namespace} logs deployment/{controller} --tail=50

platforms: [baremetal_host, openshift]
causes:
  - code: image_checksum_mismatch
    meaning: The image that was downloaded does not have the checksum that the host gives.
    evidence: The host's error says that the image failed to verify against its checksum. At the retry limit only an earlier Event still says so.
    impact: Every deploy of that image fails.
    definite: true
    owner: operator
    patterns:
      - '(?i)failed to verify against checksum|checksum is invalid or does not match|Checksum file does not contain name|Error verifying image checksum'
    examples:
      - text: 'ProvisioningError: Image provisioning failed: Deploy step deploy.write_image failed: Image failed to verify against checksum'
    next_steps:
      - use: show_host
      - {use: edit_host, say: 'Compute the checksum of the image again, and set spec.image.checksum and checksumType to match'}

  - code: image_download_failed
    meaning: An operating system image cannot be downloaded.
    evidence: A host's error or a downloader's log names the failed download. A 4xx status is definite. On an old bootstrap machine the unit `ironic` does not fail, but waits for the image for ever.
    impact: No host is deployed from that image. On the bootstrap machine, Ironic never starts.
    owner: operator
    patterns:
      - '(?is)Validation of image href|Download of image .* failed|Failed to download image|Error downloading image|Download failed\.'
      - '(?i)failed to use cached bootstrap libvirt image|(?:Unable|Failed) to (?:download|retrieve) (?:the )?checksum'
    examples:
      - text: 'provisioning error: Validation of image href https://images.example/a.qcow2 failed, reason: CERTIFICATE_VERIFY_FAILED'
      - text: 'failed to use cached bootstrap libvirt image: bad status: 404 Not Found'
      - text: 'Deploy step deploy.write_image failed: Error downloading image: Received status code 404 from http://192.0.2.1/a.raw, expected 200'
    next_steps:
      - use: bootstrap_log
      - use: show_host
      - {say: "Fetch the image's URL from the provisioning network, and fix the web server, the proxy or DNS", fixes: true}

  - code: bmc_certificate_untrusted
    meaning: Ironic does not trust the BMC's TLS certificate.
    evidence: The registration error reads `CERTIFICATE_VERIFY_FAILED`.
    impact: The host cannot be registered.
    definite: true
    owner: operator
    patterns: ['(?i)CERTIFICATE_VERIFY_FAILED']
    # Ironic, its inspector and the ramdisk's agent fail in the same words as a BMC.
    unless: ['(?i)InsertMedia|virtual media', &not_a_bmc '(?i)(?:to|with|from) (?:the )?agent|port=(?:9999|6385|5050)\b|:(?:9999|6385|5050)\b']
    examples:
      - text: 'Failed to get power state: Redfish connection failed: Unable to connect to https://192.0.2.9/redfish/v1/: [SSL: CERTIFICATE_VERIFY_FAILED]'
    next_steps:
      - use: show_ironic_node
      - {say: "Make Ironic trust the BMC's CA, or set spec.bmc.disableCertificateVerification on the host", fixes: true}
      - use: edit_host

  - code: bmc_credentials_invalid
    meaning: The BMC refuses the user name and password, or their Secret is missing.
    evidence: The registration error holds a 401 or 403 from the BMC, or says that the Secret is missing or not valid.
    impact: The host cannot be registered or powered. Retries may lock the BMC's account.
    definite: true
    owner: operator
    patterns:
      - '(?i)returned code 40[13]|AccessDenied|secret doesn.t exist|The BMC secret \S+ does not exist|Validation error with BMC credentials'
      - '(?i)RAKP [0-9] (?:HMAC is invalid|message indicates an error)|Missing BMC connection detail|(?-u:\b)(?:iLO|i?DRAC|iRMC) .*(?:Login failed|Unauthorized)'
    unless: ['(?is)InsertMedia.* code 403', *not_a_bmc]
    examples:
      - text: 'Failed to get power state: HTTP POST https://192.0.2.9/redfish/v1/SessionService/Sessions returned code 401.'
      - text: HTTP POST https://192.0.2.9/Actions/VirtualMedia.InsertMedia returned code 401.
      - text: 'RAKP 2 message indicates an error : unauthorized name Error: Unable to establish IPMI v2 / RMCP+ session'
    next_steps:
      - {say: Check that the Secret has the keys username and password, run: 'kubectl -n {host_namespace} describe secret {secret}'}
      - use: show_ironic_node
      - {say: "Correct the BMC's credentials, and check on the BMC that the account is not locked", fixes: true}

  - code: host_config_invalid
    meaning: The host's BMC address, boot MAC address or image fields cannot be used.
    evidence: The registration or provisioning error names the field, or the node that has the same MAC address.
    impact: The host goes no further until it is edited.
    definite: true
    owner: operator
    patterns:
      - '(?is)MAC address .*conflicts with existing node|A port with MAC address \S+ already exists|Expected a MAC address but'
      - '(?is)Unknown BMC type|Empty BMC address|failed to parse BMC address|BMC driver .* (?:requires|does not support)|Invalid Redfish address'
      - '(?i)Resource \S*/Systems/\S* not found|/redfish/v1/Systems/[^/ ]+/? returned code 404|is missing from the resource|Failed at determining default for .System'
      - '(?i)Some parameters were missing|Missing the following .* in node.s driver_info|Could not find the following driver|Invalid image href'
    examples:
      - text: 'registration error: MAC address 52:54:00:00:00:01 conflicts with existing node a~b'
      - text: 'MAC address  conflicts with existing node a~b'
      - text: 'Failed to get power state for node 1. Error: The attribute Boot is missing from the resource /redfish/v1/Managers/1'
      - text: 'HTTP GET https://192.0.2.9/redfish/v1/Systems/2 returned code 404.'
    next_steps:
      - use: show_host
      - use: show_ironic_node
      - {say: 'Correct the field that the error names, in the host or in install-config.yaml. A Redfish address ends in /Systems/ID', fixes: true}

  - code: virtual_media_failed
    meaning: The BMC cannot attach the boot image as virtual media.
    evidence: The host's error names `InsertMedia` or virtual media.
    impact: The host cannot boot the ramdisk, so it is neither inspected nor deployed.
    owner: operator
    patterns:
      - '(?i)(?:Insert|Eject)(?:Virtual)?Media|virtual media|/VirtualMedia/\S* returned code'
    examples:
      - text: 'inspection error: Failed to inspect hardware. HTTP POST https://192.0.2.9/Actions/VirtualMedia.InsertMedia returned code 403.'
      - text: 'HTTP PATCH https://192.0.2.9/redfish/v1/Managers/1/VirtualMedia/2 returned code 500.'
    next_steps:
      - use: show_host
      - {say: "On the BMC, eject stale media and check its licence and firmware. It must reach and trust the image's URL, on port 6180 or 6183", fixes: true}

  - code: bmc_unreachable
    meaning: The BMC does not answer. Over IPMI, a wrong password looks the same.
    evidence: The host's error is a failed Redfish connection or IPMI call, or its condition `Manageable` has the reason `PowerFailure`.
    impact: The host cannot be registered, powered or deployed.
    owner: operator
    patterns:
      - '(?is)Redfish connection failed|Unable to connect to https?://|ipmitool.* timed out|IPMI call failed: power status'
      - '(?i)Unable to establish (?:IPMI v[0-9.]+ / RMCP\+?|LAN) session|WSMan request failed|IloConnectionError|Max retries exceeded with url: /(?:redfish|wsman|ribcl)'
    unless: [*not_a_bmc, '(?i)Error in open session response']
    examples:
      - text: 'registration error: Failed to get power state for node 1. Error: IPMI call failed: power status.'
      - text: 'Error: Unable to establish IPMI v2 / RMCP+ session'
    next_steps:
      - use: find_bmc
      - use: show_ironic_node
      - {say: 'Try the BMC from where Ironic runs, on UDP 623 or HTTPS. Check the route, the password, then reset the BMC. If every BMC fails at once, suspect Ironic''s own network or proxy', fixes: true}

  - code: power_failed
    meaning: The BMC answers, but the host's power does not change as asked.
    evidence: The host has a power management error, or Ironic put its node in maintenance with the fault `power failure`.
    impact: The host cannot be rebooted, so it cannot be deployed or fenced.
    owner: operator
    patterns:
      - '(?i)Failed to change power state|Failed to set node power state|Power(?:On|Off) operation failed|Timed out after [0-9]+ secs waiting for (?:soft )?(?:power|reboot)'
      - '(?i)During sync_power_state, max retries exceeded|^power failure:'
    unless: ['(?i)returned code 5[0-9]{2}']
    examples:
      - text: 'power management error: Failed to change power state to ''power on'''
    next_steps:
      - use: show_host
      - use: show_ironic_node
      - {say: "Try the power action on the BMC itself, read its event log, and check the power supplies", fixes: true}

  - code: bmc_error
    meaning: The BMC answers with an error of its own.
    evidence: The host's error quotes a status from Redfish, a failed IPMI command, or an error of iDRAC, iLO or iRMC.
    impact: The host cannot be registered, powered or deployed while the BMC fails.
    general: true
    owner: operator
    patterns:
      - '(?i)HTTP [A-Z]+ \S*/redfish/\S* returned code [45][0-9]{2}|Redfish exception occurred|Redfish set boot (?:device|mode) failed|BMC resources failed to stabilize'
      - '(?i)IPMI call failed: |Error in open session response|Error setting Chassis Boot Parameter'
      - '(?i)DRAC operation failed|Unfinished config jobs found|(?-u:\b)(?:iLO|iRMC) [a-z_ ]+ failed'
    unless: [*not_a_bmc]
    examples:
      - text: 'HTTP GET https://192.0.2.9/redfish/v1/Systems/1 returned code 500.'
      - text: 'Failed to change power state to ''power on'': HTTP POST https://192.0.2.9/redfish/v1/Systems/1/Actions/ComputerSystem.Reset returned code 503.'
      - text: 'Failed to inspect hardware. Reason: unable to start inspection: HTTP PATCH https://192.0.2.9/redfish/v1/Systems/1 returned code 400.'
      - text: 'Deploy step deploy.deploy failed: IPMI call failed: chassis bootdev pxe.'
      - text: 'Error in open session response message : insufficient resources for session Error: Unable to establish IPMI v2 / RMCP+ session'
    next_steps:
      - use: find_bmc
      - {say: "Read the BMC's event log and job queue. Then reset the BMC, or update its firmware", fixes: true}

  - code: root_device_not_found
    meaning: No disk of the host fits its root device hints.
    evidence: The deploy fails with `No suitable device was found`. Each lap of the retry loop erases that from the host, and leaves it in an Event.
    impact: The host is deployed, cleaned and deployed again without end.
    definite: true
    owner: operator
    patterns:
      - '(?i)No suitable device was found for deployment|No disks satisfied root device hints|Error finding the disk or partition device|No medium found'
    examples:
      - text: 'ProvisioningError: Deploy step deploy.write_image failed: No suitable device was found for deployment using these hints'
      - text: 'inspection error: No disks satisfied root device hints'
    next_steps:
      - say: Compare the hints with the disks that inspection found
        run: kubectl -n {host_namespace} get baremetalhosts.metal3.io {host} -o jsonpath='{.spec.rootDeviceHints} {.status.hardware.storage}'
      - {say: "Give a disk's serial number or WWN in rootDeviceHints, as device names change between boots", fixes: true}
      - use: edit_host

  - code: host_no_callback
    meaning: The host was told to boot Ironic's ramdisk, and the ramdisk never called back.
    evidence: Ironic times out, or is still in `inspect wait`, `clean wait` or `wait call-back` when the stage is overdue. It knows no more than that.
    impact: The host is not inspected or deployed. If all hosts do this, the fault is in something that they share.
    owner: operator
    patterns:
      - '(?i)timeout reached while (?:(?:inspecting|cleaning|servicing) the node|waiting for callback)|Introspection timeout|Introspection for nodes .* has timed out'
    examples:
      - text: 'InspectionError: timeout reached while inspecting the node'
      - text: 'clean failed: Timeout reached while cleaning the node.'
      - text: 'Error: could not inspect: node is currently ''inspect failed'' , last error was ''timeout reached while inspecting the node'''
      - text: 'inspection error: Introspection timeout'
    next_steps:
      - use: find_bmc
      - {say: "Open the host's console on its BMC, and watch it boot. Only that shows whether it gets an address, loads the ramdisk and reaches Ironic"}
      - use: show_ironic_node
      - use: gather_bootstrap
      - {say: 'Correct the boot MAC address, the boot mode or the cabling. If all hosts are silent, look for a firewall or a second DHCP server', fixes: true}

  - code: cleaning_failed
    meaning: Ironic cannot clean the host's disks.
    evidence: The host's error names a clean step, or its node is in `clean failed`. Before a deploy, only the logs show that, as baremetal-operator starts cleaning again with no error.
    impact: The host is neither released nor deployed again, and its deletion waits.
    owner: operator
    patterns:
      - '(?i)Cleaning failed|clean step|erase_devices|^clean fail(?:ed|ure):|.clean failed|could not clean|Failed to clean node|Failed to prepare node \S+ for cleaning|Error erasing block device'
    examples:
      - text: 'provisioning error: Cleaning failed: Agent returned error for clean step erase_devices_metadata'
      - text: 'Error: could not make node available: node is currently ''clean failed'''
    next_steps:
      - use: show_host
      - use: show_ironic_node
      - {say: 'Repair or remove the disk that the error names, or set spec.automatedCleaningMode to disabled', fixes: true}

  - code: inspection_failed
    meaning: Inspection fails, with an error that has no cause of its own.
    evidence: The host has an inspection error, or its node is in `inspect failed`.
    impact: The host does not become available.
    general: true
    owner: operator
    patterns:
      - '(?i)Failed to inspect hardware|^inspection ?error:|inspect failed|unable to start inspection|inspector inspection failed|Could not find a node for attributes'
    examples:
      - text: 'InspectionError: the hook gave up'
      - text: 'inspection error: Unable to connect to http://192.0.2.3:5050/v1/introspection'
    next_steps:
      - use: show_host
      - use: show_ironic_node
      - {say: "If inspection could not start, no ramdisk ran, so fix what the error names between Ironic, its inspector and the BMC. Otherwise read the ramdisk's log in Ironic's pod", fixes: true}

  - code: deploy_failed
    meaning: The deploy fails, with an error that has no cause of its own.
    evidence: The host has a provisioning error, or its node is in `deploy failed`.
    impact: The host is cleaned and deployed again, without end or until the retry limit.
    general: true
    owner: operator
    patterns:
      - '(?is)Writing image to device .* failed|Deploy step .* failed|^provisioning ?error:|deploy failed|Image provisioning failed'
      - '(?i)Failed to prepare to deploy|Failed to deploy(?: instance:|\. Exception)|Agent returned error for deploy step|Failed to install a bootloader'
    examples:
      - text: 'provisioning error: Writing image to device /dev/sda failed with exit code 1'
      - text: 'provisioning error: Failed to connect to the agent running on node 1: HTTPSConnectionPool(host=''192.0.2.9'', port=9999): CERTIFICATE_VERIFY_FAILED'
    next_steps:
      - use: show_host
      - use: show_ironic_node
      - {say: "Fix what the error and the ramdisk's log name. Check the disk, and the image's format", fixes: true}

  - code: csr_pending
    meaning: The host has booted and asks to join, but nobody approves its certificate request.
    evidence: A kubelet's request is pending. The approver signs one only in the name that inspection saw, and only within two hours of the Machine's creation.
    impact: The host does not become a Node.
    owner: operator
    next_steps:
      - {say: See the requests that wait, run: oc get csr}
      - {say: "Once you are sure that the name is this host's, approve it. Then approve the serving request that follows", run: 'oc adm certificate approve {csr}', fixes: true}
      - {say: 'If the name differs from the one seen at inspection, correct DHCP or reverse DNS', fixes: true}

  - code: node_not_joined
    also: true
    evidence: On bare metal the host is `provisioned` and Ironic says `active`, which means only that its disk was written. With the boot callback, the evidence also says whether it booted.
    patterns: []
    next_steps:
      - {say: Read why its Node is not Ready, run: 'oc describe node {node}'}
      - use: find_bmc
      - {say: "Open the host's console on its BMC. Look for the wrong boot disk, a kernel panic, a wrong clock, cloud-init's errors, or Ignition failing to reach api-int on port 22623"}
      - {say: 'Its host is {host} in {host_namespace}. Open its console on the BMC, and look for the wrong boot disk, a wrong clock or cloud-init''s errors', only: [capi]}
      - {use: show_host, only: [baremetal_host]}
      - use: gather_bootstrap
      - {say: 'Fix what the console shows, and reboot the host. On OpenShift, after two hours its request to join needs approval by hand', run: oc get csr, fixes: true}

  - code: controller_down
    also: true
    evidence: On bare metal, hosts that are not paused have no status, or the ClusterOperator `baremetal` says that its pods do not roll out.
    patterns: ['(?i)DeployTimedOut|deployment rollout taking too long|DeploymentCrashLooping']
    examples:
      - text: 'DeployTimedOut: metal3 deployment rollout taking too long'
    next_steps:
      - {say: 'Look at the pods of Metal3, and at their init containers first', run: 'kubectl -n {controller_namespace} get deployments,pods -o wide'}
      - use: operator_log
      - {say: "Repair them. On OpenShift, check the interface that the Provisioning resource names", fixes: true}

  - code: ironic_unreachable
    meaning: Ironic does not answer.
    evidence: Terraform cannot contact it, or baremetal-operator logs `provisioner is not ready`. It then writes nothing to the hosts. A pod of Ironic that is not ready is named, with the errors in its log.
    impact: No host is registered, deployed, powered or deleted.
    owner: operator
    patterns:
      - '(?i)could not contact (?:Ironic |Inspector )?API|provisioner is not ready|BaremetalIronicAPITimeout'
      - '(?i)dial tcp \S+:6385: (?:connect: |i/o timeout)'
    examples:
      - text: provisioner is not ready
      - text: 'Error: could not contact Ironic API: timeout reached'
      - text: 'failed to find existing host: Get "https://192.0.2.1:6385/v1/nodes/a~b": dial tcp 192.0.2.1:6385: connect: connection refused'
    next_steps:
      - use: gather_bootstrap
      - {say: "Look at Ironic's pods", run: 'kubectl -n {controller_namespace} get pods -o wide', only: [baremetal_host, capi]}
      - {say: Read the logs of its containers, run: 'kubectl -n {controller_namespace} logs {object_ref} --all-containers --prefix --tail=20', only: [baremetal_host, capi]}
      - {say: 'Start Ironic, or open the way to its port 6385. No proxy may stand in between', fixes: true}

  - code: no_host_available
    platforms: [openshift]
    meaning: A Machine has no host, and none is available or on its way.
    evidence: The Machine says `No available BareMetalHost found`. That is normal while hosts are inspected, so it counts only when no unclaimed host is failing or progressing.
    impact: The cluster has fewer nodes than were asked for. An OpenShift install may succeed all the same.
    owner: operator
    patterns: ['(?i)No available BareMetalHost found']
    examples:
      - text: No available BareMetalHost found
    next_steps:
      - use: list_workers
      - {say: "Add a host, correct the MachineSet's hostSelector, or lower its replicas", fixes: true}

  - code: deletion_blocked
    also: true
    platforms: [baremetal_host]
    evidence: A BareMetalHost keeps its finalizer until Ironic has cleaned it and powered it off.
    patterns: []
    next_steps:
      - use: show_host
      - use: operator_log
      - say: Restore Ironic or the BMC. If the hardware is gone, detach the host. Removing its finalizer would leave a node behind in Ironic
        fixes: true
      - say: To detach it, with baremetal-operator 0.13 or later. Before that, set spec.automatedCleaningMode to disabled
        run: kubectl -n {host_namespace} annotate --overwrite baremetalhosts.metal3.io {host} 'baremetalhost.metal3.io/detached={"force":true}'
        fixes: true

  - code: unknown
    also: true
    next_steps:
      - use: gather_bootstrap
      - {use: show_host, only: [baremetal_host, openshift, capi]}
      - use: show_ironic_node
      - {use: operator_log, only: [baremetal_host]}
      - {say: 'If the cluster answers, gather its objects and ask again', run: oc adm must-gather --dest-dir must-gather && stagewatch explain --from must-gather, only: [openshift]}
      - {say: 'Some evidence ({missing_count} in all) was not available. Give it to stagewatch, and ask again'}
      - {say: Correct what the error or the last log lines name, fixes: true}

counter_examples:
  - 'Unable to connect to the server: dial tcp 192.0.2.5:6443: i/o timeout'
  - 'registration error: Failed to get power state for node 1. Error: connection refused'
  - 'Bootstrap failed to complete: timed out waiting for the condition'
