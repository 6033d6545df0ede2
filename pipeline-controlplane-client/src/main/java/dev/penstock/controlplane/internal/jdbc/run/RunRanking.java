package dev.penstock.controlplane.internal.jdbc.run;

import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.asset.VersionRank;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.Optional;

/** Ranks one run's versions against what their slots hold. */
public final class RunRanking {
  private final PipelineSpec definition;
  private final VersionRank rank;

  private RunRanking(PipelineSpec definition, VersionRank rank) {
    this.definition = definition;
    this.rank = rank;
  }

  /**
   * Ranks a run by the end of its interval, and then by the order in which runs were first claimed.
   *
   * @param interval empty if the run has none, or if a cursor chose its rows
   */
  public static RunRanking of(
      PipelineSpec definition, Optional<Interval> interval, long firstClaim, long order) {
    return new RunRanking(
        definition, new VersionRank(interval.map(covered -> reach(covered, firstClaim)), order));
  }

  /** Whether the slot holds newer data than the run's. */
  public boolean isOutrankedBy(SlotRepository.SlotRow held) {
    return standing(held)
        .filter(other -> other.outranks(own(held.slot(), Optional.of(held))))
        .isPresent();
  }

  /**
   * The rank of a slot once the run has published there. An increment, or output that a job wrote
   * by itself, takes the slot even if it is outranked, and must not open it to older runs.
   */
  public VersionRank after(AssetSlot slot, Optional<SlotRepository.SlotRow> held) {
    return held.filter(this::isOutrankedBy)
        .map(SlotRepository.SlotRow::rank)
        .orElseGet(() -> own(slot, held));
  }

  /** No run has data from after it began, whatever its interval says. */
  private static long reach(Interval interval, long firstClaim) {
    return Math.min(EpochMicros.of(interval.end()), firstClaim);
  }

  private VersionRank own(AssetSlot slot, Optional<SlotRepository.SlotRow> held) {
    return rank.reach().isPresent()
        ? rank.reachingAtMost(limit(slot))
        : rank.reachingAtLeast(held.flatMap(this::standing).flatMap(VersionRank::reach));
  }

  /**
   * An invalidated version has no rank, unless it is an increment, whose rows stay in the table.
   * The limit applies here too, or a narrowed window would leave partitions that no run can
   * replace.
   */
  private Optional<VersionRank> standing(SlotRepository.SlotRow held) {
    boolean increment =
        output(held.slot()).table().filter(OutputSpec.TableSpec::isIncremental).isPresent();
    return Optional.of(held.rank().reachingAtMost(limit(held.slot())))
        .filter(any -> increment || !held.invalid());
  }

  /**
   * The furthest that a partition can reach: the end of the last interval that may still rewrite
   * it.
   */
  private long limit(AssetSlot slot) {
    PartitionTimeline timeline = definition.timeline();
    Optional<Interval> own = slot.partition().flatMap(timeline::interval);
    if (own.isEmpty()) {
      return Long.MAX_VALUE;
    }
    Instant end = own.get().end();
    for (int later = output(slot).lastPartitions() - 1; later > 0; later--) {
      end = timeline.next(end);
    }
    return EpochMicros.of(end);
  }

  private OutputSpec output(AssetSlot slot) {
    return definition.output(slot.asset()).orElseThrow();
  }
}
