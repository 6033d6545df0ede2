package dev.penstock.boundary.internal.table;

import static java.util.stream.Collectors.joining;

import dev.penstock.runtime.internal.sink.Sink;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Copies one slot of a sealed table to a CSV file, for an engine that reads only files. */
final class CsvExport {
  private static final int ROWS_PER_FETCH = 2_000;
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",;|\\t\\r\\n]|^\\s|\\s$|^$");

  private CsvExport() {}

  /** A null is an empty field, and empty text a quoted one. Dates and times are in ISO 8601. */
  static void write(Sql sql, Sink.Sealed sealed, Path file) throws SQLException, IOException {
    List<Target.Column> columns = Target.columns(sql, sealed.storageRef());
    String values =
        columns.stream()
            .map(column -> "to_jsonb(" + column.quoted() + ") #>> '{}'")
            .collect(joining(", "));
    try (PreparedStatement query =
            sql.prepare(
                "SELECT "
                    + values
                    + " FROM "
                    + sealed.storageRef()
                    + " WHERE "
                    + sealed.fingerprint());
        Writer out = Files.newBufferedWriter(file)) {
      out.write(
          columns.stream().map(column -> field(column.name())).collect(joining(",", "", "\n")));
      query.setFetchSize(ROWS_PER_FETCH);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          for (int i = 1; i <= columns.size(); i++) {
            out.write(field(rows.getString(i)));
            out.write(i < columns.size() ? ',' : '\n');
          }
        }
      }
    }
  }

  private static String field(@Nullable String value) {
    if (value == null) {
      return "";
    }
    return NEEDS_QUOTES.matcher(value).find() ? Sql.quote(value) : value;
  }
}
