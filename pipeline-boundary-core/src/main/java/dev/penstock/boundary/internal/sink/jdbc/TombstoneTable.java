package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.jdbc.TargetTable.TableColumn;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** The table that holds the highest version at which a merge has deleted each key. */
record TombstoneTable(
    SinkTransaction sql, TargetTable target, List<TableColumn> keys, TableColumn version) {
  private static final String CREATE =
      """
      CREATE TABLE %1$s AS SELECT %3$s, %4$s FROM %2$s WITH NO DATA;
      ALTER TABLE %1$s ADD PRIMARY KEY (%3$s)
      """;
  private static final String ADD_KEYS =
      """
      INSERT INTO %1$s AS d SELECT DISTINCT ON (%3$s) %3$s, %4$s FROM %2$s ORDER BY %3$s, %4$s DESC
      ON CONFLICT (%3$s) DO UPDATE SET %4$s = greatest(d.%4$s, excluded.%4$s)
      """;

  String name() {
    return target.tombstones(Stream.concat(keys.stream(), Stream.of(version)).toList());
  }

  boolean exist() throws SQLException {
    return sql.exists(name());
  }

  String ddl() {
    return CREATE.formatted(name(), target.name(), key(), version.quoted());
  }

  void add(String deletions) throws SQLException, SinkException {
    if (!exist()) {
      new LogicalReplication(sql, target).requireNoSubscriber(ddl(), List.of());
      sql.execute(ddl());
    }
    // An operator may have made the table, so its grants are reset before its first keys. Later
    // grants are deliberate.
    if (sql.isEmpty(name())) {
      new TablePrivileges(sql, target).makePrivate(name());
    }
    new RowSecurity(sql, target).protectDeletedKeys(name());
    sql.execute(addition(deletions));
  }

  /** The statement that adds keys, once {@link #add} has set the table up. */
  String addition(String deletions) {
    return ADD_KEYS.formatted(name(), deletions, key(), version.quoted());
  }

  private String key() {
    return TableColumn.join(keys, "%s", ", ");
  }
}
