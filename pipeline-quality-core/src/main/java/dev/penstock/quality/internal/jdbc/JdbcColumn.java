package dev.penstock.quality.internal.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * How to read one column of a result.
 *
 * @param type for messages
 * @param padded whether it is an SQL {@code char(n)}, whose padding the reader takes off
 */
public record JdbcColumn(String type, boolean padded, CellReader reader) {
  /** Gives the value in the result's current row, as the row engine knows it. */
  public interface CellReader {
    @Nullable Object read() throws SQLException;
  }
}
