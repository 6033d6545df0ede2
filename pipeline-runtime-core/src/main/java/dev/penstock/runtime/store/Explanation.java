package dev.penstock.runtime.store;

import dev.penstock.runtime.AssetPartition;
import dev.penstock.runtime.CheckResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What readers had in a partition at some time, and why. It holds nothing that happened after that
 * time, and is the same in any store that has the same records.
 */
public interface Explanation extends AssetPartition {
  /** One version, with the evidence for it. */
  interface Entry extends AssetPartition {
    String version();

    Publication publication();

    /** Empty for data that was recorded from outside, or adopted. */
    Optional<String> runId();

    List<CheckResult> checks();

    /** The approvals that its run asked for or relied on, oldest first. */
    List<Approval> approvals();

    Optional<Notice> invalidation();

    /** Whether retention has deleted its files, or every snapshot of its table that held it. */
    boolean isDeleted();

    /** When that was. It is empty while the deletion is under way, or if no time was recorded. */
    Optional<Instant> deletedAt();

    /**
     * What it replaced, newest first, back to the first version, a pruned one, or one that is
     * upstream. These entries have no such lists of their own.
     */
    List<Entry> superseded();

    /** The versions of its partition that the gate held back, oldest first. */
    List<Entry> withheld();
  }

  /** What readers had; empty if that was nothing, or its record has been pruned. */
  Optional<Entry> current();

  /** Every version that it was made from, directly or not, once each and nearest first. */
  List<Entry> upstream();

  /** The whole of it, as {@code pipeline assets explain --json} prints it. */
  String toJson();
}
