package dev.penstock.controlplane.internal.jdbc.invalidation;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jdbi.v3.core.statement.Query;

/**
 * Finds the invalidated versions that a run's inputs were made from, at any depth.
 *
 * <p>An invalidation marks every pin downstream of it as suspect, and a search follows only those.
 * A run that passes the search saves unmarked pins, so the cost does not grow with later history.
 */
public final class InvalidInputs {

  /**
   * It leaves the asset out of its joins, which would have SQLite read every pin of a slot. A pin
   * that is marked needlessly only costs a look.
   */
  private static final String MARK =
      """
      UPDATE pipeline_pin SET suspect = TRUE
      WHERE NOT suspect AND (version, partition_name) IN (
        WITH RECURSIVE reached (version, partition_name) AS (
          SELECT version, partition_name FROM pipeline_version
          WHERE asset = :asset AND partition_name BETWEEN :first AND :last
            AND invalid_at IS NOT NULL AND (replaced_at IS NULL OR generation > :after)
          UNION
          SELECT made.version, made.partition_name
          FROM reached r CROSS JOIN pipeline_pin p CROSS JOIN pipeline_version made
          WHERE p.version = r.version AND p.partition_name = r.partition_name
            AND made.run_id = p.run_id)
        SELECT version, partition_name FROM reached)
      """;

  private static final String DOUBTFUL_INPUTS =
      """
      SELECT * FROM (
        SELECT p.asset, p.partition_name, v.invalid_at,
          (SELECT up.run_id FROM pipeline_pin up WHERE up.run_id = v.run_id AND up.suspect LIMIT 1) AS suspect_run
        FROM pipeline_pin p JOIN pipeline_version v USING (asset, partition_name, version)
        WHERE p.run_id = :runId) pinned
      WHERE invalid_at IS NOT NULL OR suspect_run IS NOT NULL
      """;

  private static final String WRITTEN =
      "SELECT asset, partition_name FROM pipeline_version WHERE run_id = :runId";

  /** A table keeps no old versions, so a delivery reads whichever is current. */
  private static final String INVALID_OUTPUT =
      """
      SELECT own.asset, own.partition_name FROM pipeline_version own
      JOIN pipeline_slot s ON s.asset = own.asset AND s.partition_name = own.partition_name
      JOIN pipeline_version shown
        ON shown.asset = s.asset AND shown.partition_name = s.partition_name AND shown.version = s.version
      WHERE own.run_id = :runId AND shown.invalid_at IS NOT NULL
        AND (shown.id = own.id OR NOT own.versioned)
      ORDER BY own.id LIMIT 1
      """;

  private static final String LOCK = "invalidation";

  /**
   * A version that a run reads.
   *
   * @param suspectRun the run that made it, if that has a suspect pin
   */
  public record InputVersion(AssetSlot slot, boolean invalid, Optional<String> suspectRun) {

    public static InputVersion of(ResultSet row) throws SQLException {
      return new InputVersion(
          SlotRepository.read(row), row.getObject("invalid_at") != null, ResultColumns.text(row, "suspect_run"));
    }

    public boolean isDoubtful() {
      return invalid || suspectRun.isPresent();
    }
  }

  /**
   * An input that must not be built on.
   *
   * @param source what it was made from, unless it was invalidated itself
   */
  public record InvalidInput(AssetSlot input, Optional<AssetSlot> source) {

    /** As an entry of what a run waits for. */
    public String awaited() {
      return input
          + source
              .map(" (made from %s, which was invalidated)"::formatted)
              .orElse(" (invalidated)");
    }

    public String sentence() {
      return source
          .map(
              slot ->
                  "The input %s was made from %s, which was invalidated.".formatted(input, slot))
          .orElse("The input %s was invalidated after the run had pinned it.".formatted(input));
    }
  }

  /**
   * The first partition of each asset that the runs on a path write. A run corrects those that it
   * writes, and later ones are rebuilt after it, so it would wait for them for ever.
   */
  private record Rewritten(Map<String, String> firstByAsset) {

    Rewritten and(List<AssetSlot> slots) {
      Map<String, String> all = new HashMap<>(firstByAsset);
      slots.forEach(
          slot ->
              all.merge(slot.asset(), slot.partitionName(), (a, b) -> a.compareTo(b) < 0 ? a : b));
      return new Rewritten(all);
    }

    boolean covers(AssetSlot slot) {
      String first = firstByAsset.get(slot.asset());
      return first != null && first.compareTo(slot.partitionName()) <= 0;
    }
  }

  private record Step(InputVersion reading, Rewritten rewritten) {}

  private InvalidInputs() {}

  /** Marks what lies downstream of the selection's invalid versions. Its asset is locked. */
  public static void markDownstream(StoreTx tx, PartitionSelection selection) {
    markDownstream(tx, selection, Long.MAX_VALUE);
  }

  /**
   * As above, starting also from the invalid versions that were replaced and whose generation is
   * above {@code after}.
   */
  static void markDownstream(StoreTx tx, PartitionSelection selection, long after) {
    tx.lock(LOCK, List.of("store"));
    selection.bind(tx.update(MARK)).bind("after", after).execute();
    InvalidationCascade.markDownstream(tx, selection, after);
  }

  /**
   * Keeps new invalidations waiting until this transaction ends, so that none misses a version that
   * it publishes.
   */
  public static void excludeInvalidations(StoreTx tx) {
    tx.lockShared(LOCK, List.of("store"));
  }

  /**
   * Finds an invalid version behind the inputs that a run has pinned, and keeps new invalidations
   * waiting until this transaction ends.
   */
  public static Optional<InvalidInput> ofRun(StoreTx tx, String runId) {
    excludeInvalidations(tx);
    List<InputVersion> doubtful = doubtfulInputs(tx, runId);
    return doubtful.isEmpty()
        ? Optional.empty()
        : among(tx, doubtful, RunRepository.find(tx, runId).orElseThrow().plan().slots()).stream()
            .findFirst();
  }

  /**
   * Among the inputs of a run that writes those slots. Of several inputs that lead to an invalid
   * version through the same run, only the first is given.
   */
  public static List<InvalidInput> among(StoreTx tx, List<InputVersion> inputs, List<AssetSlot> outputs) {
    Rewritten rewritten = new Rewritten(Map.of()).and(outputs);
    Set<String> seen = new HashSet<>();
    List<InvalidInput> findings = new ArrayList<>();
    for (InputVersion input : inputs) {
      search(tx, new Step(input, rewritten), seen)
          .map(
              found ->
                  new InvalidInput(input.slot(), Optional.of(found).filter(unused -> !input.invalid())))
          .ifPresent(findings::add);
    }
    return findings;
  }

  /** Why a published run's output must not be passed on by {@code after_publish}, if so. */
  public static Optional<String> objectionToDelivery(StoreTx tx, RunRow run) {
    return query(tx, INVALID_OUTPUT, run.runId())
        .map((row, context) -> SlotRepository.read(row))
        .findOne()
        .map("Its output %s was invalidated."::formatted)
        .or(() -> ofRun(tx, run.runId()).map(InvalidInput::sentence));
  }

  /** Throws a {@link PipelineException} that says to wait, if there is such an objection. */
  public static void requireDeliverable(StoreTx tx, RunRow run) {
    Optional<String> objection = objectionToDelivery(tx, run);
    if (objection.isPresent()) {
      throw new PipelineException(
          ExitCode.WAITING,
          "Cannot start after_publish for run %s. %s Correct that and launch with --reprocess, or undo the invalidation and run 'pipeline runs launch %s'."
              .formatted(run.runId(), objection.get(), run.runId()));
    }
  }

  /** Finds the nearest invalid version, from the step's own upwards. */
  private static Optional<AssetSlot> search(StoreTx tx, Step start, Set<String> seen) {
    Deque<Step> left = new ArrayDeque<>(List.of(start));
    while (!left.isEmpty()) {
      Step step = left.remove();
      InputVersion reading = step.reading();
      if (step.rewritten().covers(reading.slot())) {
        continue;
      }
      if (reading.invalid()) {
        return Optional.of(reading.slot());
      }
      if (reading.suspectRun().filter(seen::add).isPresent()) {
        String maker = reading.suspectRun().get();
        Rewritten above = step.rewritten().and(query(tx, WRITTEN, maker).map((row, context) -> SlotRepository.read(row)).list());
        doubtfulInputs(tx, maker).forEach(input -> left.add(new Step(input, above)));
      }
    }
    return Optional.empty();
  }

  private static List<InputVersion> doubtfulInputs(StoreTx tx, String runId) {
    return query(tx, DOUBTFUL_INPUTS, runId).map((row, context) -> InputVersion.of(row)).list().stream()
        .sorted(Comparator.comparing(InputVersion::slot))
        .toList();
  }

  private static Query query(StoreTx tx, String sql, String runId) {
    return tx.query(sql).bind("runId", runId);
  }
}
