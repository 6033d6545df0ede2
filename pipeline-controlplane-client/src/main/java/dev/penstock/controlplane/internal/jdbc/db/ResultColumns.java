package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.sql.Row;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import java.time.Instant;
import java.util.Optional;

/** Reads columns that may be null. */
public final class ResultColumns {
  private ResultColumns() {}

  public static Optional<String> text(Row row, String column) {
    return row.isNull(column) ? Optional.empty() : Optional.of(row.getString(column));
  }

  public static Optional<Long> number(Row row, String column) {
    return row.isNull(column) ? Optional.empty() : Optional.of(row.getLong(column));
  }

  public static Optional<Instant> time(Row row, String column) {
    return number(row, column).map(EpochMicros::toInstant);
  }

  /** A constant that this version must understand to act on the row. */
  public static <E extends Enum<E>> E constant(Row row, String column, Class<E> type) {
    String name = row.getString(column);
    return known(name, type)
        .orElseThrow(
            () ->
                new PipelineException(
                    ExitCode.FAILED,
                    "Cannot read a stored %s of '%s': a newer Penstock wrote it. Upgrade Penstock."
                        .formatted(column, name)));
  }

  /** Empty for a name that a later version added. */
  public static <E extends Enum<E>> Optional<E> known(String name, Class<E> type) {
    try {
      return Optional.of(Enum.valueOf(type, name));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }
}
