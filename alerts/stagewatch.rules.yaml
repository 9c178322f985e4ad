groups:
  - name: stagewatch
    rules:
      - alert: ProvisioningStuck
        expr: max by (platform, subject_namespace, subject, subject_id, stage, cause, scope) (max_over_time(stagewatch_cause_info{job="stagewatch"}[90s]))
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.subject_namespace }}/{{ $labels.subject }} is stuck in {{ $labels.stage }}: {{ $labels.cause }}'
          description: 'For the evidence and the next steps, run: stagewatch explain {{ $labels.subject_namespace }}/{{ $labels.subject }}'
      - alert: StagewatchSourceDown
        expr: max by (source) (stagewatch_source_up{job="stagewatch"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: 'stagewatch cannot read {{ $labels.source }}'
          description: Verdicts that rest on it stand as they were. The reason is in stagewatch's log and under /api/v1/subjects.
      - alert: StagewatchAbsent
        expr: absent(up{job="stagewatch"} == 1)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Prometheus cannot scrape stagewatch
          description: No provisioning failure will be reported until it is back.
