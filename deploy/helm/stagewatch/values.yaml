image:
  # No image is published: build deploy/Containerfile, and name where you pushed it.
  repository: localhost/stagewatch
  # The chart's appVersion if empty.
  tag: ""
  # Such as sha256:0123…, which then decides over the tag.
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The name of the objects, and so of the job. It is made from the release's name if empty.
fullnameOverride: ""
# For every object, and the pods.
commonLabels: {}

# stagewatch's own configuration, as in docs/configuration.md. The permissions follow from it, and so do the rules,
# the routing and the dashboards. The chart sets web.listen_address and state_file.
config:
  kubernetes:
    # Any of capi, caas, baremetal and openshift.
    platforms: [capi]
    # With a list, the chart makes Roles in those namespaces instead of a ClusterRole.
    namespaces: []
  alerts: {}
  # Slack's URL and PagerDuty's key come from the Secret stagewatch-alertmanager, as slack-url and pagerduty-key.
  # So `slack: {channel: "#ops"}` and `pagerduty: {}` are enough. With email.username, the password is its smtp-password.
  alertmanager: {}

# The text of a causes file: --set-file causes=site-causes.yaml
causes: ""

openstack:
  # A Secret with clouds.yaml, mounted at /etc/openstack. Name its entries in config.openstack.clouds.
  secret: ""

web:
  # A Secret with web.yaml and the files that it names, mounted at /etc/stagewatch-web.
  secret: ""
  # What web.yaml asks of a client, for the probes and the ServiceMonitor: none, tls or clientCertificate.
  transport: none

serviceAccount:
  create: true
  # The release's full name if empty.
  name: ""

rbac:
  create: true
  # Whether every kind in the API groups of Cluster API's usual providers may be listed and watched.
  providers: true
  # More such groups, for a provider that has one of its own.
  extraProviderGroups: []
  # Where each platform's controllers run. Pods and their logs may be read only there.
  controllerNamespaces:
    capi:
      - capi-system
      - capo-system
      - capi-kubeadm-control-plane-system
      - capi-kubeadm-bootstrap-system
      - capi-addon-system
    caas: [azimuth]
    baremetal: [baremetal-operator-system]
    openshift: [openshift-machine-api]
  # Limits an option that reads Secrets to those of these names.
  secretNames: []

# For these three, `auto` means: if the cluster has prometheus-operator's CRD.
serviceMonitor:
  enabled: auto
  # Added to config.alerts.object_labels.
  labels: {}
  # Any fields of an endpoint, such as tlsConfig or basicAuth.
  endpoint:
    interval: 30s
prometheusRule:
  enabled: auto
  # The text of a rule file to use instead: --set-file prometheusRule.file=...
  file: ""
alertmanagerConfig:
  enabled: auto
  # By default the operator routes only alerts that have the object's namespace as a label, so this adds it.
  labelAlerts: true

dashboards:
  enabled: true
  labels:
    grafana_dashboard: "1"
  annotations: {}

# For the status page and the runbooks. Give its URL in config.alerts.stagewatch_url too.
ingress:
  enabled: false
  host: ""
  className: ""
  annotations: {}
  # A Secret with the host's certificate.
  tlsSecret: ""

networkPolicy:
  enabled: true
  # Who may connect. The pages show every tenant's errors. An empty list lets nobody in.
  from:
    - podSelector: {}
    - namespaceSelector:
        matchExpressions:
          - key: kubernetes.io/metadata.name
            operator: In
            values: [monitoring, monitoring-system, openshift-monitoring, openshift-user-workload-monitoring]
  # Egress rules. With none, egress is not limited.
  egress: []

# Without a claim, the state file and the history outlive the container but not the pod.
persistence:
  enabled: false
  existingClaim: ""
  storageClass: ""
  size: 1Gi

replicas: 1
# docs/performance.md says what these rest on.
resources:
  requests: {cpu: 20m, memory: 96Mi}
  limits: {memory: 256Mi}
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
podAnnotations: {}
podLabels: {}
priorityClassName: ""
nodeSelector: {}
tolerations: []
affinity: {}
env: []
volumes: []
volumeMounts: []
