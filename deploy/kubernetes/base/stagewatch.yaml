# Written by scripts/render-manifests. Change the chart, not this file.
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: "stagewatch"
  namespace: "stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: stagewatch
      app.kubernetes.io/instance: "stagewatch"
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: web}]
      from:
        - podSelector: {}
        - namespaceSelector:
            matchExpressions:
            - key: kubernetes.io/metadata.name
              operator: In
              values:
              - monitoring
              - monitoring-system
              - openshift-monitoring
              - openshift-user-workload-monitoring
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "stagewatch"
  namespace: "stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: "stagewatch"
  namespace: "stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
data:
  stagewatch.yaml: |
    alerts: {}
    kubernetes:
      namespaces: []
      platforms:
      - capi
    state_file: /var/lib/stagewatch/state.json
    web:
      listen_address: :19473
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: "stagewatch:stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch]
  - apiGroups: ["addons.cluster.x-k8s.io"]
    resources: [helmreleaseproxies, helmchartproxies, clusterresourcesets, clusterresourcesetbindings]
    verbs: [list, watch]
  - apiGroups: ["addons.stackhpc.com"]
    resources: [helmreleases, manifests]
    verbs: [list, watch]
  - apiGroups: ["apps"]
    resources: [deployments]
    verbs: [list, watch]
  - apiGroups: ["azimuth.stackhpc.com"]
    resources: [clusters]
    verbs: [list, watch]
  - apiGroups: ["cluster.x-k8s.io"]
    resources: [clusters, machinedeployments, machinesets, machines, machinehealthchecks, machinepools]
    verbs: [list, watch]
  - apiGroups: ["config.projectsveltos.io"]
    resources: [clustersummaries]
    verbs: [list, watch]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    resources: [kubeadmcontrolplanes]
    verbs: [list, watch]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    resources: [openstackclusters, openstackmachines, openstackservers, openstackmachinetemplates]
    verbs: [list, watch]
  - apiGroups:
    - cluster.x-k8s.io
    - addons.cluster.x-k8s.io
    - bootstrap.cluster.x-k8s.io
    - controlplane.cluster.x-k8s.io
    - infrastructure.cluster.x-k8s.io
    - ipam.cluster.x-k8s.io
    - ipam.metal3.io
    - openstack.k-orc.cloud
    - config.projectsveltos.io
    resources:
    - '*'
    verbs:
    - list
    - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: "stagewatch:stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "stagewatch:stagewatch"}
subjects:
  - {kind: ServiceAccount, namespace: "stagewatch", name: "stagewatch"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capo-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-kubeadm-control-plane-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-kubeadm-bootstrap-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-addon-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stagewatch:stagewatch:logs"}
subjects:
  - {kind: ServiceAccount, namespace: "stagewatch", name: "stagewatch"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capo-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stagewatch:stagewatch:logs"}
subjects:
  - {kind: ServiceAccount, namespace: "stagewatch", name: "stagewatch"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-kubeadm-control-plane-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stagewatch:stagewatch:logs"}
subjects:
  - {kind: ServiceAccount, namespace: "stagewatch", name: "stagewatch"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-kubeadm-bootstrap-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stagewatch:stagewatch:logs"}
subjects:
  - {kind: ServiceAccount, namespace: "stagewatch", name: "stagewatch"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: "stagewatch:stagewatch:logs"
  namespace: "capi-addon-system"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: "stagewatch:stagewatch:logs"}
subjects:
  - {kind: ServiceAccount, namespace: "stagewatch", name: "stagewatch"}
---
apiVersion: v1
kind: Service
metadata:
  name: "stagewatch"
  namespace: "stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
spec:
  selector:
    app.kubernetes.io/name: stagewatch
    app.kubernetes.io/instance: "stagewatch"
  ports:
    - {name: web, port: 19473, targetPort: web}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: "stagewatch"
  namespace: "stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
spec:
  replicas: 1
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
  selector:
    matchLabels:
      app.kubernetes.io/name: stagewatch
      app.kubernetes.io/instance: "stagewatch"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: stagewatch
        app.kubernetes.io/name: stagewatch
      annotations:
        checksum/config: fcb6a9045b0f41c86d9d2fc28bfa66d991a65eb3d1cc1efe468d380e52d51fdf
    spec:
      serviceAccountName: "stagewatch"
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: stagewatch
          image: "localhost/stagewatch:0.1.0"
          imagePullPolicy: IfNotPresent
          args: [serve, --config, /etc/stagewatch/stagewatch.yaml]
          ports:
            - {name: web, containerPort: 19473}
          livenessProbe:
            httpGet: {port: web, path: /healthz, scheme: HTTP}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {port: web, path: /readyz, scheme: HTTP}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 20m
              memory: 96Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/stagewatch, readOnly: true}
            - {name: state, mountPath: /var/lib/stagewatch}
      volumes:
        - name: config
          configMap: {name: "stagewatch"}
        - name: state
          emptyDir: {}
