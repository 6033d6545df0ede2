package dev.penstock.boundary;

import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sqlite.SQLiteDataSource;

@Timeout(120)
class HangingTryTest {
  private final Boundary boundary = within(Duration.ofMillis(200));

  @AfterEach
  void noInterruptIsLeftForTheCaller() {
    assertThat(Thread.interrupted()).isFalse();
  }

  @Test
  void aReadIsInterruptedAndMayBeTriedByTheNextAttempt() {
    BoundaryFailure failure = failureOf(() -> boundary.read(HangingTryTest::hang));

    assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
    assertThat(failure.isRetryable()).isTrue();
    assertThat(failure.tries()).isOne();
    assertThat(failure)
        .hasMessageContainingAll("Cannot read from crm", "budget of 0.2s", "set a longer budget");
    assertThat(failure.original().orElseThrow()).hasStackTraceContaining("HangingTryTest.hang");
  }

  @Test
  void aWriteThatIsInterruptedHasAnUnknownOutcome() {
    BoundaryFailure failure = failureOf(() -> boundary.write(HangingTryTest::hang));

    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure.isRetryable()).isFalse();
  }

  @Test
  void aProbeIsStillAskedOnceTheBudgetIsSpent() {
    assertThat(
            within(Duration.ofSeconds(1)).write(HangingTryTest::hang, () -> Optional.of("landed")))
        .isEqualTo("landed");
  }

  @Test
  void whatAReadReturnsBecauseItWasInterruptedIsNoResult() {
    BoundaryFailure failure =
        failureOf(
            () ->
                boundary.read(
                    () -> {
                      swallowTheInterrupt();
                      return List.of("only the first page");
                    }));

    assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
  }

  @Test
  void aFileThatWasCutShortIsNeverShown(@TempDir Path folder) {
    BoundaryFailure failure =
        failureOf(
            () ->
                FileBoundary.of(boundary)
                    .replace(
                        folder.resolve("orders.csv"),
                        out -> {
                          out.write('1');
                          swallowTheInterrupt();
                        }));

    assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aCallAroundAnotherEndsAtItsOwnBudget() {
    Boundary inner = Boundary.of("inner");

    assertThat(
            failureOf(() -> boundary.read(() -> inner.read(HangingTryTest::hang))).failureClass())
        .isEqualTo(TRANSIENT);
  }

  @Test
  void aNestedWriteThatWasCutShortLeavesTheCallAroundItUnknown() {
    Boundary payments = Boundary.of("payments");

    BoundaryFailure failure =
        failureOf(() -> boundary.read(() -> payments.write(HangingTryTest::hang)));

    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
  }

  @Test
  void anInnerCallThatEndsLateLeavesTheOuterCallsInterruptSet() {
    Boundary outer = within(Duration.ofSeconds(1));

    BoundaryFailure failure =
        failureOf(
            () ->
                outer.read(
                    () -> {
                      failureOf(
                          () ->
                              boundary.read(
                                  () -> {
                                    swallowTheInterrupt();
                                    return hang();
                                  }));
                      return hang();
                    }));

    assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
  }

  @Test
  void aRequestEndsAtTheBudgetThoughItsTimeoutIsLonger() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + silent.getLocalPort())).build();

      assertThat(
              failureOf(() -> HttpBoundary.of(boundary).timeout(Duration.ofDays(1)).send(request)))
          .hasMessageContaining("interrupted at the boundary's budget");
    }
  }

  @Test
  void aStatementThatIgnoresInterruptsIsCancelledAndRolledBack() throws Exception {
    try (Database database = new Database()) {
      JdbcBoundary jdbc = JdbcBoundary.of(within(Duration.ofSeconds(2)), database.source());

      BoundaryFailure failure =
          failureOf(
              () ->
                  jdbc.write(
                      connection ->
                          execute(
                              connection, "INSERT INTO orders VALUES (1); SELECT pg_sleep(600)")));

      assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
      // This waits for the first transaction's lock on the row, if that still runs.
      JdbcBoundary.of(Boundary.of("crm"), database.source())
          .write(connection -> execute(connection, "LOCK TABLE orders"));
      assertThat(database.rows()).isZero();
    }
  }

  @Test
  void aTransactionThatWasCutShortIsNotCommitted(@TempDir Path folder) {
    SQLiteDataSource source = new SQLiteDataSource();
    source.setUrl("jdbc:sqlite:" + folder.resolve("a.db"));
    JdbcBoundary patient = JdbcBoundary.of(Boundary.of("crm"), source);
    patient.write(connection -> execute(connection, "CREATE TABLE orders (id INT PRIMARY KEY)"));
    AtomicInteger tries = new AtomicInteger();

    BoundaryFailure failure =
        failureOf(
            () ->
                JdbcBoundary.of(within(Duration.ofSeconds(1)), source)
                    .write(
                        connection -> {
                          execute(connection, "INSERT INTO orders VALUES (1)");
                          swallowTheInterrupt();
                          return tries.incrementAndGet();
                        }));

    assertThat(failure.failureClass()).isEqualTo(TRANSIENT);
    assertThat(tries).hasValue(1);
    // The key would refuse this if the first row had been committed.
    patient.write(connection -> execute(connection, "INSERT INTO orders VALUES (1)"));
  }

  private static Boundary within(Duration budget) {
    return Boundary.builder("crm")
        .budget(budget)
        .backOff(Duration.ofMillis(1), Duration.ofMillis(1))
        .build();
  }

  private static BoundaryFailure failureOf(Runnable call) {
    return catchThrowableOfType(BoundaryFailure.class, call::run);
  }

  private static boolean execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }

  private static String hang() throws InterruptedException {
    new CountDownLatch(1).await();
    return "never";
  }

  private static void swallowTheInterrupt() {
    try {
      hang();
    } catch (InterruptedException e) {
      // As a careless client does.
    }
  }
}
