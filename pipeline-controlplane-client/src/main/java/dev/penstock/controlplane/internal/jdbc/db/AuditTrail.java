package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.internal.text.SecretRedactor;
import dev.penstock.runtime.spi.RunEvent;
import java.time.Duration;
import java.util.Locale;

/** Writes the audit row of a change, and queues it if it is a run's event. */
public final class AuditTrail {
  /** Starts the action of a run's event; the rest is its type in lower case. */
  static final String RUN_PREFIX = "run.";

  private static final String REPEATS =
      """
      SELECT count(*) > 0 FROM pipeline_audit
      WHERE id = (SELECT max(id) FROM pipeline_audit WHERE subject = :subject)
        AND actor = :actor AND action = :action AND detail = :detail AND recorded_at > :since
      """;

  private static final int MAX_DETAIL = 4_000;

  private AuditTrail() {}

  /** The caller has locked the run, or has just opened it. */
  public static void event(StoreTx tx, String runId, int attempt, RunEvent.Type type, String detail) {
    write(tx, action(type), runId, attempt, detail);
  }

  /** As {@link #event}, for a change to anything but a run. */
  public static void change(StoreTx tx, String action, String subject, String detail) {
    write(tx, action, subject, 0, detail);
  }

  /**
   * Has the entries so far go out with the next statement, and not in a round trip of their own.
   */
  public static void send(StoreTx tx) {
    tx.entries().send();
  }

  /** After an entry for the subject, this is above the id of every row written before that one. */
  public static long latestId(StoreTx tx, String subject) {
    return tx.query("SELECT max(id) FROM pipeline_audit WHERE subject = :subject")
        .bind("subject", subject)
        .mapTo(Long.class)
        .one();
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
    return RUN_PREFIX + type.name().toLowerCase(Locale.ROOT);
  }

  private static void write(StoreTx tx, String action, String subject, int attempt, String detail) {
    tx.entries()
        .add(
            new AuditEntries.Entry(
                tx.now(), action, subject, attempt, SafeText.shorten(detail, MAX_DETAIL)));
  }
}
