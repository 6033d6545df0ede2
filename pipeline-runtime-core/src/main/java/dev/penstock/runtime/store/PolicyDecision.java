package dev.penstock.runtime.store;

import java.util.Optional;

/** What one rule of the store's policy came to, for a run, a backfill or a deployment. */
public interface PolicyDecision {
  /** Later versions may add values. */
  enum Outcome {
    ALLOWED,
    NEEDS_APPROVAL,
    APPROVED,
    REFUSED
  }

  /** Its key in the policy, such as {@code closed_period}. */
  String rule();

  Outcome outcome();

  /** What was found and, if that is in the way, the platform team's own message. */
  String message();

  /** The approval that made it APPROVED. */
  Optional<String> approvalId();
}
