package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class ChangeStreamTest extends ChangeTestBase {
  private static final String LONG_TEXT =
      "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 500) n)";

  @Test
  void s23AndS24ACopyFollowsItsTableAlsoWhenQuietAndAfterALostSlot() throws SQLException {
    execute("CREATE TABLE keyless (n int); INSERT INTO keyless VALUES (1)");
    execute("INSERT INTO cases VALUES (1, 1, 'a'), (2, 2, " + LONG_TEXT + "), (3, 3, NULL)");
    Launch first = start();
    awaitCaughtUp();
    assertCopied();

    try (Connection slow = DriverManager.getConnection(url(name, "postgres"))) {
      slow.setAutoCommit(false);
      SourceDatabase.execute(
          slow, "INSERT INTO cases VALUES (4, 4, NULL); UPDATE cases SET fine = 5 WHERE id = 4");
      execute(
          "UPDATE cases SET fine = 20 WHERE id = 2; DELETE FROM cases WHERE id = 1; UPDATE keyless SET n = 2");
      slow.commit();
    }
    execute("UPDATE cases SET id = 9 WHERE id = 2");
    awaitCaughtUp();
    assertCopied();
    assertThat(journal())
        .containsExactly(
            "SNAPSHOT 1",
            "SNAPSHOT 2",
            "SNAPSHOT 3",
            "UPDATE 2",
            "DELETE 1",
            "INSERT 4",
            "UPDATE 4",
            "DELETE 2",
            "INSERT 9");
    assertThat(query("SELECT count(DISTINCT version) FROM journal")).containsExactly("7");

    execute("INSERT INTO keyless SELECT generate_series(1, 1000)");
    long busyUntil = Long.parseLong(query("SELECT pg_current_wal_insert_lsn() - '0/0'").get(0));
    await(() -> slotLsn() >= busyUntil);
    assertThat(slotLsn()).isLessThanOrEqualTo(position().lsn());
    awaitStatus(
        status -> status.lag().isPresent() && status.health() == StreamStatus.StreamHealth.HEALTHY);
    assertThat(status().position().describe()).matches("public.cases at LSN 0/[0-9A-F]+");
    stop(first);

    execute("DELETE FROM cases WHERE id = 3");
    Launch second = start();
    awaitCaughtUp();
    assertThat(journal()).hasSize(10).endsWith("DELETE 3");
    stop(second);

    dropSlot();
    execute("UPDATE cases SET fine = 7; DELETE FROM cases WHERE id = 4");
    assertThat(failure(start()))
        .contains("is gone", "pipeline streams reset " + name + " --to earliest");
    assertThat(
            query("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"))
        .isEmpty();
    reset(ResetTarget.ResetKind.EARLIEST);
    assertThat(failure(start())).contains("Run 'TRUNCATE copy'");
    assertThat(status().watermark()).isEmpty();
    assertThat(position().startsSnapshot()).isTrue();
    assertThat(failure(start())).contains("Run 'TRUNCATE copy'");
    execute("TRUNCATE copy");
    Launch third = start();
    awaitCaughtUp();
    assertCopied();
    stop(third);
    await(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(
                    it ->
                        it.isAlive()
                            && !it.isDaemon()
                            && String.valueOf(it.getThreadGroup()).contains("debezium")));
  }
}
