package dev.penstock.controlplane.internal.sql;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement with the value of each parameter: null, or text, a number or a boolean. */
record Bound(Text text, List<@Nullable Object> values) {
  /** Sets them after those that are set already, and returns how many that makes. */
  int set(PreparedStatement statement, int before) throws SQLException {
    int position = before;
    for (Object value : values) {
      position++;
      if (value instanceof String string) {
        statement.setString(position, storable(string));
      } else if (value instanceof Long number) {
        statement.setLong(position, number);
      } else if (value instanceof Integer number) {
        statement.setInt(position, number);
      } else if (value instanceof Boolean flag) {
        statement.setBoolean(position, flag);
      } else if (value == null) {
        statement.setNull(position, Types.OTHER);
      } else {
        throw new IllegalArgumentException("The store has no column for a " + value.getClass());
      }
    }
    return position;
  }

  /** The drivers would change such text, or fail in words that blame the database. */
  private static String storable(String text) {
    if (!SafeText.isStorable(text)) {
      throw PipelineException.invalid(
          "Cannot use that text: it holds a NUL or half of a surrogate pair, which a store cannot keep. Leave that out.");
    }
    return text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bound bound
        && text.jdbc().equals(bound.text.jdbc())
        && values.equals(bound.values);
  }

  @Override
  public int hashCode() {
    return text.jdbc().hashCode() + values.hashCode();
  }
}
