package dev.penstock.runtime.internal.stream;

import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.InPlaceSink;
import dev.penstock.runtime.spi.sink.IncrementConflicts;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits a stream's steps to its tables as a batch run publishes an increment. An engine starts
 * with {@link #recover}. For each step it stages and writes, seals, has the store decide, commits
 * and confirms, and in any case then discards. It is for one thread, and fails with {@link
 * JobFailure}.
 */
public final class TableSteps {
  private static final Logger LOG = LoggerFactory.getLogger(PipelineRuntime.class);

  private final StreamSession session;
  private final List<AssetLayout> tables;
  private final TableFence fence;
  private final Map<AssetSlot, String> staged = new HashMap<>();

  public TableSteps(StreamSession session) {
    this.session = session;
    tables = session.claim().launched().layouts().stream().filter(AssetLayout::isInPlace).toList();
    fence = new TableFence(session.claim().spec().pipelineId(), tables, session.plugins());
  }

  /** As {@link StreamSession#recover}. */
  public StreamState recover() throws IOException {
    StreamState state = session.recover(fence);
    fence.settled(session.storeId(), state);
    return state;
  }

  /**
   * Makes the place to which a step writes one output's rows. For a merge, stage one row for each
   * key.
   *
   * @return its name, as {@link Sink#stage} gives it
   */
  public String stage(String asset, String version) {
    AssetLayout table =
        tables.stream().filter(it -> it.asset().equals(asset)).findFirst().orElseThrow();
    String name = fence.on(table, sink -> sink.stage(table, version));
    staged.put(AssetSlot.whole(asset), version);
    return name;
  }

  /**
   * Freezes what a step has staged. A table for which it staged nothing gets just the marker.
   *
   * @return by asset, what {@link Sink#locate} takes
   */
  public Map<String, Sink.Sealed> seal(String version) {
    Map<String, Sink.Sealed> all = new LinkedHashMap<>();
    for (AssetLayout table : tables) {
      AssetSlot slot = AssetSlot.whole(table.asset());
      boolean hasRows = version.equals(staged.get(slot));
      if (!hasRows) {
        String unused = stage(table.asset(), version);
      }
      Sink.Sealed sealed =
          fence.on(table, sink -> sink.seal(table, version, List.of(slot), false)).get(0);
      requireNoRollback(table);
      if (hasRows && table.mode() == WriteMode.MERGE && table.columns().isEmpty()) {
        requireNoLoss(table, sealed);
      }
      all.put(table.asset(), sealed);
    }
    return all;
  }

  /**
   * Applies a sealed step to all tables in one transaction.
   *
   * @return false if the step was fenced or its outcome is unknown. The engine then recovers
   */
  public boolean commit(DecidedStep step) {
    StepMarker marker = step.marker(session.storeId(), Map.of());
    AssetLayout first = tables.get(0);
    try {
      if (session.plugins().inPlaceSink(first).apply(fence.changes(marker))
          != InPlaceSink.Outcome.APPLIED) {
        return false;
      }
    } catch (IOException e) {
      if (!mayPass(e)) {
        throw TableFence.failure(first, e);
      }
      LOG.warn(
          "Step {} may not have reached {}: {}.",
          step.number(),
          first.place(),
          IoErrors.describe(e));
      return false;
    }
    fence.committed(marker);
    return true;
  }

  /**
   * Drops what a step has staged, whatever became of it. A step that is not applied by then never
   * will be. A failure only gives a warning, and a later step tries again.
   */
  public void discard(String version) {
    tables.forEach(table -> fence.discard(table, version));
  }

  /** Whether a failed commit calls for a recovery, and not for the end of the job. */
  public static boolean mayPass(IOException e) {
    return !(e instanceof SinkException known)
        || known.failureClass().isRetryable()
        || known.failureClass() == FailureClass.OUTCOME_UNKNOWN
        || known.failureClass() == FailureClass.CONFLICT;
  }

  private void requireNoRollback(AssetLayout table) {
    if (session.state().ordersForNextStep().approvedReset().isEmpty()
        && fence.on(
            table,
            sink ->
                sink instanceof SnapshotSink snapshots
                    && !snapshots.rolledBackSlots(table).isEmpty())) {
      throw new JobFailure(
          FailureClass.CONFLICT,
          "Cannot go on with %s: the main branch of %s was rolled back, so it lacks rows of earlier steps. Roll it forward again, or go on from what it has: pipeline streams reset %1$s --to committed --reason TEXT"
              .formatted(session.claim().spec().pipelineId(), table.place()));
    }
  }

  private void requireNoLoss(AssetLayout table, Sink.Sealed sealed) {
    for (CheckResult conflict :
        fence.on(table, sink -> sink.findConflicts(table, sealed, List.of(), false))) {
      if (IncrementConflicts.losesData(conflict)) {
        throw new JobFailure(
            FailureClass.CONFIG_OR_BUG,
            "Cannot publish " + table.asset() + ". " + conflict.message());
      }
    }
  }
}
