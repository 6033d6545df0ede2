package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Tx;
import dev.penstock.runtime.internal.json.Json;
import dev.penstock.runtime.internal.model.Ids;
import dev.penstock.runtime.internal.protocol.Ask;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A pipeline's state, and the rule that only one of its increments is active at a time. */
final class Increments {
  private static final String ACTIVE =
      """
      SELECT run_id FROM pipeline_run
      WHERE pipeline_id = :pipelineId AND run_id <> :runId
        AND (status = 'RUNNING' OR publication = 'PUBLISHING')
      """;
  private static final String NOTE_VERSION =
      """
      UPDATE pipeline_run
      SET state_version = coalesce((SELECT version FROM pipeline_state WHERE pipeline_id = :pipelineId), 0)
      WHERE run_id = :runId
      """;
  private static final String MOVED =
      """
      SELECT count(*) > 0 FROM pipeline_run r JOIN pipeline_state s USING (pipeline_id)
      WHERE r.run_id = :runId AND s.version <> r.state_version
      """;
  private static final String ADVANCE =
      """
      INSERT INTO pipeline_state (pipeline_id, version, body)
      SELECT pipeline_id, state_version + 1, state FROM pipeline_run
      WHERE run_id = :runId AND state_version IS NOT NULL
      ON CONFLICT (pipeline_id) DO UPDATE SET version = excluded.version, body = excluded.body
      """;

  private Increments() {}

  /**
   * The run that keeps this one from starting, if any, after ending those whose lease has run out.
   * With none, no other can start until the transaction ends.
   */
  static Optional<String> obstacle(Tx tx, RunRecords records, String pipelineId, RunRow run) {
    tx.lock("pipeline", List.of(pipelineId));
    List<String> active =
        tx.query(ACTIVE)
            .bind("pipelineId", pipelineId)
            .bind("runId", run.runId())
            .mapTo(String.class)
            .list();
    for (String runId : active) {
      // Waiting for its row could deadlock, and whoever holds that is at work on it.
      Optional<RunRow> other = RunRow.lockIfFree(tx, runId);
      if (other.isPresent() && other.get().hasExpired(tx)) {
        new Transitions(tx, other.get())
            .loseAttempt(records.definition(tx, other.get()).limits().maxAttempts());
      } else if (other.map(RunRow::isActive).orElse(true)) {
        return Optional.of(runId);
      }
    }
    return Optional.empty();
  }

  /** Records which state an attempt starts from. */
  static void start(Tx tx, String pipelineId, String runId) {
    tx.update(NOTE_VERSION).bind("pipelineId", pipelineId).bind("runId", runId).execute();
  }

  static Map<String, String> state(Tx tx, String pipelineId) {
    return tx.query("SELECT body FROM pipeline_state WHERE pipeline_id = :pipelineId")
        .bind("pipelineId", pipelineId)
        .mapTo(String.class)
        .findOne()
        .map(body -> Json.readMap(body, String.class))
        .orElse(Map.of());
  }

  static boolean hasMoved(Tx tx, String runId) {
    return tx.query(MOVED).bind("runId", runId).mapTo(Boolean.class).one();
  }

  /** Keeps the state that a run submitted, which takes effect with {@link #advance}. */
  static void submit(Tx tx, String runId, Map<String, String> state) {
    tx.update("UPDATE pipeline_run SET state = :state WHERE run_id = :runId")
        .bind("state", Json.write(state))
        .bind("runId", runId)
        .execute();
  }

  /** Does nothing for a run that is no increment. */
  static void advance(Tx tx, String runId) {
    tx.update(ADVANCE).bind("runId", runId).execute();
  }

  static Map<String, String> state(Tx tx, PipelineSpec definition) {
    return state(tx, definition.pipelineId());
  }

  static void start(Tx tx, PipelineSpec definition, RunRow run) {
    start(tx, definition.pipelineId(), run.runId());
  }

  /**
   * Records the caller's own key for a run that was just opened, in a form that outlives a rename.
   */
  static void nameRequest(Tx tx, String runId, Ask ask) {
    ask.key()
        .ifPresent(
            key ->
                tx.update("UPDATE pipeline_run SET caller_key = :key WHERE run_id = :runId")
                    .bind("key", Ids.digest(key))
                    .bind("runId", runId)
                    .execute());
  }
}
