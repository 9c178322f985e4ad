{{/* Takes resources such as "jobs.batch", and gives a rule for each group. */}}
{{- define "stagewatch.watchRules" -}}
{{- $groups := dict }}
{{- range uniq . }}
  {{- $parts := splitList "." . }}
  {{- $group := rest $parts | join "." }}
  {{- $_ := set $groups $group (append (get $groups $group | default list) (first $parts)) }}
{{- end }}
{{- range $group, $resources := $groups }}
- apiGroups: [{{ quote $group }}]
  resources: [{{ join ", " $resources }}]
  verbs: [list, watch]
{{- end }}
{{- end }}

{{- define "stagewatch.logRule" }}
- apiGroups: [""]
  resources: [pods/log]
  verbs: [get]
{{- end }}

{{/* A role and its binding. Takes the root, a suffix, rules as text, and a namespace (empty for all). */}}
{{- define "stagewatch.grant" }}
{{- $kind := ternary "ClusterRole" "Role" (empty .namespace) }}
{{- /* Releases of one name in two namespaces must not share a role. */}}
{{- $name := printf "%s:%s%s" .root.Release.Namespace (include "stagewatch.name" .root) .suffix }}
{{- $metadata := include "stagewatch.metadata" (dict "root" .root "name" $name "namespace" .namespace) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- $metadata | nindent 2 }}
rules: {{- trim .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: {{ quote $name }}}
subjects:
  - {kind: ServiceAccount, namespace: {{ quote .root.Release.Namespace }}, name: {{ include "stagewatch.account" .root | quote }}}
{{- end }}
