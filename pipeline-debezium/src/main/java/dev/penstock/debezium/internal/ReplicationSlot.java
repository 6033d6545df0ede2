package dev.penstock.debezium.internal;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The slot in which PostgreSQL keeps the log that a stream has yet to confirm. */
record ReplicationSlot(SourceDatabase database, String name) {
  private static final String FIND =
      """
      SELECT coalesce(confirmed_flush_lsn - '0/0', 0)::bigint AS lsn, wal_status = 'lost' AS lost
      FROM pg_replication_slots WHERE slot_name = ? AND database = current_database()
      """;
  private static final String END_READER =
      "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE slot_name = ? AND database = current_database() AND active";
  private static final String DROP =
      "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ? AND database = current_database()";
  private static final String CREATE =
      "SELECT (lsn - '0/0')::bigint FROM pg_create_logical_replication_slot(?::name, 'pgoutput')";
  private static final String END_OF_LOG = "SELECT (pg_current_wal_flush_lsn() - '0/0')::bigint";

  private record SlotStanding(long lsn, boolean lost) {}

  /** Starts it anew at the end of the log, and returns that place. */
  long recreate(Connection connection) throws SQLException {
    SourceDatabase.perform(connection, END_READER, name);
    SourceDatabase.perform(connection, DROP, name);
    try {
      long lsn = SourceDatabase.query(connection, CREATE, row -> row.getLong(1), name).get(0);
      awaitEarlierCommits(connection);
      return lsn;
    } catch (SQLException e) {
      if ("53400".equals(e.getSQLState())) {
        throw database.refusal(
            List.of(
                "all of the server's replication slots are in use. Drop one, or raise max_replication_slots."));
      } else if ("57014".equals(e.getSQLState())) {
        throw new JobFailure(
            FailureClass.TRANSIENT,
            "Cannot create the replication slot %s: it has to wait for all open transactions that have written, and one has not ended. Find it in pg_stat_activity."
                .formatted(name));
      }
      throw e;
    }
  }

  /**
   * Cuts off an earlier job that still reads it, and moves it to a confirmed place, from which it
   * then sends.
   */
  void takeOver(Connection connection, long lsn) throws SQLException {
    SourceDatabase.perform(connection, END_READER, name);
    if (requireKept(connection, lsn) < lsn) {
      // This decodes all of the log up to there, and one that is cut short has gained nothing.
      try (Connection patient = database.connect()) {
        patient.setNetworkTimeout(Runnable::run, 0);
        SourceDatabase.execute(patient, "SET statement_timeout = 0");
        SourceDatabase.perform(
            patient,
            "SELECT pg_replication_slot_advance(?::name, ?::pg_lsn)",
            name,
            LogPosition.notation(lsn));
      }
    }
  }

  /** Fails unless it still has all of the log after a place, and returns where it is. */
  long requireKept(Connection connection, long lsn) throws SQLException {
    List<SlotStanding> found =
        SourceDatabase.query(
            connection,
            FIND,
            row -> new SlotStanding(row.getLong("lsn"), row.getBoolean("lost")),
            name);
    String lost = ", so the changes after LSN " + LogPosition.notation(lsn) + " are lost to it";
    if (found.isEmpty()) {
      throw database.gap(
          "its replication slot "
              + name
              + " is gone, as after a failover, a restore or a drop"
              + lost);
    } else if (found.get(0).lost()) {
      throw database.gap(
          "PostgreSQL has given up its replication slot "
              + name
              + ", which held more log than max_slot_wal_keep_size allows"
              + lost);
    } else if (found.get(0).lsn() > lsn) {
      throw database.gap(
          "its replication slot %s was made anew or moved on to LSN %s%s. If Penstock's store was restored from a backup, reset the stream to committed instead"
              .formatted(name, LogPosition.notation(found.get(0).lsn()), lost));
    } else if (endOfLog(connection) < lsn) {
      throw database.gap(
          "the log ends before LSN "
              + LogPosition.notation(lsn)
              + ", which it has read, so the database was restored");
    }
    return found.get(0).lsn();
  }

  /**
   * Writes a message to the log. When that comes back, all that was committed before it has been
   * read, even if the tables are quiet.
   */
  void sendHeartbeat(Connection connection) throws SQLException {
    SourceDatabase.perform(
        connection, "SELECT pg_logical_emit_message(true, ?::text, ''::text)", name);
  }

  static long endOfLog(Connection connection) throws SQLException {
    return SourceDatabase.query(connection, END_OF_LOG, row -> row.getLong(1)).get(0);
  }

  /**
   * A commit can be in the log before the slot's start and not be visible yet, as while it waits
   * for a synchronous standby. The snapshot would miss it. The statement's timeout ends the wait.
   */
  static void awaitEarlierCommits(Connection connection) throws SQLException {
    long next =
        SourceDatabase.query(
                connection, "SELECT pg_current_xact_id()::text::bigint", row -> row.getLong(1))
            .get(0);
    SourceDatabase.execute(
        connection,
        "DO $$ BEGIN WHILE (SELECT pg_snapshot_xmin(pg_current_snapshot())::text::bigint) <= "
            + next
            + " LOOP PERFORM pg_sleep(0.05); END LOOP; END $$");
  }
}
