package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.sink.SinkException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.sql.SQLException;
import java.util.List;

/** Makes the sink's own tables in a target's schema, and upgrades those of format 1 in place. */
record SinkMetadataSchema(SinkTransaction sql, TargetTable target) {
  /** The tables of format 1, to which an upgrade adds columns. */
  static final List<String> CHANGED = List.of("pipeline_marker", "pipeline_staged");

  private static final String FORMAT_1 =
      """
      CREATE TABLE IF NOT EXISTS %1$s (
        table_name TEXT NOT NULL, partition_name TEXT NOT NULL, asset TEXT NOT NULL,
        store_id TEXT NOT NULL, generation BIGINT NOT NULL, version TEXT NOT NULL,
        void BOOLEAN NOT NULL, PRIMARY KEY (table_name, partition_name));
      CREATE TABLE IF NOT EXISTS %2$s (
        table_name TEXT NOT NULL, version TEXT NOT NULL, PRIMARY KEY (table_name, version))
      """;
  private static final String FORMAT_2 =
      """
      ALTER TABLE %1$s ADD IF NOT EXISTS reach BIGINT, ADD IF NOT EXISTS checkpoint TEXT;
      ALTER TABLE %2$s ADD IF NOT EXISTS relation_id BIGINT,
        ADD IF NOT EXISTS merged_columns TEXT[], ADD IF NOT EXISTS omitted_columns TEXT[];
      CREATE TABLE IF NOT EXISTS %3$s (
        table_name TEXT PRIMARY KEY, owner TEXT NOT NULL, relation_id BIGINT NOT NULL)
      """;
  private static final String SAME_GRANTS =
      """
      SELECT format('GRANT %s ON %s TO %s', privilege_type, CAST(? AS text),
        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE CAST(CAST(grantee AS regrole) AS text) END)
      FROM pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
      WHERE oid = to_regclass(?)
      """;
  private static final String SEALED_TABLES =
      """
      SELECT format('%I.%I', schemaname, tablename) FROM pg_tables
      WHERE schemaname = ? AND starts_with(tablename, 'pipeline_sealed_')
      """;
  private static final String LOCK_NOT_AVAILABLE = "55P03";
  private static final int TRIES = 300;
  private static final int PAUSE_MILLIS = 50;

  /** The format of the tables: 1 or 2, or 0 if they do not exist. */
  int format() throws SQLException {
    return (int)
        sql.count(
            "SELECT count(to_regclass(?)) + count(to_regclass(?))",
            target.attempts(),
            target.owners());
  }

  /** The statements that make the tables, or bring them up to date. */
  String ddl() {
    return FORMAT_1.formatted(target.markers(), target.attempts()).strip()
        + "; "
        + FORMAT_2.formatted(target.markers(), target.attempts(), target.owners());
  }

  /** As {@link #upgrade}, and makes the tables if there are none. */
  void create() throws SQLException, IOException {
    if (format() < 2) {
      bringUpToDate();
    }
    // An operator may have made the tables, so their grants are reset before their first use. Later
    // grants are deliberate.
    if (sql.isEmpty(target.owners())) {
      // PostgreSQL fails the second of two changes to one table's privileges.
      sql.lock(target.markers());
      if (sql.isEmpty(target.markers())) {
        for (String table : CHANGED) {
          new TablePrivileges(sql, target).hideFromReaders(target.beside(table));
        }
      }
      setPrivileges();
    }
  }

  /**
   * Upgrades tables of format 1. Call it first in a transaction: it commits what it changes, so
   * that its locks are brief.
   */
  void upgrade() throws SQLException, IOException {
    if (format() == 1) {
      bringUpToDate();
    }
  }

  private void bringUpToDate() throws SQLException, IOException {
    for (int tries = 0; tries < TRIES; tries++) {
      if (tryUpgrade()) {
        return;
      }
      try {
        Thread.sleep(PAUSE_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("the upgrade of " + target.markers() + " was interrupted");
      }
    }
    throw new SinkException(
        FailureClass.TRANSIENT,
        target.markers()
            + " has to be upgraded once, and a long transaction such as a backup is using it. Launch again when that has ended");
  }

  private boolean tryUpgrade() throws SQLException, SinkException {
    sql.lock(target.markers());
    if (format() < 2) {
      new LogicalReplication(sql, target).requireNoSubscriber(ddl(), CHANGED);
      sql.execute(FORMAT_1.formatted(target.markers(), target.attempts()));
      try {
        // A request that waited for the lock would make every later reader wait behind it.
        sql.execute("LOCK TABLE " + target.markers() + ", " + target.attempts() + " NOWAIT");
        sql.execute(FORMAT_2.formatted(target.markers(), target.attempts(), target.owners()));
        // Someone may be reading blocked rows, whose table is altered too.
        sql.execute("SET LOCAL lock_timeout = '1ms'");
        setPrivileges();
      } catch (SQLException e) {
        if (!LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
          throw e;
        }
        sql.rollBackAndBegin();
        return false;
      }
    }
    sql.commitAndBegin();
    return true;
  }

  private void setPrivileges() throws SQLException {
    TablePrivileges privileges = new TablePrivileges(sql, target);
    privileges.hideFromReaders(target.owners());
    // Other roles may publish in this schema, with rights that were granted table by table.
    sql.executeEach(SAME_GRANTS, target.owners(), target.markers());
    // Format 1 left blocked rows open to whoever had default privileges.
    for (String sealed : sql.list(SEALED_TABLES, row -> row.getString(1), target.schema())) {
      privileges.closeSealed(sealed);
    }
  }
}
