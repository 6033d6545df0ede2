package dev.penstock.server.internal.metrics;

import static java.util.stream.Collectors.toSet;

import dev.penstock.controlplane.internal.jdbc.query.AssetFreshness;
import dev.penstock.controlplane.internal.jdbc.query.StoreFigures;
import dev.penstock.controlplane.internal.jdbc.query.StoreFigures.Tally;
import dev.penstock.server.internal.metrics.Exposition.Sample;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Names the store's figures, which are the same on every server. */
final class StoreMetrics {
  private final StoreFigures.Snapshot now;
  private final Exposition out;

  private StoreMetrics(StoreFigures.Snapshot now, Exposition out) {
    this.now = now;
    this.out = out;
  }

  static void write(StoreFigures.Snapshot now, Exposition out) {
    StoreMetrics metrics = new StoreMetrics(now, out);
    metrics.freshness();
    metrics.outcomes();
    metrics.work();
    metrics.queues();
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
        now.pipelines(),
        StoreMetrics::pipeline);
    counts(
        "runs_failed",
        "Runs that failed or are VOID, and have not been launched again.",
        withZeros(now.failed()),
        StoreMetrics::pipeline);
    times(
        "last_failure_timestamp_seconds",
        "When the latest of pipeline_runs_failed ended.",
        now.failed(),
        StoreMetrics::pipeline);
    counts(
        "runs_blocked",
        "Runs that the gate blocked, and that have not been decided or launched again.",
        withZeros(now.blocked()),
        StoreMetrics::pipeline);
    Function<Tally, List<String>> byKind = tally -> labels(tally, "kind");
    counts("approvals_pending", "Approvals that wait for a decision.", now.approvals(), byKind);
    times(
        "oldest_pending_approval_timestamp_seconds",
        "When the oldest pending approval was asked for.",
        now.approvals(),
        byKind);
    counts(
        "effects_unknown",
        "Effects of which nobody knows whether they landed.",
        now.unknownEffects(),
        StoreMetrics::pipeline);
  }

  private void work() {
    counts(
        "runs_unfinished",
        "Runs that are waiting, ready or running.",
        now.unfinished(),
        tally -> labels(tally, "status"));
    counts(
        "leases_expired",
        "Running runs whose lease has run out.",
        now.expired(),
        StoreMetrics::pipeline);
    times(
        "oldest_due_run_timestamp_seconds",
        "Since when a run has been due with no worker taking it.",
        now.due(),
        StoreMetrics::pipeline);
    counts(
        "publications_pending",
        "Runs that passed the gate, and whose table has yet to be seen to hold their output.",
        now.publishing(),
        StoreMetrics::pipeline);
    out.gauge(
        "scheduler_lag_seconds",
        "How long the oldest firing of a cron has waited for a scheduler.",
        BigDecimal.valueOf(now.schedulerLag().toMillis(), 3));
  }

  private void queues() {
    Function<Tally, List<String>> subscriber = tally -> List.of("subscriber", tally.of());
    counts(
        "subscriber_backlog_events",
        "Events that wait for the subscriber, counted up to 100000.",
        now.backlogs(),
        subscriber);
    times(
        "subscriber_oldest_event_timestamp_seconds",
        "When the oldest event that waits for the subscriber happened.",
        now.backlogs(),
        subscriber);
  }

  /** The zeros come last, so that they are what a limit cuts off. */
  private List<Tally> withZeros(List<Tally> found) {
    Set<String> counted = found.stream().map(Tally::of).collect(toSet());
    return Stream.concat(
            found.stream(), now.pipelines().stream().filter(each -> !counted.contains(each.of())))
        .toList();
  }

  private void ofAssets(String name, String help, Function<AssetFreshness, Optional<Instant>> time) {
    out.gauge(
        name,
        help,
        out.rows(now.assets())
            .flatMap(
                each ->
                    at(
                        List.of("asset", each.asset(), "pipeline", each.producer().orElse("")),
                        time.apply(each))));
  }

  private void counts(
      String name, String help, List<Tally> tallies, Function<Tally, List<String>> labels) {
    out.gauge(
        name,
        help,
        out.rows(tallies)
            .map(each -> new Sample(labels.apply(each), BigDecimal.valueOf(each.count()))));
  }

  private void times(
      String name, String help, List<Tally> tallies, Function<Tally, List<String>> labels) {
    out.gauge(name, help, out.rows(tallies).flatMap(each -> at(labels.apply(each), each.time())));
  }

  private static Stream<Sample> at(List<String> labels, Optional<Instant> time) {
    return time
        .map(known -> new Sample(labels, BigDecimal.valueOf(known.toEpochMilli(), 3)))
        .stream();
  }

  private static List<String> pipeline(Tally tally) {
    return List.of("pipeline", tally.of());
  }

  private static List<String> labels(Tally tally, String kind) {
    return List.of("pipeline", tally.of(), kind, tally.kind().toLowerCase(Locale.ROOT));
  }
}
