apiVersion: v1
kind: Namespace
metadata:
  name: stagewatch
  labels:
    pod-security.kubernetes.io/enforce: restricted
