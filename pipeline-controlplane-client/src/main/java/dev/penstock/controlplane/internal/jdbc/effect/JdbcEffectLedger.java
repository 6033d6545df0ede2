package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.controlplane.internal.jdbc.db.EpochMicros;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.effect.EffectRepository.EffectRow;
import dev.penstock.controlplane.internal.jdbc.invalidation.InvalidInputs;
import dev.penstock.controlplane.internal.jdbc.run.RunAlerts;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.internal.protocol.AttemptStore.AttemptLease;
import dev.penstock.runtime.internal.protocol.EffectLedger;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;

/** Records when workers start and end effects. A call that is repeated with its token is safe. */
public record JdbcEffectLedger(StoreDatabase database) implements EffectLedger {
  @Override
  public EffectStart begin(AttemptLease lease, String name, String token) {
    return database.write(
        tx -> {
          RunRow run = RunRepository.lock(tx, lease.runId());
          if (!run.isHeldBy(lease)) {
            return EffectStart.REFUSED;
          }
          Optional<EffectRow> before = EffectRepository.lock(tx, run, name);
          if (before.filter(row -> row.token().equals(token)).isPresent()) {
            return EffectStart.GO;
          }
          EffectStart answer = EffectRules.start(state(before));
          if (answer == EffectStart.GO) {
            EffectRepository.start(tx, run, name, token, 0);
          }
          return answer;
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
          Optional<EffectRow> before = EffectRepository.lock(tx, run, AFTER_PUBLISH);
          long heldUntil = tx.now() + EpochMicros.of(definition.limits().lease());
          if (before.filter(row -> row.token().equals(token)).isPresent()) {
            boolean held = EffectRepository.hold(tx, run, AFTER_PUBLISH, heldUntil);
            return held ? EffectStart.GO : EffectStart.REFUSED;
          }
          boolean idempotent = definition.afterPublish().orElseThrow().idempotent();
          EffectStart answer = EffectRules.startDelivery(state(before), idempotent);
          if (answer == EffectStart.GO) {
            InvalidInputs.requireDeliverable(tx, run);
            EffectRepository.start(tx, run, AFTER_PUBLISH, token, heldUntil);
          }
          return answer;
        });
  }

  @Override
  public boolean end(AttemptLease lease, String name, String token, Effect.State outcome) {
    return database.write(
        tx -> {
          RunRow run = RunRepository.lock(tx, lease.runId());
          Optional<EffectRow> open =
              EffectRepository.lock(tx, run, name)
                  .filter(row -> row.token().equals(token) || run.isHeldBy(lease))
                  .filter(row -> EffectRules.mayRecord(row.state(), outcome));
          open.ifPresent(row -> EffectRepository.end(tx, run, row.effect().name(), outcome, ""));
          if (open.isPresent()) {
            new RunAlerts(tx, run).effectEnded(name, outcome);
          }
          return open.isPresent();
        });
  }

  private static Effect.State state(Optional<EffectRow> row) {
    return row.map(EffectRow::state).orElse(Effect.State.NOT_LANDED);
  }
}
