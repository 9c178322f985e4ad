apiVersion: v2
name: stagewatch
description: A Prometheus exporter that says which stage a provisioning is stuck in, why, and what to type next
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
keywords: [prometheus, exporter, cluster-api, openstack]
