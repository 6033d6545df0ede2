package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.RunEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;

/**
 * Writes the audit row of a change, in the transaction that makes the change. If the row is a run's
 * event, it is also queued in the outbox for each subscriber.
 */
public final class AuditTrail {
  private static final int MAX_DETAIL = 4_000;

  private static final String INSERT =
      """
      INSERT INTO pipeline_audit (recorded_at, actor, actor_verified, action, subject, attempt, detail)
      VALUES (:now, :actor, :verified, :action, :subject, :attempt, :detail)
      """;

  /** Other transactions add audit rows meanwhile, so the id comes from the insert itself. */
  private static final String INSERT_AND_QUEUE =
      """
      WITH written AS (
        INSERT INTO pipeline_audit (recorded_at, actor, actor_verified, action, subject, attempt, detail)
        VALUES (:now, :actor, :verified, :action, :subject, :attempt, :detail)
        RETURNING id, action, subject)
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
      SELECT subscriber, id, subject FROM written
      JOIN pipeline_subscriber ON strpos(actions, ',' || action || ',') > 0
      """;

  /** SQLite cannot chain writes, but has one writer at a time, so the highest id is ours. */
  private static final String QUEUE_LATEST =
      """
      INSERT INTO pipeline_outbox (subscriber, event_id, run_id)
      SELECT subscriber, (SELECT max(id) FROM pipeline_audit), :runId FROM pipeline_subscriber
      WHERE actions LIKE '%,' || :action || ',%'
      """;

  private static final String REPEATS =
      """
      SELECT count(*) > 0 FROM pipeline_audit
      WHERE id = (SELECT max(id) FROM pipeline_audit WHERE subject = :subject)
        AND actor = :actor AND action = :action AND detail = :detail AND recorded_at > :since
      """;

  private AuditTrail() {}

  /** Records a run's event. The caller has locked the run, or has just opened it. */
  public static void event(
      StoreTx tx, String runId, int attempt, RunEvent.Type type, String detail) {
    tx.inBatch(writes -> event(writes, runId, attempt, type, detail));
  }

  public static void event(
      StatementBatch writes, String runId, int attempt, RunEvent.Type type, String detail) {
    boolean shared = writes.tx().dialect().isShared();
    add(writes, shared ? INSERT_AND_QUEUE : INSERT, action(type), runId, attempt, detail);
    if (!shared) {
      writes.add(QUEUE_LATEST).bind("action", action(type)).bind("runId", runId);
    }
  }

  /** Records a change that is not a run's event. */
  public static void change(StoreTx tx, String action, String subject, String detail) {
    tx.inBatch(writes -> change(writes, action, subject, detail));
  }

  public static void change(StatementBatch writes, String action, String subject, String detail) {
    add(writes, INSERT, action, subject, 0, detail);
  }

  /** After an entry for the subject, this is above the id of every row written before that one. */
  public static long latestId(StoreTx tx, String subject) {
    return tx.query("SELECT max(id) FROM pipeline_audit WHERE subject = :subject")
        .bind("subject", subject)
        .mapTo(Long.class)
        .one();
  }

  /** Returns when an action was last recorded for a subject. */
  public static Optional<Instant> latestTime(StoreTx tx, String action, String subject) {
    return tx.query(
            "SELECT recorded_at FROM pipeline_audit WHERE subject = :subject AND action = :action ORDER BY id DESC LIMIT 1")
        .bind("subject", subject)
        .bind("action", action)
        .mapTo(Instant.class)
        .findOne();
  }

  /** Records a refusal, unless it repeats the subject's latest entry within a minute. */
  public static boolean refusal(StoreTx tx, String command, String subject, String why) {
    String action = "refused." + command;
    String named = SafeText.shorten(SecretRedactor.PATTERNS.apply(subject), 200);
    String detail = SafeText.shorten(SecretRedactor.PATTERNS.apply(why), MAX_DETAIL);
    boolean repeated =
        tx.query(REPEATS)
            .bind("subject", named)
            .bind("actor", tx.actor())
            .bind("action", action)
            .bind("detail", detail)
            .bind("since", tx.now() - EpochMicros.of(Duration.ofMinutes(1)))
            .mapTo(Boolean.class)
            .one();
    if (!repeated) {
      change(tx, action, named, detail);
    }
    return !repeated;
  }

  public static String action(RunEvent.Type type) {
    return "run." + type.name().toLowerCase(Locale.ROOT);
  }

  private static void add(
      StatementBatch writes,
      String sql,
      String action,
      String subject,
      int attempt,
      String detail) {
    StoreTx tx = writes.tx();
    writes
        .add(sql)
        .bind("now", tx.now())
        .bind("actor", tx.actor())
        .bind("verified", tx.caller().verified())
        .bind("action", action)
        .bind("subject", subject)
        .bind("attempt", attempt)
        .bind("detail", SafeText.shorten(detail, MAX_DETAIL));
  }
}
