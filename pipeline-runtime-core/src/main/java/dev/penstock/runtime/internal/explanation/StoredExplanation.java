package dev.penstock.runtime.internal.explanation;

import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.asset.SlotScoped;
import dev.penstock.runtime.spi.sink.AssetSlot;
import dev.penstock.runtime.store.Explanation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The evidence for what readers had in one slot at one time.
 *
 * @param pruned whether readers may have had a version whose record is gone
 * @param tries the withheld versions, if there is no published one to list them under
 * @param inputs listed once for each run, since a run may make thousands of versions from thousands
 *     of inputs
 * @param streams what was read of streamed assets
 */
public record StoredExplanation(
    AssetSlot slot,
    Optional<Instant> asOf,
    Optional<ExplanationEntry> evidence,
    boolean pruned,
    List<ExplanationEntry> tries,
    List<ExplanationEntry> sources,
    List<InputRead> inputs,
    List<StreamEvidence> streams)
    implements Explanation, SlotScoped {
  /** What became of an input. */
  public enum InputKind {
    PINNED,
    /** It was pinned, and the record of that version is gone. */
    PRUNED,
    EXTERNAL,
    SKIPPED
  }

  /** One input of one run. */
  public record InputRead(
      String runId,
      AssetSlot slot,
      InputKind kind,
      Optional<String> version,
      Optional<String> storageRef,
      Optional<RetentionDeletion> deletion) {}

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
    return JsonCodec.pretty(ExplanationJson.of(this));
  }
}
