package dev.penstock.server.internal.console.page;

import dev.penstock.controlplane.internal.calls.AssetCalls;
import dev.penstock.runtime.Partition;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.internal.time.TimeParser;
import dev.penstock.runtime.store.Asset;
import dev.penstock.runtime.store.AssetStatus;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.server.internal.console.figure.NearbyLineage;
import dev.penstock.server.internal.console.figure.PartitionCalendar;
import dev.penstock.server.internal.console.figure.RowCountChart;
import dev.penstock.server.internal.console.format.DisplayText;
import dev.penstock.server.internal.console.query.OutstandingWork;
import dev.penstock.server.internal.console.query.PartitionMarks;
import dev.penstock.server.internal.console.query.PartitionMarks.PartitionMark;
import dev.penstock.server.internal.web.AuthenticatedRequest;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The page of one asset.
 *
 * @param calendar empty if the asset has no partitions
 * @param versions those of the chosen partition, or else those of all partitions
 */
public record AssetPage(
    Asset asset,
    Optional<PartitionCalendar> calendar,
    Optional<ChosenDay> chosen,
    RowCountChart chart,
    NearbyLineage lineage,
    PagedList<Materialization> versions) {

  private static final int CHARTED_VERSIONS = 60;

  /**
   * The day that the visitor picked in the calendar.
   *
   * @param partition empty for an hourly asset until one of the day's hours is picked too
   */
  public record ChosenDay(
      LocalDate day, List<PartitionDetail> parts, Optional<Partition> partition) {}

  /** The published state of one partition, and its latest run. */
  public record PartitionDetail(AssetStatus status, Optional<PartitionMark> mark) {}

  public static AssetPage of(AuthenticatedRequest request) {
    AssetCalls assets = request.store().assets();
    Asset asset = PageParameters.find(request, "asset", assets::find);
    boolean hasDate = PageParameters.text(request, "date").isPresent();
    if (hasDate && PageParameters.text(request, "partition").isPresent()) {
      throw PipelineException.invalid("Cannot show both a date and a partition. Leave one out.");
    }
    if (asset.partitionKey().isEmpty() && (hasDate || year(request).isPresent())) {
      throw PipelineException.invalid(
          "Cannot show a date or a year of %s: it has no partitions. Leave that out."
              .formatted(asset.name()));
    }
    PartitionMarks marks = new PartitionMarks(request.unguarded(), asset);
    Optional<ChosenDay> chosen = chosen(request, asset, marks);
    Optional<PartitionCalendar> calendar =
        asset
            .partitionKey()
            .map(
                key ->
                    PartitionCalendar.of(
                        asset,
                        marks,
                        year(request).or(() -> chosen.map(one -> one.day().getYear())),
                        new OutstandingWork(request.unguarded()).now()));
    Optional<Partition> partition = chosen.flatMap(ChosenDay::partition);
    return new AssetPage(
        asset,
        calendar,
        chosen,
        calendar
            .map(RowCountChart::of)
            .orElseGet(() -> RowCountChart.of(assets.history(asset.name(), CHARTED_VERSIONS))),
        NearbyLineage.of(request, asset),
        PagedList.of(
            request, 10, (cursor, size) -> assets.versions(asset.name(), partition, cursor, size)));
  }

  public Optional<Partition> partition() {
    return chosen.flatMap(ChosenDay::partition);
  }

  public String partitioning() {
    return asset
        .partitionKey()
        .map(
            key ->
                DisplayText.capital(
                    new PartitionTimeline(asset.grain(), asset.timezone()).toString()))
        .orElse("None");
  }

  private static Optional<Integer> year(AuthenticatedRequest request) {
    Optional<String> year = PageParameters.text(request, "year");
    if (year.isPresent() && !year.get().matches("\\d{1,4}")) {
      throw PipelineException.invalid(
          "Cannot show the year " + SafeText.quote(year.get()) + ": write it as 2026.");
    }
    return year.map(Integer::parseInt);
  }

  private static Optional<ChosenDay> chosen(
      AuthenticatedRequest request, Asset asset, PartitionMarks marks) {
    AssetCalls assets = request.store().assets();
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    // The store refuses a partition that the asset cannot have.
    Optional<Partition> named =
        PageParameters.text(request, "partition")
            .flatMap(text -> assets.status(asset.name(), Partition.parse(text)).partition());
    return named
        .flatMap(timeline::interval)
        .map(interval -> LocalDate.ofInstant(interval.start(), asset.timezone()))
        .or(() -> PageParameters.text(request, "date").map(TimeParser::date))
        .map(
            day -> {
              List<Partition> partitions = partitionsOn(asset, day);
              Map<String, PartitionMark> found =
                  marks.between(partitions.get(0), partitions.get(partitions.size() - 1));
              return new ChosenDay(
                  day,
                  partitions.stream()
                      .map(
                          each ->
                              new PartitionDetail(
                                  assets.status(asset.name(), each),
                                  Optional.ofNullable(found.get(each.toString()))))
                      .toList(),
                  partitions.size() == 1 ? Optional.of(partitions.get(0)) : named);
            });
  }

  private static List<Partition> partitionsOn(Asset asset, LocalDate day) {
    String key = asset.partitionKey().orElseThrow();
    PartitionTimeline timeline = new PartitionTimeline(asset.grain(), asset.timezone());
    return timeline.partitions(key, timeline.covering(day), 0);
  }
}
