package dev.penstock.runtime.store;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A request for someone's consent, and what became of it. */
public interface Approval {
  /** What is asked. Later versions may add values. */
  enum Kind {
    /** To publish what the gate blocked. */
    PUBLISH,
    RUN,
    BACKFILL,
    DEPLOY,
    /** To move a stream to another place in its input. */
    RESET
  }

  /** Later versions may add values. */
  enum State {
    PENDING,
    APPROVED,
    REJECTED,
    /** It is no longer asked for. */
    WITHDRAWN
  }

  String id();

  Kind kind();

  /** The id of the run, the backfill or the pipeline. For a reset it is {@code stream:PIPELINE}. */
  String subject();

  String pipelineId();

  /** The sealed version that is to be published. */
  Optional<String> version();

  /** The ids of the checks that blocked it. */
  List<String> waivedChecks();

  int policyVersion();

  /** The rules that ask for it. */
  List<PolicyDecision> decisions();

  State state();

  /** The actor who asked for it. */
  String requestedBy();

  Instant requestedAt();

  Optional<String> decidedBy();

  Optional<Instant> decidedAt();

  /** What was given as the reason for deciding it. */
  Optional<String> reason();
}
