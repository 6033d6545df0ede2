package dev.penstock.controlplane.internal.jdbc.outbox;

import dev.penstock.controlplane.internal.jdbc.db.AuditTrail;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.controlplane.internal.jdbc.run.RunRepository;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.EventOutbox;
import dev.penstock.runtime.internal.protocol.StoredEvent;
import dev.penstock.runtime.internal.spec.PipelineSpec;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.RunEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Hands each subscriber its queued events, one at a time for each run so that they keep their
 * order.
 */
public record JdbcOutbox(StoreDatabase database) implements EventOutbox {
  @Override
  public void subscribe(String subscriber, Set<RunEvent.Type> types) {
    NameRules.require("subscriber", subscriber);
    database.update(
        tx -> {
          if (OutboxRepository.subscribe(tx, subscriber, types)) {
            AuditTrail.change(tx, "store.subscribed", "store", subscriber);
          }
        });
  }

  @Override
  public void queueHistory(String subscriber) {
    database.update(
        tx -> {
          tx.lock("store", List.of("outbox"));
          String events = SafeText.count(OutboxRepository.queueHistory(tx, subscriber), "event");
          AuditTrail.change(tx, "store.requeued", "store", events + " for " + subscriber);
        });
  }

  @Override
  public int discard(String subscriber, Optional<String> runId, String reason) {
    NameRules.requireText("reason", reason);
    String subject = runId.orElse("store");
    return database.change(
        "discard",
        subject,
        tx -> {
          if (subscriber.equals(LineageProvider.QUEUE)) {
            List<PipelineSpec> queued = OutboxRepository.queuedDefinitions(tx, subscriber, runId);
            PolicyRepository.review(tx).discarding(queued).throwIfRefused("discard those events");
          }
          int dropped =
              runId.isPresent()
                  ? OutboxRepository.deleteOfRun(tx, subscriber, RunRepository.lock(tx, subject))
                  : OutboxRepository.unsubscribe(tx, subscriber);
          String detail = SafeText.count(dropped, "event") + " for " + subscriber + ": " + reason;
          AuditTrail.change(tx, "store.discarded", subject, detail);
          return dropped;
        });
  }

  @Override
  public List<StoredEvent> take(String subscriber, int limit, Duration hold) {
    return database.write(
        tx -> {
          List<StoredEvent> events = new ArrayList<>();
          for (long id : OutboxRepository.lockNext(tx, subscriber, limit)) {
            OutboxRepository.hold(tx, subscriber, id, hold);
            OutboxRepository.event(tx, id)
                .map(event -> ProgressEvents.resolve(tx, subscriber, event))
                .ifPresent(events::add);
          }
          return events;
        });
  }

  @Override
  public void acknowledge(String subscriber, long eventId) {
    database.update(tx -> OutboxRepository.delete(tx, subscriber, eventId));
  }

  @Override
  public void release(String subscriber, long eventId) {
    extend(subscriber, List.of(eventId), Duration.ZERO);
  }

  @Override
  public void extend(String subscriber, List<Long> eventIds, Duration hold) {
    List<Long> inLockOrder = eventIds.stream().sorted().toList();
    database.update(
        tx -> inLockOrder.forEach(id -> OutboxRepository.hold(tx, subscriber, id, hold)));
  }

  @Override
  public EventBacklog backlog(String subscriber) {
    return database.read(tx -> OutboxRepository.backlog(tx, subscriber));
  }

  @Override
  public List<StoredEvent> history(
      Optional<String> runId, Set<RunEvent.Type> types, long afterId, int limit) {
    return database.read(
        tx -> {
          Optional<String> known = runId.map(id -> RunRepository.get(tx, id).runId());
          return OutboxRepository.history(tx, known, types, afterId, limit);
        });
  }
}
