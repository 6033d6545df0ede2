package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.internal.jdbc.PostgresSql;
import dev.penstock.runtime.spi.sink.SinkException;
import java.sql.SQLException;
import java.util.List;

/** Keeps the sink's tables from stopping the subscribers of a logical replication. */
record LogicalReplication(SinkTransaction sql, TargetTable target) {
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

  /** The start of the statement that makes one of an attempt's tables, which is never published. */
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

  /** PostgreSQL refuses to update or delete published rows that a subscriber could not find. */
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
        PostgresSql.publications("?", "?"),
        row -> row.getString(1),
        target.schema(),
        String.join(",", existing));
  }
}
