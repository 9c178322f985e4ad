# What OpenStack answers. The body tells the cause, not the status: over quota is 409, 403 or 413 by service.
# Connection and TLS errors come before credentials, because CAPO puts "authentication err" in front of all three.
causes:
  - code: quota_exceeded
    meaning: The project has used up an OpenStack quota.
    definite: true
    owner: operator
    shared_through: project
    from_cloud: true
    patterns:
      - 'Quota exceeded for resources: \[\\?u?''(?P<detail>\w+)'
      - 'exceeded for quota \\?''(?P<detail>[\w.-]+)'
      - 'exceeds allowed (?P<detail>[\w.-]+) quota'
      - 'Quota exceeded for (?P<detail>cores|instances|ram|key_pairs|metadata_items)'
      - 'Quota exceeded, too many (?P<detail>server groups|servers in group|key pairs)'
      - 'Quota has been met for resources: (?P<detail>[A-Za-z0-9 ]*[A-Za-z0-9])'
      - 'The number of defined (?P<detail>port)s: \d+ is over the limit'
      - 'is over a limit for \[Resource (?P<detail>[\w:]+)'
      - 'Maximum number of (?P<detail>port)s exceeded'
      - 'Maximum number of (?P<detail>volumes) allowed'
      - 'reached the maximum (?P<detail>clusters) per project'
      - OverQuota|Quota exceeded|VolumeLimitExceeded|VolumeSizeExceedsAvailableQuota|VolumeSizeExceedsLimit
    next_steps:
      - say: '{quota_usage}'
      - say: As an admin, raise the quota so that it fits
        run: '{quota_command}'
      - say: Or delete what the project no longer needs. To see what it uses, run this with its credentials
        run: openstack quota show --usage
      - use: replace_machine

  - code: cloud_tls_untrusted
    meaning: The cloud's TLS certificate is not trusted.
    definite: true
    owner: tenant
    shared_through: cloud
    from_cloud: true
    patterns:
      - '(?s)"https://(?P<detail>[^/:"\\]+).*x509:'
      - 'x509:|CERTIFICATE_VERIFY_FAILED'
    unless: &kubernetes_api
      - ':6443|/apis/[a-z0-9.-]+/v[0-9]|/api/v1/namespaces'
    next_steps:
      - say: See which CA the credentials trust, if any
        run: kubectl -n {resource_namespace} get secret {secret} -o jsonpath='{.data.cacert}' | base64 -d | openssl x509 -noout -subject -enddate
      - say: Put the CA that issued the cloud's certificate in the Secret's key cacert. If it is there, check the certificate's names and expiry
      - use: controller_log

  - code: cloud_unreachable
    meaning: An OpenStack API does not answer.
    owner: operator
    shared_through: cloud
    from_cloud: true
    patterns:
      - '(?s)"https?://(?P<detail>[^/:"\\]+).*(?:dial tcp|i/o timeout|TLS handshake timeout|connection reset|Client\.Timeout|": EOF)'
      - '(?s)accessing \[\w+ https?://(?P<detail>[^/:\]]+).*but got 50[234]'
      - dial tcp|no such host|i/o timeout|connection refused|connection timed out|got 50[234]|service is currently unable to handle the request
    unless: *kubernetes_api
    next_steps:
      - say: Find the URL that fails
        use: controller_log
      - say: Check that the OpenStack service behind that URL is up, and that the controller's pod can resolve its name and reach it

  - code: cloud_service_missing
    meaning: The cloud's catalog has no endpoint for a service that is needed, in this region and interface.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - No suitable endpoint could be found in the service catalog
    next_steps:
      - say: Compare the catalog with region_name and interface in the cluster's clouds.yaml
        run: openstack catalog list
      - say: If the cloud has no Octavia, turn the API server's load balancer off
        only: [capi, magnum]
      - use: controller_log

  - code: credentials_invalid
    meaning: The cloud credentials are missing, malformed or refused.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - Missing input for argument|failed to unmarshal clouds credentials|did not contain key
      - '[Ss]ecrets? \\?"[^"]+" not found'
      - Authentication failed|got 401|Could not find Application Credential|Could not find project
      - The request you have made requires authentication|You must provide a password
    unless:
      - bootstrap data|-kubeconfig\\?" not found
    next_steps:
      - say: Check that the Secret exists and has the key clouds.yaml
        run: kubectl -n {resource_namespace} describe secret {secret}
      - say: Check that identityRef.cloudName names an entry of that clouds.yaml, and that the entry can sign in. If it cannot, put a new application credential in the Secret
        only: [capi, magnum]
      - use: controller_log

  - code: permission_denied
    meaning: The cloud's policy forbids a request that provisioning needs.
    definite: true
    owner: operator
    from_cloud: true
    patterns:
      - PolicyNotAuthorized|disallowed by policy|Policy does not allow|Policy doesn.t allow
      - got 403|Request forbidden
    next_steps:
      - say: See which roles the user has in the project
        run: openstack role assignment list --names --auth-user --auth-project
      - say: Grant the role that the request needs, often load-balancer_member. Then make a new application credential, as an old one keeps its old roles
      - say: If the request was for a particular floating IP, allocate that address beforehand

  - code: external_network_unreachable
    meaning: No router joins the cluster's subnet to the external network, so a floating IP cannot be attached.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - ExternalGatewayForFloatingIPNotFound|is not reachable from subnet
    next_steps:
      - say: Attach the subnet to a router whose gateway is on that external network
        run: openstack router list --long
      - say: Release the floating IPs that failed attempts left behind
        run: openstack floating ip list --status DOWN

  - code: address_pool_exhausted
    meaning: A network has no free addresses left.
    definite: true
    owner: operator
    shared_through: cloud
    from_cloud: true
    patterns:
      - 'No more IP addresses available on network (?P<detail>[0-9a-f-]{36})'
      - IpAddressGenerationFailure|No more IP addresses available|ExternalIpAddressExhausted
    next_steps:
      - say: See how full the networks are (as an admin)
        run: openstack ip availability list
      - say: Release floating IPs and ports that are not in use, or widen the subnet's allocation pool
        run: openstack floating ip list --status DOWN

  - code: flavor_not_found
    meaning: The flavor does not exist, or the project cannot see it.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - no flavors were found|error getting flavor from flavor name|Flavor \S+ could not be found
    next_steps:
      - say: List the flavors that the project can use
        run: openstack flavor list
      - say: Give one of those by name, not by ID, in a new machine template
        only: [capi, magnum]
      - use: rendered_chart
      - use: controller_log

  - code: image_not_found
    meaning: The image does not exist, the project cannot see it, or several have its name.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - no images were found|too many images were found|Can not find requested image|Image \S+ could not be found
    next_steps:
      - say: List the images that the project can use
        run: openstack image list --status active
      - say: Upload or share the image, or make its name unique
      - use: rendered_chart
      - use: controller_log

  - code: network_ambiguous
    meaning: Several networks or subnets match where exactly one must.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - filter matched more than one resource|found \d+ (?:external )?(?:networks|subnets|routers)|Multiple possible networks found
      - Multiple (?:networks|subnets) exist with same name
    unless:
      - 'found 0 '
    next_steps:
      - say: List the networks that match
        run: openstack network list --long
      - say: Give the network by its ID in the cluster's definition
      - use: show_object

  - code: network_not_found
    meaning: A network, subnet or router that the definition names does not exist, or the project cannot see it.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - NetworkNotFound|SubnetNotFound|filter matched no resources|external network not found|router not found
      - Unable to find (?:fixed network|fixed subnet|external network)|(?:Network|Subnet) \S+ could not be found
    next_steps:
      - say: List the networks that the project can see
        run: openstack network list --long
      - say: Correct the ID or the filter in the cluster's definition
        use: show_object
      - use: rendered_chart

  - code: keypair_not_found
    meaning: The SSH key pair does not exist for the user that makes the servers.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - Invalid key_name provided
    next_steps:
      - say: Key pairs belong to a user, not a project. List them with the cluster's own credential
        run: openstack keypair list
      - say: Create the key pair as that user, or take its name out of the definition
      - use: replace_machine

  - code: availability_zone_invalid
    meaning: The availability zone does not exist for that service.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - The requested availability zone is not available|Availability zone \S+ is invalid
    next_steps:
      - say: List the zones. Compute and volume zones may have different names
        run: openstack availability zone list
      - say: Correct the failure domain, controlPlaneAvailabilityZones or the storage class
      - use: replace_machine

  - code: no_valid_host
    meaning: No hypervisor has room for the server, or none meets its constraints.
    definite: true
    owner: operator
    from_cloud: true
    patterns:
      - No valid host was found
    next_steps:
      - say: See the flavor, zone and server group that it asked for
        run: openstack server show {server_id}
      - say: Add capacity, or choose another flavor, zone or server group policy
      - use: replace_machine

  - code: loadbalancer_not_active
    meaning: The API server's load balancer does not become ACTIVE.
    owner: operator
    from_cloud: true
    patterns:
      - is not active after timeout
    next_steps:
      - say: Look at its provisioning status
        run: openstack loadbalancer show {load_balancer_id}
      - say: Look for load balancers that stay in PENDING_CREATE or ERROR
        run: openstack loadbalancer list
      - say: Read the log of Octavia's worker. Then fail the load balancer over, or delete it so that another is made

  - code: server_missing
    meaning: A Machine's server was deleted in OpenStack.
    definite: true
    owner: tenant
    from_cloud: true
    patterns:
      - The server was unexpectedly deleted|virtual machine no longer exists
    next_steps:
      - say: See who deleted it
        run: openstack server event list {server_id}
      - say: Delete the Machine, so that it is replaced
        use: replace_machine
      - use: list_machines

  - code: server_error
    meaning: A server went to ERROR, or could not be made.
    definite: true
    owner: operator
    from_cloud: true
    patterns:
      - is in (?:ERROR|error) state|Flavor.s disk is too small|instance state .?.?ERROR
    next_steps:
      - say: Ask Nova for the reason
        run: openstack server show {server_id} -c fault
      - use: show_object
      - use: replace_machine
