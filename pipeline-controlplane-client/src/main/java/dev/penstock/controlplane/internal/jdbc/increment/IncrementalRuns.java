package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRanking;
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
 * Handles the cursor that an increment starts from and leaves, and lets only one of a pipeline's
 * increments be active at a time. An increment is a run that appends to or merges into a table.
 */
public final class IncrementalRuns {
  private IncrementalRuns() {}

  /**
   * The run that keeps this one from starting, if any, after ending those whose lease has run out.
   * With none, no other can start until the transaction ends.
   */
  public static Optional<String> obstacle(StoreTx tx, String pipelineId, RunRow run) {
    tx.lock("pipeline", List.of(pipelineId));
    for (String runId : CursorRepository.otherActiveRuns(tx, pipelineId, run.runId())) {
      // Waiting for its row could deadlock. If the row is locked, the run counts as active.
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
    CursorRepository.saveStart(tx, run.runId(), generations(tx, definition), state(tx, definition));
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
    CursorProgress run = CursorRepository.progress(tx, runId);
    return run.generations() != generations(tx, definition)
        || run.isOvertaken(states(tx, definition));
  }

  public static boolean movesCursor(StoreTx tx, String runId) {
    return CursorRepository.progress(tx, runId).movesCursor();
  }

  /** Whether later runs have published the rows of a blocked run, or are bound to read them. */
  public static boolean wasReadAgain(StoreTx tx, PipelineSpec definition, RunRow run) {
    CursorProgress progress = CursorRepository.progress(tx, run.runId());
    return progress.movesCursor()
        ? progress.isOvertaken(states(tx, definition))
        : AppendGuard.isCovered(tx, definition, run)
            || (isRepeatable(tx, run) && CursorRepository.laterRunOfKeyPublished(tx, run));
  }

  /** The run's tables that already have newer data. Rows that a cursor selects are always new. */
  public static List<String> outOfOrder(
      StoreTx tx, PipelineSpec definition, RunRow run, boolean movesCursor) {
    if (!definition.isIncremental()
        || (movesCursor && !run.parameters().containsKey(RunOptions.REPLAY))) {
      return List.of();
    }
    RunRanking ranking = ranking(tx, definition, run, movesCursor);
    return assets(definition).stream()
        .flatMap(asset -> SlotRepository.find(tx, AssetSlot.whole(asset)).stream())
        .filter(ranking::isOutrankedBy)
        .map(held -> held.slot().asset())
        .toList();
  }

  /** Ranks a run that has reported, whether or not it is an increment. */
  public static RunRanking ranking(StoreTx tx, PipelineSpec definition, RunRow run) {
    return ranking(tx, definition, run, definition.isIncremental() && movesCursor(tx, run.runId()));
  }

  /**
   * A run that moves a cursor is ranked without its interval, which does not bound its rows. A
   * replay is ranked as the run that rejected its records.
   */
  private static RunRanking ranking(
      StoreTx tx, PipelineSpec definition, RunRow run, boolean movesCursor) {
    Optional<RunRow> source =
        Optional.ofNullable(run.parameters().get(RunOptions.REPLAY))
            .flatMap(id -> RunRepository.find(tx, id));
    if (source.isPresent()) {
      return ranking(tx, definition, source.get());
    }
    long firstClaim = CursorRepository.firstClaim(tx, run.runId());
    return RunRanking.of(
        definition,
        run.interval().filter(any -> !movesCursor),
        firstClaim,
        run.order().orElseThrow());
  }

  /** The checkpoint that a run leaves in one of its tables. */
  public static String checkpointAfter(
      StoreTx tx,
      PipelineSpec definition,
      RunRow run,
      AssetLayout layout,
      String version,
      boolean hasRows) {
    CursorProgress progress = CursorRepository.progress(tx, run.runId());
    Optional<TableCheckpoint> before = CheckpointRepository.find(tx, layout.asset());
    Map<String, String> state = progress.stateToCommit(() -> states(tx, definition));
    boolean cursorless = layout.isAppend() && hasRows && !progress.movesCursor();
    return JsonCodec.write(
        before
            .orElse(TableCheckpoint.EMPTY)
            .next(version, state, cursorless ? AppendGuard.range(tx, run) : Optional.empty()));
  }

  /** Keeps the state that a run submitted, which takes effect with its publication. */
  public static void submit(StoreTx tx, String runId, Map<String, String> state) {
    CursorRepository.saveState(tx, runId, state);
  }

  /**
   * Records the caller's key of a new run. Unlike the run's key, it survives a pipeline's rename.
   */
  public static void nameRequest(StoreTx tx, String runId, RunOptions ask) {
    ask.key().ifPresent(key -> CursorRepository.saveCallerKey(tx, runId, UniqueIds.digest(key)));
  }

  /**
   * Whether the next run of its key reads the same rows, which takes a cursor, an interval, a key
   * or parameters.
   */
  public static boolean isRepeatable(StoreTx tx, RunRow run) {
    return movesCursor(tx, run.runId()) || AppendGuard.range(tx, run).isPresent();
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
        .mapToLong(SlotRepository.SlotRow::generation)
        .sum();
  }

  private static List<String> assets(PipelineSpec definition) {
    return definition.outputs().stream()
        .filter(output -> output.table().filter(OutputSpec.TableSpec::isIncremental).isPresent())
        .map(OutputSpec::asset)
        .toList();
  }
}
