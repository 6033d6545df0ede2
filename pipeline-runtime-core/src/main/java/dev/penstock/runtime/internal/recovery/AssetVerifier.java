package dev.penstock.runtime.internal.recovery;

import static java.util.stream.Collectors.toMap;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Verification;
import dev.penstock.runtime.Verification.Basis;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.PublicationStore;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.sink.SinkFailures;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.StagingKind;
import dev.penstock.runtime.store.Materialization;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Answers whether readers of an asset get what was checked. It takes no lock, and writes nothing.
 */
public final class AssetVerifier {
  private static final int TRIES = 3;
  private static final Duration PAUSE = Duration.ofMillis(200);
  private static final int MAX_REPORTED = 10_000;

  private record VerificationResult(List<Verification.Version> versions, List<String> warnings)
      implements Verification {}

  private final RuntimeStore store;
  private final WorkerPlugins plugins;
  private final String asset;
  private final Optional<Partition> partition;

  public AssetVerifier(
      RuntimeStore store, WorkerPlugins plugins, String asset, Optional<Partition> partition) {
    this.store = store;
    this.plugins = plugins;
    this.asset = NameRules.require("asset", asset);
    this.partition = partition;
  }

  public Verification verify() {
    if (StoreRetry.briefly(() -> store.assets().find(asset)).isEmpty()) {
      throw cannot(ExitCode.INVALID, "this store has no such asset");
    }
    Optional<AssetLayout> layout = StoreRetry.briefly(() -> store.upkeep().layout(asset));
    if (layout.filter(AssetLayout::isStreamed).isPresent()) {
      throw cannot(
          ExitCode.INVALID,
          "a stream writes it, and compares its sink with the store itself whenever it starts. See 'pipeline streams show'");
    }
    SortedMap<AssetSlot, SinkComparison.SlotFinding> findings = new TreeMap<>();
    try {
      if (layout.isPresent()) {
        findings.putAll(compare(layout.get()));
      }
    } catch (IOException e) {
      throw cannot(SinkFailures.exitCode(e), IoErrors.describe(e));
    }
    for (Materialization version : StoreRetry.briefly(this::current)) {
      if (!version.isFenced()) {
        AssetSlot slot = AssetSlot.of(version);
        findings.put(
            slot,
            new SinkComparison.SlotFinding(
                slot, Optional.of(version.version()), Basis.NONE, List.of()));
      }
    }
    if (findings.isEmpty()) {
      throw cannot(ExitCode.FAILED, "nothing is published there");
    }
    List<Verification.Version> versions = List.copyOf(findings.values());
    return new VerificationResult(versions, warnings(versions, layout));
  }

  /**
   * Compares the sink with the store. A publication that overlaps the comparison looks like damage,
   * so its slots are compared again.
   */
  private Map<AssetSlot, SinkComparison.SlotFinding> compare(AssetLayout layout)
      throws IOException {
    Predicate<AssetSlot> wanted = wanted(layout);
    SinkComparison comparison = new SinkComparison(store.upkeep(), layout, sink(layout));
    Map<AssetSlot, SinkComparison.SlotFinding> findings = new TreeMap<>();
    Map<AssetSlot, PublicationStore.SlotPointer> pointers = pointers();
    for (int tries = 1; ; tries++) {
      List<SinkComparison.SlotFinding> found = comparison.compare(pointers, wanted);
      Map<AssetSlot, PublicationStore.SlotPointer> after = pointers();
      Set<AssetSlot> moving = new HashSet<>();
      for (SinkComparison.SlotFinding finding : found) {
        findings.put(finding.slot(), finding);
        PublicationStore.SlotPointer now = after.get(finding.slot());
        if (!finding.damage().isEmpty()
            && now != null
            && (!now.equals(pointers.get(finding.slot())) || (now.dirty() && tries < TRIES))) {
          moving.add(finding.slot());
        }
      }
      if (moving.isEmpty()) {
        return findings;
      }
      if (tries == TRIES || !StoreRetry.sleep(PAUSE)) {
        throw cannot(ExitCode.RETRYABLE, "it keeps being published. Try again");
      }
      wanted = moving::contains;
      pointers = pointers();
    }
  }

  private Predicate<AssetSlot> wanted(AssetLayout layout) {
    if (partition.isEmpty()) {
      return slot -> true;
    }
    return layout
            .slot(partition.get().toString())
            .orElseThrow(() -> cannot(ExitCode.INVALID, "the asset can have no such partition"))
        ::equals;
  }

  private Sink sink(AssetLayout layout) {
    if (!plugins.has(layout)) {
      String wayOut;
      if (layout.needsSpark()) {
        wayOut = "Call PipelineRuntime.verify from a Spark job that is set up for it";
      } else if (plugins.findSink(layout).isEmpty()) {
        wayOut = "Add " + WorkerPlugins.jarOf(layout) + " to the classpath";
      } else if (layout.customSink().isPresent() && !plugins.reaches(layout)) {
        wayOut = "Set up what its sink and its options need";
      } else {
        wayOut = layout.isInPlace() ? "Set up that connection" : "Mount its disk";
      }
      throw cannot(
          ExitCode.FAILED, "this process does not reach " + layout.place() + ". " + wayOut);
    }
    return plugins.sink(layout);
  }

  private Map<AssetSlot, PublicationStore.SlotPointer> pointers() {
    return StoreRetry.briefly(() -> store.upkeep().pointers(asset)).stream()
        .collect(toMap(PublicationStore.SlotPointer::slot, pointer -> pointer));
  }

  private List<Materialization> current() {
    return partition
        .map(one -> store.assets().current(asset, one).stream().toList())
        .orElseGet(() -> store.assets().currentVersions(asset, MAX_REPORTED));
  }

  private static List<String> warnings(
      List<Verification.Version> versions, Optional<AssetLayout> layout) {
    List<String> warnings = new ArrayList<>();
    for (Basis basis : Basis.values()) {
      long count =
          versions.stream()
              .filter(each -> each.version().isPresent() && each.basis() == basis)
              .count();
      if (count > 0) {
        gap(basis, layout)
            .ifPresent(
                gap -> warnings.add("For " + SafeText.count(count, "version") + ", " + gap + "."));
      }
    }
    layout
        .flatMap(AssetLayout::registerTable)
        .ifPresent(
            table ->
                warnings.add(
                    "The catalog's table %s was not compared; the next launch repairs it if it is astray."
                        .formatted(table)));
    return List.copyOf(warnings);
  }

  private static Optional<String> gap(Basis basis, Optional<AssetLayout> layout) {
    return switch (basis) {
      case MANIFEST ->
          layout
              .filter(known -> known.staging() == StagingKind.HADOOP_FOLDER)
              .map(known -> "content was compared only as far as the storage gives checksums");
      case SIZES ->
          Optional.of(
              "only the times of files were compared, and their names and sizes where the store has those: format 1 kept no digests");
      case SNAPSHOT ->
          Optional.of("the sizes of the data files were compared, and not their content");
      case MARKER ->
          Optional.of("only the marker was compared, and no rows: the table keeps no versions");
      case NONE ->
          Optional.of("nothing could be compared: unfenced data is reported, and never sealed");
    };
  }

  private PipelineException cannot(ExitCode code, String cause) {
    return new PipelineException(
        code,
        "Cannot verify %s%s: %s."
            .formatted(asset, partition.map(one -> " " + one).orElse(""), cause));
  }
}
