global:
  scrape_interval: 15s
rule_files: [/pack/alerts/stagewatch.rules.yaml]
alerting:
  alertmanagers:
    - static_configs: [{targets: ["alertmanager:9093"]}]
scrape_configs:
  - job_name: stagewatch
    static_configs: [{targets: ["stagewatch:19473"]}]
