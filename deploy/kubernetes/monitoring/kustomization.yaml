# Needs prometheus-operator. Apply it with --server-side: the rules do not fit in kubectl's annotation.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stagewatch
resources:
  - servicemonitor.yaml
  - ../../../alerts
  - ../../../dashboards
