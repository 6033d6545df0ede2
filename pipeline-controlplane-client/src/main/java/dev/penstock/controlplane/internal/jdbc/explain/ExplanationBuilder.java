package dev.penstock.controlplane.internal.jdbc.explain;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputPins;
import dev.penstock.controlplane.internal.jdbc.run.PinRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.status.StalenessCheck;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Explanation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers one {@link Explanation}. Nothing in it depends on a collation, or on the time now. */
public final class ExplanationBuilder {
  private static final String LATEST =
      """
      SELECT coalesce(max(CASE WHEN published_at <= :until THEN partition_name END),
        max(partition_name), '')
      FROM pipeline_version WHERE asset = :asset AND created_at <= :until
      """;

  /** Later than any record, and within what the store can count. */
  private static final Instant END = Instant.parse("9999-12-31T23:59:59Z");

  private record Key(AssetSlot slot, String version) {}

  private final StoreTx tx;
  private final Optional<Instant> asOf;
  private final Instant until;
  private final ProducingRuns makings;
  private final VersionDeletions deletions;
  private final Map<AssetSlot, SlotHistory> histories = new HashMap<>();
  private final List<Key> found = new ArrayList<>();
  private final List<StoredExplanation.InputRead> inputs = new ArrayList<>();

  public ExplanationBuilder(StoreTx tx, Optional<Instant> asOf) {
    this.tx = tx;
    this.asOf = asOf;
    until =
        asOf.filter(END::isAfter)
            .map(time -> time.isBefore(Instant.EPOCH) ? Instant.EPOCH : time)
            .orElse(END);
    makings = new ProducingRuns(tx, until);
    deletions = new VersionDeletions(tx, asOf);
  }

  public StoredExplanation explain(PartitionSelection selection) {
    selection.require(tx, "explain");
    AssetSlot slot =
        new AssetSlot(
            selection.asset(),
            selection
                .partition()
                .map(Partition::toString)
                .orElseGet(() -> latest(selection.asset())));
    SlotHistory history = history(slot);
    Optional<String> version = history.current();
    if (version.isEmpty()) {
      return new StoredExplanation(
          slot, asOf, Optional.empty(), history.isPruned(), history.tries(), List.of(), List.of());
    }
    include(slot, version.get());
    Set<String> runs = new HashSet<>();
    for (int next = 0; next < found.size(); next++) {
      Key key = found.get(next);
      history(key.slot()).runId(key.version()).filter(runs::add).ifPresent(this::addInputs);
    }
    List<ExplanationEntry> all =
        found.stream().map(key -> history(key.slot()).evidence(key.version())).toList();
    return new StoredExplanation(
        slot,
        asOf,
        Optional.of(all.get(0)),
        false,
        List.of(),
        all.subList(1, all.size()),
        List.copyOf(inputs));
  }

  private String latest(String asset) {
    return tx.query(LATEST)
        .bind("asset", asset)
        .bind("until", EpochMicros.of(until))
        .mapTo(String.class)
        .one();
  }

  private void addInputs(String runId) {
    for (Map.Entry<PinnedInput, RetentionDeletion> read : PinRepository.withDeletions(tx, runId)) {
      PinnedInput pin = read.getKey();
      StoredExplanation.InputKind kind =
          pin.version()
              .map(version -> include(pin.slot(), version))
              .orElse(StoredExplanation.InputKind.EXTERNAL);
      Optional<RetentionDeletion> deletion =
          Optional.of(read.getValue())
              .filter(known -> pin.deleted() && known.showsAsOf(asOf));
      inputs.add(
          new StoredExplanation.InputRead(
              runId, pin.slot(), kind, pin.version(), Optional.of(pin.storageRef()), deletion));
    }
    for (AssetSlot gap : StalenessCheck.gaps(tx, runId)) {
      inputs.add(
          new StoredExplanation.InputRead(
              runId,
              gap,
              StoredExplanation.InputKind.SKIPPED,
              Optional.empty(),
              Optional.empty(),
              Optional.empty()));
    }
  }

  private StoredExplanation.InputKind include(AssetSlot slot, String version) {
    SlotHistory history = history(slot);
    if (!history.has(version)) {
      return StoredExplanation.InputKind.PRUNED;
    }
    if (history.include(version)) {
      found.add(new Key(slot, version));
    }
    return StoredExplanation.InputKind.PINNED;
  }

  private SlotHistory history(AssetSlot wanted) {
    return histories.computeIfAbsent(
        wanted, slot -> new SlotHistory(tx, makings, deletions, slot, until));
  }
}
