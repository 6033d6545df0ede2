package dev.penstock.runtime.internal.publish;

import dev.penstock.runtime.Interval;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.AttemptProgress;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreRetry;
import dev.penstock.runtime.internal.spec.BackfillIsolation;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.internal.text.LocationSyntax;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.worker.ClaimedAttempt;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.quality.DataLocation;
import dev.penstock.runtime.spi.quality.RunFacts;
import dev.penstock.runtime.spi.sink.SnapshotSink;
import dev.penstock.runtime.store.Publication;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The {@link RunFacts} of one output of an attempt whose outputs are sealed. */
record DefaultRunFacts(
    ClaimedAttempt claim,
    RuntimeStore store,
    WorkerPlugins plugins,
    DefaultRunOutput output,
    Map<String, List<DataLocation>> sealed,
    Map<String, Long> progress)
    implements RunFacts {
  private static final int HISTORY_SEARCHED = 1_000;

  @Override
  public List<Long> earlierCounts(Optional<Partition> partition, int last) {
    String asset = BackfillIsolation.declared(output.spec().asset());
    if (partition.isEmpty()) {
      return StoreRetry.briefly(() -> store.assets().history(asset, HISTORY_SEARCHED)).stream()
          .filter(version -> version.publication() == Publication.PUBLISHED)
          .limit(last)
          .flatMap(version -> version.recordCount().stream())
          .toList();
    }
    PartitionTimeline timeline = output.layout().timeline();
    Instant start = timeline.interval(partition.get()).orElseThrow().start();
    return timeline
        .partitions(partition.get().key(), new Interval(start.minusNanos(1), start), last)
        .stream()
        .flatMap(
            earlier -> StoreRetry.briefly(() -> store.assets().current(asset, earlier)).stream())
        .flatMap(version -> version.recordCount().stream())
        .toList();
  }

  @Override
  public Optional<RecordCounts> counts() {
    return Optional.ofNullable(progress.get(AttemptProgress.READ))
        .map(
            read ->
                new RecordCounts(
                    read,
                    progress.getOrDefault(AttemptProgress.REJECTED, 0L),
                    progress.getOrDefault(AttemptProgress.FILTERED, 0L),
                    Optional.ofNullable(progress.get(AttemptProgress.WRITTEN)),
                    claim.spec().outputs().size() > 1));
  }

  @Override
  public Optional<BigDecimal> total(String name) {
    return output
        .emitted()
        .total(name)
        .or(
            () ->
                Optional.ofNullable(claim.context().writtenParameters().get(name))
                    .map(text -> claim.references().resolve(text).strip())
                    .filter(text -> text.matches("[+-]?\\d{1,500}(\\.\\d{1,500})?"))
                    .map(BigDecimal::new));
  }

  @Override
  public List<DataLocation> related(List<String> names) {
    return relatedOutput(names)
        .map(sealed::get)
        .or(() -> relatedInput(names).map(this::input))
        .orElse(List.of());
  }

  /** Nothing declares the encoding of an external input, which is taken to be the output's. */
  @Override
  public Optional<String> relatedEncoding(List<String> names) {
    Optional<String> input = relatedInput(names);
    if (input.isEmpty()) {
      return relatedOutput(names).flatMap(claim.spec()::output).flatMap(OutputSpec::encoding);
    }
    List<PinnedInput> pins = pins(input.get());
    if (pins.stream().allMatch(pin -> pin.version().isEmpty())) {
      return output.spec().encoding();
    }
    return StoreRetry.briefly(() -> store.upkeep().readings(pins)).values().stream()
        .flatMap(reading -> reading.encoding().stream())
        .findFirst();
  }

  @Override
  public Optional<String> relatedInput(List<String> names) {
    return relatedOutput(names).isPresent()
        ? Optional.empty()
        : named(claim.spec().inputs().stream().map(InputSpec::asset).toList(), names);
  }

  private Optional<String> relatedOutput(List<String> names) {
    return named(
        sealed.keySet().stream().filter(asset -> !asset.equals(output.spec().asset())).toList(),
        names);
  }

  private List<PinnedInput> pins(String asset) {
    return claim.context().pins().stream().filter(pin -> pin.asset().equals(asset)).toList();
  }

  private List<DataLocation> input(String asset) {
    Optional<AssetLayout> layout = StoreRetry.briefly(() -> store.upkeep().layout(asset));
    if (layout
            .filter(it -> it.isStreamed() && (it.isTopic() || it.connection().isEmpty()))
            .isPresent()
        || claim.spec().inputs().stream()
            .anyMatch(it -> it.asset().equals(asset) && it.topic().isPresent())) {
      throw PipelineException.invalid(
          "Cannot check a relationship to %s: of topics and streamed assets, only a PostgreSQL table can be looked up. Refer to such a table or to a batch job's output, or remove the rule."
              .formatted(asset));
    }
    List<PinnedInput> pins = pins(asset);
    if (layout.filter(AssetLayout::keepsSnapshots).isPresent()
        && pins.stream().anyMatch(pin -> pin.version().isPresent())) {
      return List.of(
          ((SnapshotSink) plugins.sink(layout.get()))
              .locatePinned(layout.get(), List.copyOf(pins)));
    }
    return pins.stream()
        .map(pin -> claim.references().resolve(pin.storageRef()))
        .distinct()
        .map(where -> place(where, layout.flatMap(AssetLayout::connection)))
        .toList();
  }

  /** An external table names no connection, so it is looked for on the output's. */
  private DataLocation place(String where, Optional<String> published) {
    return published
        .or(() -> output.spec().connection().filter(own -> !where.contains("/")))
        .<DataLocation>map(
            name -> new DataLocation.JdbcTable(plugins.connections().get(name), where, "TRUE"))
        .orElseGet(
            () ->
                LocationSyntax.isUri(where)
                    ? new DataLocation.RemoteFiles(where, List.of())
                    : new DataLocation.LocalPath(Path.of(where)));
  }

  /** The asset with that whole name, or else the only one with that last part. */
  private static Optional<String> named(Collection<String> assets, List<String> names) {
    for (String prefix : List.of("^", "^.*\\.")) {
      List<String> found =
          assets.stream()
              .filter(
                  asset ->
                      names.stream()
                          .anyMatch(
                              BackfillIsolation.declared(asset).replaceFirst(prefix, "")
                                  ::equalsIgnoreCase))
              .toList();
      if (found.size() == 1) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }
}
