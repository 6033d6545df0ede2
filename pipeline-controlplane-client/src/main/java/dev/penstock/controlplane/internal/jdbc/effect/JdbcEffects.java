package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.run.RunAlerts;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Effects;
import java.util.List;

/** Lists effects for an operator, and lets one settle an effect whose outcome is unknown. */
public record JdbcEffects(StoreDatabase database) implements Effects {
  @Override
  public List<Effect> unknown(int limit) {
    return database.read(tx -> EffectRepository.unknown(tx, limit));
  }

  @Override
  public List<Effect> list(String runId, int limit) {
    return database.read(
        tx -> EffectRepository.ofLedger(tx, RunRepository.get(tx, runId).ledgerId(), limit));
  }

  @Override
  public Effect settle(String runId, String name, boolean landed, String reason) {
    NameRules.requireText("reason", reason);
    Effect.State outcome = landed ? Effect.State.LANDED : Effect.State.NOT_LANDED;
    String cannot = "Cannot settle the effect " + SafeText.quote(name) + ": ";
    return database.change(
        "settle",
        runId,
        tx -> {
          RunRow run = RunRepository.lock(tx, runId);
          EffectRepository.EffectRow row = EffectRepository.lock(tx, run, name).orElse(null);
          if (row == null) {
            String advice = "See 'pipeline effects list --run " + runId + "'.";
            throw PipelineException.invalid(cannot + "that run has none of that name. " + advice);
          }
          if (row.state() == Effect.State.UNKNOWN) {
            EffectRepository.end(tx, run, row.effect().name(), outcome, ", settled: " + reason);
            if (landed) {
              new RunAlerts(tx, run).effectEnded(row.effect().name(), outcome);
            }
          } else if (row.state() != outcome) {
            String cause =
                "it is " + row.state() + ", and only one of unknown outcome can be settled.";
            throw PipelineException.invalid(cannot + cause);
          }
          return EffectRepository.lock(tx, run, name).orElseThrow().effect();
        });
  }
}
