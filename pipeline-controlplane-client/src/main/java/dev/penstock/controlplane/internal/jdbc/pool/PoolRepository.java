package dev.penstock.controlplane.internal.jdbc.pool;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.model.run.StartHolds;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.store.Publication;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reads and writes the entries of pools. */
public final class PoolRepository {
  /** The kind of lock under which a place is taken. */
  public static final String LOCK = "pool";

  private static final String ENTRIES =
      """
      SELECT r.*, e.state AS entry_state, e.attempt AS entry_attempt, e.since, e.valid_until, e.queued_until
      FROM pipeline_pool_entry e JOIN pipeline_run r ON r.run_id = e.run_id
      WHERE e.pool = :pool AND e.state = :state AND (e.state = 'HOLDING' OR e.valid_until > :validAt)
      ORDER BY r.backfill_id IS NOT NULL, e.since, r.id
      """;

  private PoolRepository() {}

  /** Frees the place of an attempt that was ended from outside, now that its worker has stopped. */
  public static void release(StoreTx tx, AttemptStore.AttemptLease lease) {
    tx.update(
            "DELETE FROM pipeline_pool_entry WHERE run_id = :runId AND attempt = :attempt AND state = 'HOLDING'")
        .bindMethods(lease)
        .execute();
  }

  /**
   * Reads the entries in one state, oldest first and those of backfills last. It stops after {@code
   * limit} that pass the test.
   */
  static List<PoolEntry> entries(
      StoreTx tx,
      String pool,
      PoolEntry.PlaceState state,
      long validAt,
      Predicate<PoolEntry> test,
      int limit) {
    return tx.query(ENTRIES)
        .bind("pool", pool)
        .bind("state", state.name())
        .bind("validAt", validAt)
        .map((row, context) -> read(row))
        .withStream(entries -> entries.filter(test).limit(limit).toList());
  }

  /**
   * Writes a run's entry. The caller has locked the run. A run that goes on waiting keeps its time.
   */
  static void save(
      StoreTx tx, RunRow run, String pool, PoolEntry.PlaceState state, long validUntil) {
    tx.update(
            """
        INSERT INTO pipeline_pool_entry AS e (run_id, pool, state, attempt, since, valid_until)
        VALUES (:runId, :pool, :state, :attempt, :now, :validUntil)
        ON CONFLICT (run_id) DO UPDATE SET pool = :pool, state = :state, attempt = :attempt, valid_until = :validUntil,
          since = CASE WHEN :state = 'HOLDING' OR e.state = 'HOLDING' THEN :now ELSE e.since END
        """)
        .bind("runId", run.runId())
        .bind("pool", pool)
        .bind("state", state.name())
        .bind("attempt", run.attempt() + 1)
        .bind("now", tx.now())
        .bind("validUntil", validUntil)
        .execute();
  }

  /**
   * Notes that a launch has asked in vain. From its second time on, it keeps its turn for a while.
   */
  static void noteAsk(StoreTx tx, RunRow run, String launchId, long queuedUntil) {
    tx.update(
            """
      UPDATE pipeline_pool_entry
      SET queued_until = CASE WHEN launch_id = :launchId THEN :queuedUntil ELSE queued_until END, launch_id = :launchId
      WHERE run_id = :runId
      """)
        .bind("launchId", launchId)
        .bind("queuedUntil", queuedUntil)
        .bind("runId", run.runId())
        .execute();
  }

  /** Returns when a run began to wait for the place that it does not have yet. */
  static Optional<Long> waitingSince(StoreTx tx, RunRow run) {
    return tx.query(
            "SELECT since FROM pipeline_pool_entry WHERE run_id = :runId AND state <> 'HOLDING'")
        .bind("runId", run.runId())
        .mapTo(Long.class)
        .findOne();
  }

  /**
   * Extends the place of an attempt whose table is taking its rows in. Returns false for any other
   * attempt.
   */
  public static boolean extendForPublication(StoreTx tx, AttemptStore.AttemptLease lease) {
    RunRow run = RunRepository.lock(tx, lease.runId());
    return run.publication() == Publication.PUBLISHING
        && tx.update(
                    "UPDATE pipeline_pool_entry SET valid_until = :until WHERE run_id = :runId AND attempt = :attempt AND state = 'HOLDING'")
                .bindMethods(lease)
                .bind(
                    "until",
                    tx.now() + EpochMicros.of(RunRepository.definition(tx, run).limits().lease()))
                .execute()
            == 1;
  }

  /** Deletes the entries of runs that have ended, or been pruned, except those of these holders. */
  static void sweep(StoreTx tx, String pool, List<String> holders) {
    tx.update(
            """
        DELETE FROM pipeline_pool_entry
        WHERE pool = :pool AND run_id NOT IN (<holders>) AND NOT EXISTS (
          SELECT 1 FROM pipeline_run r WHERE r.run_id = pipeline_pool_entry.run_id AND r.ended_at IS NULL)
        """)
        .bind("pool", pool)
        .bindList("holders", holders)
        .execute();
  }

  private static PoolEntry read(ResultSet row) throws SQLException {
    return new PoolEntry(
        RunRow.read(row),
        ResultColumns.constant(row, "entry_state", PoolEntry.PlaceState.class),
        row.getInt("entry_attempt"),
        row.getLong("since"),
        row.getLong("valid_until"),
        row.getLong("queued_until"),
        ResultColumns.number(row, "ended_at"),
        StartHolds.isPool(JsonCodec.readList(row.getString("waiting_for"), String.class)));
  }
}
