package dev.penstock.runtime.internal.model.stream;

import dev.penstock.runtime.internal.model.asset.FileTotals;
import dev.penstock.runtime.internal.model.asset.StoredVersion;
import dev.penstock.runtime.internal.model.quality.GateVerdict;
import java.time.Instant;
import java.util.Optional;

/**
 * One version of a streamed asset, with the steps that it stands for. Its id is that of the last of
 * them. Its publication is PUBLISHED once confirmed, VOID if it never committed, and BLOCKED,
 * REJECTED or SUPERSEDED if the gate stopped it.
 *
 * @param endedAt when its last step was confirmed, voided or blocked
 */
public record StepRecord(StoredVersion version, StepRange steps, Instant endedAt) {
  /** One record for these steps and those that follow them, with the worse of the two verdicts. */
  public StepRecord through(StepRecord later) {
    StoredVersion last = later.version;
    GateVerdict verdict =
        version.verdict().status().compareTo(last.verdict().status()) > 0
            ? version.verdict()
            : last.verdict();
    StoredVersion merged =
        new StoredVersion(
            last.slot(),
            last.version(),
            last.runId(),
            last.publication(),
            last.isCurrent(),
            version.supersedes(),
            true,
            last.storageRef(),
            false,
            FileTotals.NONE,
            Optional.of(version.recordCount().orElse(0L) + last.recordCount().orElse(0L)),
            verdict,
            version.createdAt());
    return new StepRecord(merged, steps.through(later.steps), later.endedAt);
  }
}
