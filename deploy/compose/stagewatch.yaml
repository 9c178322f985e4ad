# Alerts show in Alertmanager's own pages, and are sent nowhere.
alertmanager:
  example_receivers: false
