package dev.penstock.controlplane.internal.jdbc.invalidation;

import dev.penstock.controlplane.internal.jdbc.asset.AssetRepository;
import dev.penstock.controlplane.internal.jdbc.asset.PartitionSelection;
import dev.penstock.controlplane.internal.jdbc.asset.SlotRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.spi.sink.AssetSlot;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Marks versions as invalid, and carries the mark downstream.
 *
 * <p>An {@code append} or {@code merge} table stays invalid for as long as it may hold wrong rows.
 * Each version has the rows of all earlier ones, so only a person can say that they are mended.
 */
public final class InvalidationCascade {
  private InvalidationCascade() {}

  /** Sets or clears the mark of the selection's current versions, and returns their slots. */
  public static List<AssetSlot> mark(
      StoreTx tx, PartitionSelection selection, boolean invalid, String reason) {
    String action = invalid ? "invalidate" : "revalidate";
    boolean streamed = selection.lock(tx, action).layout().isStreamed();
    List<AssetSlot> slots = selection.slots(tx);
    if (slots.isEmpty()) {
      throw selection.refused(action, "nothing is published there.");
    }
    NameRules.requireText("reason", reason);
    Optional<String> mark = Optional.of(reason).filter(unused -> invalid);
    List<AssetSlot> changed = InvalidationRepository.markCurrent(tx, selection, mark);
    if (streamed) {
      // The rows of every step are still there, and each reader has pinned the head of its own
      // time.
      InvalidationRepository.markSteps(tx, selection.asset(), mark);
    }
    if (invalid && (streamed || !changed.isEmpty())) {
      markDownstream(tx, selection, streamed ? 0 : Long.MAX_VALUE);
    }
    if (!changed.isEmpty()) {
      audit(tx, invalid ? "asset.invalidated" : "asset.revalidated", changed, reason);
    }
    return slots;
  }

  /**
   * Marks a version that its sink found damaged, and returns whether it did. A version that readers
   * have been shown is left for an approver to invalidate.
   */
  public static boolean markDamaged(StoreTx tx, AssetSlot slot, String version, String reason) {
    tx.lock("asset", List.of(slot.asset()));
    boolean marked =
        SlotRepository.find(tx, slot).filter(pointer -> pointer.dirty()).isPresent()
            && InvalidationRepository.markDamaged(tx, slot, version, reason);
    if (marked) {
      markDownstream(tx, new PartitionSelection(slot.asset(), slot.partition()), Long.MAX_VALUE);
      audit(tx, "asset.invalidated", List.of(slot), reason);
    }
    return marked;
  }

  /**
   * Hands the invalidation of a table, or of what its latest increment was made from, on to the
   * version that is about to become its current one. The caller has locked the table's asset.
   */
  public static void passOn(StoreTx tx, String table, String nextVersion) {
    InvalidInputs.excludeInvalidations(tx);
    InvalidationRepository.tableHead(tx, table)
        .flatMap(head -> head.mark().or(() -> head.runId().flatMap(id -> inherit(tx, table, id))))
        .ifPresent(mark -> InvalidationRepository.markIncrement(tx, table, nextVersion, mark));
  }

  /**
   * Marks the pins downstream of the source's invalid versions as suspect. It also invalidates each
   * version of a table that follows one made from them, since no pin leads to earlier increments.
   *
   * @param after the generation above which the source's replaced versions count too
   */
  private static void markDownstream(StoreTx tx, PartitionSelection source, long after) {
    tx.lock(InvalidationRepository.LOCK, List.of("store"));
    InvalidationRepository.markPins(tx, source, after);
    String reason = inheritedFrom(source.asset());
    for (Map.Entry<String, Long> first : InvalidationRepository.tablesReached(tx, source, after)) {
      String table = first.getKey();
      AssetLayout layout = AssetRepository.get(tx, table).layout();
      // A stream's first version may be its only one, into which it goes on merging steps.
      long last = layout.isStreamed() ? first.getValue() - 1 : first.getValue();
      if ((layout.isIncremental() || layout.isStreamed())
          && InvalidationRepository.markIncrementsAfter(tx, table, last, reason)) {
        audit(tx, "asset.invalidated", List.of(AssetSlot.whole(table)), reason);
        markDownstream(tx, PartitionSelection.all(table), last);
      }
    }
  }

  /** The mark that a table gets if the given increment had an invalid input. */
  private static Optional<StoredNotice> inherit(StoreTx tx, String table, String runId) {
    Optional<String> reason =
        InvalidInputs.ofRun(tx, runId)
            .map(found -> inheritedFrom(found.source().orElse(found.input()).asset()));
    reason.ifPresent(why -> audit(tx, "asset.invalidated", List.of(AssetSlot.whole(table)), why));
    return reason.map(why -> new StoredNotice(tx.actor(), EpochMicros.toInstant(tx.now()), why));
  }

  private static String inheritedFrom(String source) {
    return "an earlier increment was made from " + source + ", which was invalidated";
  }

  private static void audit(StoreTx tx, String action, List<AssetSlot> slots, String reason) {
    AuditTrail.change(tx, action, slots.get(0).asset(), AssetSlot.range(slots) + ": " + reason);
  }
}
