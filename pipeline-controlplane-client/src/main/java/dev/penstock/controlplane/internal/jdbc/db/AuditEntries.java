package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.sql.Channel;
import dev.penstock.controlplane.internal.sql.Update;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The audit entries of one transaction. They are held back until a statement could tell, so that
 * several go out as one, together with their place in each subscriber's queue.
 */
final class AuditEntries {
  /** Each number up to this is a statement that the driver keeps prepared. */
  private static final int MAX_TOGETHER = 4;

  private static final String INSERT =
      "INSERT INTO pipeline_audit (recorded_at, actor, actor_verified, action, subject, attempt, detail) VALUES %s";
  private static final String ROW = "(?, ?, ?, ?, ?, ?, ?)";
  private static final String INSERT_ONE = INSERT.formatted(ROW);
  private static final String QUEUE_LATEST =
      """
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
      SELECT subscriber, (SELECT max(id) FROM pipeline_audit), :runId FROM pipeline_subscriber
      WHERE actions LIKE '%,' || :action || ',%'
      """;
  private static final String INSERT_AND_QUEUE =
      """
      WITH written AS (%s RETURNING id, action, subject)
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
      SELECT subscriber, id, subject FROM written
      JOIN pipeline_subscriber ON strpos(actions, ',' || action || ',') > 0
      """;
  private static final List<String> CHAINED =
      IntStream.rangeClosed(1, MAX_TOGETHER)
          .mapToObj(rows -> INSERT.formatted(String.join(", ", Collections.nCopies(rows, ROW))))
          .map(INSERT_AND_QUEUE::formatted)
          .toList();

  record Entry(long time, String action, String subject, int attempt, String detail) {}

  private final Channel channel;
  private final StoreCaller caller;
  private final boolean chained;
  private final List<Entry> held = new ArrayList<>();

  /** Where writes cannot be chained, only one transaction writes at a time. */
  AuditEntries(Channel channel, StoreCaller caller, boolean chained) {
    this.channel = channel;
    this.caller = caller;
    this.chained = chained;
  }

  void add(Entry entry) {
    held.add(entry);
    if (held.size() == MAX_TOGETHER) {
      send();
    }
  }

  void sendBefore(String sql) {
    if (!held.isEmpty()
        && (sql.contains("pipeline_audit")
            || sql.contains("pipeline_outbox")
            || sql.contains("pipeline_subscriber"))) {
      send();
    }
  }

  void send() {
    if (!chained) {
      held.forEach(this::sendAlone);
    } else if (!held.isEmpty()) {
      bind(channel.update(CHAINED.get(held.size() - 1)), held).send();
    }
    held.clear();
  }

  private void sendAlone(Entry entry) {
    bind(channel.update(INSERT_ONE), List.of(entry)).send();
    if (entry.action().startsWith(AuditTrail.RUN_PREFIX)) {
      channel
          .update(QUEUE_LATEST)
          .bind("action", entry.action())
          .bind("runId", entry.subject())
          .send();
    }
  }

  private Update bind(Update insert, List<Entry> entries) {
    int position = 0;
    for (Entry entry : entries) {
      for (Object value :
          List.of(
              entry.time(),
              caller.actor(),
              caller.verified(),
              entry.action(),
              entry.subject(),
              entry.attempt(),
              entry.detail())) {
        insert.bind(position++, value);
      }
    }
    return insert;
  }
}
