# The runbooks of the alerts that are not those of one cause. The others are made from the catalogue.
SubjectDegraded:
  meaning: |
    A subject that worked is down: it has lost its API, its quorum or all its capacity.

    It goes to the operator, whoever caused it. Unless its evidence is definite, stagewatch has already waited for a reboot or
    an automatic repair to end. A site that makes the impact `reduced` critical gets this alert for a lost part too.
  impact: |
    Its users cannot use it. Upgrades and repairs may be held up too.
  diagnosis: &cause |
    The label `cause` names the root cause, and the alert's next steps are that cause's. For the whole chain of evidence:

    ```sh
    stagewatch explain --server STAGEWATCH_URL NAME
    ```
  mitigation: &follow |
    Follow the runbook of the cause, to which the alert links.
ProvisioningStuckCritical:
  meaning: |
    A subject is stuck for a critical cause that has no rule of its own, such as one that the site added after the rules were generated.

    Any other such cause raises `ProvisioningStuck`.
  impact: |
    The subject makes no progress, or has stopped working.
  diagnosis: *cause
  mitigation: *follow
SubjectPausedInTrouble:
  meaning: |
    A subject that is in trouble has been paused, or has got into trouble during a pause.

    It replaces the subject's own alert, which does not page while someone is at work on it.
  impact: |
    What was lost stays lost, as nothing repairs a paused subject.
  diagnosis: *cause
  mitigation: &unpause |
    1. Ask whoever paused it whether they are still at work on it.
    2. If not, end the pause: clear `spec.paused`, or remove the annotation that ends in `/paused`.
    3. To keep it paused and hear no more, add it to `ignore` in the configuration, or annotate it with `stagewatch.io/ignore-until`.
SubjectPausedTooLong:
  meaning: |
    A subject has been paused for longer than `alerts.paused_after`, a day by default.

    A host that is detached, only enrolled or in Ironic's maintenance never raises it.
  impact: |
    Nothing repairs, upgrades or deletes it, and its status may be stale.
  diagnosis: |
    A `clusterctl move` that did not finish leaves its clusters paused. For the subject's state:

    ```sh
    stagewatch explain --server STAGEWATCH_URL NAME
    ```
  mitigation: *unpause
CertificatesExpiring:
  meaning: |
    The first certificates of a cluster's control plane expire within `alerts.certificate_warning`, 30 days by default.

    While the cluster has another alert, that one stands in its place.
  impact: |
    None yet. When they expire, the API refuses every client, and Cluster API can no longer repair the cluster.
  diagnosis: |
    The date is the earliest `status.certificatesExpiryDate` of the control plane's Machines.
  mitigation: |
    1. Upgrade the cluster, or roll its control plane. Each new Machine gets new certificates.
    2. To renew them in time from now on, set `certificatesExpiryDays` in the KubeadmControlPlane: under `spec.rollout.before`
       in `v1beta2`, and `spec.rolloutBefore` in `v1beta1`.
FaultWidespread:
  meaning: |
    Subjects of several projects failed alike within minutes, so something that they share is at fault.

    Their own alerts come in the same notification. It lasts while two or more of them are in trouble. Where a subject's
    project is not known, its namespace counts as one.
  impact: |
    The summary says what is lost. More subjects may follow.
  diagnosis: |
    The description says what they have in common: a zone, a hypervisor, an image, or only the site. For all incidents:

    ```sh
    stagewatch explain --server STAGEWATCH_URL
    ```
  mitigation: |
    1. Repair what they share, or undo the change. Where they share only the site, look at its network first.
    2. A subject that is left then has its own steps.
ProvisioningLongStuck:
  meaning: |
    A subject has made no progress for longer than `alerts.long_stuck_after`, a week by default.

    This alert has replaced its own, so that old wrecks do not hide new incidents.
  impact: |
    Probably nobody is waiting for it. It may hold quota and addresses, and its controller goes on retrying.
  diagnosis: |
    See its cause, and what would fix it:

    ```sh
    stagewatch explain NAME
    ```
  mitigation: |
    1. Fix it, or ask its owner whether it is still wanted.
    2. To keep it and hear no more, add it to `ignore` in the configuration, or annotate it with `stagewatch.io/ignore-until`.
CloudFaultWidespread:
  meaning: |
    Several projects met the same cloud error within minutes, so the cloud is at fault rather than each tenant.

    Their own alerts come in the same notification, and go to the operator. It lasts while two or more of the subjects
    still have the error. Where a subject's project is not known, its namespace counts as one.
  impact: |
    Every tenant who makes, scales or repairs something may meet the same error.
  diagnosis: |
    1. Read the error of one of the subjects:

       ```sh
       stagewatch explain NAME
       ```

    2. Try the same service yourself. `credentials_invalid` everywhere is Keystone or its directory, `cloud_tls_untrusted`
       is a renewed certificate, and `image_not_found` or `flavor_not_found` is something that was removed.

       ```sh
       openstack token issue -c expires && openstack catalog list
       ```
  mitigation: |
    1. Fix the service, or undo the change.
    2. Wait: controllers retry up to 17 minutes apart. A subject that is left then gets its own alert, with its own steps.
ControllerUnavailable:
  meaning: |
    An installed controller has no available replica.

    It fires whether or not anything is stuck yet, and mutes the alerts of the subjects that wait for it.
  impact: |
    Nothing that it drives is made, changed, repaired or deleted. The status of those objects is stale and may look
    healthy. If it serves a webhook, writes to them fail.
  diagnosis: |
    The labels `controller` and `controller_namespace` name its Deployment.

    ```sh
    kubectl -n CONTROLLER_NAMESPACE get deployments,pods -o wide
    kubectl -n CONTROLLER_NAMESPACE logs deployment/CONTROLLER --tail=50
    kubectl -n CONTROLLER_NAMESPACE get events --sort-by=.lastTimestamp
    ```

    The DEBUG lines of `azimuth-caas-operator` hold extra vars, so pipe its log through
    `awk '/^\[20/ { shown = !/\[DEBUG/ } shown'`.
  mitigation: |
    Repair what those show: an image that cannot be pulled, too little memory, a missing CRD, or a Deployment that was
    scaled to zero. Provisioning then goes on by itself.
QuotaUsedUp:
  meaning: |
    A project has no headroom left in one quota.

    Quotas that are unlimited or zero never raise it. It is muted while a subject of the project has an alert about quota.
  impact: |
    The next request for that resource fails, be it for a new cluster, a scale-up, an upgrade or a repair.
  diagnosis: &usage |
    The labels name the project, the service and the resource.

    ```sh
    openstack quota show --usage PROJECT_ID 2>/dev/null || openstack quota show PROJECT_ID
    ```

    Octavia's quotas are shown by `openstack loadbalancer quota show PROJECT_ID`.
  mitigation: &raise |
    1. Look for what was left behind: servers and volumes in ERROR, floating IPs and ports that are attached to nothing.
    2. If the project needs it all, raise the quota with `openstack quota set`.
QuotaNearlyUsed:
  meaning: |
    A project has used most of one quota: `alerts.quota_warning_ratio`, 90% by default.
  impact: |
    None yet. A large request may not fit.
  diagnosis: *usage
  mitigation: *raise
QuotaShortfall:
  meaning: |
    A subject that is under way has more left to create than its project's quota allows.

    It has not failed yet. When it does, the alert for its cause takes over.
  impact: |
    It will stop part of the way. A server that is refused is not tried again, so fixing it now saves deleting Machines later.
  diagnosis: &need |
    The alert's value is the amount that is lacking. For all that the subject needs, beside the limits and the usage:

    ```sh
    stagewatch explain NAME
    ```
  mitigation: |
    Raise the quota by the shortfall or more, free that much, or ask the owner for fewer or smaller nodes.
NoRoomToUpgrade:
  meaning: |
    A ready cluster's project has no room for one more of its largest Machine.
  impact: |
    None now. A rolling upgrade makes a new Machine before it removes an old one, so the next upgrade will stick, and a
    repair may.
  diagnosis: *need
  mitigation: |
    Before the next upgrade, raise the quota by the amount that is lacking, or free that much.
StagewatchSourceDown:
  meaning: |
    stagewatch cannot read one of its sources, or has had no answer from it for a long time.

    All the services of one cloud are one alert, and so is all that is read through one Kubernetes API.
  impact: |
    Incidents that rest on it neither start nor end. If it gives only evidence, such as a log, causes may be `unknown`.
  diagnosis: |
    The status page gives the reason, and so do stagewatch's log and this:

    ```sh
    stagewatch doctor --server STAGEWATCH_URL
    ```
  mitigation: |
    Grant the permission, renew the credential or fix the service that the reason names. stagewatch tries again by itself.
    A source that you do not want can be switched off in the configuration.
StagewatchReplicaBlind:
  meaning: |
    One replica of stagewatch cannot list subjects, while another can.
  impact: |
    None now, as the alerts go by the other replicas. Its status page is stale, and it is no stand-in if they fail.
  diagnosis: |
    The label `instance` names it. Its log and its page `/sources` give the reason.
  mitigation: |
    Fix its route or its credentials, or restart it.
ObjectiveMissed:
  meaning: |
    More creates were late, failed or were abandoned than `history.objective` allows, and more than chance explains.
  impact: |
    Nothing need be broken now. Tenants have waited longer for their clusters than the site promises.
  diagnosis: |
    1. See which causes cost the most hours, and which stages are the slowest.

       ```sh
       stagewatch report --since 7d --server STAGEWATCH_URL
       ```
    2. Open the status page's History to see each incident with its error.
  mitigation: |
    Fix the cause at the top of the report. The alert ends when enough of the misses have left the objective's window.
    If the misses are tenants' own faults, set `history.objective.exclude_tenant_faults: true`.
StagewatchOutdated:
  meaning: |
    stagewatch reports subjects in trouble, but not the series from which these rules make alerts.
  impact: |
    No alert about a subject fires.
  diagnosis: |
    Either it is older than the rules, or a relabelling drops `stagewatch_alert_priority`.

    ```sh
    stagewatch doctor --prometheus PROMETHEUS_URL
    ```
  mitigation: |
    Upgrade stagewatch, or keep the series whose names begin with `stagewatch_alert_`.
StagewatchAbsent:
  meaning: |
    Prometheus has no stagewatch that it can scrape.
  impact: |
    No new failure is reported. Alerts that were open are held for `alerts.hold`, six hours by default, and then end
    as `unseen`. This alert stays for `alerts.forget_after`, so silence it for a site that is gone for good.
  diagnosis: |
    1. Ask it. It answers 503 for up to two minutes after a start, while its sources load.

       ```sh
       curl -i STAGEWATCH_URL/readyz
       ```

    2. If it answers, find its target on Prometheus's page of targets. Its labels must match `alerts.selector`.
  mitigation: |
    Start it again after reading its log, or fix the scrape configuration. It listens on loopback unless it is given
    `--web.listen-address`.
