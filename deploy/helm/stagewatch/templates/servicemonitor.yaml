{{- if include "stagewatch.makes" (dict "root" . "value" "serviceMonitor" "api" "monitoring.coreos.com/v1/ServiceMonitor") }}
{{- $labels := merge (dict) .Values.serviceMonitor.labels (dig "alerts" "object_labels" dict .Values.config) }}
{{- $endpoint := dict "port" "web" "scheme" (ternary "http" "https" (eq .Values.web.transport "none")) }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "stagewatch.metadata" (dict "root" . "labels" $labels) | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "stagewatch.selector" . | nindent 6 }}
  endpoints:
    {{- mergeOverwrite $endpoint .Values.serviceMonitor.endpoint | list | toYaml | nindent 4 }}
{{- end }}
