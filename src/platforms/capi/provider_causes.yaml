# What providers other than CAPO and kubeadm say.
platforms: [capi, magnum]
causes:
  - code: address_pool_exhausted
    evidence: Neutron answers `No more IP addresses available`, or an IPAM provider says that its pool is exhausted. This is not a quota, and raising one does not help.
    extra_patterns:
      - '(?i)exhausted IP ?pools?|(?:IP|address) ?pool(?: \S+)? (?:is |has been )?exhausted|^PoolExhausted$'
      - '(?i)no (?:free |available )?(?:IP )?address(?:es)? (?:is |are )?(?:available|left)|no (?:free|available) IPs?\b|InsufficientFreeAddressesInSubnet|SubnetIsFull|IP_SPACE_EXHAUSTED'
    examples:
      - text: 'IP Allocation for nodes failed : Exhausted IP Pools'
      - text: 'failed to find free address: no address available'
      - text: 'InsufficientFreeAddressesInSubnet: There are not enough free addresses in subnet'
    next_steps:
      - use: show_object
      - say: On OpenStack, see how full the networks are (as an admin)
        run: openstack ip availability list
      - say: Release the floating IPs, ports or address claims that are not in use, or widen the pool. Metal3 does not try a failed claim again, so there delete the Machine afterwards
        fixes: true
