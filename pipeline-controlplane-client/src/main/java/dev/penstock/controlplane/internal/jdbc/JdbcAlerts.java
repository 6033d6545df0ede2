package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.calls.RowLimit;
import dev.penstock.controlplane.internal.jdbc.alert.AlertRelease;
import dev.penstock.controlplane.internal.jdbc.alert.AlertRepository;
import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.overdue.OverdueWatch;
import dev.penstock.controlplane.internal.jdbc.publication.RecoveryRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunAlerts;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRow;
import dev.penstock.controlplane.internal.jdbc.run.RunTransitions;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.model.alert.StoredAlert;
import dev.penstock.runtime.internal.protocol.AlertStore;
import dev.penstock.runtime.internal.spec.AlertOccasion;
import dev.penstock.runtime.internal.spec.NotifyRule;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Serves the senders of alerts, and operators. A look that finds nothing to do writes nothing. */
record JdbcAlerts(StoreDatabase database, Set<String> channels) implements AlertStore {
  @Override
  public void notice(boolean eager) {
    OverdueWatch.notice(database, eager);
    if (database.read(AlertRelease::isDue)) {
      database.update(AlertRelease::release);
    }
  }

  @Override
  public void noticeDeadWorkers() {
    for (String runId : database.read(RecoveryRepository::expiredRuns)) {
      database.update(
          tx -> {
            RunRow run = RunRepository.lock(tx, runId);
            PipelineSpec spec = RunRepository.definition(tx, run);
            if (run.hasExpired(tx.lapsedBy())
                && !NotifyRule.channels(spec, AlertOccasion.FAILED).isEmpty()) {
              new RunTransitions(tx, run).loseAttempt(spec.limits().maxAttempts());
            }
          });
    }
  }

  @Override
  public void notLaunched(String runId) {
    database.update(tx -> new RunAlerts(tx, RunRepository.lock(tx, runId)).notLaunched());
  }

  @Override
  public void release(String backfillId) {
    NameRules.require("backfill", backfillId);
    database.update(tx -> AlertRelease.releaseBackfill(tx, backfillId));
  }

  @Override
  public Set<String> due(boolean eager) {
    Optional<Set<String>> due =
        database.read(
            tx ->
                AlertRelease.isDue(tx)
                    ? Optional.empty()
                    : Optional.of(AlertRepository.dueChannels(tx, eager)));
    return due.orElseGet(
        () ->
            database.write(
                tx -> {
                  AlertRelease.release(tx);
                  return AlertRepository.dueChannels(tx, eager);
                }));
  }

  @Override
  public Optional<StoredAlert> take(
      String channel, Set<String> pipelines, long after, boolean eager) {
    NameRules.require("channel", channel);
    pipelines.forEach(name -> NameRules.require("pipeline", name));
    return database.write(
        tx -> {
          AlertRepository.lock(tx);
          return AlertRepository.take(tx, channel, pipelines, after, eager);
        });
  }

  @Override
  public void sent(String alertId) {
    NameRules.require("alert", alertId);
    database.update(
        tx -> {
          AlertRepository.lock(tx);
          AlertRepository.sent(tx, alertId);
        });
  }

  @Override
  public void failed(String alertId, String error) {
    NameRules.require("alert", alertId);
    database.update(
        tx -> {
          AlertRepository.lock(tx);
          AlertRepository.failed(tx, alertId, error);
        });
  }

  @Override
  public List<StoredAlert> list(int limit) {
    return database.read(tx -> AlertRepository.list(tx, RowLimit.checked(limit)));
  }

  @Override
  public int discard(Optional<String> alertId, Optional<String> channel, String reason) {
    NameRules.requireText("reason", reason);
    // What is no name may be an address, and so is not quoted.
    if (alertId.isPresent() == channel.isPresent()
        || !NameRules.isValid(alertId.or(() -> channel).orElseThrow())) {
      throw PipelineException.invalid(
          "Cannot discard alerts: name either one alert or one channel. 'pipeline alerts list' shows them.");
    }
    String name = channel.map(NotifyRule::channelName).orElse("");
    String which = alertId.map(id -> "with the id " + id).orElse("for " + name);
    return database.change(
        "discard",
        "store",
        tx -> {
          AlertRepository.lock(tx);
          int count = AlertRepository.discard(tx, alertId.orElse(""), name);
          if (count == 0) {
            throw PipelineException.invalid(
                "Cannot discard alerts: none %s is waiting. 'pipeline alerts list' shows those that are."
                    .formatted(which));
          }
          String detail = SafeText.count(count, "alert") + " " + which + ": " + reason;
          AuditTrail.change(tx, "alerts.discarded", "store", detail);
          return count;
        });
  }
}
