package dev.penstock.debezium.internal;

import dev.penstock.runtime.internal.spec.InputSpec;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A table whose changes a stream reads, as the catalog describes it.
 *
 * @param qualified its schema and name, quoted where SQL needs that
 * @param key the columns of its primary key
 */
record SourceTable(
    String asset,
    boolean ignoresTruncate,
    long oid,
    String schema,
    String name,
    String qualified,
    List<String> key) {
  private static final String SERVER =
      """
      SELECT current_setting('server_version_num')::int AS version, current_setting('wal_level') AS level,
        pg_is_in_recovery() AS standby, quote_ident(rolname) AS role,
        rolsuper OR rolreplication OR EXISTS (SELECT FROM pg_roles granted
          WHERE granted.rolname = 'rds_replication' AND pg_has_role(granted.oid, 'MEMBER')) AS replicates
      FROM pg_roles WHERE rolname = current_user
      """;
  private static final String TABLE =
      """
      SELECT c.oid, nspname, relname, format('%I.%I', nspname, relname) AS qualified,
        relkind = 'r' AND relpersistence = 'p' AS plain, relreplident, reltoastrelid <> 0 AS toasts,
        has_table_privilege(c.oid, 'SELECT') AS readable, row_security_active(c.oid) AS filtered,
        quote_ident(current_user) AS role,
        (-1234.5)::money::text <> '-$1,234.50' AND EXISTS (SELECT FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
          WHERE attrelid = c.oid AND typoutput = 'cash_out'::regproc) AS local_money,
        EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS inherited,
        current_setting('server_version_num')::int >= 180000 AND EXISTS (SELECT FROM pg_attribute
          WHERE attrelid = c.oid AND attgenerated <> '' AND NOT attisdropped) AS unpublished_column,
        ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey[0:indnkeyatts - 1])
          WHERE indrelid = c.oid AND indisprimary AND indimmediate ORDER BY attnum) AS key,
        EXISTS (SELECT FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
          WHERE indrelid = c.oid AND indisprimary AND attgenerated <> '') AS generated_key
      FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass(?)
      """;
  private static final int OLDEST_SERVER = 140_000;

  /**
   * Describes a stream's tables, in the order of their names.
   *
   * @throws JobFailure with all that stands in the way of reading their changes
   */
  static List<SourceTable> allOf(
      SourceDatabase database, Connection connection, List<InputSpec> inputs) throws SQLException {
    List<String> problems =
        new ArrayList<>(
            SourceDatabase.query(connection, SERVER, SourceTable::serverProblems).get(0));
    Map<String, SourceTable> tables = new TreeMap<>();
    for (InputSpec input : inputs) {
      String given = input.changes().orElseThrow().table();
      List<SourceTable> found =
          SourceDatabase.query(connection, TABLE, row -> read(input, row, problems), given);
      if (found.isEmpty()) {
        problems.add(
            "there is no table %s. Create it, or name it with its schema.".formatted(given));
      } else if (tables.put(found.get(0).qualified(), found.get(0)) != null) {
        problems.add("two inputs are the table %s. Remove one.".formatted(given));
      }
    }
    if (!problems.isEmpty()) {
      throw database.refusal(problems);
    }
    return List.copyOf(tables.values());
  }

  static String names(List<SourceTable> tables) {
    return String.join(", ", tables.stream().map(SourceTable::qualified).toList());
  }

  private static List<String> serverProblems(ResultSet row) throws SQLException {
    List<String> problems = new ArrayList<>();
    if (row.getInt("version") < OLDEST_SERVER) {
      problems.add("the server is older than PostgreSQL 14. Upgrade it.");
    }
    if (!row.getString("level").equals("logical")) {
      problems.add(
          "the server's wal_level is %s. Run 'ALTER SYSTEM SET wal_level = logical', and restart it."
              .formatted(row.getString("level")));
    }
    if (row.getBoolean("standby")) {
      problems.add("the server is a standby. Connect to its primary.");
    }
    if (!row.getBoolean("replicates")) {
      problems.add(
          "the role %s may not read the log. Run 'ALTER ROLE %1$s REPLICATION'."
              .formatted(row.getString("role")));
    }
    return problems;
  }

  private static SourceTable read(InputSpec input, ResultSet row, List<String> problems)
      throws SQLException {
    String name = row.getString("qualified");
    List<String> key = List.of((String[]) row.getArray("key").getArray());
    String identity = row.getString("relreplident");
    String full = " Run 'ALTER TABLE %s REPLICA IDENTITY FULL'.".formatted(name);
    if (!row.getBoolean("plain")) {
      problems.add(
          name
              + " is a view, or a partitioned, foreign or unlogged table, so the log has no changes under its name. Read the ordinary tables that hold its rows.");
    } else if (row.getBoolean("inherited")) {
      problems.add(
          name
              + " is inherited by other tables, whose rows the log does not have under its name. Read those tables instead, or detach each with 'ALTER TABLE ... NO INHERIT'.");
    } else if (row.getBoolean("unpublished_column")
        && (identity.equals("f") || row.getBoolean("toasts"))) {
      problems.add(
          name
              + " has a generated column, so from PostgreSQL 18 on its updates and deletions would fail once it is published with REPLICA IDENTITY FULL. Drop that column or its expression, or use REPLICA IDENTITY DEFAULT if no column can hold long values.");
    } else if (key.isEmpty() || row.getBoolean("generated_key")) {
      problems.add(
          name
              + " has no primary key by which a change could name its row. Add one that is not deferrable, and has no computed column.");
    } else if (!identity.equals("f") && !identity.equals("d")) {
      problems.add("the replica identity of " + name + " is not its primary key." + full);
    } else if (identity.equals("d") && row.getBoolean("toasts")) {
      problems.add(
          name
              + " can hold long values, which the log leaves out of an update that does not change them."
              + full);
    }
    if (row.getBoolean("local_money")) {
      problems.add(
          name
              + " has a column of the type money, which Debezium misreads under this lc_monetary. Make the column numeric.");
    }
    if (!row.getBoolean("readable")) {
      problems.add(
          "the role may not read %s. Run 'GRANT SELECT ON %1$s TO %s'."
              .formatted(name, row.getString("role")));
    } else if (row.getBoolean("filtered")) {
      problems.add(
          "row security would hide rows of %s from the snapshot, and not from the log. Run 'ALTER ROLE %s BYPASSRLS'."
              .formatted(name, row.getString("role")));
    }
    return new SourceTable(
        input.asset(),
        input.changes().orElseThrow().ignoresTruncate(),
        row.getLong("oid"),
        row.getString("nspname"),
        row.getString("relname"),
        name,
        key);
  }
}
