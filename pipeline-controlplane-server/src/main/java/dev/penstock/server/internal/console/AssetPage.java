package dev.penstock.server.internal.console;

import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.controlplane.internal.jdbc.query.OutstandingWork;
import dev.penstock.controlplane.internal.jdbc.query.PartitionMarks;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.server.internal.web.Visit;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One asset.
 *
 * @param calendar empty if it has no partitions
 * @param versions of the chosen partition, or else of all
 */
public record AssetPage(
    Asset asset,
    Optional<PartitionYear> calendar,
    Optional<Chosen> chosen,
    RowChart chart,
    LineageFigure lineage,
    Listing<Materialization> versions) {

  private static final int CHARTED_VERSIONS = 60;

  /**
   * The day that was picked.
   *
   * @param partition empty until one of the hours of that day is picked too
   */
  public record Chosen(LocalDate day, List<Part> parts, Optional<Partition> partition) {}

  /** One partition: what readers have, and what last happened to it. */
  public record Part(AssetStatus status, Optional<PartitionMarks.Mark> mark) {
    /** The mark, where it tells of a run that readers got nothing from. */
    public Optional<PartitionMarks.Mark> setback() {
      return mark.filter(
          one ->
              Set.of(
                      PartitionMarks.Kind.BLOCKED,
                      PartitionMarks.Kind.REJECTED,
                      PartitionMarks.Kind.FAILED)
                  .contains(one.kind()));
    }
  }

  public static AssetPage of(Visit visit) {
    AssetCalls assets = visit.store().assets();
    Asset asset = Asked.find(visit, "asset", assets::find);
    boolean hasDate = Asked.text(visit, "date").isPresent();
    if (hasDate && Asked.text(visit, "partition").isPresent()) {
      throw PipelineException.invalid("Cannot show both a date and a partition. Leave one out.");
    }
    if (asset.partitionKey().isEmpty() && (hasDate || year(visit).isPresent())) {
      throw PipelineException.invalid(
          "Cannot show a date or a year of "
              + asset.name()
              + ": it has no partitions. Leave that out.");
    }
    PartitionMarks marks = new PartitionMarks(visit.unguarded(), asset.name());
    Optional<Chosen> chosen = chosen(visit, asset, marks);
    Optional<PartitionYear> calendar =
        asset
            .partitionKey()
            .map(
                key ->
                    PartitionYear.of(
                        asset,
                        marks,
                        year(visit).or(() -> chosen.map(one -> one.day().getYear())),
                        new OutstandingWork(visit.unguarded()).now()));
    Optional<Partition> partition = chosen.flatMap(Chosen::partition);
    return new AssetPage(
        asset,
        calendar,
        chosen,
        calendar
            .map(RowChart::of)
            .orElseGet(() -> RowChart.of(assets.history(asset.name(), CHARTED_VERSIONS))),
        LineageFigure.of(Neighbourhood.of(visit, asset)),
        Listing.of(
            visit, 10, (cursor, size) -> assets.versions(asset.name(), partition, cursor, size)));
  }

  public Optional<Partition> partition() {
    return chosen.flatMap(Chosen::partition);
  }

  public String partitioning() {
    return asset
        .partitionKey()
        .map(key -> Words.capital(new PartitionTimeline(asset.grain(), asset.timezone()).toString()))
        .orElse("None");
  }

  private static Optional<Integer> year(Visit visit) {
    return Asked.text(visit, "year")
        .map(
            text -> {
              if (!text.matches("\\d{1,4}")) {
                throw PipelineException.invalid(
                    "Cannot show the year " + SafeText.quote(text) + ": write it as 2026.");
              }
              return Integer.parseInt(text);
            });
  }

  private static Optional<Chosen> chosen(Visit visit, Asset asset, PartitionMarks marks) {
    AssetCalls assets = visit.store().assets();
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    // The store refuses a partition that the asset cannot have.
    Optional<Partition> named =
        Asked.text(visit, "partition")
            .flatMap(text -> assets.status(asset.name(), Partition.parse(text)).partition());
    return named
        .flatMap(timeline::interval)
        .map(interval -> LocalDate.ofInstant(interval.start(), asset.timezone()))
        .or(() -> Asked.text(visit, "date").map(TimeParser::date))
        .map(
            day -> {
              List<Partition> partitions = partitionsOn(asset, day);
              Map<String, PartitionMarks.Mark> found =
                  marks.between(partitions.get(0), partitions.get(partitions.size() - 1));
              return new Chosen(
                  day,
                  partitions.stream()
                      .map(
                          each ->
                              new Part(
                                  assets.status(asset.name(), each),
                                  Optional.ofNullable(found.get(each.toString()))))
                      .toList(),
                  partitions.size() == 1 ? Optional.of(partitions.get(0)) : named);
            });
  }

  private static List<Partition> partitionsOn(Asset asset, LocalDate day) {
    String key =
        asset
            .partitionKey()
            .orElseThrow(
                () ->
                    PipelineException.invalid(
                        "Cannot show a day of "
                            + asset.name()
                            + ": it has no partitions. Leave that out."));
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    return timeline.partitions(key, timeline.covering(day), 0);
  }
}
