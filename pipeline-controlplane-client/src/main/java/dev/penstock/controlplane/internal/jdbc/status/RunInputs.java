package dev.penstock.controlplane.internal.jdbc.status;

import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jdbi.v3.core.mapper.Nested;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of one run that can make its output stale. All lists are sorted by slot.
 *
 * @param skipped the inputs that it went on without, other than its own outputs
 * @param arrived those of the skipped inputs that have been published since
 */
public record RunInputs(
    RunOutputs outputs,
    List<PinnedVersion> pins,
    List<AssetSlot> skipped,
    List<AssetSlot> arrived) {

  /**
   * A version that the run read.
   *
   * @param runId the run that made the version
   * @param late whether its stream has since confirmed a row in the pinned interval
   * @param intervalEnd where the data that the slot holds now ends
   */
  public record PinnedVersion(
      @Nested AssetSlot slot,
      String version,
      Optional<String> runId,
      boolean invalid,
      boolean replaced,
      boolean late,
      Optional<Long> intervalEnd) {}

  /** The slots that the run wrote, each with the version that it held before. */
  record RunOutputs(
      NavigableMap<AssetSlot, Optional<String>> superseded, Optional<Long> intervalEnd) {
    boolean contains(AssetSlot slot) {
      return superseded.containsKey(slot);
    }

    /** A run that reads its own asset is not outdated by itself, nor by later partitions. */
    boolean excuses(PinnedVersion pin) {
      AssetSlot slot = pin.slot();
      return Optional.of(pin.version()).equals(superseded.get(slot))
          || (sameAsset(superseded.lowerKey(slot), slot)
              && !sameAsset(superseded.ceilingKey(slot), slot));
    }

    /** An unpartitioned input of a later interval is tomorrow's data, and not a correction. */
    boolean precedes(AssetSlot input, Optional<Long> inputEnd) {
      return input.partitionName().isEmpty()
          && intervalEnd.isPresent()
          && inputEnd.filter(end -> end > intervalEnd.get()).isPresent();
    }

    private static boolean sameAsset(@Nullable AssetSlot own, AssetSlot other) {
      return own != null && own.asset().equals(other.asset());
    }
  }

  /** The function gives the slots that now fill a gap, each with the end of its interval. */
  static RunInputs of(
      RunOutputs outputs,
      List<PinnedVersion> pins,
      List<AssetSlot> gaps,
      Function<AssetSlot, Map<AssetSlot, Optional<Long>>> publishedIn) {
    List<AssetSlot> skipped = gaps.stream().filter(gap -> !outputs.contains(gap)).toList();
    return new RunInputs(
        outputs,
        pins.stream()
            .filter(pin -> !outputs.excuses(pin))
            .sorted(Comparator.comparing(PinnedVersion::slot))
            .toList(),
        skipped,
        skipped.stream()
            .flatMap(gap -> publishedIn.apply(gap).entrySet().stream())
            .filter(found -> !outputs.precedes(found.getKey(), found.getValue()))
            .map(Map.Entry::getKey)
            .filter(slot -> !outputs.contains(slot))
            .sorted()
            .toList());
  }

  /** The slots that running it again would read, and not replace. */
  public List<AssetSlot> slotsToRead() {
    return Stream.concat(pins.stream().map(PinnedVersion::slot), arrived.stream())
        .filter(slot -> !outputs.contains(slot))
        .sorted()
        .toList();
  }

  /** What has happened to one of the inputs themselves that makes the run stale, if anything. */
  Optional<String> change() {
    List<AssetSlot> replaced =
        pinned(pin -> pin.replaced() && !outputs.precedes(pin.slot(), pin.intervalEnd()));
    return describe(replaced, " was replaced")
        .or(() -> describe(pinned(PinnedVersion::invalid), " was invalidated"))
        .or(() -> describe(pinned(PinnedVersion::late), " got a late row"))
        .or(() -> describe(arrived, " arrived after it was skipped"));
  }

  static String firstAndCount(List<AssetSlot> slots) {
    return slots.get(0) + (slots.size() == 1 ? "" : " (and " + (slots.size() - 1) + " more)");
  }

  private List<AssetSlot> pinned(Predicate<PinnedVersion> test) {
    return pins.stream().filter(test).map(PinnedVersion::slot).toList();
  }

  private static Optional<String> describe(List<AssetSlot> slots, String event) {
    return slots.isEmpty() ? Optional.empty() : Optional.of(firstAndCount(slots) + event);
  }
}
