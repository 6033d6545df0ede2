# promtool test rules monitoring/alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m
tests:
  - name: an asset is late, and then published
    interval: 1m
    input_series:
      - series: 'pipeline_asset_required_by_timestamp_seconds{job="penstock", instance="a", asset="feed"}'
        values: 600+0x30 9000+0x30
      - series: 'pipeline_asset_required_by_timestamp_seconds{job="penstock", instance="b", asset="feed"}'
        values: 600+0x30 9000+0x30
      - series: 'pipeline_asset_scheduled_by_timestamp_seconds{job="penstock", instance="a", asset="gold", pipeline="orders"}'
        values: 600+0x30 9000+0x30
      - series: 'pipeline_asset_required_by_timestamp_seconds{job="penstock", instance="a", asset="gold", pipeline="orders"}'
        values: 1200+0x30 9000+0x30
    alert_rule_test:
      - {eval_time: 10m, alertname: PipelineAssetStale, exp_alerts: []}
      - eval_time: 17m
        alertname: PipelineAssetStale
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, asset: feed}
            exp_annotations:
              summary: "feed is older than its readers or its schedule allow."
              runbook: docs/guides/runbook.md#a-stale-asset
          - exp_labels: {severity: warning, job: penstock, asset: gold, pipeline: orders}
            exp_annotations:
              summary: "gold is older than its readers or its schedule allow."
              runbook: docs/guides/runbook.md#a-stale-asset
      - eval_time: 30m
        alertname: PipelineAssetStale
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, asset: feed}
            exp_annotations:
              summary: "feed is older than its readers or its schedule allow."
              runbook: docs/guides/runbook.md#a-stale-asset
          - exp_labels: {severity: warning, job: penstock, asset: gold, pipeline: orders}
            exp_annotations:
              summary: "gold is older than its readers or its schedule allow."
              runbook: docs/guides/runbook.md#a-stale-asset
      - {eval_time: 32m, alertname: PipelineAssetStale, exp_alerts: []}

  - name: a failure is let go after a day, but only once something has succeeded
    interval: 1m
    input_series:
      - series: 'pipeline_runs_failed{job="penstock", instance="a", pipeline="orders"}'
        values: 0+0x9 1+0x1500
      - series: 'pipeline_runs_failed{job="penstock", instance="b", pipeline="orders"}'
        values: 0+0x9 1+0x1500
      - series: 'pipeline_last_failure_timestamp_seconds{job="penstock", instance="a", pipeline="orders"}'
        values: _x10 600+0x1500
      - series: 'pipeline_last_failure_timestamp_seconds{job="penstock", instance="b", pipeline="orders"}'
        values: _x10 600+0x1500
      - series: 'pipeline_last_success_timestamp_seconds{job="penstock", instance="a", pipeline="orders"}'
        values: 0+0x19 1200+0x1490
      - series: 'pipeline_last_success_timestamp_seconds{job="penstock", instance="b", pipeline="orders"}'
        values: 0+0x19 1200+0x1490
      - series: 'pipeline_runs_failed{job="penstock", instance="a", pipeline="never"}'
        values: 0+0x9 1+0x1500
      - series: 'pipeline_last_failure_timestamp_seconds{job="penstock", instance="a", pipeline="never"}'
        values: _x10 600+0x1500
    alert_rule_test:
      - {eval_time: 9m, alertname: PipelineRunFailed, exp_alerts: []}
      - eval_time: 1h
        alertname: PipelineRunFailed
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, pipeline: orders}
            exp_annotations:
              summary: "orders has failed runs that nobody has launched again."
              runbook: docs/guides/runbook.md#a-failed-run
          - exp_labels: {severity: warning, job: penstock, pipeline: never}
            exp_annotations:
              summary: "never has failed runs that nobody has launched again."
              runbook: docs/guides/runbook.md#a-failed-run
      - eval_time: 25h
        alertname: PipelineRunFailed
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, pipeline: never}
            exp_annotations:
              summary: "never has failed runs that nobody has launched again."
              runbook: docs/guides/runbook.md#a-failed-run

  - name: a run is blocked and an effect is in doubt, until someone decides
    interval: 1m
    input_series:
      - series: 'pipeline_runs_blocked{job="penstock", instance="a", pipeline="orders"}'
        values: 0+0x9 2+0x9 0+0x9
      - series: 'pipeline_runs_blocked{job="penstock", instance="b", pipeline="orders"}'
        values: 0+0x9 2+0x9 0+0x9
      - series: 'pipeline_effects_unknown{job="penstock", instance="a", pipeline="mail"}'
        values: _x10 1+0x9 stale
      - series: 'pipeline_effects_unknown{job="penstock", instance="b", pipeline="mail"}'
        values: _x10 1+0x9 stale
    alert_rule_test:
      - {eval_time: 9m, alertname: PipelineRunBlocked, exp_alerts: []}
      - eval_time: 16m
        alertname: PipelineRunBlocked
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, pipeline: orders}
            exp_annotations:
              summary: "The gate holds back output of orders."
              runbook: docs/guides/runbook.md#a-blocked-run
      - eval_time: 16m
        alertname: PipelineEffectUnknown
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, pipeline: mail}
            exp_annotations:
              summary: "Nobody knows whether an effect of mail landed."
              runbook: docs/guides/runbook.md#a-failed-run
      - {eval_time: 21m, alertname: PipelineRunBlocked, exp_alerts: []}
      - {eval_time: 21m, alertname: PipelineEffectUnknown, exp_alerts: []}

  - name: recovery gets its time before a run counts as stuck
    interval: 1m
    input_series:
      - series: 'pipeline_leases_expired{job="penstock", instance="a", pipeline="orders"}'
        values: 1+0x20
      - series: 'pipeline_leases_expired{job="penstock", instance="b", pipeline="orders"}'
        values: 1+0x20
      - series: 'pipeline_publications_pending{job="penstock", instance="a", pipeline="loads"}'
        values: 1+0x20
      - series: 'pipeline_publications_pending{job="penstock", instance="b", pipeline="loads"}'
        values: 1+0x20
      - series: 'pipeline_publications_pending{job="penstock", instance="a", pipeline="brief"}'
        values: 1 stale
    alert_rule_test:
      - {eval_time: 10m, alertname: PipelineRunStuck, exp_alerts: []}
      - eval_time: 16m
        alertname: PipelineRunStuck
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, pipeline: orders}
            exp_annotations:
              summary: "A run of orders has lost its worker, or cannot finish publishing."
              runbook: docs/guides/runbook.md#a-stuck-run
          - exp_labels: {severity: warning, job: penstock, pipeline: loads}
            exp_annotations:
              summary: "A run of loads has lost its worker, or cannot finish publishing."
              runbook: docs/guides/runbook.md#a-stuck-run

  - name: due runs wait, with a worker and without
    interval: 1m
    input_series:
      - series: 'pipeline_oldest_due_run_timestamp_seconds{job="penstock", instance="a", pipeline="orders"}'
        values: 0+0x20
      - series: 'pipeline_oldest_due_run_timestamp_seconds{job="penstock", instance="b", pipeline="orders"}'
        values: 0+0x20
      - series: 'pipeline_oldest_due_run_timestamp_seconds{job="penstock", instance="a", pipeline="busy"}'
        values: 0+0x20
      - series: 'pipeline_runs_unfinished{job="penstock", instance="a", pipeline="busy", status="running"}'
        values: 1+0x20
      - series: 'pipeline_runs_unfinished{job="penstock", instance="a", pipeline="orders", status="ready"}'
        values: 1+0x20
    alert_rule_test:
      - {eval_time: 10m, alertname: PipelineNoWorker, exp_alerts: []}
      - eval_time: 17m
        alertname: PipelineNoWorker
        exp_alerts:
          - exp_labels: {severity: critical, job: penstock, pipeline: orders}
            exp_annotations:
              summary: "No worker takes the due runs of orders."
              runbook: docs/guides/runbook.md#a-stuck-run

  - name: lineage backs up and drains, and the scheduler falls behind
    interval: 1m
    input_series:
      - series: 'pipeline_subscriber_oldest_event_timestamp_seconds{job="penstock", instance="a", subscriber="openlineage"}'
        values: 0+0x29 1800+60x10
      - series: 'pipeline_subscriber_oldest_event_timestamp_seconds{job="penstock", instance="b", subscriber="openlineage"}'
        values: 0+0x29 1800+60x10
      - series: 'pipeline_subscriber_oldest_event_timestamp_seconds{job="penstock", instance="a", subscriber="chat"}'
        values: 0+0x40
      - series: 'pipeline_scheduler_lag_seconds{job="penstock", instance="a"}'
        values: 0+60x20
      - series: 'pipeline_scheduler_lag_seconds{job="penstock", instance="b"}'
        values: 0+60x20
    alert_rule_test:
      - {eval_time: 15m, alertname: PipelineLineageBacklog, exp_alerts: []}
      - eval_time: 22m
        alertname: PipelineLineageBacklog
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock}
            exp_annotations:
              summary: "Lineage events are not reaching the backend."
              runbook: docs/guides/runbook.md#lineage-is-backing-up
      - {eval_time: 31m, alertname: PipelineLineageBacklog, exp_alerts: []}
      - {eval_time: 5m, alertname: PipelineSchedulerBehind, exp_alerts: []}
      - eval_time: 12m
        alertname: PipelineSchedulerBehind
        exp_alerts:
          - exp_labels: {severity: critical, job: penstock}
            exp_annotations:
              summary: "No server opens the runs that schedules ask for."
              runbook: docs/guides/runbook.md#an-outage

  - name: a channel is down for half an hour
    interval: 1m
    input_series:
      - series: 'pipeline_oldest_undelivered_alert_timestamp_seconds{job="penstock", instance="a", channel="oncall"}'
        values: 0+0x29 stale
      - series: 'pipeline_oldest_undelivered_alert_timestamp_seconds{job="penstock", instance="b", channel="oncall"}'
        values: 0+0x29 stale
    alert_rule_test:
      - {eval_time: 14m, alertname: PipelineAlertsUndelivered, exp_alerts: []}
      - eval_time: 17m
        alertname: PipelineAlertsUndelivered
        exp_alerts:
          - exp_labels: {severity: critical, job: penstock, channel: oncall}
            exp_annotations:
              summary: "Alerts are not reaching the channel oncall."
              runbook: docs/guides/runbook.md#alerts-are-not-arriving
      - {eval_time: 31m, alertname: PipelineAlertsUndelivered, exp_alerts: []}

  - name: a stream restarts, lags, stalls, goes down and is stopped
    interval: 1m
    input_series:
      - series: 'pipeline_stream_health{job="penstock", pipeline="cases", health="down"}'
        values: 1+0x1 0+0x20 1+0x6 0+0x9
      - series: 'pipeline_stream_health{job="penstock", pipeline="cases", health="lagging"}'
        values: 0+0x4 1+0x14 0+0x19
      - series: 'pipeline_stream_health{job="penstock", pipeline="cases", health="stalled"}'
        values: 0+0x19 1+0x2 0+0x16
      - series: 'pipeline_stream_health{job="penstock", pipeline="cases", health="stopped"}'
        values: 0+0x29 1+0x9
    alert_rule_test:
      - {eval_time: 6m, alertname: PipelineStreamDown, exp_alerts: []}
      - {eval_time: 12m, alertname: PipelineStreamLagging, exp_alerts: []}
      - eval_time: 16m
        alertname: PipelineStreamLagging
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, pipeline: cases}
            exp_annotations:
              summary: "The stream cases is further behind than its max_lag."
              runbook: docs/guides/runbook.md#an-unhealthy-stream
      - eval_time: 26m
        alertname: PipelineStreamDown
        exp_alerts:
          - exp_labels: {severity: critical, job: penstock, pipeline: cases}
            exp_annotations:
              summary: "The stream cases is down, stalled or blocked."
              runbook: docs/guides/runbook.md#an-unhealthy-stream
      - {eval_time: 38m, alertname: PipelineStreamDown, exp_alerts: []}

  - name: a stream crashes at each start, and another is healthy
    interval: 1m
    input_series:
      - series: 'pipeline_stream_health{job="penstock", pipeline="cases", health="down"}'
        values: 1 0 1 0 1 0 1 0
      - series: 'pipeline_stream_health{job="penstock", pipeline="cases", health="healthy"}'
        values: 0 1 0 1 0 1 0 1
      - series: 'pipeline_stream_health{job="penstock", pipeline="orders", health="healthy"}'
        values: 1+0x7
      - series: 'pipeline_stream_lag_seconds{job="penstock", pipeline="orders"}'
        values: 0+0x7
    alert_rule_test:
      - eval_time: 7m
        alertname: PipelineStreamDown
        exp_alerts:
          - exp_labels: {severity: critical, job: penstock, pipeline: cases}
            exp_annotations:
              summary: "The stream cases is down, stalled or blocked."
              runbook: docs/guides/runbook.md#an-unhealthy-stream

  - name: one server goes, then the other, and then they are no longer scraped
    interval: 1m
    input_series:
      - series: 'up{job="penstock", instance="a"}'
        values: 1+0x9 0+0x19 stale
      - series: 'up{job="penstock", instance="b"}'
        values: 1+0x19 0+0x9 stale
    alert_rule_test:
      - {eval_time: 9m, alertname: PipelineServerDown, exp_alerts: []}
      - eval_time: 16m
        alertname: PipelineServerDown
        exp_alerts:
          - exp_labels: {severity: warning, job: penstock, instance: a}
            exp_annotations:
              summary: "The server a does not answer, though another does."
              runbook: docs/guides/runbook.md#an-outage
      - {eval_time: 16m, alertname: PipelineOutage, exp_alerts: []}
      - {eval_time: 26m, alertname: PipelineServerDown, exp_alerts: []}
      - eval_time: 26m
        alertname: PipelineOutage
        exp_alerts:
          - exp_labels: {severity: critical, job: penstock}
            exp_annotations:
              summary: "No server answers. They are down, or their store is, or the scrape's token is refused."
              runbook: docs/guides/runbook.md#an-outage
      - eval_time: 34m
        alertname: PipelineOutage
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "No server answers. They are down, or their store is, or the scrape's token is refused."
              runbook: docs/guides/runbook.md#an-outage
