package dev.penstock.runtime.store;

import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** A series of runs over a range of days, as the store had it at one moment. */
public interface Backfill {
  /** Later versions may add values. */
  enum Status {
    /** It was only planned, and is not in the store. */
    PLANNED,
    /** It waits for an approval. No run is opened until then. */
    WAITING,
    /** Some interval has yet to end, whether or not a worker is on it. */
    OPEN,
    /** Every interval has ended, in whichever way. */
    COMPLETE,
    CANCELLED,
    REJECTED
  }

  /** How far the run of one interval has come. Later versions may add values. */
  enum Standing {
    PENDING,
    WAITING,
    RUNNING,
    /** Also a run that has no outputs, and worked. */
    PUBLISHED,
    SUPERSEDED,
    /** It was done before. */
    SKIPPED,
    /** Also a run that was then rejected. */
    BLOCKED,
    FAILED,
    CANCELLED
  }

  /** Empty text for a plan. */
  String id();

  String pipelineId();

  /** Its first day, in the definition's zone. */
  LocalDate from();

  /** Its last day, which is included. */
  LocalDate to();

  Status status();

  /** How many intervals it has. */
  int total();

  /** How many of its intervals have this standing. */
  int count(Standing standing);

  /** The assets that it publishes to, which are its own if it is isolated. */
  List<String> outputs();

  /** In a plan, the first 20 inputs that its runs would wait for or fail on. */
  List<String> missingInputs();

  /** The version of the policy that {@link #decisions()} come from; 0 for the defaults. */
  int policyVersion();

  List<PolicyDecision> decisions();

  /** The latest approval that it asked for. */
  Optional<String> approvalId();

  String requestedBy();

  Instant openedAt();
}
