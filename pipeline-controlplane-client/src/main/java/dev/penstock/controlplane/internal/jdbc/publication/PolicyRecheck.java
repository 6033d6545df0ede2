package dev.penstock.controlplane.internal.jdbc.publication;

import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyReview;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.model.governance.StoredPolicyDecision;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.PolicyDecision;
import java.util.List;
import java.util.Optional;

/** Holds a run that has started against today's policy, before it publishes. */
public final class PolicyRecheck {
  private PolicyRecheck() {}

  /** Records the new rulings, and returns the run's failure if they no longer let it publish. */
  public static Optional<StoredFailure> objection(
      StoreTx tx, PolicyReview review, RunRow run, PipelineSpec definition) {
    review.run(run, definition);
    RunRepository.rule(tx, run, review.version(), review.rulings(), Optional.empty());
    List<StoredPolicyDecision> needed = review.with(PolicyDecision.Outcome.NEEDS_APPROVAL);
    return review
        .refusal("publish")
        .map(message -> StoredFailure.of(FailureClass.CONFIG_OR_BUG, message))
        .or(
            () ->
                needed.isEmpty()
                    ? Optional.empty()
                    : Optional.of(
                        new StoredFailure(
                            FailureClass.CONFLICT,
                            "Since it started, it has come to need an approval."
                                + StoredPolicyDecision.lines(needed),
                            true)));
  }
}
