package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.List;

/** Keeps the sink's tables from stopping the subscribers of a logical replication. */
record LogicalReplication(SinkTransaction sql, TargetTable target) {
  // pg_publication_namespace came with version 15, so it is reached through pg_depend. From 16 on
  // a subscriber may have its slot on a standby, of which only the standby's own slot shows here.
  private static final String PUBLICATIONS =
      """
      SELECT pubname FROM pg_publication p, (SELECT CAST(? AS text), CAST(? AS text)) given (place, tables)
      WHERE EXISTS (
          SELECT FROM pg_replication_slots WHERE database = current_database()
            OR (database IS NULL AND CAST(current_setting('server_version_num') AS int) >= 160000))
        AND (puballtables
          OR EXISTS (
            SELECT FROM pg_depend a JOIN pg_depend b USING (classid, objid)
              JOIN pg_namespace n ON n.oid = b.refobjid
            WHERE classid = to_regclass('pg_catalog.pg_publication_namespace')
              AND a.refobjid = p.oid AND nspname = place)
          OR EXISTS (
            SELECT FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid
              JOIN pg_namespace n ON n.oid = relnamespace
            WHERE prpubid = p.oid AND nspname = place AND relname = ANY (string_to_array(tables, ','))))
      ORDER BY pubname
      """;
  private static final String WITHOUT_IDENTITY =
      """
      SELECT count(*) FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
      WHERE c.oid IN (SELECT to_regclass(?) UNION SELECT relid FROM pg_partition_tree(to_regclass(?)))
        AND relkind = 'r' AND relreplident <> 'f'
        AND NOT EXISTS (
          SELECT FROM pg_index WHERE indrelid = c.oid
            AND (indisreplident OR (indisprimary AND relreplident = 'd')))
        AND EXISTS (
          SELECT FROM pg_publication_tables JOIN pg_publication USING (pubname)
          WHERE CASE WHEN ? THEN pubupdate ELSE pubdelete END
            AND (schemaname, tablename) IN ((nspname, relname), (?, ?)))
      """;

  /**
   * The start of the statement that makes one of an attempt's tables. It makes the table unlogged
   * where a publication would otherwise replicate it.
   */
  String createTable() throws SQLException {
    return publications(List.of()).isEmpty() ? "CREATE TABLE " : "CREATE UNLOGGED TABLE ";
  }

  /**
   * Refuses statements that make or change lasting tables, if subscribers would need them too.
   *
   * @param existing the names, without the schema, of tables that they may change
   */
  void requireNoSubscriber(String statements, List<String> existing)
      throws SQLException, SinkException {
    List<String> publications = publications(existing);
    if (!publications.isEmpty()) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG,
          "the publication %s would send Penstock's own tables to subscribers, which stop at a table or column that they lack. Run this on each subscriber, and then here as the connection's role: %s; Then run ALTER SUBSCRIPTION ... REFRESH PUBLICATION on each subscriber, and launch again"
              .formatted(
                  String.join(", ", publications), statements.strip().replaceAll("\n *", " ")));
    }
  }

  /**
   * Whether the target is replicated without a replica identity, so that PostgreSQL would refuse to
   * update or delete its rows.
   */
  boolean lacksIdentity(boolean updating) throws SQLException {
    return sql.count(
            WITHOUT_IDENTITY,
            target.name(),
            target.name(),
            updating,
            target.schema(),
            target.table())
        > 0;
  }

  private List<String> publications(List<String> existing) throws SQLException {
    return sql.list(
        PUBLICATIONS, row -> row.getString(1), target.schema(), String.join(",", existing));
  }
}
