package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.NewRun;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.spi.sink.WriteMode;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Keeps an append that has no cursor from adding the same rows twice. */
public final class AppendGuard {
  private static final String EARLIER_OF_KEY =
      """
      SELECT count(*) > 0 FROM pipeline_run r JOIN pipeline_version v USING (run_id)
      WHERE r.run_key = :key AND r.publication = 'PUBLISHED' AND r.state = r.state_at_claim
        AND v.asset = :asset AND v.record_count > 0
        AND v.generation <= (
          SELECT generation FROM pipeline_version
          WHERE asset = :asset AND partition_name = '' AND version = :version)
      """;

  private static final String CALLER_KEY =
      """
      SELECT caller_key FROM pipeline_run
      WHERE run_key = :key AND key_sequence IN (1, :sequence) AND caller_key IS NOT NULL
      """;

  private AppendGuard() {}

  /** Why the run may not publish, if one of its tables already has rows of the same request. */
  public static Optional<String> objection(StoreTx tx, PipelineSpec definition, RunRow run) {
    for (String asset : appendedAssets(definition)) {
      List<TableCheckpoint.AppendedRange> ranges = ranges(tx, run);
      Optional<TableCheckpoint> checkpoint =
          ranges.isEmpty() ? Optional.empty() : CheckpointRepository.find(tx, asset);
      if (checkpoint.isPresent()
          && (ranges.stream().anyMatch(checkpoint.get()::overlaps)
              || isRepeatOfKey(tx, run, asset, checkpoint.get()))) {
        return Optional.of(
            "%s already has the rows of %s, which were appended with no cursor, so they would be there twice. To rewrite an interval, use 'mode: replace_partition'. If these are other rows, give the launch a new --key."
                .formatted(asset, run.interval().map(Interval::toString).orElse("this request")));
      }
    }
    return Optional.empty();
  }

  /** Whether other runs have since appended all that this one covers. */
  static boolean isCovered(StoreTx tx, PipelineSpec definition, RunRow run) {
    List<String> assets = appendedAssets(definition);
    List<TableCheckpoint.AppendedRange> ranges = ranges(tx, run);
    return !assets.isEmpty()
        && assets.stream()
            .allMatch(
                asset ->
                    CheckpointRepository.find(tx, asset)
                        .filter(found -> ranges.stream().anyMatch(found::covers))
                        .isPresent());
  }

  static Optional<TableCheckpoint.AppendedRange> range(StoreTx tx, RunRow run) {
    return range(
        run,
        tx.query(CALLER_KEY)
            .bind("key", run.key())
            .bind("sequence", run.sequence())
            .mapTo(String.class)
            .findFirst());
  }

  /**
   * An earlier run of the same request may have been recorded with its caller's key, or without.
   */
  private static List<TableCheckpoint.AppendedRange> ranges(StoreTx tx, RunRow run) {
    return Stream.concat(range(tx, run).stream(), range(run, Optional.empty()).stream()).toList();
  }

  /**
   * Empty for a run with no interval, key or parameters, since each such launch asks for new rows.
   */
  static Optional<TableCheckpoint.AppendedRange> range(RunRow run, Optional<String> callerKey) {
    String plainKey =
        NewRun.key(run.pipelineId(), run.interval(), run.parameters(), Optional.empty());
    Optional<String> key =
        callerKey.or(() -> Optional.of(run.key()).filter(own -> !own.equals(plainKey)));
    if (run.interval().isEmpty() && key.isEmpty() && run.parameters().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new TableCheckpoint.AppendedRange(
            UniqueIds.digest(JsonCodec.write(List.of(key, new TreeMap<>(run.parameters())))).substring(0, 16),
            run.interval().map(interval -> EpochMicros.of(interval.start())).orElse(Long.MIN_VALUE),
            run.interval().map(interval -> EpochMicros.of(interval.end())).orElse(Long.MAX_VALUE)));
  }

  /** A checkpoint forgets its oldest ranges, but the store still has their runs. */
  private static boolean isRepeatOfKey(StoreTx tx, RunRow run, String asset, TableCheckpoint checkpoint) {
    return run.sequence() > 1
        && checkpoint.hasForgotten()
        && tx.query(EARLIER_OF_KEY)
            .bind("key", run.key())
            .bind("asset", asset)
            .bind("version", checkpoint.version())
            .mapTo(Boolean.class)
            .one();
  }

  private static List<String> appendedAssets(PipelineSpec definition) {
    return definition.outputs().stream()
        .filter(output -> output.table().filter(table -> table.mode() == WriteMode.APPEND).isPresent())
        .map(OutputSpec::asset)
        .toList();
  }
}
