package dev.penstock.controlplane.internal.jdbc.status;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.AssetRow;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.spec.InputSpec;
import dev.penstock.runtime.internal.time.PartitionTimeline;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether runs still match what they were made from, at one moment of the store. Each run is read
 * once, however many ask about it.
 */
public final class StalenessCheck {
  private static final String WRITTEN =
      """
      SELECT v.asset, v.partition_name, v.supersedes, r.interval_end
      FROM pipeline_version v JOIN pipeline_run r USING (run_id) WHERE run_id = :runId
      """;
  private static final String PINS =
      """
      SELECT p.asset, p.partition_name, p.version, v.run_id, v.invalid_at,
        s.version AS current_version, s.interval_end
      FROM pipeline_pin p
      LEFT JOIN pipeline_version v
        ON v.asset = p.asset AND v.partition_name = p.partition_name AND v.version = p.version
      JOIN pipeline_slot s ON s.asset = p.asset AND s.partition_name = p.partition_name
      WHERE p.run_id = :runId AND p.version IS NOT NULL
      """;
  private static final String SLOTS =
      """
      SELECT asset, partition_name, interval_end FROM pipeline_slot
      WHERE asset = :asset AND partition_name BETWEEN :first AND :last
      """;

  /**
   * What happened, and where.
   *
   * @param through the input that leads there, unless it happened to an input itself
   */
  private record Cause(String origin, Optional<AssetSlot> through) {
    String text() {
      return "its input " + through.map(slot -> slot + " is stale, since ").orElse("") + origin;
    }
  }

  private record Pinned(
      AssetSlot slot,
      String version,
      Optional<String> runId,
      boolean invalid,
      boolean replaced,
      Optional<Long> slotEnd) {}

  /** What a run wrote: the version that each slot held before. */
  private record Written(NavigableMap<AssetSlot, Optional<String>> slots, Optional<Long> intervalEnd) {
    /** A run that builds on its own output is not outdated by itself, nor by what builds on it. */
    boolean excuses(Pinned pin) {
      return Optional.of(pin.version()).equals(slots.get(pin.slot())) || isFollowedBy(pin.slot());
    }

    /** An unpartitioned input of a later interval is tomorrow's data, and no correction. */
    boolean precedes(AssetSlot input, Optional<Long> inputEnd) {
      return input.partitionName().isEmpty()
          && intervalEnd.isPresent()
          && inputEnd.filter(end -> end > intervalEnd.get()).isPresent();
    }

    private boolean isFollowedBy(AssetSlot slot) {
      return isOfAsset(slots.lowerKey(slot), slot) && !isOfAsset(slots.ceilingKey(slot), slot);
    }

    private static boolean isOfAsset(@Nullable AssetSlot own, AssetSlot other) {
      return own != null && own.asset().equals(other.asset());
    }
  }

  /**
   * The inputs of one run that bear on it.
   *
   * @param arrived what has been published since, of what it skipped
   */
  private record Reading(
      Written written, List<Pinned> pins, List<AssetSlot> skipped, List<AssetSlot> arrived) {}

  /** A run on the path, and the pin that it waits for a verdict on. */
  private record Step(String runId, int pin) {}

  private final StoreTx tx;
  private final Map<String, Reading> readings = new HashMap<>();
  private final Map<String, Optional<Cause>> causes = new HashMap<>();

  StalenessCheck(StoreTx tx) {
    this.tx = tx;
  }

  /** Why the run's output no longer matches its inputs, if it does not. */
  public Optional<String> of(String runId) {
    Deque<Step> path = new ArrayDeque<>();
    enter(runId, path);
    while (!path.isEmpty()) {
      Step step = path.pop();
      List<Pinned> pins = reading(step.runId()).pins();
      if (step.pin() == pins.size()) {
        continue;
      }
      Pinned pin = pins.get(step.pin());
      if (pin.runId().filter(maker -> !causes.containsKey(maker)).isPresent()) {
        path.push(step);
        enter(pin.runId().get(), path);
        continue;
      }
      Optional<Cause> above = pin.runId().flatMap(this::known);
      if (above.isPresent()) {
        causes.put(
            step.runId(), Optional.of(new Cause(above.get().origin(), Optional.of(pin.slot()))));
      } else {
        path.push(new Step(step.runId(), step.pin() + 1));
      }
    }
    return known(runId).map(Cause::text);
  }

  /** What the run went on without, other than what it was itself to write. */
  List<AssetSlot> skipped(String runId) {
    return reading(runId).skipped();
  }

  /** What has been published since, of what the run went on without. */
  public List<AssetSlot> arrived(String runId) {
    return reading(runId).arrived();
  }

  /** The slots that running it again would read, and not replace. */
  public List<AssetSlot> inputs(String runId) {
    Reading reading = reading(runId);
    return Stream.concat(reading.pins().stream().map(Pinned::slot), reading.arrived().stream())
        .filter(slot -> !reading.written().slots().containsKey(slot))
        .sorted()
        .toList();
  }

  /** Names the first, and counts the rest. */
  static String some(List<AssetSlot> slots) {
    return slots.get(0) + (slots.size() == 1 ? "" : " (and " + (slots.size() - 1) + " more)");
  }

  private Optional<Cause> known(String runId) {
    return causes.getOrDefault(runId, Optional.empty());
  }

  private void enter(String runId, Deque<Step> path) {
    if (!causes.containsKey(runId)) {
      Optional<Cause> own = ownCause(reading(runId));
      causes.put(runId, own);
      if (own.isEmpty()) {
        path.push(new Step(runId, 0));
      }
    }
  }

  private static Optional<Cause> ownCause(Reading reading) {
    List<AssetSlot> replaced =
        reading.pins().stream()
            .filter(pin -> pin.replaced() && !reading.written().precedes(pin.slot(), pin.slotEnd()))
            .map(Pinned::slot)
            .toList();
    List<AssetSlot> invalid = reading.pins().stream().filter(Pinned::invalid).map(Pinned::slot).toList();
    return cause(replaced, " was replaced")
        .or(() -> cause(invalid, " was invalidated"))
        .or(() -> cause(reading.arrived(), " arrived after it was skipped"));
  }

  private static Optional<Cause> cause(List<AssetSlot> slots, String event) {
    return slots.isEmpty()
        ? Optional.empty()
        : Optional.of(new Cause(some(slots) + event, Optional.empty()));
  }

  private Reading reading(String runId) {
    return readings.computeIfAbsent(runId, this::read);
  }

  private Reading read(String runId) {
    Written written = written(runId);
    List<Pinned> pins =
        tx
            .query(PINS)
            .bind("runId", runId)
            .map(
                (row, context) ->
                    new Pinned(
                        SlotRepository.read(row),
                        row.getString("version"),
                        ResultColumns.text(row, "run_id"),
                        ResultColumns.number(row, "invalid_at").isPresent(),
                        !row.getString("version").equals(row.getString("current_version")),
                        ResultColumns.number(row, "interval_end")))
            .list()
            .stream()
            .filter(pin -> !written.excuses(pin))
            .sorted(Comparator.comparing(Pinned::slot))
            .toList();
    List<AssetSlot> skipped =
        gaps(tx, runId).stream().filter(slot -> !written.slots().containsKey(slot)).toList();
    List<AssetSlot> arrived =
        skipped.stream()
            .flatMap(gap -> filling(runId, gap, written).stream())
            .filter(slot -> !written.slots().containsKey(slot))
            .sorted()
            .toList();
    return new Reading(written, pins, skipped, arrived);
  }

  /** In order. */
  public static List<AssetSlot> gaps(StoreTx tx, String runId) {
    return tx
        .query("SELECT asset, partition_name FROM pipeline_gap WHERE run_id = :runId")
        .bind("runId", runId)
        .map((row, context) -> SlotRepository.read(row))
        .list()
        .stream()
        .sorted()
        .toList();
  }

  private Written written(String runId) {
    NavigableMap<AssetSlot, Optional<String>> slots = new TreeMap<>();
    List<Optional<Long>> ends =
        tx.query(WRITTEN)
            .bind("runId", runId)
            .map(
                (row, context) -> {
                  slots.put(SlotRepository.read(row), ResultColumns.text(row, "supersedes"));
                  return ResultColumns.number(row, "interval_end");
                })
            .list();
    return new Written(slots, ends.stream().flatMap(Optional::stream).findFirst());
  }

  private List<AssetSlot> filling(String runId, AssetSlot gap, Written written) {
    Optional<AssetLayout> partitioned =
        gap.partitionName().isEmpty()
            ? AssetRepository.find(tx, gap.asset())
                .map(AssetRow::layout)
                .filter(layout -> layout.partitionKey().isPresent())
            : Optional.empty();
    List<String> wanted =
        partitioned.map(layout -> window(runId, layout)).orElse(List.of(gap.partitionName()));
    return tx
        .query(SLOTS)
        .bind("asset", gap.asset())
        .bind("first", wanted.get(0))
        .bind("last", wanted.get(wanted.size() - 1))
        .map((row, context) -> Map.entry(SlotRepository.read(row), ResultColumns.number(row, "interval_end")))
        .list()
        .stream()
        .filter(slot -> !written.precedes(slot.getKey(), slot.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }

  /** The bounds of what a run would have read of an asset whose partitions were not yet known. */
  private List<String> window(String runId, AssetLayout layout) {
    RunRow run = RunRepository.find(tx, runId).orElseThrow();
    if (run.interval().isEmpty()) {
      return List.of("", "~");
    }
    InputSpec input =
        RunRepository.definition(tx, run).inputs().stream()
            .filter(each -> each.asset().equals(layout.asset()))
            .findFirst()
            .orElseThrow();
    PartitionTimeline timeline = layout.timeline();
    Instant end = run.interval().get().end();
    Instant start = timeline.floor(end.minusNanos(1));
    String last = name(layout, start);
    for (int count = 1; count < input.lastPartitions(); count++) {
      start = timeline.floor(start.minusNanos(1));
    }
    Instant first = Collections.min(List.of(start, run.interval().get().start()));
    return List.of(input.snapshot() ? "" : name(layout, first), last);
  }

  private static String name(AssetLayout layout, Instant within) {
    return layout
        .timeline()
        .partitions(
            layout.partitionKey().orElseThrow(), new Interval(within, within.plusSeconds(1)), 0)
        .get(0)
        .toString();
  }
}
