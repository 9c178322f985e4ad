# Written by scripts/render-manifests. Change the chart, not this file.
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: "stagewatch"
  namespace: "stagewatch"
  labels:
    app.kubernetes.io/instance: stagewatch
    app.kubernetes.io/name: stagewatch
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: stagewatch
      app.kubernetes.io/instance: "stagewatch"
  endpoints:
    - interval: 30s
      port: web
      scheme: http
