package dev.penstock.controlplane.internal.jdbc.increment;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.increment.TableCheckpoint.AppendedRange;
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
  private AppendGuard() {}

  /** Why the run may not publish, if one of its tables already has rows of the same request. */
  public static Optional<String> objection(StoreTx tx, PipelineSpec definition, RunRow run) {
    for (String asset : appendedAssets(definition)) {
      List<AppendedRange> ranges = ranges(tx, run);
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
    List<AppendedRange> ranges = ranges(tx, run);
    return !assets.isEmpty()
        && assets.stream()
            .map(asset -> CheckpointRepository.find(tx, asset).orElse(TableCheckpoint.EMPTY))
            .allMatch(checkpoint -> ranges.stream().anyMatch(checkpoint::covers));
  }

  static Optional<AppendedRange> range(StoreTx tx, RunRow run) {
    return range(run, CursorRepository.callerKey(tx, run));
  }

  /** An earlier run of the same request may be on record with its caller's key, or without. */
  private static List<AppendedRange> ranges(StoreTx tx, RunRow run) {
    return Stream.concat(range(tx, run).stream(), range(run, Optional.empty()).stream()).toList();
  }

  /** A run with no interval, key or parameters has no range, since each asks for new rows. */
  static Optional<AppendedRange> range(RunRow run, Optional<String> callerKey) {
    String plainKey =
        NewRun.key(run.pipelineId(), run.interval(), run.parameters(), Optional.empty());
    Optional<String> key =
        callerKey.or(() -> Optional.of(run.key()).filter(own -> !own.equals(plainKey)));
    if (run.interval().isEmpty() && key.isEmpty() && run.parameters().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new AppendedRange(
            UniqueIds.digest(JsonCodec.write(List.of(key, new TreeMap<>(run.parameters()))))
                .substring(0, 16),
            run.interval().map(interval -> EpochMicros.of(interval.start())).orElse(Long.MIN_VALUE),
            run.interval().map(interval -> EpochMicros.of(interval.end())).orElse(Long.MAX_VALUE)));
  }

  /** A checkpoint forgets its oldest ranges, but the store still has their runs. */
  private static boolean isRepeatOfKey(
      StoreTx tx, RunRow run, String asset, TableCheckpoint checkpoint) {
    return run.sequence() > 1
        && checkpoint.hasForgotten()
        && CursorRepository.keyHasAppended(tx, run, asset, checkpoint.version());
  }

  private static List<String> appendedAssets(PipelineSpec definition) {
    return definition.outputs().stream()
        .filter(
            output -> output.table().filter(table -> table.mode() == WriteMode.APPEND).isPresent())
        .map(OutputSpec::asset)
        .toList();
  }
}
