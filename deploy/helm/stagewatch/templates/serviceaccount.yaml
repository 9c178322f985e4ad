{{- if .Values.serviceAccount.create }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "stagewatch.metadata" (dict "root" . "name" (include "stagewatch.account" .)) | nindent 2 }}
{{- end }}
