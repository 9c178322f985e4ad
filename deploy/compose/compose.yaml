# The demo's invented fleet, with its alerts and dashboards. It is not secured, so every port is on loopback.
name: stagewatch-demo

x-stagewatch: &stagewatch
  build: {context: ../.., dockerfile: deploy/Containerfile}
  read_only: true
  cap_drop: [ALL]

x-after-pack: &after-pack
  depends_on:
    pack: {condition: service_completed_successfully}

services:
  stagewatch:
    <<: *stagewatch
    command: [demo, --web.listen-address, ":19473"]
    ports: ["127.0.0.1:19473:19473"]

  # Writes the rules, routing and dashboards that match the binary, then exits.
  pack:
    <<: *stagewatch
    command: [generate, --config, /etc/stagewatch.yaml, --out, /var/lib/stagewatch]
    volumes:
      - ./stagewatch.yaml:/etc/stagewatch.yaml:ro,z
      - pack:/var/lib/stagewatch

  prometheus:
    <<: *after-pack
    image: prom/prometheus:v3.14.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yaml:/etc/prometheus/prometheus.yml:ro,z
      - pack:/pack:ro

  alertmanager:
    <<: *after-pack
    image: prom/alertmanager:v0.34.0
    command: [--config.file=/pack/alerts/alertmanager/alertmanager.yaml, --storage.path=/alertmanager]
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - pack:/pack:ro

  grafana:
    <<: *after-pack
    image: grafana/grafana:13.2.3
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /pack/dashboards/stagewatch-fleet.json
    volumes:
      - ./grafana-datasource.yaml:/etc/grafana/provisioning/datasources/stagewatch.yaml:ro,z
      - ./grafana-dashboards.yaml:/etc/grafana/provisioning/dashboards/stagewatch.yaml:ro,z
      - pack:/pack:ro

volumes:
  pack:
