# The alerts that are not those of one cause. `faulty` begins at minute 1, and the alert fires `wait` minutes later.
# `healthy` is as near to that as is still quiet. In both, QUOTA and SUBJECT stand for the labels in others.rs.
ControllerUnavailable:
  wait: 3
  healthy: controller_up{controller="capo",controller_namespace="capo-system",platform="capi",scope="controller/capo"} 1
  faulty: controller_up{controller="capo",controller_namespace="capo-system",platform="capi",scope="controller/capo"} 0
  labels: severity=critical owner=operator platform=capi cause=controller_down scope=controller/capo controller=capo controller_namespace=capo-system
  summary: "Nothing that capo drives is made or repaired: the controller is down"
  description: capo has no available replica, so nothing that it drives can be made, changed, repaired or deleted, and the status of those objects is stale.
  next_steps: |
    1. Look at the controller's pods
       kubectl -n capo-system get deployments,pods -o wide
    2. Read why it stopped
       kubectl -n capo-system logs deployment/capo --tail=200 | awk 'BEGIN { shown = 1 } /^\[20/ { shown = !/\[DEBUG/ } shown' | tail -n 50
    3. Look for failed pulls, probes and scheduling
       kubectl -n capo-system get events --sort-by=.lastTimestamp
    4. Repair the controller or scale it up. Provisioning then goes on by itself
  dashboard: stagewatch-health
  page: sources

StagewatchSourceDown:
  wait: 10
  healthy: |
    source_up{source="openstack/lab/keystone"} 1
    source_up{source="openstack/lab/nova"} 1
    source_up{source="openstack/other/nova"} 1
  faulty: |
    source_up{source="openstack/lab/keystone"} 0
    source_up{source="openstack/lab/nova"} 0
    source_up{source="openstack/other/nova"} 1
  labels: severity=warning owner=operator platform=stagewatch cause=source_down scope=source/openstack/lab upstream=openstack/lab job=stagewatch
  summary: stagewatch cannot read openstack/lab
  description: openstack/lab is down, or its data is stale, in 2 of its services. Open incidents stand as they were, and new ones may be missed.
  next_steps: |
    1. Read why. The reason names the permission, credential or address at fault
       stagewatch doctor --server http://localhost:19473
    2. Fix that. stagewatch tries again by itself
  dashboard: stagewatch-health
  page: sources

QuotaNearlyUsed:
  wait: 15
  healthy: |
    quota_limit{QUOTA} 100
    quota_headroom{QUOTA} 11
  faulty: |
    quota_limit{QUOTA} 100
    quota_headroom{QUOTA} 10
  labels: severity=info owner=operator platform=openstack cause=quota_nearly_used scope=project/p-1 QUOTA
  summary: The project physics has nearly used up its nova quota for ram
  description: "The project physics on lab uses 90% of its nova quota for ram. What needs more will fail: a new cluster, a scale-up, an upgrade or a repair."
  next_steps: &raise |
    1. See all of the project's limits
       openstack quota show p-1
    2. Raise the quota, or ask the project to delete what it no longer needs
  dashboard: stagewatch-quota?var-project_id=p-1
  page: quotas?q=p-1

QuotaUsedUp:
  wait: 15
  healthy: |
    quota_limit{QUOTA} +Inf
    quota_headroom{QUOTA} +Inf
    quota_limit{resource="forbidden"} 0
    quota_headroom{resource="forbidden"} -1
  faulty: |
    quota_limit{QUOTA} 100
    quota_headroom{QUOTA} 0
  labels: severity=warning owner=operator platform=openstack cause=quota_used_up scope=project/p-1 QUOTA
  summary: The project physics has used up its nova quota for ram
  description: "The project physics on lab uses 100% of its nova quota for ram. What needs more will fail: a new cluster, a scale-up, an upgrade or a repair."
  next_steps: *raise
  dashboard: stagewatch-quota?var-project_id=p-1
  page: quotas?q=p-1

QuotaShortfall:
  wait: 5
  healthy: quota_limit{QUOTA} 4096000
  faulty: quota_shortfall{SUBJECT,QUOTA} 2048000
  labels: severity=warning owner=operator cause=quota_shortfall scope=project/p-1 SUBJECT QUOTA
  summary: "team/a will not fit in its quota: short of ram by 2048000"
  description: team/a (capi) will not fit in its quota. It needs 2048000 more than is left of the nova quota for ram in the project physics.
  next_steps: |
    1. See all that it needs beside the project's quotas
       stagewatch explain --server http://localhost:19473 team/a
    2. See all of the project's limits
       openstack quota show p-1
    3. Raise the quota for ram by 2048000 or more, or free that much
  dashboard: stagewatch-subject?var-platform=capi&var-subject_namespace=team&var-subject=a
  page: subjects/capi/team/a

NoRoomToUpgrade:
  wait: 15
  healthy: quota_limit{QUOTA} 8192
  faulty: upgrade_shortfall{SUBJECT,subject_id="id-1",QUOTA} 512
  labels: severity=info owner=operator cause=no_room_to_upgrade scope=project/p-1 subject_id=id-1 SUBJECT QUOTA
  summary: "team/a has no room for an upgrade or a repair: short of ram by 512"
  description: team/a (capi) has no room for an upgrade or a repair. It needs 512 more than is left of the nova quota for ram in the project physics.
  next_steps: |
    1. See all that it needs beside the project's quotas
       stagewatch explain --server http://localhost:19473 id-1
    2. See all of the project's limits
       openstack quota show p-1
    3. Raise the quota for ram by 512 or more, or free that much
  dashboard: stagewatch-subject?var-platform=capi&var-subject_namespace=team&var-subject=a&var-subject_id=id-1
  page: subjects/capi/team/id-1

ObjectiveMissed:
  wait: 15
  healthy: |
    objective_creates{platform="capi",result="missed"} 2
    objective_missed{platform="capi"} 0
  faulty: |
    objective_creates{platform="capi",result="missed"} 4
    objective_missed{platform="capi"} 1
  labels: severity=warning owner=operator platform=capi cause=objective_missed scope=objective/capi
  summary: Too many capi creates are late or fail
  description: 4 creates in the objective's window were not ready in time, which is more than chance explains.
  next_steps: |
    1. See which causes and stages took the time
       stagewatch report --since 7d --server http://localhost:19473
  dashboard: stagewatch-history
  page: history
