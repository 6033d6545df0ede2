package dev.penstock.runtime;

/** Why a run was opened. */
public enum Reason {
  SCHEDULED,
  ASSET_TRIGGERED,
  MANUAL,
  BACKFILL,
  RETRY,
  REPROCESSING,
  CORRECTION,
  DEPENDENCY_REFRESH,
  SLA_RECOVERY,
  /** A reason that another system, or a later version, wrote. */
  UNKNOWN
}
