package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.model.run.StoredEffect;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Effect;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;

/**
 * A row of {@code pipeline_effect}.
 *
 * @param token names the try that last started it
 */
public record EffectRow(StoredEffect effect, String token) {
  /** An effect that was started is RUNNING only while its worker is known to be alive. */
  private static final String SELECT =
      """
      SELECT * FROM (
        SELECT e.ledger_id, e.name, e.token, e.run_id, e.started_at, e.state AS recorded,
          r.pipeline_id,
          CASE WHEN e.state <> 'RUNNING' OR e.held_until > :now
            OR (r.status = 'RUNNING' AND r.attempt = e.attempt AND r.lease_until > :now)
          THEN e.state ELSE 'UNKNOWN' END AS state
        FROM pipeline_effect e JOIN pipeline_run r ON r.run_id = e.run_id) effect
      """;

  private static final String SET =
      "UPDATE pipeline_effect SET state = :state WHERE ledger_id = :ledgerId AND name = :name";

  /** Locks the effect, whether or not it has a row yet. */
  public static Optional<EffectRow> lock(StoreTx tx, RunRow run, String name) {
    tx.lock("effect", List.of(run.ledgerId() + " " + name));
    Query query = select(tx, "WHERE ledger_id = :ledgerId AND name = :name");
    return read(query.bind("ledgerId", run.ledgerId()).bind("name", SafeText.shorten(name, 300)))
        .stream()
        .findFirst();
  }

  static Query select(StoreTx tx, String which) {
    return tx.query(SELECT + which).bind("now", tx.now());
  }

  static List<EffectRow> read(Query query) {
    return query
        .map(
            (row, context) ->
                new EffectRow(
                    new StoredEffect(
                        row.getString("name"),
                        row.getString("run_id"),
                        row.getString("pipeline_id"),
                        ResultColumns.constant(row, "state", Effect.State.class),
                        EpochMicros.toInstant(row.getLong("started_at"))),
                    row.getString("token")))
        .list();
  }

  public Effect.State state() {
    return effect.state();
  }

  void set(StoreTx tx, RunRow run, Effect.State state, String why) {
    tx.update(SET)
        .bind("state", state.name())
        .bind("ledgerId", run.ledgerId())
        .bind("name", effect.name())
        .execute();
    AuditTrail.change(
        tx, "effect." + state.name().toLowerCase(Locale.ROOT), run.runId(), effect.name() + why);
  }
}
