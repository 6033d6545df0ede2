package dev.penstock.runtime;

/** Why a run was opened. Later versions may add values. */
public enum Reason {
  /** A schedule fired, ours or an orchestrator's. */
  SCHEDULED,
  /** An input was published. */
  ASSET_TRIGGERED,
  MANUAL,
  BACKFILL,
  /** It takes the place of a run that did not publish. */
  RETRY,
  /** Someone asked for what was done to be done again. */
  REPROCESSING,
  /** It replaces output that was declared invalid, or replays dead letters. */
  CORRECTION,
  /** It replaces output whose inputs have changed. */
  DEPENDENCY_REFRESH,
  /** Only in a context that another system wrote. */
  SLA_RECOVERY,
  /** A reason that another system, or a later version, wrote. */
  UNKNOWN
}
