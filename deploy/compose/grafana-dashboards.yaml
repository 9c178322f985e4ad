apiVersion: 1
providers:
  - {name: stagewatch, type: file, options: {path: /pack/dashboards}}
