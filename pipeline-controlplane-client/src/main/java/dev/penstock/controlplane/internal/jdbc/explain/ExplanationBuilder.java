package dev.penstock.controlplane.internal.jdbc.explain;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.input.InputRepository;
import dev.penstock.controlplane.internal.jdbc.run.PinRepository;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.explanation.ExplanationEntry;
import dev.penstock.runtime.internal.explanation.RetentionDeletion;
import dev.penstock.runtime.internal.explanation.StoredExplanation;
import dev.penstock.runtime.internal.explanation.StoredExplanation.InputKind;
import dev.penstock.runtime.internal.explanation.StoredExplanation.InputRead;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers one explanation. Nothing in it depends on a collation, or on the present time. */
public final class ExplanationBuilder {
  private record SlotVersion(SlotHistory history, String version) {}

  private final StoreTx tx;
  private final Optional<Instant> asOf;
  private final ExplanationRepository repository;
  private final StreamTrace streams;
  private final Map<AssetSlot, SlotHistory> histories = new HashMap<>();
  private final List<SlotVersion> found = new ArrayList<>();
  private final List<InputRead> inputs = new ArrayList<>();

  public ExplanationBuilder(StoreTx tx, Optional<Instant> asOf) {
    this.tx = tx;
    this.asOf = asOf;
    repository = new ExplanationRepository(tx, asOf);
    streams = new StreamTrace(tx, repository);
  }

  public StoredExplanation explain(PartitionSelection selection) {
    boolean streamed = selection.require(tx, "explain").layout().isStreamed();
    Optional<String> partition = selection.partition().map(Partition::toString);
    String asset = selection.asset();
    AssetSlot slot =
        new AssetSlot(asset, partition.orElseGet(() -> repository.latestPartition(asset)));
    SlotHistory history = histories.computeIfAbsent(slot, repository::history);
    Optional<String> version = history.current();
    if (version.isEmpty()) {
      return new StoredExplanation(
          slot,
          asOf,
          Optional.empty(),
          history.isPruned(),
          history.withheld(),
          List.of(),
          List.of(),
          List.of());
    }
    include(slot, version.get());
    if (streamed) {
      streams.addAsset(asset, version.get());
    }
    Set<String> runs = new HashSet<>();
    // The list grows as each run's inputs are added.
    for (int next = 0; next < found.size(); next++) {
      SlotVersion each = found.get(next);
      each.history().get(each.version()).runId().filter(runs::add).ifPresent(this::addInputs);
      if (next == found.size() - 1) {
        streams.evidence().stream()
            .flatMap(evidence -> evidence.stretches().stream())
            .map(stretch -> stretch.run().runId())
            .filter(runs::add)
            .forEach(this::addInputs);
      }
    }
    List<ExplanationEntry> all = found.stream().map(this::entry).toList();
    return new StoredExplanation(
        slot,
        asOf,
        Optional.of(all.get(0)),
        false,
        List.of(),
        all.subList(1, all.size()),
        List.copyOf(inputs),
        streams.evidence());
  }

  private ExplanationEntry entry(SlotVersion each) {
    ExplanationEntry entry = each.history().entry(each.version());
    return streams.isStep(entry.asset(), entry.version())
        ? new ExplanationEntry(
            entry.facts().unreplaced(), entry.run(), entry.earlier(), entry.pruned(), entry.tries())
        : entry;
  }

  private void addInputs(String runId) {
    for (Map.Entry<PinnedInput, RetentionDeletion> read : PinRepository.withDeletions(tx, runId)) {
      PinnedInput pin = read.getKey();
      streams.addPin(runId, pin);
      InputKind kind = pin.version().map(id -> include(pin.slot(), id)).orElse(InputKind.EXTERNAL);
      Optional<RetentionDeletion> deletion =
          Optional.of(read.getValue()).filter(known -> pin.deleted() && known.showsAsOf(asOf));
      inputs.add(
          new InputRead(
              runId, pin.slot(), kind, pin.version(), Optional.of(pin.storageRef()), deletion));
    }
    for (AssetSlot gap : InputRepository.gaps(tx, runId)) {
      inputs.add(
          new InputRead(
              runId, gap, InputKind.SKIPPED, Optional.empty(), Optional.empty(), Optional.empty()));
    }
  }

  private InputKind include(AssetSlot slot, String version) {
    SlotHistory history = histories.computeIfAbsent(slot, repository::history);
    if (!history.has(version)) {
      return InputKind.PRUNED;
    }
    if (history.include(version)) {
      found.add(new SlotVersion(history, version));
    }
    return InputKind.PINNED;
  }
}
