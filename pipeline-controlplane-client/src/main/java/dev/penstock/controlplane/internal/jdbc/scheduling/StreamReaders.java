package dev.penstock.controlplane.internal.jdbc.scheduling;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.step.StepLookup;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.model.stream.EventSpans;
import dev.penstock.runtime.internal.model.stream.StepRange;
import dev.penstock.runtime.internal.text.SafeText;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.statement.Update;

/**
 * Tells the batch readers of a streamed asset what a step means for them: a late row outdates the
 * runs that pinned its interval, and a watermark completes intervals. For a routine step this takes
 * one query, and another when the watermark enters a new minute. The caller has locked the asset.
 */
public final class StreamReaders {
  private static final String PINNED_UNTIL =
      """
      SELECT max(events_until) FROM pipeline_pin
      WHERE asset = :asset AND events_until IS NOT NULL AND late_at IS NULL
      """;

  /** A pin is outdated only once, so a trickle of late rows queues one trigger for each run. */
  private static final String TRIGGER_AGAIN =
      """
      INSERT INTO pipeline_trigger (pipeline_id, asset, partition_name, events_from, events_until)
      SELECT DISTINCT r.pipeline_id, p.asset, '', p.events_from, p.events_until
      FROM pipeline_pin p CROSS JOIN pipeline_run r CROSS JOIN pipeline_reader d
      WHERE p.asset = :asset AND p.events_until > :from AND p.events_from < :until AND p.late_at IS NULL
        AND r.run_id = p.run_id AND d.asset = p.asset AND d.pipeline_id = r.pipeline_id AND d.triggered
      """;

  private static final String OUTDATE =
      """
      UPDATE pipeline_pin SET late_at = :now
      WHERE asset = :asset AND events_until > :from AND events_from < :until AND late_at IS NULL
      """;

  private static final String TRIGGER =
      """
      INSERT INTO pipeline_trigger (pipeline_id, asset, partition_name, events_from, events_until)
      VALUES (:id, :asset, '', :from, :until)
      """;

  private StreamReaders() {}

  /**
   * Call it before the step's version is written, and keep invalidations out, since they change the
   * same pins in another order.
   */
  public static void notifyOf(StoreTx tx, String asset, Optional<StepRange> head, StepRange step) {
    outdate(tx, asset, step);
    Optional<Instant> before = head.flatMap(StepRange::watermark);
    step.watermark()
        .filter(
            now -> before.filter(it -> !it.isBefore(now.truncatedTo(ChronoUnit.MINUTES))).isEmpty())
        .ifPresent(now -> trigger(tx, asset, before, step.times(), now));
  }

  private static void outdate(StoreTx tx, String asset, StepRange step) {
    EventSpans times = step.times();
    Optional<Instant> pinnedUntil =
        times.spans().isEmpty()
            ? Optional.empty()
            : tx.query(PINNED_UNTIL).bind("asset", asset).mapTo(Instant.class).findOne();
    List<Interval> late =
        times.spans().stream()
            .map(EventSpans.MinuteSpan::toInterval)
            .filter(span -> pinnedUntil.filter(span.start()::isBefore).isPresent())
            .toList();
    int outdated = 0;
    for (Interval span : late) {
      bind(tx.update(TRIGGER_AGAIN), asset, span).execute();
      outdated += bind(tx.update(OUTDATE), asset, span).bind("now", tx.now()).execute();
    }
    if (outdated > 0) {
      AuditTrail.change(
          tx,
          "asset.late",
          asset,
          "step %s has rows for the intervals of %s"
              .formatted(step.lastStep(), SafeText.count(outdated, "run")));
    }
  }

  private static void trigger(
      StoreTx tx, String asset, Optional<Instant> before, EventSpans times, Instant watermark) {

    for (String id : ScheduleRepository.pipelinesTriggeredBy(tx, asset)) {
      Instant from =
          before.orElseGet(
              () ->
                  Stream.of(
                          StepLookup.earlierWatermark(tx, asset),
                          times.bounds().map(Interval::start))
                      .flatMap(Optional::stream)
                      .min(Comparator.naturalOrder())
                      .orElse(watermark));
      DeploymentRepository.find(tx, id)
          .map(deployed -> deployed.spec().timeline())
          .filter(timeline -> from.isBefore(timeline.floor(watermark)))
          .map(timeline -> new Interval(timeline.floor(from), timeline.floor(watermark)))
          .ifPresent(
              completed -> {
                bind(tx.update(TRIGGER), asset, completed).bind("id", id).execute();
                AuditTrail.change(
                    tx,
                    "schedule.queued",
                    id,
                    "the watermark of " + asset + " has passed " + completed);
              });
    }
  }

  private static Update bind(Update statement, String asset, Interval events) {
    return statement
        .bind("asset", asset)
        .bind("from", EpochMicros.of(events.start()))
        .bind("until", EpochMicros.of(events.end()));
  }
}
