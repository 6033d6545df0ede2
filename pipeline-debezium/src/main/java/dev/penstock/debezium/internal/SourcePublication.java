package dev.penstock.debezium.internal;

import dev.penstock.runtime.internal.text.UniqueIds;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The publication, which tells PostgreSQL what to send. It has just the stream's tables, since
 * publishing a table without a key would make its updates fail.
 */
record SourcePublication(String name, List<SourceTable> tables) {
  /**
   * The row filter and the list of columns are looked up by name, since PostgreSQL 14 has neither.
   */
  private static final String MEMBERS =
      """
      SELECT format('%I.%I', nspname, relname) AS qualified,
        concat_ws(' ', (SELECT system_identifier FROM pg_control_system()), left(pg_walfile_name(pg_current_wal_lsn()), 8),
          p.oid, p.xmin, r.oid, c.oid,
          ARRAY(SELECT k.oid || ' ' || attname FROM pg_constraint k JOIN pg_attribute ON attrelid = conrelid AND attnum = ANY (conkey)
            WHERE conrelid = c.oid AND contype = 'p' ORDER BY attnum),
          (SELECT min(inhrelid::bigint) FROM pg_inherits WHERE inhparent = c.oid)) AS identity,
        pubinsert AND pubupdate AND pubdelete AND pubtruncate AND NOT pubviaroot
          AND to_jsonb(r) ->> 'prqual' IS NULL AND to_jsonb(r) ->> 'prattrs' IS NULL AS whole
      FROM pg_publication p JOIN pg_publication_rel r ON prpubid = p.oid
        JOIN pg_class c ON c.oid = prrelid JOIN pg_namespace n ON n.oid = relnamespace
      WHERE pubname = ?
      """;

  private record PublishedTable(String qualified, String identity, boolean whole) {}

  /**
   * Changes when the server or its timeline is another, when a table or its key is replaced, when a
   * table is inherited, and when the publication is altered even for a moment. Empty unless all
   * changes of just these tables are published.
   */
  Optional<String> identity(Connection connection) throws SQLException {
    List<PublishedTable> members =
        new ArrayList<>(
            SourceDatabase.query(
                connection,
                MEMBERS,
                row ->
                    new PublishedTable(
                        row.getString("qualified"),
                        row.getString("identity"),
                        row.getBoolean("whole")),
                name));
    members.sort(Comparator.comparing(PublishedTable::qualified));
    boolean fits =
        members.stream().allMatch(PublishedTable::whole)
            && members.stream()
                .map(PublishedTable::qualified)
                .toList()
                .equals(tables.stream().map(SourceTable::qualified).toList());
    return fits
        ? Optional.of(
            UniqueIds.digest(
                    String.join(",", members.stream().map(PublishedTable::identity).toList()))
                .substring(0, 16))
        : Optional.empty();
  }

  /** Makes it anew unless it fits, and returns its identity. */
  String prepare(SourceDatabase database, Connection connection) throws SQLException {
    if (identity(connection).isEmpty()) {
      String create =
          "DROP PUBLICATION IF EXISTS %s; CREATE PUBLICATION %1$s FOR TABLE %s"
              .formatted(
                  name,
                  String.join(", ", tables.stream().map(it -> "ONLY " + it.qualified()).toList()));
      try {
        SourceDatabase.execute(connection, create);
      } catch (SQLException e) {
        if ("42501".equals(e.getSQLState())) {
          throw database.refusal(
              List.of(
                  "the role may not make the stream's publication. Have the tables' owner run '"
                      + create
                      + "'."));
        }
        throw e;
      }
    }
    return identity(connection).orElseThrow();
  }

  /** Fails if changes may have gone unpublished since it had that identity. */
  void requireSame(SourceDatabase database, Connection connection, String known)
      throws SQLException {
    if (!identity(connection).equals(Optional.of(known))) {
      throw database.gap(
          "the server was restored or has failed over, or %s, a primary key or the publication %s was renamed, altered or made anew, so changes may be missing from the log"
              .formatted(SourceTable.names(tables), name));
    }
  }
}
