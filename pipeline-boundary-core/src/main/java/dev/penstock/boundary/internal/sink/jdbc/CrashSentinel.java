package dev.penstock.boundary.internal.sink.jdbc;

import java.sql.SQLException;

/**
 * An unlogged table with one row, which PostgreSQL empties at a crash and which a promoted standby
 * has empty. Either can cost an attempt rows: all of them if its tables are unlogged, and otherwise
 * the last that the job committed.
 */
record CrashSentinel(SinkTransaction sql, TargetTable target, String version) {
  static final String EMPTIED =
      "its sealed table, which is unlogged so that it is not replicated, was emptied by a crash or a failover of the database";

  void create() throws SQLException {
    sql.execute("CREATE UNLOGGED TABLE " + name() + " AS SELECT TRUE AS intact");
  }

  boolean sawCrash() throws SQLException {
    return sql.exists(name()) && sql.rows(name(), "TRUE") == 0;
  }

  /**
   * Drops the sentinel if the sealed table is logged, since the seal's commit then makes its rows
   * durable.
   */
  void dropUnlessNeeded() throws SQLException {
    String logged =
        "SELECT count(*) FROM pg_class WHERE oid = to_regclass(?) AND relpersistence = 'p'";
    if (sql.count(logged, target.sealed(version)) == 1) {
      sql.execute("DROP TABLE IF EXISTS " + name());
    }
  }

  String name() {
    return target.sentinel(version);
  }
}
