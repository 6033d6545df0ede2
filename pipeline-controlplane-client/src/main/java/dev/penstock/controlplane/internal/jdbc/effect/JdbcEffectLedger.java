package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.run.RunRecordReader;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;
import org.jdbi.v3.core.statement.Update;

/** {@link EffectLedger}. */
public record JdbcEffectLedger(StoreDatabase database) implements EffectLedger {
  private static final String START =
      """
      INSERT INTO pipeline_effect (ledger_id, name, state, token, run_id, attempt, held_until, started_at)
      VALUES (:ledgerId, :name, 'RUNNING', :token, :runId, :attempt, :heldUntil, :now)
      ON CONFLICT (ledger_id, name) DO UPDATE
      SET state = 'RUNNING', token = :token, run_id = :runId, attempt = :attempt,
        held_until = :heldUntil, started_at = :now
      """;
  private static final String HOLD =
      """
      UPDATE pipeline_effect SET held_until = :heldUntil
      WHERE ledger_id = :ledgerId AND name = :name AND token = :token AND state = 'RUNNING'
      """;

  @Override
  public EffectStart begin(AttemptStore.AttemptLease lease, String name, String token) {
    return database.write(
        tx -> {
          RunRow run = RunRepository.lock(tx, lease.runId());
          if (!run.isHeldBy(lease)) {
            return EffectStart.REFUSED;
          }
          Optional<EffectRow> before = EffectRow.lock(tx, run, name);
          if (before.filter(row -> row.token().equals(token)).isPresent()) {
            return EffectStart.GO;
          }
          return switch (before.map(EffectRow::state).orElse(Effect.State.NOT_LANDED)) {
            case NOT_LANDED -> start(tx, run, name, token, 0);
            case LANDED -> EffectStart.LANDED;
            case RUNNING, UNKNOWN -> EffectStart.UNKNOWN;
          };
        });
  }

  @Override
  public EffectStart beginDelivery(String runId, String token) {
    return database.write(
        tx -> {
          RunRow run = RunRepository.lock(tx, runId);
          PipelineSpec definition = RunRepository.definition(tx, run);
          if (run.publication() != Publication.PUBLISHED || definition.afterPublish().isEmpty()) {
            return EffectStart.REFUSED;
          }
          Optional<EffectRow> before = EffectRow.lock(tx, run, AFTER_PUBLISH);
          long heldUntil = tx.now() + EpochMicros.of(definition.limits().lease());
          if (before.filter(row -> row.token().equals(token)).isPresent()) {
            return bind(tx.update(HOLD), run, AFTER_PUBLISH, token, heldUntil).execute() == 1
                ? EffectStart.GO
                : EffectStart.REFUSED;
          }
          boolean repeatable = definition.afterPublish().orElseThrow().idempotent();
          return switch (before.map(EffectRow::state).orElse(Effect.State.NOT_LANDED)) {
            case NOT_LANDED -> deliver(tx, run, token, heldUntil);
            case UNKNOWN -> repeatable ? deliver(tx, run, token, heldUntil) : EffectStart.UNKNOWN;
            case LANDED -> EffectStart.LANDED;
            case RUNNING -> EffectStart.REFUSED;
          };
        });
  }

  @Override
  public boolean end(AttemptStore.AttemptLease lease, String name, String token, Effect.State outcome) {
    return database.write(
        tx -> {
          RunRow run = RunRepository.lock(tx, lease.runId());
          Optional<EffectRow> open =
              EffectRow.lock(tx, run, name)
                  .filter(row -> row.token().equals(token) || run.isHeldBy(lease))
                  // A late report may turn out to be a landing, but never takes knowledge away.
                  .filter(row -> row.state() != Effect.State.LANDED)
                  .filter(
                      row ->
                          row.state() != Effect.State.NOT_LANDED || outcome == Effect.State.LANDED)
                  .filter(row -> row.state() != outcome);
          open.ifPresent(row -> row.set(tx, run, outcome, ""));
          return open.isPresent();
        });
  }

  private static EffectStart deliver(StoreTx tx, RunRow run, String token, long heldUntil) {
    InvalidInputs.requireDeliverable(tx, run);
    return start(tx, run, AFTER_PUBLISH, token, heldUntil);
  }

  private static EffectStart start(StoreTx tx, RunRow run, String name, String token, long heldUntil) {
    bind(tx.update(START), run, name, token, heldUntil)
        .bind("runId", run.runId())
        .bind("attempt", run.attempt())
        .bind("now", tx.now())
        .execute();
    AuditTrail.change(tx, "effect.started", run.runId(), name);
    return EffectStart.GO;
  }

  private static Update bind(Update update, RunRow run, String name, String token, long heldUntil) {
    return update
        .bind("ledgerId", run.ledgerId())
        .bind("name", name)
        .bind("token", token)
        .bind("heldUntil", heldUntil);
  }
}
