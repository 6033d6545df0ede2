package dev.penstock.boundary;

import static dev.penstock.boundary.Launcher.failure;
import static dev.penstock.boundary.Script.failureOf;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.attempt.RunServices;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.ConnectException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

class InRunTest {
  @TempDir Path home;
  @AutoClose Launcher launcher;
  @AutoClose final Logs logs = new Logs();
  private final FakeTicker ticker = new FakeTicker();
  private final Boundary boundary = ticker.boundary("crm").build();

  @BeforeEach
  void openStore() {
    launcher = new Launcher(home);
  }

  @AfterEach
  void clearInterrupt() {
    Thread.interrupted();
  }

  @ParameterizedTest
  @CsvSource({
    "08006,OUTCOME_UNKNOWN,1",
    "08001,TRANSIENT,75",
    "23505,BAD_DATA,1",
    "P0001,UNCLASSIFIED,1"
  })
  void anExceptionOutsideABoundaryDecidesTheRecordAndTheExitCode(
      String state, FailureClass expected, int exitCode) {
    RunResult result =
        launcher.launch(
            run -> {
              throw new SQLException("CANARY", state);
            });

    assertThat(failure(result).failureClass()).isEqualTo(expected);
    assertThat(failure(result).message()).contains("SQLSTATE " + state);
    assertThat(result.exitCode().value()).isEqualTo(exitCode);
    assertThat(logs.text()).doesNotContain("CANARY");
  }

  @Test
  void aUsersClassifierOnTheClasspathOverridesOurs() {
    RunResult result =
        launcher.launch(
            run -> {
              throw new SQLException(Failover.MESSAGE, "25006");
            });

    assertThat(result.exitCode()).isEqualTo(ExitCode.RETRYABLE);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFileThatTheJobLeftOpenForWritingIsNotSealed() throws IOException {
    launcher.definition.output(Output.of("orders"));
    List<Closeable> open = new ArrayList<>();

    RunResult result =
        launcher.launch(
            run -> {
              Path staging = run.output("orders").directory();
              open.add(
                  Files.newBufferedReader(Files.writeString(staging.resolve("read.csv"), "abc")));
              open.add(Files.newBufferedWriter(staging.resolve("written.csv")));
            });

    for (Closeable file : open) {
      file.close();
    }
    assertThat(failure(result).message()).contains("'written.csv' is still open for writing");
  }

  @Test
  void aFolderOpenedAsAFileIsLoggedWithNoStack() {
    RunResult result = launcher.launch(run -> Files.readString(home));

    assertThat(failure(result).failureClass()).isEqualTo(CONFIG_OR_BUG);
    assertThat(failure(result).message())
        .startsWith("The job failed: a folder was opened as a file");
    assertThat(logs.text()).doesNotContain("\tat ");
  }

  @Test
  void aBugInsideABoundaryIsLoggedWithItsStack() {
    launcher.launch(run -> boundary.in(run).read(() -> Integer.parseInt("CANARY")));

    assertThat(logs.text()).contains("Integer.parseInt").doesNotContain("CANARY");
  }

  @Test
  void aHostsInterruptLeavesTheRunReadyInOrOutsideABoundary() {
    ticker.onSleep = () -> Thread.currentThread().interrupt();
    for (Job job :
        List.<Job>of(
            run -> boundary.in(run).write(Script.of(THROTTLED)),
            run -> {
              throw new InterruptedException();
            })) {
      RunResult result = launcher.launch(job);

      assertThat(Thread.interrupted()).isTrue();
      assertThat(failure(result).failureClass()).isEqualTo(CANCELLED);
      assertThat(result.exitCode()).isEqualTo(ExitCode.RETRYABLE);
    }
  }

  @Test
  void anUnansweredIdempotentWriteLeavesTheRunReady() {
    RunResult result =
        launcher.launch(
            run ->
                boundary
                    .in(run)
                    .idempotentWrite(
                        () -> {
                          throw new SocketException();
                        }));

    assertThat(failure(result).failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(result.exitCode()).isEqualTo(ExitCode.RETRYABLE);
  }

  @Test
  void noPauseOutlastsTheRunsTimeout() {
    launcher.definition.timeout(Duration.ofMinutes(2));
    Script script = new Script(JobFailure.throttled("Wait.", Duration.ofMinutes(3)));

    RunResult result = launcher.launch(run -> boundary.in(run).read(script));

    assertThat(failure(result).failureClass()).isEqualTo(THROTTLED);
    assertThat(ticker.pauses).isEmpty();
  }

  @Test
  void aBackOffOnAnotherThreadEndsWithTheAttempt() {
    Boundary slow =
        Boundary.builder("crm")
            .backOff(Duration.ofHours(1), Duration.ofHours(1))
            .budget(Duration.ofDays(1))
            .build();
    CompletableFuture<BoundaryFailure> ended = new CompletableFuture<>();
    CountDownLatch tried = new CountDownLatch(1);
    Callable<String> down =
        () -> {
          tried.countDown();
          throw new ConnectException();
        };

    launcher.succeed(
        run -> {
          ended.completeAsync(
              () -> failureOf(() -> slow.in(run).read(down)), task -> new Thread(task).start());
          tried.await();
        });

    assertThat(ended.join()).hasMessage("Cannot read from crm: the run has stopped.");
  }

  @Test
  void onlyAWriteWaitsWhileTheLeaseIsInDoubt() {
    AtomicBoolean doubt = new AtomicBoolean(true);
    launcher.succeed(
        run -> {
          Boundary doubting = boundary.in(withLease(run, doubt));
          doubting.read(new Script());
          doubting.idempotentWrite(new Script());
          assertThat(ticker.pauses).isEmpty();

          BoundaryFailure failure = failureOf(() -> doubting.write(new Script()));
          assertThat(failure).hasMessageContaining("the run's lease is in doubt");
          assertThat(failure.tries()).isZero();

          ticker.onSleep = () -> doubt.set(false);
          assertThat(doubting.write(doubt::get)).isFalse();
        });
  }

  @Test
  void theThresholdIsSharedWithEveryRun() {
    Boundary guarded =
        ticker.boundary("crm").maxTries(1).failureThreshold(1, Duration.ofHours(1)).build();
    launcher.launch(run -> guarded.in(run).read(Script.of(TRANSIENT)));

    assertThat(failureOf(() -> guarded.read(new Script())).tries()).isZero();
  }

  @Test
  void theNumberOfMetersDoesNotGrowWithRuns() {
    Set<Integer> sizes = new HashSet<>();
    for (int i = 0; i < 1_000; i++) {
      RunResult result =
          launcher.launch(
              launcher.request().key("k" + i), run -> boundary.in(run).read(Script.of(TRANSIENT)));
      assertThat(result.cause()).isEmpty();
      sizes.add(launcher.registry.getMeters().size());
    }

    assertThat(sizes).hasSize(1);
    assertThat(
            launcher
                .registry
                .get("pipeline.boundary.calls")
                .tag("pipeline", "orders")
                .timer()
                .count())
        .isEqualTo(1_000);
  }

  @Test
  void anotherThreadLogsWithTheRunsIdsAndGetsItsOwnBack() throws Exception {
    ExecutorService pool = Executors.newSingleThreadExecutor();
    try {
      pool.submit(() -> MDC.put("runId", "theirs")).get();
      RunResult result =
          launcher.launch(
              run -> {
                Boundary crm = boundary.in(run);
                pool.submit(() -> crm.read(Script.of(TRANSIENT))).get();
                CompletableFuture.runAsync(
                        () -> LoggerFactory.getLogger("job").info("Task"), crm.wrap(pool))
                    .get();
              });

      assertThat(logs.events)
          .filteredOn(event -> event.getThreadName().startsWith("pool-"))
          .hasSize(2)
          .allSatisfy(
              event ->
                  assertThat(event.getMDCPropertyMap())
                      .containsEntry("runId", result.run().context().runId())
                      .containsEntry("boundary", "crm"));
      assertThat(pool.submit(MDC::getCopyOfContextMap).get()).isEqualTo(Map.of("runId", "theirs"));
    } finally {
      pool.shutdown();
    }
  }

  @Test
  void noCanaryIsLoggedThrownMeteredOrStored() throws Exception {
    StringWriter seen = new StringWriter();
    try (Database database = new Database();
        Api api = new Api()) {
      List<Callable<?>> leaks = new ArrayList<>();
      for (String text :
          List.of(
              "at https://u:CANARY@host/x", "password=CANARY", "a;PWD=CANARY", "Bearer CANARY")) {
        leaks.add(
            () -> {
              throw new IllegalStateException(new SocketException(text));
            });
        leaks.add(() -> DriverManager.getConnection("jdbc:nothing:" + text));
      }
      leaks.add(() -> HttpBoundary.of(boundary).send(api.answer(401).request("GET")));
      leaks.add(
          () -> {
            try (Connection connection = database.source().getConnection();
                PreparedStatement insert =
                    connection.prepareStatement(
                        "INSERT INTO orders VALUES (1, ?), (2, 'CANARY')")) {
              insert.setString(1, "CANARY");
              insert.addBatch();
              return insert.executeBatch();
            }
          });
      for (Callable<?> leak : leaks) {
        RunResult bare =
            launcher.launch(
                launcher.request().key("bare" + leaks.indexOf(leak)), run -> leak.call());
        RunResult inside =
            launcher.launch(
                launcher.request().key("inside" + leaks.indexOf(leak)),
                run -> ticker.boundary("crm").build().in(run).read(leak));
        inside.cause().orElseThrow().printStackTrace(new PrintWriter(seen));
        seen.append(failure(bare).message()).append(bare.summary()).append(inside.summary());
      }
    }
    launcher.registry.forEachMeter(meter -> seen.append(meter.getId().toString()));
    try (Stream<Path> files = Files.list(home)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        seen.append(Files.readString(file, ISO_8859_1));
      }
    }

    assertThat(seen + logs.text()).contains("constraint one_code").doesNotContain("CANARY");
  }

  /** The real run, but for its lease, which only a store's long absence puts in doubt. */
  private static Run withLease(Run run, AtomicBoolean inDoubt) {
    InvocationHandler handler =
        (proxy, method, arguments) ->
            method.getName().equals("isLeaseInDoubt")
                ? inDoubt.get()
                : method.invoke(run, arguments);
    return (Run)
        Proxy.newProxyInstance(
            Run.class.getClassLoader(), new Class<?>[] {RunServices.class}, handler);
  }
}
