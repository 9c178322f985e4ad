{{- if include "stagewatch.makes" (dict "root" . "value" "prometheusRule" "api" "monitoring.coreos.com/v1/PrometheusRule") }}
{{- $rules := .Values.prometheusRule.file | fromYaml }}
{{- if not .Values.prometheusRule.file }}
  {{- $rules = include "stagewatch.filled" (dict "root" . "path" "pack/rules.json.in") | mustFromJson }}
{{- else if not $rules.groups }}
  {{- fail "prometheusRule.file: give the text of alerts/stagewatch.rules.yaml, with --set-file" }}
{{- end }}
{{- $labels := dig "alerts" "labels" dict .Values.config | deepCopy }}
{{- if and .Values.alertmanagerConfig.labelAlerts (include "stagewatch.routes" .) }}
  {{- $labels = merge $labels (dict "namespace" .Release.Namespace) }}
{{- end }}
{{- range $rules.groups }}
  {{- range .rules }}
    {{- if .alert }}{{ $_ := set . "labels" (merge (dict) (.labels | default dict) $labels) }}{{ end }}
  {{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "stagewatch.metadata" (dict "root" . "labels" (dig "alerts" "object_labels" dict .Values.config)) | nindent 2 }}
spec:
  {{- toYaml $rules | nindent 2 }}
{{- end }}
