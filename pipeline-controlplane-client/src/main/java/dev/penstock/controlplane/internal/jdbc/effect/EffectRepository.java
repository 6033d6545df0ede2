package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.ResultColumns;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.model.run.StoredEffect;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Effect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;

/** Reads and writes the rows of {@code pipeline_effect}. */
public final class EffectRepository {
  /**
   * The effects, where one that was started counts as RUNNING only while its worker is known to be
   * alive. Queries use it like a view.
   */
  private static final String EFFECTS =
      """
      (SELECT e.ledger_id, e.name, e.token, e.run_id, e.started_at, e.state AS recorded, r.pipeline_id,
        CASE WHEN e.state <> 'RUNNING' OR e.held_until > :now
          OR (r.status = 'RUNNING' AND r.attempt = e.attempt AND r.lease_until > :now)
        THEN e.state ELSE 'UNKNOWN' END AS state
      FROM pipeline_effect e JOIN pipeline_run r ON r.run_id = e.run_id) effect
      """;

  /** An effect, with the token of the try that last started it. */
  public record EffectRow(StoredEffect effect, String token) {
    public Effect.State state() {
      return effect.state();
    }
  }

  private EffectRepository() {}

  /** Locks an effect, whether or not it has a row yet. */
  public static Optional<EffectRow> lock(StoreTx tx, RunRow run, String name) {
    tx.lock("effect", List.of(run.ledgerId() + " " + name));
    return select(tx, "SELECT * FROM <effects> WHERE ledger_id = :ledgerId AND name = :name")
        .bind("ledgerId", run.ledgerId())
        .bind("name", SafeText.shorten(name, 300))
        .map((row, context) -> new EffectRow(read(row, context), row.getString("token")))
        .findOne();
  }

  static List<Effect> unknown(StoreTx tx, int limit) {
    String sql =
        """
        SELECT * FROM <effects> WHERE recorded IN ('RUNNING', 'UNKNOWN') AND state = 'UNKNOWN' AND {scope pipeline_id}
        ORDER BY started_at, name LIMIT :limit
        """;
    return list(select(tx, sql), limit);
  }

  static List<Effect> ofLedger(StoreTx tx, String ledgerId, int limit) {
    String sql =
        "SELECT * FROM <effects> WHERE ledger_id = :id ORDER BY started_at, name LIMIT :limit";
    return list(select(tx, sql).bind("id", ledgerId), limit);
  }

  /** Records a start. The effect counts as running during the attempt, and until the given time. */
  static void start(StoreTx tx, RunRow run, String name, String token, long heldUntil) {
    tx.update(
            """
            INSERT INTO pipeline_effect (ledger_id, name, state, token, run_id, attempt, held_until, started_at)
            VALUES (:ledgerId, :name, 'RUNNING', :token, :runId, :attempt, :heldUntil, :now)
            ON CONFLICT (ledger_id, name) DO UPDATE
            SET state = 'RUNNING', token = :token, run_id = :runId, attempt = :attempt,
              held_until = :heldUntil, started_at = :now
            """)
        .bindMethods(run)
        .bind("name", name)
        .bind("token", token)
        .bind("heldUntil", heldUntil)
        .bind("now", tx.now())
        .execute();
    AuditTrail.change(tx, "effect.started", run.runId(), name);
  }

  /** Extends the hold on a locked effect. Returns false if its outcome has been recorded. */
  static boolean hold(StoreTx tx, RunRow run, String name, long heldUntil) {
    return tx.update(
                "UPDATE pipeline_effect SET held_until = :until WHERE ledger_id = :ledgerId AND name = :name AND state = 'RUNNING'")
            .bind("until", heldUntil)
            .bind("ledgerId", run.ledgerId())
            .bind("name", name)
            .execute()
        == 1;
  }

  /** Records an outcome. The note follows the effect's name in the audit log. */
  static void end(StoreTx tx, RunRow run, String name, Effect.State state, String note) {
    tx.update(
            "UPDATE pipeline_effect SET state = :state WHERE ledger_id = :ledgerId AND name = :name")
        .bind("state", state)
        .bind("ledgerId", run.ledgerId())
        .bind("name", name)
        .execute();
    AuditTrail.change(
        tx, "effect." + state.name().toLowerCase(Locale.ROOT), run.runId(), name + note);
  }

  private static Query select(StoreTx tx, String sql) {
    return tx.query(sql).define("effects", EFFECTS).bind("now", tx.now());
  }

  private static List<Effect> list(Query query, int limit) {
    return query.bind("limit", RowLimit.checked(limit)).<Effect>map(EffectRepository::read).list();
  }

  private static StoredEffect read(ResultSet row, StatementContext context) throws SQLException {
    return new StoredEffect(
        row.getString("name"),
        row.getString("run_id"),
        row.getString("pipeline_id"),
        ResultColumns.constant(row, "state", Effect.State.class),
        EpochMicros.toInstant(row.getLong("started_at")));
  }
}
