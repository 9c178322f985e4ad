{{- include "stagewatch.checks" . }}
{{- $name := include "stagewatch.name" . }}
{{- $claim := .Values.persistence.enabled }}
{{- if and $claim (gt (int .Values.replicas) 1) }}
  {{- fail "persistence.enabled: each process needs a state file of its own, so set replicas to 1" }}
{{- end }}
{{- if and (ne .Values.web.transport "none") (not .Values.web.secret) }}
  {{- fail "web.transport: TLS needs web.secret" }}
{{- end }}
{{- $security := deepCopy .Values.podSecurityContext }}
{{- /* The image's group must own the claim. OpenShift picks a group itself, and refuses any other. */}}
{{- if and $claim (not (.Capabilities.APIVersions.Has "security.openshift.io/v1")) }}
  {{- $security = merge $security (dict "fsGroup" 65532) }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "stagewatch.metadata" (dict "root" .) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    {{- if $claim }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    {{- /* Kubernetes' defaults. Left to the server, they would stay when persistence is turned on, and refuse Recreate. */}}
    rollingUpdate: {maxSurge: 25%, maxUnavailable: 25%}
    {{- end }}
  selector:
    matchLabels:
      {{- include "stagewatch.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "stagewatch.selector" . | fromYaml) .Values.podLabels .Values.commonLabels | toYaml | nindent 8 }}
      annotations:
        {{- /* The configuration is read only at the start. */}}
        {{- merge (dict "checksum/config" (include "stagewatch.files" . | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "stagewatch.account" . | quote }}
      enableServiceLinks: false
      securityContext: {{- toYaml $security | nindent 8 }}
      {{- range $key, $value := pick .Values "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with $value }}
      {{- dict $key . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: stagewatch
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}{{ with .Values.image.digest }}@{{ . }}{{ end }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args: [serve, --config, /etc/stagewatch/stagewatch.yaml]
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: web, containerPort: 19473}
          {{- range $probe, $path := dict "livenessProbe" "/healthz" "readinessProbe" "/readyz" }}
          {{ $probe }}:
            {{- /* The kubelet has no client certificate to show. */}}
            {{- if eq $.Values.web.transport "clientCertificate" }}
            tcpSocket: {port: web}
            {{- else }}
            httpGet: {port: web, path: {{ $path }}, scheme: {{ ternary "HTTPS" "HTTP" (eq $.Values.web.transport "tls") }}}
            {{- end }}
            timeoutSeconds: 5
            failureThreshold: 6
          {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/stagewatch, readOnly: true}
            - {name: state, mountPath: /var/lib/stagewatch}
            {{- if .Values.openstack.secret }}
            - {name: openstack, mountPath: /etc/openstack, readOnly: true}
            {{- end }}
            {{- if .Values.web.secret }}
            - {name: web, mountPath: /etc/stagewatch-web, readOnly: true}
            {{- end }}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ quote $name }}}
        - name: state
          {{- if $claim }}
          persistentVolumeClaim: {claimName: {{ .Values.persistence.existingClaim | default $name | quote }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        {{- range $volume := list "openstack" "web" }}
        {{- with (get $.Values $volume).secret }}
        - name: {{ $volume }}
          secret: {secretName: {{ quote . }}}
        {{- end }}
        {{- end }}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
