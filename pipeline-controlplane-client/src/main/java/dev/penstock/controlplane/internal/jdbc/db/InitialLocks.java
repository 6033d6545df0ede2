package dev.penstock.controlplane.internal.jdbc.db;

import java.util.List;
import java.util.Optional;

/**
 * Locks that a transaction takes as it begins, in the round trip that also sets its timeouts.
 *
 * @param runId a run whose row is locked first
 * @param kind with {@code names}, the arguments of {@link StoreTx#lock}
 */
public record InitialLocks(Optional<String> runId, String kind, List<String> names) {
  public static final InitialLocks NONE = new InitialLocks(Optional.empty(), "", List.of());
}
