package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;

/** Reads columns that may be null, or that hold the name of an enum constant. */
public final class ResultColumns {
  private ResultColumns() {}

  public static Optional<String> text(ResultSet row, String column) throws SQLException {
    return Optional.ofNullable(row.getString(column));
  }

  public static Optional<Long> number(ResultSet row, String column) throws SQLException {
    long number = row.getLong(column);
    return row.wasNull() ? Optional.empty() : Optional.of(number);
  }

  public static Optional<Instant> time(ResultSet row, String column) throws SQLException {
    return number(row, column).map(EpochMicros::toInstant);
  }

  /** Reads a constant that this version must understand to act on the row, or refuses. */
  public static <E extends Enum<E>> E constant(ResultSet row, String column, Class<E> type)
      throws SQLException {
    String name = row.getString(column);
    return known(name, type)
        .orElseThrow(
            () ->
                new PipelineException(
                    ExitCode.FAILED,
                    "Cannot read a stored %s of '%s': a newer Penstock wrote it. Upgrade Penstock."
                        .formatted(column, name)));
  }

  /** Finds a constant by name. It is empty for a name that a later version added. */
  public static <E extends Enum<E>> Optional<E> known(String name, Class<E> type) {
    try {
      return Optional.of(Enum.valueOf(type, name));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
