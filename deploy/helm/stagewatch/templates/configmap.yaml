apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "stagewatch.metadata" (dict "root" .) | nindent 2 }}
data:
  {{- include "stagewatch.files" . | nindent 2 }}
