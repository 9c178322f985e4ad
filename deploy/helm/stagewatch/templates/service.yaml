apiVersion: v1
kind: Service
metadata:
  {{- include "stagewatch.metadata" (dict "root" .) | nindent 2 }}
spec:
  selector:
    {{- include "stagewatch.selector" . | nindent 4 }}
  ports:
    - {name: web, port: 19473, targetPort: web}
