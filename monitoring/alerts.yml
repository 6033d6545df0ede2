# Alert rules for Prometheus; see docs/guides/monitoring.md.
# Every server of a store gives the same figures, so each rule folds them into one for the job.
# Give each store a scrape job of its own, whose name starts with "penstock".
groups:
  - name: penstock
    rules:
      - alert: PipelineAssetStale
        expr: |
          time() > max by (job, asset, pipeline) (pipeline_asset_required_by_timestamp_seconds)
          or time() > max by (job, asset, pipeline) (pipeline_asset_scheduled_by_timestamp_seconds)
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.asset }} is older than its readers or its schedule allow."
          runbook: docs/guides/runbook.md#a-stale-asset

      # A failure that is never retried stops alerting after a day, if another run has succeeded since.
      - alert: PipelineRunFailed
        expr: |
          max by (job, pipeline) (pipeline_runs_failed) > 0
          unless (
            max by (job, pipeline) (pipeline_last_failure_timestamp_seconds) < time() - 24 * 3600
            and max by (job, pipeline) (pipeline_last_success_timestamp_seconds)
              > max by (job, pipeline) (pipeline_last_failure_timestamp_seconds)
          )
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.pipeline }} has failed runs that nobody has launched again."
          runbook: docs/guides/runbook.md#a-failed-run

      - alert: PipelineEffectUnknown
        expr: |
          max by (job, pipeline) (pipeline_effects_unknown) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Nobody knows whether an effect of {{ $labels.pipeline }} landed."
          runbook: docs/guides/runbook.md#a-failed-run

      - alert: PipelineRunBlocked
        expr: |
          max by (job, pipeline) (pipeline_runs_blocked) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The gate holds back output of {{ $labels.pipeline }}."
          runbook: docs/guides/runbook.md#a-blocked-run

      - alert: PipelineRunStuck
        expr: |
          max by (job, pipeline) (pipeline_leases_expired) > 0
          or max by (job, pipeline) (pipeline_publications_pending) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "A run of {{ $labels.pipeline }} has lost its worker, or cannot finish publishing."
          runbook: docs/guides/runbook.md#a-stuck-run

      # A pipeline that has a run under way has a worker, and its other runs wait their turn.
      - alert: PipelineNoWorker
        expr: |
          time() - min by (job, pipeline) (pipeline_oldest_due_run_timestamp_seconds) > 10 * 60
          unless max by (job, pipeline) (pipeline_runs_unfinished{status="running"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No worker takes the due runs of {{ $labels.pipeline }}."
          runbook: docs/guides/runbook.md#a-stuck-run

      # A stream that somebody stopped is no news. A job that is starting counts as down until it reports
      # its lag, or one that crashes at each start would never be noticed.
      - alert: PipelineStreamDown
        expr: |
          max by (job, pipeline) (pipeline_stream_health{health=~"down|stalled|blocked"}) > 0
          or (
            max by (job, pipeline) (pipeline_stream_health{health="healthy"}) > 0
            unless max by (job, pipeline) (pipeline_stream_lag_seconds))
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "The stream {{ $labels.pipeline }} is down, stalled or blocked."
          runbook: docs/guides/runbook.md#an-unhealthy-stream

      - alert: PipelineStreamLagging
        expr: |
          max by (job, pipeline) (pipeline_stream_health{health="lagging"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The stream {{ $labels.pipeline }} is further behind than its max_lag."
          runbook: docs/guides/runbook.md#an-unhealthy-stream

      - alert: PipelineLineageBacklog
        expr: |
          time() - min by (job) (pipeline_subscriber_oldest_event_timestamp_seconds{subscriber="openlineage"}) > 15 * 60
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Lineage events are not reaching the backend."
          runbook: docs/guides/runbook.md#lineage-is-backing-up

      - alert: PipelineAlertsUndelivered
        expr: |
          time() - min by (job, channel) (pipeline_oldest_undelivered_alert_timestamp_seconds) > 10 * 60
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Alerts are not reaching the channel {{ $labels.channel }}."
          runbook: docs/guides/runbook.md#alerts-are-not-arriving

      - alert: PipelineSchedulerBehind
        expr: |
          min by (job) (pipeline_scheduler_lag_seconds) > 5 * 60
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "No server opens the runs that schedules ask for."
          runbook: docs/guides/runbook.md#an-outage

      - alert: PipelineServerDown
        expr: |
          up{job=~"penstock.*"} == 0
          and on (job) max by (job) (up{job=~"penstock.*"}) == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "The server {{ $labels.instance }} does not answer, though another does."
          runbook: docs/guides/runbook.md#an-outage

      # A server that cannot use its store answers 503, so its scrape fails too.
      - alert: PipelineOutage
        expr: |
          max by (job) (up{job=~"penstock.*"}) == 0
          or absent(up{job=~"penstock.*"})
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "No server answers. They are down, or their store is, or the scrape's token is refused."
          runbook: docs/guides/runbook.md#an-outage
