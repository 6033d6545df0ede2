package dev.penstock.debezium.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.kafka.Streaming;
import dev.penstock.kafka.internal.loop.PlainStreamJob;
import dev.penstock.kafka.internal.loop.StepStage;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.model.stream.LogPosition;
import dev.penstock.runtime.internal.model.stream.StreamStatus;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs in JVMs of their own, which are killed or frozen. */
@Tag("long")
@Timeout(300)
class ChangeCrashTest extends ChangeTestBase {
  private static final int HALTED = 9;
  private static final String SECRET = "hunter2-of-the-source";
  private final List<Process> children = new ArrayList<>();

  /**
   * Takes the folder and a stage, at which it ends the JVM once the stream is part of the way
   * through its snapshot or a transaction. With RETURN, only {@code main} ends, once four changes
   * are read.
   */
  public static final class ChildStream {
    public static void main(String[] args) throws InterruptedException {
      System.setProperty(DebeziumCapture.MAY_LOG, "true");
      Path folder = Path.of(args[0]);
      RuntimeStore store =
          RuntimeStore.of(
              JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open());
      CountDownLatch returns = new CountDownLatch(1);
      Job job =
          new PlainStreamJob(
              COPY,
              stage -> {
                StreamStatus status = store.streams().list().get(0);
                if (stage.name().equals(args[1])
                    && LogPosition.in(status.position())
                        .filter(ChangeCrashTest::isPartWay)
                        .isPresent()) {
                  Runtime.getRuntime().halt(HALTED);
                } else if (args[1].equals("RETURN") && status.totals().read() == 4) {
                  returns.countDown();
                }
              });
      RunRequest request =
          RunRequest.builder(Definition.load(folder.resolve("pipeline.yaml")))
              .waitUntilReady(true)
              .build();
      DaemonThreads.start(
          "stream",
          () -> {
            System.out.println(
                PipelineRuntime.builder(store)
                    .home(folder)
                    .build()
                    .execute(request, job)
                    .summary());
            returns.countDown();
          });
      returns.await();
    }
  }

  private static boolean isPartWay(LogPosition at) {
    return at.copied() ? at.version() > at.versionAtLsn() : at.copiedRows() > 0;
  }

  @Override
  String yaml() {
    return super.yaml().replace("max_attempts: 50", "max_attempts: 50, lease: 3s");
  }

  @AfterEach
  void endChildren() {
    children.forEach(Process::destroyForcibly);
  }

  @ParameterizedTest
  @ValueSource(strings = {"READ", "DECIDED", "SENT", "COMMITTED", "CONFIRMED"})
  void s1AKillInTheSnapshotAndInsideALargeTransactionLosesAndRepeatsNothing(String stage)
      throws Exception {
    execute("INSERT INTO cases SELECT n, 1, repeat('x', 500) FROM generate_series(1, 6000) n");
    assertThat(child(stage).waitFor()).as(this::output).isEqualTo(HALTED);
    assertThat(position().copied()).isFalse();
    assertThat(status().watermark()).isEmpty();

    Launch between =
        startWaiting(
            new PlainStreamJob(
                COPY,
                reached -> {
                  if (reached == StepStage.CONFIRMED && position().copied()) {
                    store.streams().stop(name, "the snapshot is done");
                  }
                }));
    assertThat(between.ended().exitCode()).isEqualTo(ExitCode.OK);
    // One COPY puts many rows into each entry of the log, and is too large for a step of the child.
    execute("COPY cases FROM PROGRAM 'seq -f %g,2," + "y".repeat(2000) + " 6001 12000' CSV");
    assertThat(child(stage).waitFor()).as(this::output).isEqualTo(HALTED);
    assertThat(position().version()).isGreaterThan(position().versionAtLsn());
    assertThat(slotLsn()).isLessThanOrEqualTo(position().lsn());

    startWaiting(Streaming.job(COPY));
    awaitCaughtUp();
    assertCopied();
    assertThat(
            query(
                "SELECT concat_ws(' ', operation, count(*), count(DISTINCT id), count(DISTINCT version)) FROM journal GROUP BY operation ORDER BY 1"))
        .containsExactly("INSERT 6000 6000 6000", "SNAPSHOT 6000 6000 1");
  }

  @Test
  void s2AFrozenJobLosesItsSlotAndChangesNothingWhenItWakes() throws Exception {
    Process frozen = child("NEVER");
    awaitCaughtUp();
    Launch rival = start();
    assertThat(rival.ended().exitCode()).isEqualTo(ExitCode.BUSY);
    // A job that is frozen inside a transaction of SQLite would hold the whole store.
    try (Connection lock =
        DriverManager.getConnection(
            "jdbc:sqlite:" + folder.resolve("store.db") + "?busy_timeout=10000")) {
      SourceDatabase.execute(lock, "BEGIN IMMEDIATE");
      signal("STOP", frozen);
      SourceDatabase.execute(lock, "ROLLBACK");
    }
    execute("INSERT INTO cases VALUES (1)");
    Launch owner = startWaiting(Streaming.job(COPY));
    awaitCaughtUp();
    signal("CONT", frozen);
    execute("INSERT INTO cases VALUES (2)");
    assertThat(frozen.waitFor(60, TimeUnit.SECONDS)).isTrue();
    awaitCaughtUp();
    stop(owner);
    assertThat(journal()).containsExactly("INSERT 1", "INSERT 2");
  }

  @Test
  void debeziumKeepsNoJvmAliveAndLogsNoCellOrPassword() throws Exception {
    Launch first = start();
    awaitCaughtUp();
    stop(first);
    execute(
        "INSERT INTO cases VALUES (424242, 1, 'a private note'); UPDATE cases SET id = 434343; DELETE FROM cases");
    Process child = child("RETURN");
    assertThat(child.waitFor(60, TimeUnit.SECONDS)).isTrue();
    assertThat(journal()).hasSize(4);
    assertThat(output())
        .contains("io.debezium")
        .doesNotContain(SECRET, "private note", "424242", "434343");
  }

  private Launch startWaiting(Job job) {
    awaitUnheld();
    return start(yaml(), job);
  }

  private void awaitUnheld() {
    await(() -> !status().health().isHeld());
  }

  private Process child(String stage) throws IOException {
    load(yaml());
    ProcessBuilder builder =
        new ProcessBuilder(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx64m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                ChildStream.class.getName(),
                folder.toString(),
                stage)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("child.log").toFile());
    builder.environment().putAll(variables);
    builder.environment().put("PIPELINE_CONNECTION_DB_PASSWORD", SECRET);
    children.add(builder.start());
    return children.get(children.size() - 1);
  }

  private String output() {
    try {
      return Files.readString(folder.resolve("child.log"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void signal(String signal, Process process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid())
                .start()
                .waitFor())
        .isZero();
  }
}
