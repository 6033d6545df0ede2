package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.kafka.internal.loop.StepStage;
import dev.penstock.kafka.internal.operation.StreamOperations;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.support.PostgresServer;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class ChangeFaultsTest extends ChangeTestBase {
  @Test
  void s3NeitherRowsNorTheSlotMoveWhileTheStoreIsDown() throws Exception {
    start();
    awaitCaughtUp();
    try (Connection lock =
        DriverManager.getConnection(
            "jdbc:sqlite:" + folder.resolve("store.db") + "?busy_timeout=10000")) {
      SourceDatabase.execute(lock, "BEGIN IMMEDIATE");
      long confirmed = position().lsn();
      execute("INSERT INTO cases VALUES (1)");
      // Debezium has been sent the change, and has answered twice since.
      String sent = query("SELECT pg_current_wal_flush_lsn()").get(0);
      String replies =
          "SELECT reply_time FROM pg_stat_replication WHERE write_lsn >= '" + sent + "'";
      Set<String> seen = new HashSet<>();
      await(() -> seen.addAll(query(replies)) && seen.size() > 2);
      assertThat(slotLsn()).isLessThanOrEqualTo(confirmed);
      assertThat(journal()).isEmpty();
      SourceDatabase.execute(lock, "ROLLBACK");
    }
    awaitCaughtUp();
    assertThat(journal()).containsExactly("INSERT 1");
  }

  @Test
  void s4ABlockedStepOfTheSnapshotOrTheLogAppearsOnceAfterItsApproval() {
    execute(
        "INSERT INTO cases SELECT n, CASE n WHEN 4000 THEN 5000 ELSE 1 END FROM generate_series(1, 8000) n");
    assertThat(start().ended().exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(position().copiedRows()).isBetween(1L, 3999L);
    assertThat(status().watermark()).isEmpty();
    // The snapshot goes on although rows on both sides of its cursor have changed. Row 2 moves
    // ahead of it, and so is read twice.
    execute(
        "DELETE FROM cases WHERE id IN (1, 7000); UPDATE cases SET fine = 2 WHERE id IN (2, 7001)");
    approve(status().approvalId().orElseThrow());
    Launch second = start();
    awaitCaughtUp();
    assertCopied();
    assertThat(journal()).filteredOn(it -> !it.equals("SNAPSHOT 2")).doesNotHaveDuplicates();

    execute("INSERT INTO cases VALUES (9000, 1), (9001, 6000)");
    assertThat(second.ended().exitCode()).isEqualTo(ExitCode.BLOCKED);
    assertThat(query("SELECT id FROM copy WHERE id >= 9000")).isEmpty();
    assertThat(slotLsn()).isLessThanOrEqualTo(position().lsn());
    approve(status().approvalId().orElseThrow());
    start();
    awaitCaughtUp();
    assertCopied();
    assertThat(journal()).filteredOn(it -> !it.equals("SNAPSHOT 2")).doesNotHaveDuplicates();
  }

  @Test
  void aTableThatIsRewrittenDuringItsSnapshotIsReadAgain() {
    execute("INSERT INTO cases SELECT generate_series(1, 8000)");
    Launch first =
        start(
            yaml(),
            new PlainStreamJob(
                COPY,
                stage -> {
                  if (stage == StepStage.CONFIRMED && position().copiedRows() > 0) {
                    store.streams().stop(name, "half way");
                  }
                }));
    assertThat(first.ended().exitCode()).isEqualTo(ExitCode.OK);
    assertThat(position().copied()).isFalse();
    execute("CREATE INDEX backwards ON cases (id DESC); CLUSTER cases USING backwards");
    start();
    awaitCaughtUp();
    assertCopied();
  }

  @Test
  void badRowsBecomeLettersAndTheCommandsNeedNoBroker() {
    execute(
        "ALTER TABLE copy ADD CHECK (fine <> 13); INSERT INTO cases VALUES (1, 13), (2, -1), (3, 1)");
    execute(
        "INSERT INTO cases SELECT 4, 1, string_agg(md5(n::text), '') FROM generate_series(1, 500) n");
    Launch launch = start();
    awaitCaughtUp();
    execute("INSERT INTO cases VALUES (5, 13), (6, 1)");
    execute(
        "ALTER TABLE cases REPLICA IDENTITY DEFAULT; UPDATE cases SET fine = 2 WHERE id = 4; ALTER TABLE cases REPLICA IDENTITY FULL");
    awaitCaughtUp();
    assertThat(query("SELECT concat_ws(' ', id, fine, length(note)) FROM copy ORDER BY id"))
        .containsExactly("3 1 4", "4 1 16000", "6 1 4");
    execute("UPDATE cases SET id = id WHERE id = 4");
    awaitCaughtUp();
    assertThat(query("SELECT fine FROM copy WHERE id = 4")).containsExactly("2");
    stop(launch);

    StreamOperations operations =
        new StreamOperations(store, new NamedConnections(Map.of(), variables), name);
    List<StreamOperations.LetterGroup> letters = operations.waitingLetters();
    assertThat(letters)
        .extracting(StreamOperations.LetterGroup::letters)
        .containsExactly(2L, 1L, 1L);
    assertThat(letters).anyMatch(it -> it.reason().startsWith("the log lacks its value of note"));
    assertThat(operations.release().decidedSteps()).isZero();
    assertThatThrownBy(() -> operations.replay("mended"))
        .hasMessageContaining("an UPDATE that changes nothing");
    assertThatThrownBy(() -> store.streams().reset(name, ResetTarget.at(Instant.now()), "back"))
        .hasMessageContaining("Reset it to earliest");
  }

  @Test
  void aTruncateStopsTheStreamAfterWhatCameBeforeIt() {
    Launch first = start();
    awaitCaughtUp();
    execute("INSERT INTO cases VALUES (1); TRUNCATE cases; INSERT INTO cases VALUES (2)");
    assertThat(failure(first)).contains("public.cases was truncated at LSN", "on_truncate: ignore");
    assertThat(failure(start())).contains("was truncated");
    assertThat(journal()).containsExactly("INSERT 1");

    Launch ignoring =
        start(
            yaml().replace("read_changes", "read_changes, on_truncate: ignore"),
            Streaming.job(COPY));
    awaitCaughtUp();
    assertThat(journal()).containsExactly("INSERT 1", "INSERT 2");
    stop(ignoring);

    execute("TRUNCATE copy");
    reset(ResetTarget.ResetKind.EARLIEST);
    start();
    awaitCaughtUp();
    assertCopied();
  }

  @Test
  void s24ASlotThatIsDroppedOrMovedUnderTheStreamFailsIt() {
    Launch first = start();
    awaitCaughtUp();
    execute(
        "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots; INSERT INTO cases VALUES (1)");
    awaitCaughtUp();
    assertCopied();
    stop(first);

    execute("INSERT INTO cases VALUES (2)");
    execute(
        "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) FROM pg_replication_slots");
    assertThat(failure(start())).contains("moved on to LSN");
    reset(ResetTarget.ResetKind.LATEST);
    Launch second = start();
    awaitCaughtUp();
    assertThat(journal()).containsExactly("INSERT 1");
    dropSlot();
    assertThat(failure(second)).contains("is gone");
  }

  @Test
  void s24ASlotThatOutgrewItsLimitFailsTheStream() {
    Launch first = start();
    awaitCaughtUp();
    stop(first);
    execute("ALTER SYSTEM SET max_slot_wal_keep_size = 0");
    try {
      execute("SELECT pg_reload_conf()");
      await(
          () -> {
            execute(
                "INSERT INTO cases SELECT count(*) FROM cases; SELECT pg_switch_wal(); CHECKPOINT");
            return query("SELECT wal_status FROM pg_replication_slots").equals(List.of("lost"));
          });
    } finally {
      execute("ALTER SYSTEM RESET max_slot_wal_keep_size");
      execute("SELECT pg_reload_conf()");
    }
    assertThat(failure(start())).contains("max_slot_wal_keep_size", "--to earliest");
    execute("TRUNCATE copy");
    reset(ResetTarget.ResetKind.EARLIEST);
    start();
    awaitCaughtUp();
    assertCopied();
  }

  @Test
  void aTableThatLeavesThePublicationForAMomentFailsTheStream() {
    Launch launch = start();
    awaitCaughtUp();
    execute(
        "ALTER PUBLICATION %s DROP TABLE cases; INSERT INTO cases VALUES (1); ALTER PUBLICATION %1$s ADD TABLE cases"
            .formatted(query("SELECT pubname FROM pg_publication").get(0)));
    assertThat(failure(launch)).contains("changes may be missing", "--to earliest");
  }

  @Test
  void aRestoredStoreGoesOnFromTheSinkAfterAResetToCommitted() throws Exception {
    Launch first = start();
    awaitCaughtUp();
    stop(first);
    execute(
        "jdbc:sqlite:" + folder.resolve("store.db"),
        "VACUUM INTO '" + folder.resolve("backup.db") + "'");
    execute("INSERT INTO cases VALUES (1)");
    Launch second = start();
    awaitCaughtUp();
    stop(second);
    store.close();
    Files.move(
        folder.resolve("backup.db"),
        folder.resolve("store.db"),
        StandardCopyOption.REPLACE_EXISTING);
    store = RuntimeStore.of(sqlite().open());
    execute("INSERT INTO cases VALUES (2)");
    assertThat(failure(start())).contains("committed");
    reset(ResetTarget.ResetKind.COMMITTED);
    start();
    awaitCaughtUp();
    assertThat(journal()).containsExactly("INSERT 1", "INSERT 2");
  }

  @Test
  void twoTablesAreReadInTheOrderOfTheirCommitsAndMayGainColumns() {
    execute(
        "CREATE TABLE parties (kind int, id int, PRIMARY KEY (kind, id)); INSERT INTO parties VALUES (1, 1); INSERT INTO cases VALUES (1)");
    List<String> seen = new CopyOnWriteArrayList<>();
    start(
        yaml()
            .replace(
                "inputs: [",
                "inputs: [{asset: parties, table: parties, connection: db, mode: read_changes}, "),
        Streaming.job(
            stream -> {
              for (String asset : List.of("cases", "parties")) {
                stream.eachChange(
                    asset,
                    Object.class,
                    (change, out) ->
                        seen.add(
                            change.operation()
                                + " "
                                + change.key()
                                + " "
                                + change.row().map(row -> ((Map<?, ?>) row).size()).orElse(0)));
              }
            }));
    awaitCaughtUp();
    execute(
        "UPDATE parties SET id = 2; DELETE FROM cases; ALTER TABLE parties ADD born date; INSERT INTO parties VALUES (3, 3)");
    awaitCaughtUp();
    assertThat(seen)
        .containsExactly(
            "SNAPSHOT {id=1} 3",
            "SNAPSHOT {kind=1, id=1} 2",
            "DELETE {kind=1, id=1} 0",
            "INSERT {kind=1, id=2} 2",
            "DELETE {id=1} 0",
            "INSERT {kind=3, id=3} 3");
  }

  @Test
  void badSettingsAreRefusedWithTheirWayOut() {
    execute("CREATE ROLE " + name + " LOGIN; ALTER TABLE cases REPLICA IDENTITY DEFAULT");
    variables.put("PIPELINE_CONNECTION_SOURCE", url(name, name));
    String yaml =
        yaml().replace("table: cases, connection: db", "table: cases, connection: source");
    Supplier<String> refusal = () -> failure(start(yaml, Streaming.job(COPY)));
    assertThat(refusal.get())
        .contains(
            "ALTER ROLE " + name + " REPLICATION",
            "ALTER TABLE public.cases REPLICA IDENTITY FULL",
            "GRANT SELECT ON public.cases TO " + name);
    execute(
        "ALTER ROLE %s REPLICATION; GRANT SELECT ON cases TO %1$s; ALTER TABLE cases REPLICA IDENTITY FULL, DROP CONSTRAINT cases_pkey, ENABLE ROW LEVEL SECURITY"
            .formatted(name));
    assertThat(refusal.get()).contains("has no primary key", "BYPASSRLS");
    execute(
        "ALTER TABLE cases ADD PRIMARY KEY (id), DISABLE ROW LEVEL SECURITY; INSERT INTO cases VALUES (1)");
    execute(refusal.get().replaceFirst("(?s).*owner run '(.*?)'.*", "$1"));
    Launch launch = start(yaml, Streaming.job(COPY));
    awaitCaughtUp();
    assertCopied();
    stop(launch);

    assertThat(
            failure(
                start(
                    yaml,
                    Streaming.job(stream -> stream.each("cases", Case.class, (row, out) -> {})))))
        .contains("Call stream.eachChange");
    assertThat(failure(start(yaml.replace("table: cases", "table: casez"), Streaming.job(COPY))))
        .contains("there is no table casez");
    variables.put("PIPELINE_CONNECTION_SOURCE", PostgresServer.url("postgres"));
    assertThat(refusal.get()).contains("ALTER SYSTEM SET wal_level = logical");
    assertThatThrownBy(() -> DebeziumCapture.requireClient(name, "4.1.2"))
        .hasMessageEndingWith("that it brings, 4.3.1.");
    assertThatThrownBy(
            () -> DebeziumCapture.requireJars(name, ClassLoader.getPlatformClassLoader()))
        .hasMessageEndingWith(
            "Add io.debezium:debezium-connector-postgres and io.debezium:debezium-embedded.");
  }
}
