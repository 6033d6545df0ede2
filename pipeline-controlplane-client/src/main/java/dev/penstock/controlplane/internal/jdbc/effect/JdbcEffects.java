package dev.penstock.controlplane.internal.jdbc.effect;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.store.Effect;
import dev.penstock.runtime.store.Effects;
import java.util.List;
import org.jdbi.v3.core.statement.Query;

/** {@link Effects}. */
public record JdbcEffects(StoreDatabase database) implements Effects {
  private static final String OPEN =
      "WHERE recorded IN ('RUNNING', 'UNKNOWN') AND state = 'UNKNOWN' AND {scope pipeline_id} ORDER BY started_at, name LIMIT :limit";
  private static final String OF_LEDGER =
      "WHERE ledger_id = :ledgerId ORDER BY started_at, name LIMIT :limit";

  @Override
  public List<Effect> unknown(int limit) {
    return database.read(tx -> effects(EffectRow.select(tx, OPEN), limit));
  }

  @Override
  public List<Effect> list(String runId, int limit) {
    return database.read(
        tx -> {
          RunRow run = RunRepository.find(tx, runId).orElseThrow(() -> RunRepository.unknown(runId));
          return effects(EffectRow.select(tx, OF_LEDGER).bind("ledgerId", run.ledgerId()), limit);
        });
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
          EffectRow row =
              EffectRow.lock(tx, run, name)
                  .orElseThrow(
                      () ->
                          PipelineException.invalid(
                              cannot
                                  + "that run has none of that name. See 'pipeline effects list --run "
                                  + runId
                                  + "'."));
          if (row.state() == Effect.State.UNKNOWN) {
            row.set(tx, run, outcome, ", settled: " + reason);
          } else if (row.state() != outcome) {
            throw PipelineException.invalid(
                cannot
                    + "it is "
                    + row.state()
                    + ", and only one of unknown outcome can be settled.");
          }
          return EffectRow.lock(tx, run, name).orElseThrow().effect();
        });
  }

  private static List<Effect> effects(Query query, int limit) {
    return EffectRow.read(query.bind("limit", RowLimit.checked(limit))).stream()
        .<Effect>map(EffectRow::effect)
        .toList();
  }
}
