package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Columns;
import dev.penstock.controlplane.internal.db.Micros;
import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.Interval;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Slot;
import dev.penstock.runtime.internal.protocol.Layout;
import dev.penstock.runtime.internal.protocol.Workers;
import dev.penstock.runtime.internal.text.Plain;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the rules need of a row of {@code pipeline_run}. */
record RunRow(
    String runId,
    String key,
    int sequence,
    String ledgerId,
    Optional<Interval> interval,
    Map<String, String> parameters,
    String definitionDigest,
    Plan plan,
    RunStatus status,
    Publication publication,
    int attempt,
    Optional<Long> order,
    Optional<Long> leaseUntil) {

  /** Where and what a run writes. It is stored, since zone rules and homes change. */
  record Plan(List<Layout> layouts, List<Slot> slots) {}

  /** A run that is about to be opened. */
  static RunRow ready(
      String runId,
      String key,
      int sequence,
      String ledgerId,
      Optional<Interval> interval,
      Map<String, String> parameters,
      String definitionDigest,
      Plan plan) {
    return new RunRow(
        runId,
        key,
        sequence,
        ledgerId,
        interval,
        parameters,
        definitionDigest,
        plan,
        RunStatus.READY,
        Publication.NONE,
        0,
        Optional.empty(),
        Optional.empty());
  }

  static Optional<RunRow> find(Tx tx, String runId) {
    return tx.query("SELECT * FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", Plain.shorten(runId, 200))
        .map((row, context) -> read(row))
        .findOne();
  }

  /**
   * Locks a run against every other change.
   *
   * @throws PipelineException if there is none
   */
  static RunRow lock(Tx tx, String runId) {
    return tx.lockRows("SELECT * FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", Plain.shorten(runId, 200))
        .map((row, context) -> read(row))
        .findOne()
        .orElseThrow(() -> unknown(runId));
  }

  /** Empty if another transaction holds it. */
  static Optional<RunRow> lockIfFree(Tx tx, String runId) {
    return tx.lockFreeRows("SELECT * FROM pipeline_run WHERE run_id = :runId")
        .bind("runId", runId)
        .map((row, context) -> read(row))
        .findOne();
  }

  /** Locks a key against new runs, and its latest run against every other change. */
  static Optional<RunRow> lockLatest(Tx tx, String key) {
    tx.lock("key", List.of(key));
    return tx.lockRows(
            "SELECT * FROM pipeline_run WHERE run_key = :key ORDER BY key_sequence DESC LIMIT 1")
        .bind("key", key)
        .map((row, context) -> read(row))
        .findOne();
  }

  static PipelineException unknown(String runId) {
    return PipelineException.invalid(
        "Cannot find the run '%s' in this store. 'pipeline runs list' shows those that it has."
            .formatted(Plain.shorten(runId, 80)));
  }

  static RunRow read(ResultSet row) throws SQLException {
    Optional<Instant> end = Columns.time(row, "interval_end");
    return new RunRow(
        row.getString("run_id"),
        row.getString("run_key"),
        row.getInt("key_sequence"),
        row.getString("ledger_id"),
        Columns.time(row, "interval_start").map(start -> new Interval(start, end.orElseThrow())),
        Json.readMap(row.getString("parameters"), String.class),
        row.getString("definition_digest"),
        Json.read(row.getString("plan"), Plan.class),
        Columns.constant(row, "status", RunStatus.class),
        Columns.constant(row, "publication", Publication.class),
        row.getInt("attempt"),
        Columns.number(row, "run_order"),
        Columns.number(row, "lease_until"));
  }

  Slots.Rank rank() {
    return new Slots.Rank(order.orElseThrow(), interval.map(covered -> Micros.of(covered.end())));
  }

  boolean isActive() {
    return status == RunStatus.RUNNING || publication == Publication.PUBLISHING;
  }

  /** Whether it has ended without readers getting what it was for. */
  boolean isRetryable() {
    return status == RunStatus.FAILED
        || status == RunStatus.CANCELLED
        || publication == Publication.BLOCKED
        || publication == Publication.VOID;
  }

  boolean hasExpired(Tx tx) {
    return status == RunStatus.RUNNING && leaseUntil.orElseThrow() <= tx.now();
  }

  boolean isHeldBy(Workers.Lease lease) {
    return status == RunStatus.RUNNING && attempt == lease.attempt();
  }
}
