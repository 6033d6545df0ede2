package dev.penstock.debezium.internal;

import dev.penstock.runtime.internal.text.UniqueIds;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Notices that a column was renamed or its values were converted, of which the log says nothing. A
 * conversion to the same type shows in that both the table's file and the column's entry in the
 * catalog are new.
 */
final class ColumnWatch {
  private static final String KEY = "columns.";
  private static final String COLUMNS =
      "SELECT attnum, concat_ws(' ', atttypid, attname), xmin::text, pg_relation_filenode(attrelid)::text FROM pg_attribute WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '' ORDER BY attnum";

  private final SourceDatabase database;
  private final List<SourceTable> tables;

  /** For each table its file, and then each column as NUMBER:DIGEST:TRANSACTION. */
  private final Map<String, String> seen = new HashMap<>();

  private record CatalogColumn(String shape, String writtenBy, String file) {}

  ColumnWatch(SourceDatabase database, List<SourceTable> tables, Map<String, String> restorePoint) {
    this.database = database;
    this.tables = tables;
    seen.putAll(restorePoint);
    seen.keySet().removeIf(key -> !key.startsWith(KEY));
  }

  Map<String, String> restorePoint() {
    return Map.copyOf(seen);
  }

  /** Fails unless the columns are as at the last look, apart from new and dropped ones. */
  void requireSame(Connection connection) throws SQLException {
    for (SourceTable table : tables) {
      List<CatalogColumn> columns =
          SourceDatabase.query(
              connection,
              COLUMNS,
              row ->
                  new CatalogColumn(
                      row.getInt(1) + ":" + UniqueIds.digest(row.getString(2)).substring(0, 8),
                      row.getString(3),
                      row.getString(4)),
              table.oid());
      if (columns.isEmpty()) {
        throw database.gap(table.qualified() + " was dropped");
      }
      List<String> before = List.of(seen.getOrDefault(KEY + table.oid(), "").split(" ", -1));
      Map<String, String> byNumber = new HashMap<>();
      before.stream().skip(1).forEach(it -> byNumber.put(numberIn(it), it));
      StringJoiner now = new StringJoiner(" ").add(columns.get(0).file());
      for (CatalogColumn column : columns) {
        String entry = column.shape() + ":" + column.writtenBy();
        String known = byNumber.getOrDefault(numberIn(entry), entry);
        boolean rewritten = !column.file().equals(before.get(0));
        if (!known.startsWith(column.shape()) || (rewritten && !known.equals(entry))) {
          throw database.gap(
              "a column of %s was renamed or converted, and the log has no changes for that"
                  .formatted(table.qualified()));
        }
        now.add(entry);
      }
      seen.put(KEY + table.oid(), now.toString());
    }
  }

  private static String numberIn(String entry) {
    return entry.substring(0, entry.indexOf(':'));
  }
}
