package dev.penstock.controlplane.internal.sql;

import java.sql.SQLException;

/**
 * A driver's exception on its way out of a transaction. It may quote values, so it goes no further.
 */
public final class SqlFailure extends RuntimeException {
  private final SQLException failure;

  SqlFailure(SQLException failure) {
    super(null, null, false, false);
    this.failure = failure;
  }

  public SQLException failure() {
    return failure;
  }
}
