package dev.penstock.runtime.internal.model;

import dev.penstock.runtime.Partition;
import dev.penstock.runtime.internal.json.AssetViews;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.store.Explanation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * An {@link Explanation}.
 *
 * @param pruned whether readers may have had a version whose record is gone
 * @param tries what was withheld, where there is no version to list that under
 * @param inputs kept apart from the versions, since one run may make thousands from thousands
 */
public record StoredExplanation(
    Slot slot,
    Optional<Instant> asOf,
    Optional<Evidence> evidence,
    boolean pruned,
    List<Evidence> tries,
    List<Evidence> sources,
    List<Read> inputs)
    implements Explanation {
  /** What became of an input. */
  public enum Kind {
    PINNED,
    /** It was pinned, and the record of that version is gone. */
    PRUNED,
    EXTERNAL,
    SKIPPED
  }

  /** One input of one run. */
  public record Read(
      String runId,
      Slot slot,
      Kind kind,
      Optional<String> version,
      Optional<String> storageRef,
      Optional<Deletion> deletion) {}

  @Override
  public String asset() {
    return slot.asset();
  }

  @Override
  public Optional<Partition> partition() {
    return slot.partition();
  }

  @Override
  public Optional<Entry> current() {
    return evidence.map(Entry.class::cast);
  }

  @Override
  public List<Entry> upstream() {
    return List.copyOf(sources);
  }

  @Override
  public String toJson() {
    return Json.pretty(AssetViews.explanation(this));
  }
}
