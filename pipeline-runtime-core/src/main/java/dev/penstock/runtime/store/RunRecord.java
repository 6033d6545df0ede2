package dev.penstock.runtime.store;

import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.view.RunViews;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run as the store had it at one moment. Times are on the store's clock. */
public interface RunRecord {
  default String runId() {
    return context().runId();
  }

  /** Its context, with references unresolved. Inputs appear once they are pinned. */
  RunContext context();

  RunStatus status();

  Publication publication();

  /** The worst that the checks found in any output. */
  default QualityStatus quality() {
    return outputs().stream()
        .map(Materialization::quality)
        .max(Comparator.naturalOrder())
        .orElse(QualityStatus.UNCHECKED);
  }

  /** The run that this one retries or reprocesses. */
  Optional<String> parentRunId();

  /** Why it failed or is VOID, or why its last attempt did if it is READY again. */
  Optional<Failure> failure();

  /** What a WAITING run lacks, for people; at most 20. */
  List<String> waitingFor();

  /** The figures that its job has set, as of the last heartbeat or its end. */
  Map<String, Long> progress();

  /** The state that it submitted, which counts if it was published. */
  Map<String, String> state();

  /** The file of the records that it rejected, if there are any. */
  Optional<String> deadLetterFile();

  /** Oldest first. */
  List<Attempt> attempts();

  /** What it submitted to the gate, one entry for each partition. */
  List<Materialization> outputs();

  /** When another worker may take over a RUNNING run. */
  Optional<Instant> leaseExpiresAt();

  /** The SHA-256 of the definition and contracts that it runs under. */
  String definitionDigest();

  /** The version of the policy that it was last held against; 0 for the defaults. */
  int policyVersion();

  /** What each rule that applies to it came to. */
  List<PolicyDecision> decisions();

  /** The latest approval that it asked for: to start, or to publish what was blocked. */
  Optional<String> approvalId();

  /** The backfill that opened it. */
  Optional<String> backfillId();

  /** The actor who opened it, or who asked for its backfill. */
  String requestedBy();

  Instant openedAt();

  /** Empty until its status is final. */
  Optional<Instant> endedAt();

  /** The JSON that {@code pipeline runs show --json} prints. */
  default String toJson() {
    return JsonCodec.pretty(RunViews.run(this));
  }
}
