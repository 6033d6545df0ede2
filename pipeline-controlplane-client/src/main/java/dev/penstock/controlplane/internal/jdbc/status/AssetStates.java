package dev.penstock.controlplane.internal.jdbc.status;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.definition.DeploymentRepository;
import dev.penstock.controlplane.internal.jdbc.input.InputChoice;
import dev.penstock.controlplane.internal.jdbc.input.InputRepository;
import dev.penstock.controlplane.internal.jdbc.input.StreamedInput;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.status.SlotFacts.CurrentVersion;
import dev.penstock.controlplane.internal.jdbc.status.StatusRepository.AssetOverview;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.model.asset.StoredStatus;
import dev.penstock.runtime.internal.model.governance.StoredDeployment;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.spec.ScheduleSpec;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Gathers the facts from which states follow. It keeps what it has read, for one transaction. */
public final class AssetStates {
  private final StoreTx tx;
  private final StalenessCheck staleness;
  private final Map<String, AssetOverview> overviews = new HashMap<>();
  private final Map<AssetSlot, Optional<CurrentVersion>> versions = new HashMap<>();
  private final Map<String, RunInputs> inputs = new HashMap<>();

  /** The id of the run that is writing each slot. */
  private final NavigableMap<AssetSlot, String> writers = new TreeMap<>();

  public AssetStates(StoreTx tx) {
    this(tx, Integer.MAX_VALUE);
  }

  /** Overlooks a change that lies more than {@code maxDepth} runs upstream. */
  public AssetStates(StoreTx tx, int maxDepth) {
    this.tx = tx;
    staleness = new StalenessCheck(this::inputsOf, maxDepth);
    for (RunRow run : StatusRepository.activeRuns(tx)) {
      if (run.plan().layouts().stream().noneMatch(AssetLayout::isStreamed)) {
        run.plan().slots().forEach(slot -> writers.put(slot, run.runId()));
      }
    }
  }

  /** The state of the latest partition, or MATERIALIZING while a run writes a later one. */
  public StoredStatus ofAsset(String asset) {
    AssetSlot latest = new AssetSlot(asset, overview(asset).latestPartition().orElse(""));
    return status(latest, slot -> slot.asset().equals(asset));
  }

  public StoredStatus of(AssetSlot slot) {
    return status(slot, slot::equals);
  }

  public Optional<StoredNotice> deprecation(String asset) {
    return overview(asset).deprecation();
  }

  /** The run that made the slot's current version. */
  public Optional<String> producingRun(AssetSlot slot) {
    return current(slot).flatMap(CurrentVersion::runId);
  }

  /** Why the run's output no longer matches its inputs, if it does not. */
  public Optional<String> staleness(String runId) {
    return staleness.of(runId);
  }

  /** Whether whatever is made from the slot now would be stale at once. */
  public boolean isUnfit(AssetSlot slot) {
    return current(slot).flatMap(CurrentVersion::invalidation).isPresent()
        || producingRun(slot).flatMap(staleness::of).isPresent();
  }

  public RunInputs inputsOf(String runId) {
    return inputs.computeIfAbsent(runId, this::readInputs);
  }

  private StoredStatus status(AssetSlot slot, Predicate<AssetSlot> countsAsWritten) {
    return new SlotFacts(
            slot,
            deprecation(slot.asset()),
            Optional.ofNullable(writers.ceilingEntry(slot))
                .filter(writer -> countsAsWritten.test(writer.getKey())),
            current(slot),
            producingRun(slot).flatMap(staleness::of),
            current(slot).flatMap(version -> missedCycle(slot, version)),
            producingRun(slot).map(runId -> inputsOf(runId).skipped()).orElse(List.of()))
        .status();
  }

  /** Only the latest partition can be late, and only for a firing after the first deployment. */
  private Optional<String> missedCycle(AssetSlot slot, CurrentVersion version) {
    AssetOverview asset = overview(slot.asset());
    Optional<String> producer = asset.producer();
    if (producer.isEmpty() || !asset.latestPartition().equals(Optional.of(slot.partitionName()))) {
      return Optional.empty();
    }
    Instant now = EpochMicros.toInstant(tx.now());
    return DeploymentRepository.find(tx, producer.get())
        .map(StoredDeployment::spec)
        .filter(spec -> spec.schedule().type() == ScheduleSpec.Type.CRON)
        .filter(spec -> spec.output(slot.asset()).isPresent())
        .flatMap(spec -> version.missedFiring(spec.schedule(), spec.timeline(), now))
        .filter(fired -> !StatusRepository.firstDeployed(tx, producer.get()).isAfter(fired))
        .map(
            fired ->
                "%s was due at %s, and has not published it a whole cycle later"
                    .formatted(producer.get(), fired));
  }

  private RunInputs readInputs(String runId) {
    return RunInputs.of(
        StatusRepository.outputs(tx, runId),
        StatusRepository.pins(tx, runId),
        InputRepository.gaps(tx, runId),
        gap -> filling(runId, gap));
  }

  /** The slots that now fill a gap, each with the end of its interval. */
  private Map<AssetSlot, Optional<Long>> filling(String runId, AssetSlot gap) {
    List<String> partitions = List.of(gap.partitionName(), gap.partitionName());
    // A gap names no partition if the run skipped an asset whose partitions were not yet known.
    Optional<AssetLayout> layout =
        Optional.of(gap)
            .filter(slot -> slot.partitionName().isEmpty())
            .flatMap(slot -> AssetRepository.find(tx, slot.asset()))
            .map(AssetRow::layout)
            .filter(it -> it.partitionKey().isPresent() || it.isStreamed());
    if (layout.isPresent()) {
      RunRow run = RunRepository.get(tx, runId);
      PipelineSpec definition = RunRepository.definition(tx, run);
      InputSpec input =
          definition.inputs().stream()
              .filter(each -> each.asset().equals(gap.asset()))
              .findFirst()
              .orElseThrow();
      if (!layout.get().isStreamed()) {
        partitions = InputChoice.bounds(input, layout.get(), run.interval());
      } else if (definition.isStream()
          || !new StreamedInput(tx, input, layout.get(), run.interval()).isComplete()) {
        return Map.of();
      }
    }
    return StatusRepository.intervalEnds(tx, gap.asset(), partitions);
  }

  private AssetOverview overview(String asset) {
    return overviews.computeIfAbsent(asset, name -> StatusRepository.overview(tx, name));
  }

  private Optional<CurrentVersion> current(AssetSlot slot) {
    return versions.computeIfAbsent(slot, key -> StatusRepository.current(tx, key));
  }
}
