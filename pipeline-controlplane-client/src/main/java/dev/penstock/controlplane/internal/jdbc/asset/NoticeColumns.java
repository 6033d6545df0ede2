package dev.penstock.controlplane.internal.jdbc.asset;

import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.runtime.internal.model.asset.StoredNotice;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jdbi.v3.core.statement.SqlStatement;

/** Reads and writes the three columns that say who declared something, when, and why. */
public final class NoticeColumns {
  private NoticeColumns() {}

  public static Optional<StoredNotice> invalidation(ResultSet version) throws SQLException {
    return read(version, "invalid_by", "invalid_at", "invalid_reason");
  }

  public static Optional<StoredNotice> deprecation(ResultSet asset) throws SQLException {
    return read(asset, "deprecated_by", "deprecated_at", "deprecation_reason");
  }

  /** Binds {@code :by}, {@code :at} and {@code :reason}, or three nulls if there is no reason. */
  public static <S extends SqlStatement<S>> S bind(
      StoreTx tx, S statement, Optional<String> reason) {
    return statement
        .bind("by", reason.map(unused -> tx.actor()))
        .bind("at", reason.map(unused -> tx.now()))
        .bind("reason", reason);
  }

  private static Optional<StoredNotice> read(ResultSet row, String by, String at, String reason)
      throws SQLException {
    Optional<Instant> time = ResultColumns.time(row, at);
    return time.isEmpty()
        ? Optional.empty()
        : Optional.of(new StoredNotice(row.getString(by), time.get(), row.getString(reason)));
  }
}
