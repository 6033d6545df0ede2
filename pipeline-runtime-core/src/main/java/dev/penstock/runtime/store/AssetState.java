package dev.penstock.runtime.store;

/**
 * The condition of a partition, computed from the store's records. Where several apply, the order
 * is DEPRECATED, INVALID, MATERIALIZING, UNKNOWN, STALE, PARTIAL, DEGRADED. Later versions may add
 * values.
 */
public enum AssetState {
  /** Nothing is published. */
  UNKNOWN,
  FRESH,
  /** Published although a rule did not pass. */
  DEGRADED,
  /** A run is writing it. */
  MATERIALIZING,
  /** What it was made from has changed since, or its schedule has missed a whole cycle. */
  STALE,
  /** Someone has declared it wrong. */
  INVALID,
  /** Its run went on without some of its inputs. */
  PARTIAL,
  /** Its asset is being retired. */
  DEPRECATED
}
