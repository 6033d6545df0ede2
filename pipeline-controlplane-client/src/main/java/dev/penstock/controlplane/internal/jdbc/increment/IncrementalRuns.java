package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The cursor that an increment starts from and leaves, and the rule that only one of a pipeline's
 * increments is active at a time.
 */
public final class IncrementalRuns {
  private static final String ACTIVE =
      """
      SELECT run_id FROM pipeline_run
      WHERE pipeline_id = :pipelineId AND run_id <> :runId
        AND (status = 'RUNNING' OR publication = 'PUBLISHING')
      UNION
      SELECT v.run_id FROM pipeline_version v JOIN pipeline_asset a USING (asset)
      WHERE v.publication = 'PUBLISHING' AND a.producer = :pipelineId AND v.run_id <> :runId
      """;
  private static final String START =
      "UPDATE pipeline_run SET state_version = :generations, state_at_claim = :state WHERE run_id = :runId";
  private static final String LATER_OF_KEY =
      """
      SELECT count(*) > 0 FROM pipeline_run
      WHERE run_key = :key AND key_sequence > :sequence AND publication = 'PUBLISHED'
      """;

  /** What a run was handed at its latest claim, and what it has submitted. */
  private record Progress(long generations, Map<String, String> before, Map<String, String> after) {
    boolean movesCursor() {
      return !before.equals(after);
    }
  }

  private IncrementalRuns() {}

  /**
   * The run that keeps this one from starting, if any, after ending those whose lease has run out.
   * With none, no other can start until the transaction ends.
   */
  public static Optional<String> obstacle(StoreTx tx, String pipelineId, RunRow run) {
    tx.lock("pipeline", List.of(pipelineId));
    List<String> active =
        tx.query(ACTIVE)
            .bind("pipelineId", pipelineId)
            .bind("runId", run.runId())
            .mapTo(String.class)
            .list();
    for (String runId : active) {
      // Waiting for its row could deadlock, and whoever holds that is at work on it.
      Optional<RunRow> other = RunRepository.lockIfFree(tx, runId);
      if (other.isPresent() && other.get().hasExpired(tx.lapsedBy())) {
        new RunTransitions(tx, other.get())
            .loseAttempt(RunRepository.definition(tx, other.get()).limits().maxAttempts());
      } else if (other.map(RunRow::isActive).orElse(true)) {
        return Optional.of(runId);
      }
    }
    return Optional.empty();
  }

  /** Records what an attempt starts from. */
  public static void start(StoreTx tx, PipelineSpec definition, RunRow run) {
    tx.update(START)
        .bind("generations", generations(tx, definition))
        .bind("state", JsonCodec.write(state(tx, definition)))
        .bind("runId", run.runId())
        .execute();
  }

  /**
   * The state that the pipeline's tables have been committed with.
   *
   * @throws PipelineException if they disagree, since any one cursor would then lose or double rows
   */
  public static Map<String, String> state(StoreTx tx, PipelineSpec definition) {
    List<Map<String, String>> states = states(tx, definition);
    if (states.size() > 1) {
      throw PipelineException.invalid(
          "Cannot run %s: its tables %s have been loaded up to different cursors, so one would lose rows or get them twice. Give each a pipeline of its own, with 'pipeline assets transfer'."
              .formatted(definition.pipelineId(), String.join(", ", assets(definition))));
    }
    return states.isEmpty() ? Map.of() : states.get(0);
  }

  /** Whether anything was published to the run's tables since its claim. */
  public static boolean hasMoved(StoreTx tx, PipelineSpec definition, String runId) {
    Progress run = progress(tx, runId);
    return run.generations() != generations(tx, definition) || isPassed(tx, definition, run);
  }

  public static boolean movesCursor(StoreTx tx, String runId) {
    return progress(tx, runId).movesCursor();
  }

  /**
   * Whether later runs have published the rows of one that was blocked, or are bound to read them.
   */
  public static boolean wasReadAgain(StoreTx tx, PipelineSpec definition, RunRow run) {
    Progress progress = progress(tx, run.runId());
    return progress.movesCursor()
        ? isPassed(tx, definition, progress)
        : AppendGuard.isCovered(tx, definition, run)
            || (isRepeatable(tx, run)
                && tx.query(LATER_OF_KEY)
                    .bind("key", run.key())
                    .bind("sequence", run.sequence())
                    .mapTo(Boolean.class)
                    .one());
  }

  /**
   * The run's tables that have taken in newer data than its own. What a cursor selects is always
   * new.
   */
  public static List<String> outOfOrder(StoreTx tx, PipelineSpec definition, RunRow run, boolean movesCursor) {
    if (!definition.isIncremental() || (movesCursor && !run.parameters().containsKey(RunOptions.REPLAY))) {
      return List.of();
    }
    RunRanking ranking = ranking(tx, definition, run, movesCursor);
    return assets(definition).stream()
        .filter(
            asset -> SlotRepository.find(tx, AssetSlot.whole(asset)).filter(ranking::isOutrankedBy).isPresent())
        .toList();
  }

  /** Ranks a run that has reported, whether or not it is an increment. */
  public static RunRanking ranking(StoreTx tx, PipelineSpec definition, RunRow run) {
    return ranking(tx, definition, run, definition.isIncremental() && movesCursor(tx, run.runId()));
  }

  /**
   * What a cursor selects has nothing to do with the run's interval, and replayed records are as
   * old as the run that rejected them.
   */
  private static RunRanking ranking(
      StoreTx tx, PipelineSpec definition, RunRow run, boolean movesCursor) {
    Optional<RunRow> source =
        Optional.ofNullable(run.parameters().get(RunOptions.REPLAY)).flatMap(id -> RunRepository.find(tx, id));
    if (source.isPresent()) {
      return ranking(tx, definition, source.get());
    }
    long firstClaim =
        tx.query("SELECT started_at FROM pipeline_attempt WHERE run_id = :runId AND attempt = 1")
            .bind("runId", run.runId())
            .mapTo(Long.class)
            .one();
    return RunRanking.of(
        definition, run.interval().filter(any -> !movesCursor), firstClaim, run.order().orElseThrow());
  }

  /** The checkpoint that a run leaves in one of its tables. */
  public static String checkpointAfter(
      StoreTx tx, PipelineSpec definition, RunRow run, AssetLayout layout, String version, boolean hasRows) {
    Progress progress = progress(tx, run.runId());
    Optional<TableCheckpoint> before = CheckpointRepository.find(tx, layout.asset());
    // An approved run that kept no cursor must not set back the one that later runs have left.
    Map<String, String> state =
        progress.movesCursor()
            ? progress.after()
            : states(tx, definition).stream().findFirst().orElse(progress.after());
    boolean cursorless = layout.isAppend() && hasRows && !progress.movesCursor();
    return JsonCodec.write(
        before
            .orElse(TableCheckpoint.EMPTY)
            .next(version, state, cursorless ? AppendGuard.range(tx, run) : Optional.empty()));
  }

  /** Keeps the state that a run submitted, which takes effect with its publication. */
  public static void submit(StoreTx tx, String runId, Map<String, String> state) {
    tx.update("UPDATE pipeline_run SET state = :state WHERE run_id = :runId")
        .bind("state", JsonCodec.write(state))
        .bind("runId", runId)
        .execute();
  }

  /**
   * Records the caller's own key for a run that was just opened, in a form that outlives a rename.
   */
  public static void nameRequest(StoreTx tx, String runId, RunOptions ask) {
    ask.key()
        .ifPresent(
            key ->
                tx.update("UPDATE pipeline_run SET caller_key = :key WHERE run_id = :runId")
                    .bind("key", UniqueIds.digest(key))
                    .bind("runId", runId)
                    .execute());
  }

  /**
   * Whether the next run of its key reads the same rows, which takes a cursor, an interval, a key
   * or parameters.
   */
  public static boolean isRepeatable(StoreTx tx, RunRow run) {
    return movesCursor(tx, run.runId()) || AppendGuard.range(tx, run).isPresent();
  }

  private static boolean isPassed(StoreTx tx, PipelineSpec definition, Progress run) {
    return states(tx, definition).stream().anyMatch(state -> !state.equals(run.before()));
  }

  private static Progress progress(StoreTx tx, String runId) {
    return tx.query(
            "SELECT state_version, state_at_claim, state FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", runId)
        .map(
            (row, context) ->
                new Progress(
                    ResultColumns.number(row, "state_version").orElse(0L),
                    JsonCodec.readMap(ResultColumns.text(row, "state_at_claim").orElse("{}"), String.class),
                    JsonCodec.readMap(row.getString("state"), String.class)))
        .one();
  }

  private static List<Map<String, String>> states(StoreTx tx, PipelineSpec definition) {
    return assets(definition).stream()
        .flatMap(asset -> CheckpointRepository.find(tx, asset).stream())
        .map(TableCheckpoint::state)
        .distinct()
        .toList();
  }

  private static long generations(StoreTx tx, PipelineSpec definition) {
    return assets(definition).stream()
        .flatMap(asset -> SlotRepository.find(tx, AssetSlot.whole(asset)).stream())
        .mapToLong(SlotRepository.SlotPointer::generation)
        .sum();
  }

  private static List<String> assets(PipelineSpec definition) {
    return definition.outputs().stream()
        .filter(output -> output.table().filter(OutputSpec.TableSpec::isIncremental).isPresent())
        .map(OutputSpec::asset)
        .toList();
  }
}
