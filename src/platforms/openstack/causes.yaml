# What OpenStack answers. The body tells the cause, not the status: over quota is 409, 403 or 413 by service.
# Connection and TLS errors come before credentials, because CAPO puts "authentication err" in front of all three.
platforms: [capi, magnum]
causes:
  - code: quota_exceeded
    meaning: The project has used up an OpenStack quota.
    evidence: The cloud's answer names the quota. It may stand in a condition, an Event or only in a log, often several objects below the subject.
    impact: Provisioning stops at the resource that was refused, and what was made so far goes on using quota.
    definite: true
    owner: operator
    shared_through: project
    from_cloud: true
    patterns:
      - 'Quota exceeded for resources: \[\\?u?''(?P<detail>[[:word:]]+)'
      - 'exceeded for quota \\?''(?P<detail>[[:word:].-]+)'
      - 'exceeds allowed (?P<detail>[[:word:].-]+) quota'
      - 'Quota exceeded for (?P<detail>cores|instances|ram|key_pairs|metadata_items)'
      - 'Quota exceeded, too many (?P<detail>server groups|servers in group|key pairs)'
      - 'Quota has been met for resources: (?P<detail>[A-Za-z0-9 ]*[A-Za-z0-9])'
      - 'The number of defined (?P<detail>port)s: \d+ is over the limit'
      - 'is over a limit for \[Resource (?P<detail>[[:word:]:]+)'
      - 'Maximum number of (?P<detail>port)s exceeded'
      - 'Maximum number of (?P<detail>volumes) allowed'
      - 'reached the maximum (?P<detail>clusters) per project'
      - OverQuota|Quota exceeded|VolumeLimitExceeded|VolumeSizeExceedsAvailableQuota|VolumeSizeExceedsLimit
    examples:
      - text: 'but got 409 instead: {"NeutronError": {"type": "OverQuota", "message": "Quota exceeded for resources: [''security_group_rule'']."}}'
        detail: security_group_rule
      - text: 'but got 403 instead: Quota exceeded for cores, instances: Requested 2, 1, but already used 2, 1 of 1, 1 cores, instances'
        detail: cores
      - text: 'but got 403 instead: Quota exceeded, too many server groups.'
        detail: server groups
      - text: 'but got 403 instead: The number of defined ports: 2 is over the limit: 1'
        detail: port
      - text: 'got 403: Project 84cf is over a limit for [Resource class:DISK_GB is over limit of 15 due to current usage 10 and delta 10]'
        detail: class:DISK_GB
      - text: 'VolumeSizeExceedsAvailableQuota: Requested volume or snapshot exceeds allowed gigabytes quota. Requested 5G'
        detail: gigabytes
      - text: 'VolumeLimitExceeded: Maximum number of volumes allowed (0) exceeded for quota ''volumes_fast_ssd''.'
        detail: volumes_fast_ssd
      - text: 'but got 403 instead: {"faultstring": "Quota has been met for resources: Load Balancer"}'
        detail: Load Balancer
    next_steps:
      - say: Raise the quota, as an admin. {quota_usage}
        run: '{quota_command}'
        fixes: true
      - say: With the project's credentials, compare its limits with its usage. Deleting what it no longer needs makes room too
        run: openstack quota show --usage 2>/dev/null || openstack limits show --absolute
      - use: replace_machine

  - code: cloud_tls_untrusted
    meaning: The cloud's TLS certificate is not trusted.
    evidence: "The error holds `x509:`. Before CAPO 0.15 it is only in CAPO's log, and the OpenStackCluster has no status."
    impact: No request reaches the cloud, so nothing is made, repaired or deleted.
    definite: true
    owner: tenant
    managed_owner: operator
    shared_through: cloud
    from_cloud: true
    patterns:
      - '(?s)"https://(?P<detail>[^/:"\\]+).*x509:'
      - 'x509:|CERTIFICATE_VERIFY_FAILED'
    unless: &kubernetes_api
      - ':6443|/apis/[a-z0-9.-]+/v[0-9]|/api/v1/namespaces'
    examples:
      - text: 'providerClient authentication err: Post "https://id.example:5000/v3/auth/tokens": tls: failed to verify certificate: x509: certificate signed by unknown authority'
        detail: id.example
    next_steps:
      - say: See which CA the credentials trust, if any
        run: kubectl -n {resource_namespace} get secret {secret} -o jsonpath='{.data.cacert}' | base64 -d | openssl x509 -noout -subject -enddate
      - say: Put the CA that issued the cloud's certificate in the Secret's key cacert. If it is there, check the certificate's names and expiry
        fixes: true
      - use: controller_log

  - code: cloud_unreachable
    meaning: An API of the cloud does not answer.
    evidence: The error is a failed lookup or connection, a timeout, or HTTP 502 to 504 from an OpenStack URL.
    impact: Nothing that needs that service is made, repaired or deleted. Work resumes by itself when it is back.
    owner: operator
    tenants_own:
      # The host of the sign-in comes from the tenant's auth_url. The other hosts come from the catalog.
      - '(?:authentication err|/auth/tokens).*no such host'
    shared_through: cloud
    from_cloud: true
    patterns:
      - '(?s)"https?://(?P<detail>[^/:"\\]+).*(?:dial tcp|i/o timeout|TLS handshake timeout|connection reset|Client\.Timeout|": EOF)'
      - '(?s)accessing \[[[:word:]]+ https?://(?P<detail>[^/:\]]+).*but got 50[234]'
      - dial tcp|no such host|i/o timeout|connection refused|connection timed out|got 50[234]|Gateway Time-?out|Bad Gateway|\(HTTP 50[234]\)|50[234]:? Server Error|service is currently unable to handle the request
    unless: *kubernetes_api
    examples:
      - text: 'providerClient authentication err: Get "https://id.example:5000/": dial tcp: lookup id.example: no such host'
        detail: id.example
      - text: Expected HTTP response code [200] when accessing [GET https://net.example/v2.0/networks], but got 503 instead
        detail: net.example
    next_steps:
      - say: Find the URL that fails
        use: controller_log
      - say: Check that the service behind that URL is up, and that the controller's pod can resolve its name and reach it
        fixes: true

  - code: cloud_service_missing
    meaning: The cloud's catalog has no endpoint for a service that is needed, in this region and interface.
    evidence: The error reads `No suitable endpoint could be found in the service catalog`.
    impact: The step that needs the service never succeeds.
    definite: true
    owner: tenant
    managed_owner: operator
    from_cloud: true
    patterns:
      - No suitable endpoint could be found in the service catalog
    examples:
      - text: 'failed to create load balancer service client: No suitable endpoint could be found in the service catalog.'
    next_steps:
      - say: Compare the catalog with region_name and interface in the cluster's clouds.yaml
        run: openstack catalog list
      - say: If the cloud has no Octavia, turn the API server's load balancer off
        fixes: true
        only: [capi, magnum]
      - use: controller_log
      - say: Correct region_name or interface
        fixes: true

  - code: credentials_invalid
    meaning: The cloud credentials are missing, malformed or refused.
    evidence: Keystone refuses the sign-in, or the Secret is missing or malformed. Before CAPO 0.15 this is only in CAPO's log. Credentials can die under a working cluster, such as when their user is removed.
    impact: Nothing can be made, scaled, repaired or deleted with these credentials.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - authentication err.{0,40}Missing input for argument|failed to unmarshal clouds credentials|did not contain key
      - '(?i)Missing input for argument \[(?:auth|identity|user|password|token|application_?credential)'
      - '[Ss]ecrets? \\?"[^"]+" not found'
      - Authentication failed|Could not find Application Credential|Could not find project
      - The request you have made requires authentication|You must provide a password
    answers:
      - {statuses: [401, 401], service: identity}
    unless:
      - bootstrap data|bootstrap-token-|-(?:kubeconfig|ca|etcd|sa|proxy)\\?" not found
    examples:
      - text: 'Expected HTTP response code [201] when accessing [POST https://id.example/v3/auth/tokens], but got 401 instead: The account is locked'
        detail: identity
      - text: 'providerClient authentication err: Missing input for argument [auth_url]'
      - text: secrets "demo-cloud-credentials" not found
      - text: 'but got 404 instead: Could not find Application Credential: 1234.'
    next_steps:
      - say: Check that the Secret exists and has the key clouds.yaml
        run: kubectl -n {resource_namespace} describe secret {secret}
      - say: Check that identityRef.cloudName names an entry of that clouds.yaml, and that the entry can sign in. If it cannot, put a new application credential in the Secret
        fixes: true
        only: [capi, magnum]
      - use: controller_log

  - code: permission_denied
    meaning: The cloud's policy forbids a request that provisioning needs.
    evidence: The cloud answers 403 with a message about policy, not quota.
    impact: Provisioning stops at the request that is forbidden.
    definite: true
    owner: operator
    from_cloud: true
    patterns:
      - PolicyNotAuthorized|disallowed by policy|Policy does not allow|Policy doesn.t allow
      - You are not authorized to perform the requested action
    examples:
      - text: 'but got 403 instead: (rule:create_router and rule:create_router:external_gateway_info) is disallowed by policy'
    next_steps:
      - say: As an admin, see which roles the user has in the project
        run: openstack role assignment list --names --effective --project {project_id}
      - say: Grant the role that the request needs, often load-balancer_member. Then make a new application credential, as an old one keeps its old roles
        fixes: true
      - say: If the request was for a particular floating IP, allocate that address beforehand
        fixes: true

  - code: external_network_unreachable
    meaning: No router joins the cluster's subnet to the external network, so a floating IP cannot be attached.
    evidence: Neutron answers that the external network `is not reachable from subnet`.
    impact: The API gets no address, and each retry may leave a floating IP behind.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - ExternalGatewayForFloatingIPNotFound|is not reachable from subnet
    examples:
      - text: 'but got 404 instead: External network 1 is not reachable from subnet 2.'
    next_steps:
      - say: Attach the subnet to a router whose gateway is on that external network
        fixes: true
        run: openstack router list --long
      - say: Release the floating IPs that failed attempts left behind
        fixes: true
        run: openstack floating ip list --status DOWN

  - code: address_pool_exhausted
    meaning: A network has no free addresses left.
    evidence: Neutron answers `No more IP addresses available`. This is not a quota, and raising one does not help.
    impact: No port or floating IP can be made on that network.
    definite: true
    owner: operator
    tenants_own:
      # A port is on the cluster's own subnet. Floating IPs and routers' gateways are on the external network.
      - 'POST [^ ]*/v2\.0/ports\]|openstack_networking_port'
    shared_through: cloud
    from_cloud: true
    patterns:
      - 'No more IP addresses available on network (?P<detail>[0-9a-f-]{36})'
      - 'No more IP addresses available|(?:["'']type\\*["'']: *\\*["'']|^)(?:IpAddressGenerationFailure|ExternalIpAddressExhausted)'
      - '(?:IpAddressGenerationFailure|ExternalIpAddressExhausted)(?:Client)?: '
    examples:
      - text: 'but got 409 instead: {"type": "IpAddressGenerationFailure"}'
    next_steps:
      - say: See how full the networks are (as an admin)
        run: openstack ip availability list
      - say: Release floating IPs and ports that are not in use, or widen the subnet's allocation pool
        fixes: true
        run: openstack floating ip list --status DOWN

  - code: flavor_not_found
    meaning: The flavor does not exist, or the project cannot see it.
    evidence: The lookup of the flavor fails. With CAPO 0.11 to 0.14 that is only in its log, while the Machine says that it waits for bootstrap data.
    impact: No server of that pool is made.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - no flavors were found|Flavor \S+ could not be found
      # Terraform names the data source some lines on, behind its margin `│`. A run of `.` would compile to 350 KB.
      - Could not find flavor|Unable to find flavor|No [Ff]lavor (?:with a name or ID|found for)|query returned no results[[:ascii:]│]{0,300}openstack_compute_flavor
    examples:
      - text: no flavors were found with the name m1.huge
    next_steps:
      - say: List the flavors that the project can use
        run: openstack flavor list
      - say: Give one of those by name, not by ID, in a new machine template
        fixes: true
        only: [capi, magnum]
      - use: rendered_chart
      - use: controller_log

  - code: image_not_found
    meaning: The image does not exist, the project cannot see it, or several have its name.
    evidence: The lookup of the image fails. Before CAPO 0.15 that is only in its log, while the Machine says that it waits for bootstrap data.
    impact: No server of that pool is made. An upgrade stops at its first Machine, and the old ones go on running.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - no image with the name \S+ could be found|too many images with the name
      - no images were found|too many images were found|Can not find requested image|Image \S+ could not be found
      - Could not find image|Unable to find image with name|No [Ii]mage (?:with a name or ID|found for)|query returned no results[[:ascii:]│]{0,300}openstack_images_image
    examples:
      - text: too many images were found with the given image filter
    next_steps:
      - say: List the images that the project can use
        run: openstack image list --status active
      - say: Upload or share the image, or make its name unique
        fixes: true
      - use: rendered_chart
      - use: controller_log

  - code: network_ambiguous
    meaning: Several networks or subnets match where exactly one must.
    evidence: A lookup by name or filter finds more than one, or the definition names no external network and the cloud has several.
    impact: Nothing that needs the network is made.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - filter matched more than one resource|found \d+ (?:external )?(?:networks|subnets|routers)|Multiple possible networks found
      - Multiple (?:networks|subnets) exist with same name|multiple IPv[46] Subnets? (?:is |are )?not allowed
    unless:
      - 'found 0 '
    examples:
      - text: found 2 external networks, which should not happen
    next_steps:
      - say: List the networks that match
        run: openstack network list --long
      - say: Give the network by its ID in the cluster's definition
        fixes: true
      - use: show_object

  - code: network_not_found
    meaning: A network, subnet or router that the definition names does not exist, or the project cannot see it.
    evidence: A lookup by ID, name or filter finds nothing.
    impact: Nothing that needs the network is made.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - NetworkNotFound|SubnetNotFound|filter matched no resources|external network not found|router not found
      - Unable to find (?:fixed network|fixed subnet|external network)|(?:Network|Subnet) \S+ could not be found
      - no (?:networks|subnets) could be found|Floating ip pool not found
      - is not a valid network|No (?:Network|Subnet) found for|query returned no results[[:ascii:]│]{0,300}openstack_networking_(?:network|subnet)
    examples:
      - text: 'failed to find network: filter matched no resources'
    next_steps:
      - say: List the networks that the project can see
        run: openstack network list --long
      - say: Correct the ID or the filter in the cluster's definition
        fixes: true
        use: show_object
      - use: rendered_chart

  - code: keypair_not_found
    meaning: The SSH key pair does not exist for the user that makes the servers.
    evidence: Nova refuses the server with `Invalid key_name provided`.
    impact: No server that names the key pair is made.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - Invalid key_name provided
    examples:
      - text: 'but got 400 instead: Invalid key_name provided.'
    next_steps:
      - say: Key pairs belong to a user, not a project. List them with the cluster's own credential
        run: openstack keypair list
      - say: Create the key pair as that user, or take its name out of the definition
        fixes: true
      - use: replace_machine

  - code: availability_zone_invalid
    meaning: The availability zone does not exist for that service.
    evidence: Nova or Cinder refuses the request and names the zone.
    impact: No server or volume is made in that zone.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - The requested availability zone is not available|Availability zone \S+ is invalid
    examples:
      - text: 'Invalid input received: Availability zone ''az9'' is invalid.'
    next_steps:
      - say: List the zones. Compute and volume zones may have different names
        run: openstack availability zone list
      - say: Correct the failure domain, controlPlaneAvailabilityZones or the storage class
        fixes: true
      - use: replace_machine

  - code: no_valid_host
    meaning: No hypervisor has room for the server, or none meets its constraints.
    evidence: The server is in ERROR, and its fault in Nova reads `No valid host was found`. stagewatch needs access to the cloud to see that.
    impact: The server is never built, and others of its flavor will probably fail too.
    definite: true
    owner: operator
    from_cloud: true
    patterns:
      - No valid host was found
    examples:
      - text: No valid host was found. There are not enough hosts available.
    next_steps:
      - say: See the flavor, zone and server group that it asked for
        run: openstack server show {server_id}
      - say: Add capacity, or choose another flavor, zone or server group policy
        fixes: true
      - use: replace_machine

  - code: loadbalancer_not_active
    meaning: The API server's load balancer does not become ACTIVE.
    evidence: The wait for the load balancer times out, or it exists and the API still has no address when the stage is overdue.
    impact: The API has no address, so no server is made.
    owner: operator
    from_cloud: true
    patterns:
      - is not active after timeout|load balancer \S+ is not in expected +state
    examples:
      - text: 'load balancer "lb" with id 1 is not active after timeout: timed out waiting for the condition'
    next_steps:
      - say: Look at its provisioning status
        run: openstack loadbalancer show {load_balancer_id}
      - say: Look for load balancers that stay in PENDING_CREATE or ERROR
        run: openstack loadbalancer list
      - say: Read the log of Octavia's worker. Then fail the load balancer over, or delete it so that another is made
        fixes: true

  - code: server_missing
    meaning: A Machine's server was deleted in OpenStack.
    evidence: The OpenStackServer or OpenStackMachine has the reason `InstanceNotFound` or `InstanceDeleted`, though it may still say that it is ready.
    impact: The cluster has lost a node. Unless a health check covers the Machine, nothing replaces it.
    definite: true
    owner: tenant
    managed_owner: operator
    from_cloud: true
    patterns:
      - The server was unexpectedly deleted|virtual machine no longer exists
    examples:
      - text: virtual machine no longer exists
    next_steps:
      - say: See who deleted it
        run: openstack server event list {server_id}
      - say: Delete the Machine, so that it is replaced
        use: replace_machine
      - use: list_machines

  - code: server_error
    meaning: A server went to ERROR, or could not be made.
    evidence: The server's state is ERROR, or making it failed with an error that has no cause of its own. Only Nova has the reason.
    impact: The node never comes, and the broken server goes on using quota.
    definite: true
    owner: operator
    from_cloud: true
    patterns:
      - is in (?:ERROR|error) state|Flavor.s disk is too small|instance state .?.?ERROR
      - waiting for instance .{0,80}unexpected state .ERROR
    examples:
      - text: 'but got 400 instead: Flavor''s disk is too small for requested image.'
    next_steps:
      - say: Ask Nova for the reason
        run: openstack server show {server_id} -c status -c fault
      - say: If Nova says ACTIVE and the Node is Ready, only the object is stale. The node goes on working, and its Machine can be replaced at a quiet time
        only: [capi, magnum]
      - use: show_object
      - use: replace_machine

  - code: cloud_request_refused
    meaning: An OpenStack service refused a request, for a reason that stagewatch has no cause of its own for.
    evidence: The error quotes an answer with an HTTP status of 400 or more, in words that no other cause knows. The status alone does not say whether waiting will cure it.
    impact: Provisioning stops at the request that is refused.
    owner: operator
    from_cloud: true
    general: true
    answers:
      - {statuses: [400, 599]}
    examples:
      - text: 'Expected HTTP response code [202] when accessing [POST https://nova.example/v2.1/servers], but got 403 instead: {"forbidden": {"message": "Not on a Sunday"}}'
        detail: compute
      - text: 'Expected HTTP response code [200] when accessing [GET https://net.example/v2.0/ports], but got 401 instead: Proxy token missing'
        detail: network
      - text: Invalid input for field/attribute 0. (HTTP 400)
    next_steps:
      - say: The service's own reason is at the end of the error. Correct what it names, in the cluster's definition or in the cloud
        fixes: true
      - use: controller_log
      - say: If the reason is not clear, search the service's log for the request at that time
      - use: replace_machine

counter_examples:
  - 'error create lbmember: Missing input for argument [Address]'
  - 'Get "https://192.0.2.7:6443/version": dial tcp 192.0.2.7:6443: i/o timeout'
  - 'Patch "https://10.96.0.1:443/apis/infrastructure.cluster.x-k8s.io/v1beta1/namespaces/a/openstackclusters/b": dial tcp 10.96.0.1:443: connection refused'
  - 'Operation cannot be fulfilled on openstackclusters "b": the object has been modified'
  - 'failed to retrieve bootstrap data secret for Openstack Machine a/b: secrets "b" not found'
