package dev.penstock.controlplane.internal.jdbc.input;

import static java.util.stream.Collectors.toMap;

import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidSourceSearch.InputVersion;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.asset.PinnedInput;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Decides which versions of one input a run reads.
 *
 * @param absent the slots that the run wants, and that are not published
 * @param remark what to add to the name of an absent slot in a message
 */
public record InputChoice(List<ChosenInput> chosen, List<AssetSlot> absent, String remark) {
  /** The data of a {@code versioned} input stays readable after it is replaced. */
  record ChosenInput(PinnedInput pin, boolean versioned, InputVersion version) {}

  /**
   * Chooses for an input that is an asset of this store.
   *
   * @param layout empty if nothing has been published under the input's name
   * @param between finds the current versions from one partition name to another
   */
  static InputChoice of(
      InputSpec input,
      Optional<AssetLayout> layout,
      Optional<Interval> interval,
      BiFunction<String, String, List<ChosenInput>> between) {
    List<AssetSlot> whole = List.of(AssetSlot.whole(input.asset()));
    if (layout.isEmpty()) {
      return new InputChoice(List.of(), whole, " (nothing is published under that name)");
    }
    if (layout.get().partitionKey().isPresent() && !input.snapshot()) {
      List<AssetSlot> wanted = window(input, layout.get(), interval);
      Map<AssetSlot, ChosenInput> found =
          between
              .apply(
                  Collections.min(wanted).partitionName(), Collections.max(wanted).partitionName())
              .stream()
              .collect(toMap(each -> each.pin().slot(), each -> each));
      return new InputChoice(
          wanted.stream().flatMap(slot -> Stream.ofNullable(found.get(slot))).toList(),
          wanted.stream().filter(slot -> !found.containsKey(slot)).toList(),
          "");
    }
    if (input.lastPartitions() > 0) {
      throw PipelineException.invalid(
          "Cannot read the last partitions of " + input.asset() + ": it has none. Remove 'last'.");
    }
    List<ChosenInput> all = between.apply("", PartitionSelection.AFTER_ALL);
    return new InputChoice(all, all.isEmpty() ? whole : List.of(), "");
  }

  /** An external input has a location and no version. */
  static InputChoice external(String asset, String location) {
    PinnedInput pin = new PinnedInput(AssetSlot.whole(asset), Optional.empty(), location);
    InputVersion version = new InputVersion(pin.slot(), false, Optional.empty());
    return new InputChoice(List.of(new ChosenInput(pin, false, version)), List.of(), "");
  }

  /** The first and last name of the partitions that a run would have read, had it known of them. */
  public static List<String> bounds(
      InputSpec input, AssetLayout layout, Optional<Interval> interval) {
    if (interval.isEmpty()) {
      return List.of("", PartitionSelection.AFTER_ALL);
    }
    PartitionTimeline timeline = layout.timeline();
    Instant start = timeline.floor(interval.get().end().minusNanos(1));
    String last = partitionAt(layout, start);
    for (int count = 1; count < input.lastPartitions(); count++) {
      start = timeline.floor(start.minusNanos(1));
    }
    Instant first = Collections.min(List.of(start, interval.get().start()));
    return List.of(input.snapshot() ? "" : partitionAt(layout, first), last);
  }

  private static List<AssetSlot> window(
      InputSpec input, AssetLayout layout, Optional<Interval> interval) {
    if (interval.isEmpty()) {
      throw PipelineException.invalid(
          "Cannot tell which partitions of %s to read: the run has no interval. Give it a date, or set mode: read_snapshot."
              .formatted(input.asset()));
    }
    String key = layout.partitionKey().orElseThrow();
    return layout.timeline().partitions(key, interval.get(), input.lastPartitions()).stream()
        .map(partition -> AssetSlot.of(input.asset(), partition))
        .toList();
  }

  private static String partitionAt(AssetLayout layout, Instant time) {
    String key = layout.partitionKey().orElseThrow();
    return layout
        .timeline()
        .partitions(key, new Interval(time, time.plusSeconds(1)), 0)
        .get(0)
        .toString();
  }
}
