package dev.penstock.quality.internal.sql;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.penstock.quality.internal.rows.Batch;
import dev.penstock.quality.internal.rows.Header;
import dev.penstock.quality.internal.rows.JdbcRows;
import dev.penstock.quality.internal.rows.UnreadableDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Rows that a database can select.
 *
 * @param from what follows FROM
 * @param label for messages
 * @param files what messages call each Parquet file, if that is what the rows are
 */
record Relation(Database database, String from, String label, List<String> files) {
  List<String> names() throws SQLException, UnreadableDataException, InterruptedException {
    return describe(rows -> JdbcRows.names(rows.getMetaData()));
  }

  <T> T describe(Database.Reading<T> reading)
      throws SQLException, UnreadableDataException, InterruptedException {
    return database.query("SELECT * FROM " + from + " LIMIT 0", reading);
  }

  /** Streams, as one part, only the columns whose names are like those wanted. */
  void read(Batch batch) throws SQLException, UnreadableDataException, InterruptedException {
    Set<String> wanted = batch.names().stream().map(Header::letters).collect(toSet());
    String columns =
        names().stream()
            .filter(name -> wanted.contains(Header.letters(name)))
            .map(Dialect::quote)
            .collect(joining(", "));
    database.query(
        "SELECT " + (columns.isEmpty() ? "1 AS \"?\"" : columns) + " FROM " + from,
        rows -> {
          JdbcRows.read(rows, label, batch);
          return batch;
        });
  }
}
