package dev.penstock.server.internal.metrics;

import static java.util.stream.Collectors.toSet;

import dev.penstock.runtime.internal.model.governance.PipelinePause;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.PoolStore;
import dev.penstock.server.internal.metrics.MetricsQueries.GroupCount;
import dev.penstock.server.internal.metrics.MetricsQueries.MetricsSnapshot;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns the store's figures, which are the same on every server, into metrics. Each scrape fills a
 * registry of its own, so that it cannot show what was read for another token's scope. The series
 * are plain data points, since a meter for each would take several times the memory.
 */
final class StoreMetrics {
  private final MetricsSnapshot now;
  private final Map<String, GaugeSnapshot.Builder> gauges = new HashMap<>();
  private final Map<String, CounterSnapshot.Builder> counters = new HashMap<>();
  private boolean truncated;

  private StoreMetrics(MetricsSnapshot now) {
    this.now = now;
  }

  /** Returns the figures in Prometheus's text format. */
  static String scrape(MetricsSnapshot now) {
    StoreMetrics metrics = new StoreMetrics(now);
    metrics.freshness();
    metrics.outcomes();
    metrics.work();
    metrics.queues();
    metrics.holds();
    metrics.limited(now.streams()).forEach(metrics::stream);
    metrics.gauge(
        "metrics_truncated",
        "1 if series were left out, since a metric has at most " + MetricsQueries.MAX_ROWS + ".",
        Labels.EMPTY,
        metrics.truncated ? 1 : 0);
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    metrics
        .gauges
        .values()
        .forEach(gauge -> registry.getPrometheusRegistry().register(gauge::build));
    metrics
        .counters
        .values()
        .forEach(counter -> registry.getPrometheusRegistry().register(counter::build));
    return registry.scrape();
  }

  private void freshness() {
    ofAssets(
        "asset_last_publication_timestamp_seconds",
        "When any partition of the asset was last published or recorded.",
        AssetFreshness::publishedAt);
    ofAssets(
        "asset_required_by_timestamp_seconds",
        "When the asset becomes older than a deployed reader's freshness_required.",
        AssetFreshness::requiredBy);
    ofAssets(
        "asset_scheduled_by_timestamp_seconds",
        "When the asset's cron will have missed a whole cycle, unless it is published again.",
        AssetFreshness::scheduledBy);
  }

  private void outcomes() {
    times(
        "last_success_timestamp_seconds",
        "When a run last ended well, with its output past the gate.",
        now.pipelines());
    counts(
        "runs_failed",
        "Runs that failed or are VOID, and have not been launched again.",
        withZeros(now.failed()));
    times(
        "last_failure_timestamp_seconds",
        "When the latest of pipeline_runs_failed ended.",
        now.failed());
    counts(
        "runs_blocked",
        "Runs that the gate blocked, and that have not been decided or launched again.",
        withZeros(now.blocked()));
    counts(
        "approvals_pending",
        "Approvals that wait for a decision.",
        now.approvals(),
        "pipeline",
        "kind");
    times(
        "oldest_pending_approval_timestamp_seconds",
        "When the oldest pending approval was asked for.",
        now.approvals(),
        "pipeline",
        "kind");
    counts(
        "effects_unknown",
        "Effects of which nobody knows whether they landed.",
        now.unknownEffects());
  }

  private void work() {
    counts(
        "runs_unfinished",
        "Runs that are waiting, ready or running.",
        now.unfinished(),
        "pipeline",
        "status");
    counts("leases_expired", "Running runs whose lease has run out.", now.expired());
    times(
        "oldest_due_run_timestamp_seconds",
        "Since when a run has been due with no worker taking it.",
        now.due());
    counts(
        "publications_pending",
        "Runs that passed the gate, and whose table has yet to be seen to hold their output.",
        now.publishing());
    gauge(
        "scheduler_lag_seconds",
        "How long the oldest firing of a cron has waited for a scheduler.",
        Labels.EMPTY,
        now.schedulerLag().toMillis() / 1000.0);
  }

  private void queues() {
    counts(
        "alerts_undelivered",
        "Alerts that the channel has yet to accept.",
        now.alerts(),
        "channel");
    times(
        "oldest_undelivered_alert_timestamp_seconds",
        "Since when the oldest of pipeline_alerts_undelivered has waited.",
        now.alerts(),
        "channel");
    counts(
        "subscriber_backlog_events",
        "Events that wait for the subscriber, counted up to 100000.",
        now.backlogs(),
        "subscriber");
    times(
        "subscriber_oldest_event_timestamp_seconds",
        "When the oldest event that waits for the subscriber happened.",
        now.backlogs(),
        "subscriber");
  }

  private void holds() {
    for (PipelinePause pause : limited(now.pauses())) {
      timestamp(
          "paused_since_timestamp_seconds",
          "Since when the pipeline has been paused.",
          Labels.of("pipeline", pause.pipelineId()),
          Optional.of(pause.pausedAt()));
    }
    for (PoolStore.PoolStatus pool : limited(now.pools())) {
      Labels name = Labels.of("pool", pool.name());
      gauge("pool_places", "How many attempts may run in the pool at once.", name, pool.size());
      gauge("pool_places_used", "Attempts that hold a place in the pool.", name, pool.used());
      gauge("pool_waiting_runs", "Runs that wait for a place in the pool.", name, pool.waiting());
    }
  }

  /** Lag that is unknown has no series, so that nobody takes it for zero. */
  private void stream(StreamStatus stream) {
    Labels name = Labels.of("pipeline", stream.pipelineId());
    for (StreamStatus.StreamHealth health : StreamStatus.StreamHealth.values()) {
      gauge(
          "stream_health",
          "1 for the health that the stream has, and 0 for the others.",
          name.add("health", health.name().toLowerCase(Locale.ROOT)),
          health == stream.health() ? 1 : 0);
    }
    stream
        .lag()
        .ifPresent(
            lag -> {
              gauge(
                  "stream_lag_offsets",
                  "The offsets between the stream's position and the ends of its inputs.",
                  name,
                  (double) lag.offsets());
              gauge(
                  "stream_lag_seconds",
                  "How long the oldest unread record has waited.",
                  name,
                  lag.time().toMillis() / 1000.0);
            });
    timestamp(
        "stream_watermark_timestamp_seconds", "The committed watermark.", name, stream.watermark());
    total("stream_steps", "Confirmed steps.", name, stream.totals().steps());
    total("stream_records", "Input records of confirmed steps.", name, stream.totals().read());
    total(
        "stream_dead_letters", "Dead letters of confirmed steps.", name, stream.totals().letters());
  }

  private void total(String name, String help, Labels labels, long value) {
    counters
        .computeIfAbsent(
            "pipeline_" + name, full -> CounterSnapshot.builder().name(full).help(help))
        .dataPoint(
            CounterSnapshot.CounterDataPointSnapshot.builder()
                .labels(labels)
                .value((double) value)
                .build());
  }

  /** Adds a zero for each other pipeline. Zeros come last, so that the limit cuts them first. */
  private List<GroupCount> withZeros(List<GroupCount> found) {
    Set<String> counted = found.stream().map(GroupCount::of).collect(toSet());
    return Stream.concat(
            found.stream(), now.pipelines().stream().filter(each -> !counted.contains(each.of())))
        .toList();
  }

  private void ofAssets(
      String name, String help, Function<AssetFreshness, Optional<Instant>> time) {
    for (AssetFreshness each : limited(now.assets())) {
      Labels asset = Labels.of("asset", each.asset());
      timestamp(
          name,
          help,
          each.producer().map(id -> asset.add("pipeline", id)).orElse(asset),
          time.apply(each));
    }
  }

  private void counts(String name, String help, List<GroupCount> tallies, String... labels) {
    limited(tallies).forEach(each -> gauge(name, help, tags(each, labels), (double) each.count()));
  }

  private void times(String name, String help, List<GroupCount> tallies, String... labels) {
    limited(tallies).forEach(each -> timestamp(name, help, tags(each, labels), each.time()));
  }

  private void timestamp(String name, String help, Labels labels, Optional<Instant> time) {
    time.ifPresent(known -> gauge(name, help, labels, known.toEpochMilli() / 1000.0));
  }

  private void gauge(String name, String help, Labels labels, double value) {
    gauges
        .computeIfAbsent("pipeline_" + name, full -> GaugeSnapshot.builder().name(full).help(help))
        .dataPoint(new GaugeSnapshot.GaugeDataPointSnapshot(value, labels, null));
  }

  /** Keeps as many rows as one metric may have series, and notes whether there were more. */
  private <T> List<T> limited(List<T> rows) {
    truncated |= rows.size() > MetricsQueries.MAX_ROWS;
    return rows.subList(0, Math.min(rows.size(), MetricsQueries.MAX_ROWS));
  }

  /** The first label names the group's subject, by default a pipeline; a second names its kind. */
  private static Labels tags(GroupCount group, String... labels) {
    Labels subject = Labels.of(labels.length == 0 ? "pipeline" : labels[0], group.of());
    return labels.length < 2
        ? subject
        : subject.add(labels[1], group.kind().toLowerCase(Locale.ROOT));
  }
}
