# Written by `stagewatch generate`. Change the configuration or the catalogue, not this file.
groups:
- name: stagewatch
  interval: 30s
  rules:
  - record: stagewatch:pack:info
    expr: vector(1)
    labels: {grafana_url: http://localhost:3000, runbook_suffix: "", runbook_url: http://localhost:19473/runbooks, selector: job=~".*stagewatch.*", site_label: cluster, stagewatch_url: http://localhost:19473, version: "0.1.0"}
  - record: stagewatch:replica:sighted
    expr: group by (cluster, job, instance) (up{job=~".*stagewatch.*"} == 1 unless on (cluster, job, instance) stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+/(magnum|keystone)"} == 0)
  - record: stagewatch:replica:overruled
    expr: group by (cluster, job, instance) (stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+/(magnum|keystone)"} == 0) and on (cluster, job) stagewatch:replica:sighted
  - record: stagewatch:alert:offered
    expr: topk by (cluster, platform, subject_namespace, subject, subject_id) (1, max by (job, cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, scope, incident, incident_severity, severity, owner, impact, project_id, project_name) (stagewatch_alert_priority{job=~".*stagewatch.*"} unless on (cluster, job, instance) stagewatch:replica:overruled))
  - record: stagewatch:alert:open
    expr: |-
      (
        (stagewatch:alert:open{incident_severity!=""} and on (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, impact, severity) stagewatch:alert:offered and on (cluster, cause, incident) count by (cluster, cause, incident) (stagewatch:alert:open{incident!=""}) >= 2)
        or on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:offered{incident_severity!=""}
        or on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch:alert:open{incident!="", incident_severity=""} and on (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, impact, severity) stagewatch:alert:offered)
        or on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch:alert:open{incident="", project_name!=""} and on (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, impact, severity) stagewatch:alert:offered{project_name=""})
        or on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:offered
      ) * 0 + time()
      or on (cluster, platform, subject_namespace, subject, subject_id) (
        stagewatch:alert:open > time() - 21600
        unless on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch_subject_state{job=~".*stagewatch.*", state="unknown"} == 0 unless on (cluster, job, instance) stagewatch:replica:overruled)
        unless on (cluster, job) stagewatch:replica:sighted
      )
  - record: stagewatch:alert:closing
    expr: last_over_time(stagewatch:alert:open[75s]) unless stagewatch:alert:open
  - record: stagewatch:alert:ended
    expr: |-
      (stagewatch:alert:ended and ignoring (ended) stagewatch:alert:closing)
      or ignoring (ended) label_replace(stagewatch:alert:closing and on (cluster, platform, subject_namespace, subject, subject_id, stage, cause, impact) stagewatch:alert:open{incident!=""}, "ended", "merged", "", "")
      or ignoring (ended) label_replace(stagewatch:alert:closing{stage="deletion"} and on (cluster, job) stagewatch:replica:sighted unless on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch_alert_ending_info{job=~".*stagewatch.*", ended!="deleted"} or stagewatch:alert:open), "ended", "recovered", "", "")
      or ignoring (ended) stagewatch:alert:closing * on (cluster, platform, subject_namespace, subject, subject_id) group_left (ended) topk by (cluster, platform, subject_namespace, subject, subject_id) (1, (stagewatch_alert_ending_info{job=~".*stagewatch.*"} unless on (cluster, job, instance) stagewatch:replica:overruled))
      or ignoring (ended) label_replace(stagewatch:alert:closing and on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:open{impact!=""}, "ended", "changed", "", "")
      or ignoring (ended) label_replace(stagewatch:alert:closing and on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch_subject_state{job=~".*stagewatch.*", state="unknown"} == 0 unless on (cluster, job, instance) stagewatch:replica:overruled), "ended", "recovered", "", "")
      or ignoring (ended) label_replace(stagewatch:alert:closing and on (cluster, job) stagewatch:replica:sighted, "ended", "deleted", "", "")
      or ignoring (ended) label_replace(stagewatch:alert:closing, "ended", "unseen", "", "")
  - record: stagewatch:alert
    expr: |-
      (group without (job) (stagewatch:alert:open) * time()) * on (cluster, platform, subject_namespace, subject, subject_id, alertname, cause) group_left (summary, description, next_steps, ignore, status_path, dashboard_path) topk by (cluster, platform, subject_namespace, subject, subject_id, alertname, cause) (1, (stagewatch_alert_text_info{job=~".*stagewatch.*"} unless on (cluster, job, instance) stagewatch:replica:overruled))
      or on (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, scope, incident, incident_severity, severity, owner, impact, project_id, project_name) (topk by (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, scope, incident, incident_severity, severity, owner, impact, project_id, project_name) (1, stagewatch:alert and on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch:alert:open < time() or stagewatch:alert:ended)) * 0 + time()) * on (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, scope, incident, incident_severity, severity, owner, impact, project_id, project_name) group_left (ended) topk by (cluster, platform, subject_namespace, subject, subject_id, alertname, stage, cause, scope, incident, incident_severity, severity, owner, impact, project_id, project_name) (1, group without (job) (stagewatch:alert:open < time() or stagewatch:alert:ended{ended!~"merged|changed"} or (stagewatch:alert:ended and on (cluster, platform, subject_namespace, subject, subject_id, stage, cause, scope, incident, incident_severity, severity, impact) ALERTS{alertstate="firing"})))
  - record: stagewatch:widespread:worded
    expr: |-
      (
        topk by (cluster, cause, incident) (1, max by (cluster, alertname, cause, scope, incident, severity, summary, description, next_steps) (stagewatch_widespread_projects{job=~".*stagewatch.*"} unless on (cluster, job, instance) stagewatch:replica:overruled))
        or on (cluster, cause, incident) topk by (cluster, cause, incident) (1, stagewatch:widespread:worded)
      )
      and on (cluster, cause, incident) count by (cluster, cause, incident) (stagewatch:alert{incident!=""}) >= 2
  - record: stagewatch:controller_down:seen
    expr: max by (cluster, controller, scope, controller_namespace, platform, job) (stagewatch_controller_up{job=~".*stagewatch.*"}) == 0
  - record: stagewatch:controller_down:open
    expr: |-
      stagewatch:controller_down:seen
      or (
        (stagewatch:controller_down:open and last_over_time(stagewatch:controller_down:seen[30d]))
        and on (cluster, scope) ALERTS{alertname="ControllerUnavailable", alertstate="firing"}
        unless on (cluster, job) (up{job=~".*stagewatch.*"} == 1 unless on (cluster, job, instance) stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|controllers"} == 0)
        unless on (cluster, job, scope) stagewatch_controller_up{job=~".*stagewatch.*"}
      )
  - record: stagewatch:controller_down:held
    expr: last_over_time(stagewatch:controller_down:open[75s])
  - alert: CloudFaultWidespread
    expr: topk without (summary, description, next_steps) (1, stagewatch:widespread:worded{alertname="CloudFaultWidespread"})
    for: 30s
    labels: {description: "", next_steps: "", origin: stagewatch, owner: operator, platform: openstack, summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-fleet{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/CloudFaultWidespread
      status_url: http://localhost:19473/?q={{$labels.cause}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: FaultWidespread
    expr: topk without (summary, description, next_steps) (1, stagewatch:widespread:worded{alertname="FaultWidespread"})
    for: 30s
    labels: {description: "", next_steps: "", origin: stagewatch, owner: operator, summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-fleet{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/FaultWidespread
      status_url: http://localhost:19473/?q={{$labels.cause}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: SubjectDegraded
    expr: stagewatch:alert{alertname="SubjectDegraded"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/Provisioning{{$labels.cause | reReplaceAll "^unknown$" "stuck" | reReplaceAll "_" " " | title | reReplaceAll " " ""}}
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ControllerUnavailable
    expr: |-
      max without (job) (stagewatch:controller_down:held) + on (cluster, scope) group_left () count by (cluster, scope) (stagewatch:alert:open{scope=~"controller/.+"})
      or max without (job) (stagewatch:controller_down:held)
    for: 3m
    labels: {cause: controller_down, origin: stagewatch, owner: operator, severity: critical}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-health{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: |-
        {{ $labels.controller }} has no available replica, so nothing that it drives can be made, changed, repaired or deleted, and the status of those objects is stale.{{ if ge $value 1.0 }} Subjects that are overdue because of it: {{ $value }}.{{ end }}
        First steps:
        1. Look at the controller's pods
           kubectl -n {{ $labels.controller_namespace }} get deployments,pods -o wide
        2. Read why it stopped
           kubectl -n {{ $labels.controller_namespace }} logs deployment/{{ $labels.controller }} --tail=200 | awk 'BEGIN { shown = 1 } /^\[20/ { shown = !/\[DEBUG/ } shown' | tail -n 50
      next_steps: |
        1. Look at the controller's pods
           kubectl -n {{ $labels.controller_namespace }} get deployments,pods -o wide
        2. Read why it stopped
           kubectl -n {{ $labels.controller_namespace }} logs deployment/{{ $labels.controller }} --tail=200 | awk 'BEGIN { shown = 1 } /^\[20/ { shown = !/\[DEBUG/ } shown' | tail -n 50
        3. Look for failed pulls, probes and scheduling
           kubectl -n {{ $labels.controller_namespace }} get events --sort-by=.lastTimestamp
        4. Repair the controller or scale it up. Provisioning then goes on by itself
      runbook_url: http://localhost:19473/runbooks/ControllerUnavailable
      status_url: http://localhost:19473/sources
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}Nothing that {{ $labels.controller }} drives is made or repaired: the controller is down"
- name: stagewatch-sight
  interval: 30s
  rules:
  - record: stagewatch:source_down:seen
    expr: |-
      max by (cluster, job, source) (stagewatch_source_up{job=~".*stagewatch.*"}) == 0
      or time() - max by (cluster, job, source) (stagewatch_source_last_success_timestamp_seconds{job=~".*stagewatch.*", source!="files"}) > 900
  - record: stagewatch:source_down:open
    expr: |-
      stagewatch:source_down:seen
      or (
        (stagewatch:source_down:open and last_over_time(stagewatch:source_down:seen[6h]))
        unless on (cluster, job) up{job=~".*stagewatch.*"} == 1
      )
  - record: stagewatch:source_down:held
    expr: last_over_time(stagewatch:source_down:open[75s])
  - record: stagewatch:job:known
    expr: |-
      max by (cluster, job) (timestamp(up{job=~".*stagewatch.*"}))
      or last_over_time(stagewatch:job:known[6h]) > time() - 2592000
  - alert: StagewatchSourceDown
    expr: count by (cluster, job, upstream) (label_replace(label_replace(stagewatch:source_down:held unless (stagewatch:source_down:held{source=~"kubernetes_.+|controllers|controller_logs|workload_clusters|cluster_credentials"} and on (cluster, job) stagewatch:source_down:held{source="kubernetes"}) unless (stagewatch:source_down:held{source=~"sunbeam/.+"} and on (cluster, job) stagewatch_subject_state{job=~".*stagewatch.*", platform="sunbeam", state="degraded"} == 1), "upstream", "$1", "source", "(.+)"), "upstream", "$1", "source", "(openstack/.+)/.+"))
    for: 10m
    labels: {cause: source_down, origin: stagewatch, owner: operator, platform: stagewatch, scope: "source/{{ $labels.upstream }}", severity: warning}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-health{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: |-
        {{ $labels.upstream }} is down, or its data is stale{{ if gt $value 1.0 }}, in {{ $value }} of its services{{ end }}. Open incidents stand as they were, and new ones may be missed.
        First steps:
        1. Read why. The reason names the permission, credential or address at fault
           stagewatch doctor --server http://localhost:19473
        2. Fix that. stagewatch tries again by itself
      next_steps: |
        1. Read why. The reason names the permission, credential or address at fault
           stagewatch doctor --server http://localhost:19473
        2. Fix that. stagewatch tries again by itself
      runbook_url: http://localhost:19473/runbooks/StagewatchSourceDown
      status_url: http://localhost:19473/sources
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}stagewatch cannot read {{ $labels.upstream }}"
  - alert: StagewatchReplicaBlind
    expr: count by (cluster, job, instance) (stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+/(magnum|keystone)"} == 0 and on (cluster, job, source) stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+/(magnum|keystone)"} == 1)
    for: 10m
    labels: {cause: replica_blind, origin: stagewatch, owner: operator, platform: stagewatch, scope: stagewatch, severity: warning}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-health{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: |-
        {{ $labels.instance }} cannot list subjects, so its verdicts are stale, and the alerts go by the other replicas.
        First steps:
        1. Read why in its log, or on its own page of sources
        2. Fix its route or its credentials, or restart it
      next_steps: |
        1. Read why in its log, or on its own page of sources
        2. Fix its route or its credentials, or restart it
      runbook_url: http://localhost:19473/runbooks/StagewatchReplicaBlind
      status_url: http://localhost:19473/sources
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}The replica {{ $labels.instance }} of stagewatch cannot read what the others can"
  - alert: StagewatchOutdated
    expr: count by (cluster, job) (stagewatch_cause_info{job=~".*stagewatch.*"}) unless on (cluster, job) count by (cluster, job) (stagewatch_alert_priority{job=~".*stagewatch.*"})
    for: 10m
    labels: {cause: exporter_outdated, origin: stagewatch, owner: operator, platform: stagewatch, scope: stagewatch, severity: critical}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-health{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: |-
        The job {{ $labels.job }} reports {{ $value }} subjects in trouble, and none of the series from which these rules make alerts.
        First steps:
        1. Upgrade stagewatch to the version of the rules, and check that no relabelling drops stagewatch_alert_priority
      next_steps: |
        1. Upgrade stagewatch to the version of the rules, and check that no relabelling drops stagewatch_alert_priority
      runbook_url: http://localhost:19473/runbooks/StagewatchOutdated
      status_url: http://localhost:19473/sources
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}Subjects are in trouble and raise no alert: stagewatch is older than its rules"
  - alert: StagewatchAbsent
    expr: |-
      (stagewatch:job:known > time() - 21600 unless on (cluster, job) up{job=~".*stagewatch.*"} == 1)
      or (stagewatch:job:known unless on (cluster) up{job=~".*stagewatch.*"} == 1)
      or (absent(up{job=~".*stagewatch.*"}) unless on () stagewatch:job:known)
    for: 10m
    labels: {cause: exporter_absent, origin: stagewatch, owner: operator, platform: stagewatch, scope: stagewatch, severity: critical}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-health{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: |-
        No stagewatch{{ with $labels.job }} of the job {{ . }}{{ end }} answers, so no new failure will be reported. Open alerts are held for 6h.
        First steps:
        1. See whether it runs and has loaded its sources
           curl -i http://localhost:19473/readyz
        2. If it does not, read its log. If it does, look at its target on Prometheus's page of targets
      next_steps: |
        1. See whether it runs and has loaded its sources
           curl -i http://localhost:19473/readyz
        2. If it does not, read its log. If it does, look at its target on Prometheus's page of targets
      runbook_url: http://localhost:19473/runbooks/StagewatchAbsent
      status_url: http://localhost:19473/sources
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}No failure is reported: Prometheus cannot scrape stagewatch"
- name: stagewatch-quotas
  interval: 30s
  rules:
  - record: stagewatch:quota_ratio:seen
    expr: max by (cluster, cloud, cloud_region, project_id, project_name, openstack_service, resource) ((stagewatch_quota_limit{job=~".*stagewatch.*"} - stagewatch_quota_headroom{job=~".*stagewatch.*"}) / (stagewatch_quota_limit{job=~".*stagewatch.*"} > 0) >= 0.9)
  - record: stagewatch:quota_ratio:open
    expr: |-
      stagewatch:quota_ratio:seen
      or (
        (stagewatch:quota_ratio:open and last_over_time(stagewatch:quota_ratio:seen[6h]))
        unless on (cluster, cloud, openstack_service) label_replace(label_replace(stagewatch_source_up{job=~".*stagewatch.*", source=~"openstack/.+"} == 1, "cloud", "$1", "source", "openstack/(.+)/.+"), "openstack_service", "$1", "source", ".+/(.+)")
        unless on (cluster, cloud, cloud_region, project_id, project_name, openstack_service, resource) stagewatch_quota_limit{job=~".*stagewatch.*"}
        unless on (cluster) (stagewatch_source_up{job=~".*stagewatch.*", source="cluster_credentials"} == 1 unless on (cluster) stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+"} == 0)
      )
  - record: stagewatch:quota_ratio:held
    expr: last_over_time(stagewatch:quota_ratio:open[75s])
  - record: stagewatch:quota_ratio:once
    expr: |-
      (stagewatch:quota_ratio:held and stagewatch:quota_ratio:once)
      or on (cloud_region, project_id, openstack_service, resource) topk by (cloud_region, project_id, openstack_service, resource) (1, stagewatch:quota_ratio:held)
  - record: stagewatch:quota_shortfall:seen
    expr: max by (cluster, platform, subject_namespace, subject, subject_id, cloud, cloud_region, project_id, project_name, openstack_service, resource) (stagewatch_quota_shortfall{job=~".*stagewatch.*"})
  - record: stagewatch:quota_shortfall:open
    expr: |-
      stagewatch:quota_shortfall:seen
      or (
        (stagewatch:quota_shortfall:open and last_over_time(stagewatch:quota_shortfall:seen[6h]))
        unless on (cluster, cloud, openstack_service) label_replace(label_replace(stagewatch_source_up{job=~".*stagewatch.*", source=~"openstack/.+"} == 1, "cloud", "$1", "source", "openstack/(.+)/.+"), "openstack_service", "$1", "source", ".+/(.+)")
        unless on (cluster, cloud, cloud_region, project_id, project_name, openstack_service, resource) stagewatch_quota_limit{job=~".*stagewatch.*"}
        unless on (cluster) (stagewatch_source_up{job=~".*stagewatch.*", source="cluster_credentials"} == 1 unless on (cluster) stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+"} == 0)
      )
  - record: stagewatch:quota_shortfall:held
    expr: last_over_time(stagewatch:quota_shortfall:open[75s])
  - record: stagewatch:upgrade_shortfall:seen
    expr: max by (cluster, platform, subject_namespace, subject, subject_id, cloud, cloud_region, project_id, project_name, openstack_service, resource) (stagewatch_upgrade_shortfall{job=~".*stagewatch.*"})
  - record: stagewatch:upgrade_shortfall:open
    expr: |-
      stagewatch:upgrade_shortfall:seen
      or (
        (stagewatch:upgrade_shortfall:open and last_over_time(stagewatch:upgrade_shortfall:seen[6h]))
        unless on (cluster, cloud, openstack_service) label_replace(label_replace(stagewatch_source_up{job=~".*stagewatch.*", source=~"openstack/.+"} == 1, "cloud", "$1", "source", "openstack/(.+)/.+"), "openstack_service", "$1", "source", ".+/(.+)")
        unless on (cluster, cloud, cloud_region, project_id, project_name, openstack_service, resource) stagewatch_quota_limit{job=~".*stagewatch.*"}
        unless on (cluster) (stagewatch_source_up{job=~".*stagewatch.*", source="cluster_credentials"} == 1 unless on (cluster) stagewatch_source_up{job=~".*stagewatch.*", source=~"kubernetes|openstack/.+"} == 0)
      )
  - record: stagewatch:upgrade_shortfall:held
    expr: last_over_time(stagewatch:upgrade_shortfall:open[75s])
  - alert: QuotaUsedUp
    expr: stagewatch:quota_ratio:once >= 1
    for: 15m
    labels: {cause: quota_used_up, origin: stagewatch, owner: operator, platform: openstack, scope: "project/{{ $labels.project_id }}", severity: warning}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-quota?var-project_id={{ $labels.project_id | urlquery }}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: |-
        The project {{ or $labels.project_name $labels.project_id }} on {{ $labels.cloud }} uses {{ $value | humanizePercentage }} of its {{ $labels.openstack_service }} quota for {{ $labels.resource }}. What needs more will fail: a new cluster, a scale-up, an upgrade or a repair.
        First steps:
        1. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
        2. Raise the quota, or ask the project to delete what it no longer needs
      next_steps: |
        1. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
        2. Raise the quota, or ask the project to delete what it no longer needs
      runbook_url: http://localhost:19473/runbooks/QuotaUsedUp
      status_url: http://localhost:19473/quotas?q={{ $labels.project_id | urlquery }}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}The project {{ or $labels.project_name $labels.project_id }} has used up its {{ $labels.openstack_service }} quota for {{ $labels.resource }}"
  - alert: QuotaNearlyUsed
    expr: stagewatch:quota_ratio:once < 1
    for: 15m
    labels: {cause: quota_nearly_used, origin: stagewatch, owner: operator, platform: openstack, scope: "project/{{ $labels.project_id }}", severity: info}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-quota?var-project_id={{ $labels.project_id | urlquery }}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: |-
        The project {{ or $labels.project_name $labels.project_id }} on {{ $labels.cloud }} uses {{ $value | humanizePercentage }} of its {{ $labels.openstack_service }} quota for {{ $labels.resource }}. What needs more will fail: a new cluster, a scale-up, an upgrade or a repair.
        First steps:
        1. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
        2. Raise the quota, or ask the project to delete what it no longer needs
      next_steps: |
        1. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
        2. Raise the quota, or ask the project to delete what it no longer needs
      runbook_url: http://localhost:19473/runbooks/QuotaNearlyUsed
      status_url: http://localhost:19473/quotas?q={{ $labels.project_id | urlquery }}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}The project {{ or $labels.project_name $labels.project_id }} has nearly used up its {{ $labels.openstack_service }} quota for {{ $labels.resource }}"
  - alert: QuotaShortfall
    expr: |-
      (
        label_replace(stagewatch:quota_shortfall:held and on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:open{impact!=""}, "ended", "changed", "", "")
        or ignoring (ended) (stagewatch:quota_shortfall:held unless stagewatch:quota_shortfall:open) * on (cluster, platform, subject_namespace, subject, subject_id) group_left (ended) topk by (cluster, platform, subject_namespace, subject, subject_id) (1, (stagewatch_alert_ending_info{job=~".*stagewatch.*"} unless on (cluster, job, instance) stagewatch:replica:overruled))
        or ignoring (ended) label_replace((stagewatch:quota_shortfall:held unless stagewatch:quota_shortfall:open) unless on (cluster, platform, subject_namespace, subject, subject_id) stagewatch_subject_info{job=~".*stagewatch.*"}, "ended", "deleted", "", "")
        or ignoring (ended) stagewatch:quota_shortfall:held
      ) unless on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch:alert:open{impact!=""} and on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:open{impact!=""} offset 75s)
    for: 5m
    labels: {cause: quota_shortfall, ended: "", origin: stagewatch, owner: operator, scope: "project/{{ $labels.project_id }}", severity: warning}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-subject?var-platform={{ $labels.platform }}&var-subject_namespace={{ $labels.subject_namespace | urlquery }}&var-subject={{ $labels.subject | urlquery }}{{ with $labels.subject_id }}&var-subject_id={{ urlquery . }}{{ end }}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: |-
        {{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }} ({{ $labels.platform }}) will not fit in its quota. It needs {{ printf "%.0f" $value }} more than is left of the {{ $labels.openstack_service }} quota for {{ $labels.resource }} in the project {{ or $labels.project_name $labels.project_id }}.
        First steps:
        1. See all that it needs beside the project's quotas
           stagewatch explain --server http://localhost:19473 {{ with $labels.subject_id }}{{ . }}{{ else }}{{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }}{{ end }}
        2. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
      ended: "{{ $labels.ended }}"
      next_steps: |
        1. See all that it needs beside the project's quotas
           stagewatch explain --server http://localhost:19473 {{ with $labels.subject_id }}{{ . }}{{ else }}{{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }}{{ end }}
        2. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
        3. Raise the quota for {{ $labels.resource }} by {{ printf "%.0f" $value }} or more, or free that much
      runbook_url: http://localhost:19473/runbooks/QuotaShortfall
      status_url: http://localhost:19473/subjects/{{ $labels.platform }}/{{ or $labels.subject_namespace "-" | urlquery }}/{{ or $labels.subject_id $labels.subject | urlquery }}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }} will not fit in its quota: short of {{ $labels.resource }} by {{ printf \"%.0f\" $value }}"
  - alert: NoRoomToUpgrade
    expr: |-
      (
        label_replace(stagewatch:upgrade_shortfall:held and on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:open{impact!=""}, "ended", "changed", "", "")
        or ignoring (ended) (stagewatch:upgrade_shortfall:held unless stagewatch:upgrade_shortfall:open) * on (cluster, platform, subject_namespace, subject, subject_id) group_left (ended) topk by (cluster, platform, subject_namespace, subject, subject_id) (1, (stagewatch_alert_ending_info{job=~".*stagewatch.*"} unless on (cluster, job, instance) stagewatch:replica:overruled))
        or ignoring (ended) label_replace((stagewatch:upgrade_shortfall:held unless stagewatch:upgrade_shortfall:open) unless on (cluster, platform, subject_namespace, subject, subject_id) stagewatch_subject_info{job=~".*stagewatch.*"}, "ended", "deleted", "", "")
        or ignoring (ended) stagewatch:upgrade_shortfall:held
      ) unless on (cluster, platform, subject_namespace, subject, subject_id) (stagewatch:alert:open{impact!=""} and on (cluster, platform, subject_namespace, subject, subject_id) stagewatch:alert:open{impact!=""} offset 75s)
    for: 15m
    labels: {cause: no_room_to_upgrade, ended: "", origin: stagewatch, owner: operator, scope: "project/{{ $labels.project_id }}", severity: info}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-subject?var-platform={{ $labels.platform }}&var-subject_namespace={{ $labels.subject_namespace | urlquery }}&var-subject={{ $labels.subject | urlquery }}{{ with $labels.subject_id }}&var-subject_id={{ urlquery . }}{{ end }}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: |-
        {{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }} ({{ $labels.platform }}) has no room for an upgrade or a repair. It needs {{ printf "%.0f" $value }} more than is left of the {{ $labels.openstack_service }} quota for {{ $labels.resource }} in the project {{ or $labels.project_name $labels.project_id }}.
        First steps:
        1. See all that it needs beside the project's quotas
           stagewatch explain --server http://localhost:19473 {{ with $labels.subject_id }}{{ . }}{{ else }}{{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }}{{ end }}
        2. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
      ended: "{{ $labels.ended }}"
      next_steps: |
        1. See all that it needs beside the project's quotas
           stagewatch explain --server http://localhost:19473 {{ with $labels.subject_id }}{{ . }}{{ else }}{{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }}{{ end }}
        2. See all of the project's limits
           openstack {{ if eq $labels.openstack_service "octavia" }}loadbalancer quota show{{ else if eq $labels.openstack_service "magnum" }}coe quotas show --resource Cluster --project-id{{ else }}quota show{{ end }} {{ $labels.project_id }}
        3. Raise the quota for {{ $labels.resource }} by {{ printf "%.0f" $value }} or more, or free that much
      runbook_url: http://localhost:19473/runbooks/NoRoomToUpgrade
      status_url: http://localhost:19473/subjects/{{ $labels.platform }}/{{ or $labels.subject_namespace "-" | urlquery }}/{{ or $labels.subject_id $labels.subject | urlquery }}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{ with $labels.subject_namespace }}{{ . }}/{{ end }}{{ $labels.subject }} has no room for an upgrade or a repair: short of {{ $labels.resource }} by {{ printf \"%.0f\" $value }}"
- name: stagewatch-objectives
  interval: 30s
  rules:
  - record: stagewatch:operation_success:ratio_7d
    expr: sum by (cluster, platform, operation) (increase(stagewatch_operations_total{job=~".*stagewatch.*", outcome="succeeded"}[7d])) / (sum by (cluster, platform, operation) (increase(stagewatch_operations_total{job=~".*stagewatch.*"}[7d])) > 0)
  - record: stagewatch:time_to_ready_seconds:p50_7d
    expr: histogram_quantile(0.5, sum by (cluster, platform, le) (increase(stagewatch_operation_duration_seconds_bucket{job=~".*stagewatch.*", operation="create"}[7d]))) >= 0
  - record: stagewatch:time_to_ready_seconds:p95_7d
    expr: histogram_quantile(0.95, sum by (cluster, platform, le) (increase(stagewatch_operation_duration_seconds_bucket{job=~".*stagewatch.*", operation="create"}[7d]))) >= 0
  - alert: ObjectiveMissed
    expr: |-
      max by (cluster, platform) (last_over_time(stagewatch_objective_creates{job=~".*stagewatch.*", result="missed"}[15m]))
      and max by (cluster, platform) (last_over_time(stagewatch_objective_missed{job=~".*stagewatch.*"}[15m])) == 1
    for: 15m
    labels: {cause: objective_missed, origin: stagewatch, owner: operator, scope: "objective/{{ $labels.platform }}", severity: warning}
    annotations:
      dashboard_url: http://localhost:3000/d/stagewatch-history{{with or $labels.cluster $externalLabels.cluster}}?var-site={{urlquery .}}{{end}}
      description: |-
        {{ $value }} creates in the objective's window were not ready in time, which is more than chance explains.
        First steps:
        1. See which causes and stages took the time
           stagewatch report --since 7d --server http://localhost:19473
      next_steps: |
        1. See which causes and stages took the time
           stagewatch report --since 7d --server http://localhost:19473
      runbook_url: http://localhost:19473/runbooks/ObjectiveMissed
      status_url: http://localhost:19473/history
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}Too many {{ $labels.platform }} creates are late or fail"
- name: stagewatch-subjects-1
  interval: 30s
  rules:
  - alert: ProvisioningControllerPanics
    expr: stagewatch:alert{alertname="ProvisioningControllerPanics"} > time() - 105
    for: 210s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningControllerPanics
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCrdMissing
    expr: stagewatch:alert{alertname="ProvisioningCrdMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCrdMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningControllerDown
    expr: stagewatch:alert{alertname="ProvisioningControllerDown"} > time() - 105
    for: 210s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningControllerDown
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningSpecRejected
    expr: stagewatch:alert{alertname="ProvisioningSpecRejected"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningSpecRejected
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningUpgradeBlocked
    expr: stagewatch:alert{alertname="ProvisioningUpgradeBlocked"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningUpgradeBlocked
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningQuotaExceeded
    expr: stagewatch:alert{alertname="ProvisioningQuotaExceeded"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningQuotaExceeded
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCloudTlsUntrusted
    expr: stagewatch:alert{alertname="ProvisioningCloudTlsUntrusted"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCloudTlsUntrusted
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCloudUnreachable
    expr: stagewatch:alert{alertname="ProvisioningCloudUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCloudUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCloudServiceMissing
    expr: stagewatch:alert{alertname="ProvisioningCloudServiceMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCloudServiceMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCredentialsInvalid
    expr: stagewatch:alert{alertname="ProvisioningCredentialsInvalid"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCredentialsInvalid
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningPermissionDenied
    expr: stagewatch:alert{alertname="ProvisioningPermissionDenied"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningPermissionDenied
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningExternalNetworkUnreachable
    expr: stagewatch:alert{alertname="ProvisioningExternalNetworkUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningExternalNetworkUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAddressPoolExhausted
    expr: stagewatch:alert{alertname="ProvisioningAddressPoolExhausted"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAddressPoolExhausted
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningFlavorNotFound
    expr: stagewatch:alert{alertname="ProvisioningFlavorNotFound"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningFlavorNotFound
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningImageNotFound
    expr: stagewatch:alert{alertname="ProvisioningImageNotFound"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningImageNotFound
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningNetworkAmbiguous
    expr: stagewatch:alert{alertname="ProvisioningNetworkAmbiguous"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningNetworkAmbiguous
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningNetworkNotFound
    expr: stagewatch:alert{alertname="ProvisioningNetworkNotFound"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningNetworkNotFound
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningKeypairNotFound
    expr: stagewatch:alert{alertname="ProvisioningKeypairNotFound"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningKeypairNotFound
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAvailabilityZoneInvalid
    expr: stagewatch:alert{alertname="ProvisioningAvailabilityZoneInvalid"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAvailabilityZoneInvalid
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningNoValidHost
    expr: stagewatch:alert{alertname="ProvisioningNoValidHost"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningNoValidHost
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
- name: stagewatch-subjects-2
  interval: 30s
  rules:
  - alert: ProvisioningLoadbalancerNotActive
    expr: stagewatch:alert{alertname="ProvisioningLoadbalancerNotActive"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningLoadbalancerNotActive
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningServerMissing
    expr: stagewatch:alert{alertname="ProvisioningServerMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningServerMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningServerError
    expr: stagewatch:alert{alertname="ProvisioningServerError"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningServerError
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCloudRequestRefused
    expr: stagewatch:alert{alertname="ProvisioningCloudRequestRefused"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCloudRequestRefused
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningClusterResourceMissing
    expr: stagewatch:alert{alertname="ProvisioningClusterResourceMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningClusterResourceMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningMagnumStatusStale
    expr: stagewatch:alert{alertname="ProvisioningMagnumStatusStale"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningMagnumStatusStale
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningApiServerUnreachable
    expr: stagewatch:alert{alertname="ProvisioningApiServerUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningApiServerUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBootstrapFailed
    expr: stagewatch:alert{alertname="ProvisioningBootstrapFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBootstrapFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCniNotReady
    expr: stagewatch:alert{alertname="ProvisioningCniNotReady"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCniNotReady
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCloudControllerNotReady
    expr: stagewatch:alert{alertname="ProvisioningCloudControllerNotReady"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCloudControllerNotReady
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningNodeNotJoined
    expr: stagewatch:alert{alertname="ProvisioningNodeNotJoined"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningNodeNotJoined
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningNodeNotReady
    expr: stagewatch:alert{alertname="ProvisioningNodeNotReady"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningNodeNotReady
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCidrOverlap
    expr: stagewatch:alert{alertname="ProvisioningCidrOverlap"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCidrOverlap
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAddonFailed
    expr: stagewatch:alert{alertname="ProvisioningAddonFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAddonFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAddonVolumePending
    expr: stagewatch:alert{alertname="ProvisioningAddonVolumePending"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAddonVolumePending
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAddonLoadbalancerPending
    expr: stagewatch:alert{alertname="ProvisioningAddonLoadbalancerPending"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAddonLoadbalancerPending
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAddonStalled
    expr: stagewatch:alert{alertname="ProvisioningAddonStalled"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAddonStalled
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningDrainBlocked
    expr: stagewatch:alert{alertname="ProvisioningDrainBlocked"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningDrainBlocked
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningDeletionBlocked
    expr: stagewatch:alert{alertname="ProvisioningDeletionBlocked"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningDeletionBlocked
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningStuck
    expr: stagewatch:alert{alertname="ProvisioningStuck"} > time() - 105
    for: 2m
    labels: {cause: unknown, dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningStuck
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
- name: stagewatch-subjects-3
  interval: 30s
  rules:
  - alert: ProvisioningEtcdUnhealthy
    expr: stagewatch:alert{alertname="ProvisioningEtcdUnhealthy"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningEtcdUnhealthy
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningInstallConfigInvalid
    expr: stagewatch:alert{alertname="ProvisioningInstallConfigInvalid"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningInstallConfigInvalid
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBootstrapVmFailed
    expr: stagewatch:alert{alertname="ProvisioningBootstrapVmFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBootstrapVmFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningIgnitionCertificatesExpired
    expr: stagewatch:alert{alertname="ProvisioningIgnitionCertificatesExpired"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningIgnitionCertificatesExpired
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningHostValidationFailed
    expr: stagewatch:alert{alertname="ProvisioningHostValidationFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningHostValidationFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningDiskFull
    expr: stagewatch:alert{alertname="ProvisioningDiskFull"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningDiskFull
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningReleaseImagePullFailed
    expr: stagewatch:alert{alertname="ProvisioningReleaseImagePullFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningReleaseImagePullFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBootstrapServiceFailed
    expr: stagewatch:alert{alertname="ProvisioningBootstrapServiceFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBootstrapServiceFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningWorkersMissing
    expr: stagewatch:alert{alertname="ProvisioningWorkersMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningWorkersMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningIngressUnreachable
    expr: stagewatch:alert{alertname="ProvisioningIngressUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningIngressUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningOperatorDegraded
    expr: stagewatch:alert{alertname="ProvisioningOperatorDegraded"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningOperatorDegraded
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningImageChecksumMismatch
    expr: stagewatch:alert{alertname="ProvisioningImageChecksumMismatch"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningImageChecksumMismatch
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningImageDownloadFailed
    expr: stagewatch:alert{alertname="ProvisioningImageDownloadFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningImageDownloadFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBmcCertificateUntrusted
    expr: stagewatch:alert{alertname="ProvisioningBmcCertificateUntrusted"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBmcCertificateUntrusted
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBmcCredentialsInvalid
    expr: stagewatch:alert{alertname="ProvisioningBmcCredentialsInvalid"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBmcCredentialsInvalid
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningHostConfigInvalid
    expr: stagewatch:alert{alertname="ProvisioningHostConfigInvalid"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningHostConfigInvalid
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningVirtualMediaFailed
    expr: stagewatch:alert{alertname="ProvisioningVirtualMediaFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningVirtualMediaFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBmcUnreachable
    expr: stagewatch:alert{alertname="ProvisioningBmcUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBmcUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningPowerFailed
    expr: stagewatch:alert{alertname="ProvisioningPowerFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningPowerFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningBmcError
    expr: stagewatch:alert{alertname="ProvisioningBmcError"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningBmcError
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
- name: stagewatch-subjects-4
  interval: 30s
  rules:
  - alert: ProvisioningRootDeviceNotFound
    expr: stagewatch:alert{alertname="ProvisioningRootDeviceNotFound"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningRootDeviceNotFound
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningHostNoCallback
    expr: stagewatch:alert{alertname="ProvisioningHostNoCallback"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningHostNoCallback
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCleaningFailed
    expr: stagewatch:alert{alertname="ProvisioningCleaningFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCleaningFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningInspectionFailed
    expr: stagewatch:alert{alertname="ProvisioningInspectionFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningInspectionFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningDeployFailed
    expr: stagewatch:alert{alertname="ProvisioningDeployFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningDeployFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCsrPending
    expr: stagewatch:alert{alertname="ProvisioningCsrPending"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCsrPending
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningIronicUnreachable
    expr: stagewatch:alert{alertname="ProvisioningIronicUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningIronicUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningNoHostAvailable
    expr: stagewatch:alert{alertname="ProvisioningNoHostAvailable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningNoHostAvailable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningPlanLocked
    expr: stagewatch:alert{alertname="ProvisioningPlanLocked"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningPlanLocked
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningLeaseFailed
    expr: stagewatch:alert{alertname="ProvisioningLeaseFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningLeaseFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningJobNotScheduled
    expr: stagewatch:alert{alertname="ProvisioningJobNotScheduled"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningJobNotScheduled
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningPodUnschedulable
    expr: stagewatch:alert{alertname="ProvisioningPodUnschedulable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningPodUnschedulable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningImagePullFailed
    expr: stagewatch:alert{alertname="ProvisioningImagePullFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningImagePullFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningSecretMissing
    expr: stagewatch:alert{alertname="ProvisioningSecretMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningSecretMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCloneFailed
    expr: stagewatch:alert{alertname="ProvisioningCloneFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCloneFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningDependenciesFailed
    expr: stagewatch:alert{alertname="ProvisioningDependenciesFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningDependenciesFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningJobTimedOut
    expr: stagewatch:alert{alertname="ProvisioningJobTimedOut"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningJobTimedOut
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningHostUnreachable
    expr: stagewatch:alert{alertname="ProvisioningHostUnreachable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningHostUnreachable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAnsibleTaskFailed
    expr: stagewatch:alert{alertname="ProvisioningAnsibleTaskFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAnsibleTaskFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningMemberOffline
    expr: stagewatch:alert{alertname="ProvisioningMemberOffline"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningMemberOffline
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
- name: stagewatch-subjects-5
  interval: 30s
  rules:
  - alert: ProvisioningServiceFailed
    expr: stagewatch:alert{alertname="ProvisioningServiceFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningServiceFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningJujuSessionExpired
    expr: stagewatch:alert{alertname="ProvisioningJujuSessionExpired"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningJujuSessionExpired
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningLoadBalancerUnavailable
    expr: stagewatch:alert{alertname="ProvisioningLoadBalancerUnavailable"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningLoadBalancerUnavailable
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningKubernetesNotReady
    expr: stagewatch:alert{alertname="ProvisioningKubernetesNotReady"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningKubernetesNotReady
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningCephUnhealthy
    expr: stagewatch:alert{alertname="ProvisioningCephUnhealthy"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningCephUnhealthy
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningAgentLost
    expr: stagewatch:alert{alertname="ProvisioningAgentLost"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningAgentLost
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningHookFailed
    expr: stagewatch:alert{alertname="ProvisioningHookFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningHookFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningIntegrationMissing
    expr: stagewatch:alert{alertname="ProvisioningIntegrationMissing"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningIntegrationMissing
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningUnitBlocked
    expr: stagewatch:alert{alertname="ProvisioningUnitBlocked"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningUnitBlocked
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningUnitWaiting
    expr: stagewatch:alert{alertname="ProvisioningUnitWaiting"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningUnitWaiting
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningSunbeamCommandFailed
    expr: stagewatch:alert{alertname="ProvisioningSunbeamCommandFailed"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/ProvisioningSunbeamCommandFailed
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningLongStuck
    expr: stagewatch:alert{alertname="ProvisioningLongStuck"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/Provisioning{{$labels.cause | reReplaceAll "^unknown$" "stuck" | reReplaceAll "_" " " | title | reReplaceAll " " ""}}
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: SubjectPausedInTrouble
    expr: stagewatch:alert{alertname="SubjectPausedInTrouble"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/SubjectPausedInTrouble
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: SubjectPausedTooLong
    expr: stagewatch:alert{alertname="SubjectPausedTooLong"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/SubjectPausedTooLong
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: CertificatesExpiring
    expr: stagewatch:alert{alertname="CertificatesExpiring"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/CertificatesExpiring
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningStuck
    expr: stagewatch:alert{alertname=~"Provisioning.+", alertname!~"Provisioning(AddonFailed|AddonLoadbalancerPending|AddonStalled|AddonVolumePending|AddressPoolExhausted|AgentLost|AnsibleTaskFailed|ApiServerUnreachable|AvailabilityZoneInvalid|BmcCertificateUntrusted|BmcCredentialsInvalid|BmcError|BmcUnreachable|BootstrapFailed|BootstrapServiceFailed|BootstrapVmFailed|CephUnhealthy|CidrOverlap|CleaningFailed|CloneFailed|CloudControllerNotReady|CloudRequestRefused|CloudServiceMissing|CloudTlsUntrusted|CloudUnreachable|ClusterResourceMissing|CniNotReady|ControllerDown|ControllerPanics|CrdMissing|CredentialsInvalid|CsrPending|DeletionBlocked|DependenciesFailed|DeployFailed|DiskFull|DrainBlocked|EtcdUnhealthy|ExternalNetworkUnreachable|FlavorNotFound|HookFailed|HostConfigInvalid|HostNoCallback|HostUnreachable|HostValidationFailed|IgnitionCertificatesExpired|ImageChecksumMismatch|ImageDownloadFailed|ImageNotFound|ImagePullFailed|IngressUnreachable|InspectionFailed|InstallConfigInvalid|IntegrationMissing|IronicUnreachable|JobNotScheduled|JobTimedOut|JujuSessionExpired|KeypairNotFound|KubernetesNotReady|LeaseFailed|LoadBalancerUnavailable|LoadbalancerNotActive|LongStuck|MagnumStatusStale|MemberOffline|NetworkAmbiguous|NetworkNotFound|NoHostAvailable|NoValidHost|NodeNotJoined|NodeNotReady|OperatorDegraded|PermissionDenied|PlanLocked|PodUnschedulable|PowerFailed|QuotaExceeded|ReleaseImagePullFailed|RootDeviceNotFound|SecretMissing|ServerError|ServerMissing|ServiceFailed|SpecRejected|Stuck|SunbeamCommandFailed|UnitBlocked|UnitWaiting|UpgradeBlocked|VirtualMediaFailed|WorkersMissing)", severity!="critical"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/Provisioning{{$labels.cause | reReplaceAll "^unknown$" "stuck" | reReplaceAll "_" " " | title | reReplaceAll " " ""}}
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
  - alert: ProvisioningStuckCritical
    expr: stagewatch:alert{alertname=~"Provisioning.+", alertname!~"Provisioning(AddonFailed|AddonLoadbalancerPending|AddonStalled|AddonVolumePending|AddressPoolExhausted|AgentLost|AnsibleTaskFailed|ApiServerUnreachable|AvailabilityZoneInvalid|BmcCertificateUntrusted|BmcCredentialsInvalid|BmcError|BmcUnreachable|BootstrapFailed|BootstrapServiceFailed|BootstrapVmFailed|CephUnhealthy|CidrOverlap|CleaningFailed|CloneFailed|CloudControllerNotReady|CloudRequestRefused|CloudServiceMissing|CloudTlsUntrusted|CloudUnreachable|ClusterResourceMissing|CniNotReady|ControllerDown|ControllerPanics|CrdMissing|CredentialsInvalid|CsrPending|DeletionBlocked|DependenciesFailed|DeployFailed|DiskFull|DrainBlocked|EtcdUnhealthy|ExternalNetworkUnreachable|FlavorNotFound|HookFailed|HostConfigInvalid|HostNoCallback|HostUnreachable|HostValidationFailed|IgnitionCertificatesExpired|ImageChecksumMismatch|ImageDownloadFailed|ImageNotFound|ImagePullFailed|IngressUnreachable|InspectionFailed|InstallConfigInvalid|IntegrationMissing|IronicUnreachable|JobNotScheduled|JobTimedOut|JujuSessionExpired|KeypairNotFound|KubernetesNotReady|LeaseFailed|LoadBalancerUnavailable|LoadbalancerNotActive|LongStuck|MagnumStatusStale|MemberOffline|NetworkAmbiguous|NetworkNotFound|NoHostAvailable|NoValidHost|NodeNotJoined|NodeNotReady|OperatorDegraded|PermissionDenied|PlanLocked|PodUnschedulable|PowerFailed|QuotaExceeded|ReleaseImagePullFailed|RootDeviceNotFound|SecretMissing|ServerError|ServerMissing|ServiceFailed|SpecRejected|Stuck|SunbeamCommandFailed|UnitBlocked|UnitWaiting|UpgradeBlocked|VirtualMediaFailed|WorkersMissing)", severity="critical"} > time() - 105
    for: 30s
    labels: {dashboard_path: "", description: "", ended: "", ignore: "", next_steps: "", origin: stagewatch, status_path: "", summary: ""}
    annotations:
      dashboard_url: http://localhost:3000/d/{{$labels.dashboard_path}}{{with or $labels.cluster $externalLabels.cluster}}&var-site={{urlquery .}}{{end}}
      description: "{{$labels.description}}"
      ended: "{{$labels.ended}}"
      ignore: "{{$labels.ignore}}"
      next_steps: "{{$labels.next_steps}}"
      runbook_url: http://localhost:19473/runbooks/Provisioning{{$labels.cause | reReplaceAll "^unknown$" "stuck" | reReplaceAll "_" " " | title | reReplaceAll " " ""}}
      status_url: http://localhost:19473/{{$labels.status_path}}
      summary: "{{with or $labels.cluster $externalLabels.cluster}}[{{.}}] {{end}}{{$labels.summary}}"
