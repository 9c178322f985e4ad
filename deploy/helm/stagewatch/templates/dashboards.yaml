{{- if .Values.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "pack/dashboards/*.json.in" }}
{{- $file := base $path | trimSuffix ".in" }}
{{- $name := print (include "stagewatch.name" $) (trimPrefix "stagewatch" $file | trimSuffix ".json") }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "stagewatch.metadata" (dict "root" $ "name" $name "labels" $.Values.dashboards.labels) | nindent 2 }}
  {{- with $.Values.dashboards.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  {{ $file }}: |
    {{- include "stagewatch.filled" (dict "root" $ "path" $path) | trim | nindent 4 }}
{{- end }}
{{- end }}
