package dev.penstock.runtime.store;

/** The condition of an asset's latest partition, computed from the store's records. */
public enum AssetState {
  /** Nothing is published. */
  UNKNOWN,
  FRESH,
  /** Published although a rule did not pass. */
  DEGRADED
}
