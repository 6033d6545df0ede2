package dev.penstock.controlplane.internal.jdbc.alert;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StatementBatch;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.alert.AlertContent;
import dev.penstock.runtime.internal.model.alert.AlertEvent;
import dev.penstock.runtime.internal.model.alert.AlertState;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.internal.time.IntervalText;
import dev.penstock.runtime.store.Approval;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Queues alerts about a pipeline, or about one of its intervals or runs, in the transaction that
 * makes their cause. It runs no statement for a definition that tells nobody. A cause only inserts
 * rows, and so takes no lock that another transaction could hold.
 *
 * @param batched whether more runs like this one may follow at once, so that its alerts wait for
 *     theirs
 */
public record AlertSource(
    PipelineSpec spec,
    Optional<Interval> interval,
    Optional<String> runId,
    Optional<String> backfillId,
    boolean batched) {
  private static final String INSERT =
      """
      INSERT INTO pipeline_alert (alert_id, channel, pipeline_id, backfill_id, occasion, content, state,
        run_id, attempt, queued_at, due_at)
      VALUES (:id, :channel, :pipelineId, :backfillId, :occasion, :content, :state, :runId, :attempt, :now, :dueAt)
      """;

  /** A pipeline as a whole. */
  public static AlertSource of(PipelineSpec spec) {
    return new AlertSource(spec, Optional.empty(), Optional.empty(), Optional.empty(), false);
  }

  public void queue(
      StatementBatch writes, AlertOccasion occasion, String cause, List<String> next) {
    AlertEvent event = event(writes.tx(), occasion, Optional.empty(), cause, next);
    queue(writes, NotifyRule.channels(spec, occasion), event);
  }

  /** Tells the channels of an occasion, apart from those that have heard of it under another. */
  public void queueUnlessTold(
      StatementBatch writes,
      AlertOccasion occasion,
      AlertOccasion other,
      String cause,
      List<String> next) {
    queue(
        writes,
        channels(occasion, other),
        event(writes.tx(), occasion, Optional.empty(), cause, next));
  }

  /**
   * Queues the alert of a failed attempt, which is sent after a delay unless another has begun. A
   * channel that hears of a stream that is down is not told twice.
   */
  public void defer(
      StatementBatch writes, int attempt, Duration delay, String cause, List<String> next) {
    AlertEvent event = event(writes.tx(), AlertOccasion.FAILED, Optional.empty(), cause, next);
    for (String channel : channels(AlertOccasion.FAILED, AlertOccasion.DOWN)) {
      insert(writes, channel, event, AlertState.DEFERRED, attempt, delay);
    }
  }

  public void stale(StatementBatch writes, String asset, String cause) {
    AlertEvent event =
        new AlertEvent(
            AlertOccasion.STALE,
            EpochMicros.toInstant(writes.tx().now()),
            asset,
            interval,
            runId,
            Optional.of(asset),
            Optional.empty(),
            cause,
            List.of("pipeline assets show " + asset));
    queue(writes, NotifyRule.channels(spec, AlertOccasion.STALE), event);
  }

  /** Tells of a request for approval. A channel that hears of a blocked run is not told twice. */
  public void approval(StatementBatch writes, Approval.Kind kind, String id, String cause) {
    List<String> channels = new ArrayList<>(NotifyRule.channels(spec, AlertOccasion.APPROVAL));
    if (kind == Approval.Kind.PUBLISH) {
      channels.removeAll(NotifyRule.channels(spec, AlertOccasion.BLOCKED));
    }
    if (!channels.isEmpty()) {
      List<String> next =
          List.of(
              "pipeline approvals show " + id,
              "pipeline approvals approve " + id + " --reason TEXT");
      queue(
          writes,
          channels,
          event(writes.tx(), AlertOccasion.APPROVAL, Optional.of(id), cause, next));
    }
  }

  private List<String> channels(AlertOccasion occasion, AlertOccasion without) {
    List<String> channels = new ArrayList<>(NotifyRule.channels(spec, occasion));
    channels.removeAll(NotifyRule.channels(spec, without));
    return channels;
  }

  private AlertEvent event(
      StoreTx tx,
      AlertOccasion occasion,
      Optional<String> approvalId,
      String cause,
      List<String> next) {
    return new AlertEvent(
        occasion,
        EpochMicros.toInstant(tx.now()),
        interval.map(it -> IntervalText.of(it, spec.timeline().zone())).orElse(""),
        interval,
        runId,
        Optional.empty(),
        approvalId,
        cause,
        next);
  }

  private void queue(StatementBatch writes, List<String> channels, AlertEvent event) {
    AlertState state = batched ? AlertState.GATHERING : AlertState.WAITING;
    channels.forEach(channel -> insert(writes, channel, event, state, 0, Duration.ZERO));
  }

  private void insert(
      StatementBatch writes,
      String channel,
      AlertEvent event,
      AlertState state,
      int attempt,
      Duration delay) {
    long now = writes.tx().now();
    writes
        .add(INSERT)
        .bind("id", UniqueIds.next())
        .bind("channel", channel)
        .bind("pipelineId", spec.pipelineId())
        .bind("backfillId", backfillId.orElse(""))
        .bind("occasion", event.occasion().name())
        .bind("content", JsonCodec.write(AlertContent.of(spec, backfillId, event)))
        .bind("state", state.name())
        .bind("runId", runId.orElse(""))
        .bind("attempt", attempt)
        .bind("now", now)
        .bind("dueAt", now + EpochMicros.of(delay));
  }
}
