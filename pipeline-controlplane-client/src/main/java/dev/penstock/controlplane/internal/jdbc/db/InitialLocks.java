package dev.penstock.controlplane.internal.jdbc.db;

import java.util.List;
import java.util.Optional;

/**
 * Locks that a transaction takes as it begins, in the round trip that also sets its timeouts.
 *
 * @param runId a run whose row is locked first
 * @param named further locks, in the order in which they are taken
 */
public record InitialLocks(Optional<String> runId, List<NamedLocks> named) {
  public static final InitialLocks NONE = new InitialLocks(Optional.empty(), List.of());

  /** The arguments of {@link StoreTx#lock}, or of {@link StoreTx#lockShared}. */
  public record NamedLocks(String kind, List<String> names, boolean shared) {}
}
