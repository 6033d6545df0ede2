package dev.penstock.boundary;

import static dev.penstock.boundary.Database.execute;
import static dev.penstock.boundary.Script.failureOf;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcBoundaryTest {
  private static final String HUNDRED = "INSERT INTO orders SELECT generate_series(1, 100)";

  @AutoClose final Database database = new Database();
  private final Boundary boundary = new FakeTicker().boundary("warehouse").build();
  private final JdbcBoundary jdbc = JdbcBoundary.of(boundary, database.source());
  private final AtomicInteger calls = new AtomicInteger();

  @Test
  void aCommitWhoseReplyIsLostIsNotRepeated() throws SQLException {
    database.proxy.dropReplyTo("COMMIT");

    BoundaryFailure failure = failureOf(() -> jdbc.write(this::insert));

    assertThat(failure.failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(failure)
        .hasMessageContaining("SQLSTATE 08006")
        .hasMessageEndingWith("check before repeating it.");
    assertThat(calls).hasValue(1);
    assertThat(database.rows()).isEqualTo(100);
  }

  @Test
  void aProbeFindsACommitWhoseReplyIsLost() throws SQLException {
    database.proxy.dropReplyTo("COMMIT");

    assertThat(jdbc.write(this::insert, JdbcBoundaryTest::probe)).isEqualTo(100);
    assertThat(calls).hasValue(1);
    assertThat(database.rows()).isEqualTo(100);
  }

  @Test
  void aCommitThatNeverArrivedIsRepeatedAfterTheProbe() throws SQLException {
    database.proxy.dropRequest("COMMIT");

    assertThat(jdbc.write(this::insert, JdbcBoundaryTest::probe)).isEqualTo(100);
    assertThat(calls).hasValue(2);
    assertThat(database.rows()).isEqualTo(100);
  }

  @Test
  void aTransactionThatBreaksBeforeItsCommitIsRepeated() throws SQLException {
    database.proxy.dropReplyTo("INSERT");

    assertThat(jdbc.write(this::insert)).isEqualTo(100);
    assertThat(calls).hasValue(2);
    assertThat(database.rows()).isEqualTo(100);
  }

  @Test
  void anIdempotentWriteNeedsNoProbe() throws SQLException {
    database.proxy.dropReplyTo("COMMIT");

    jdbc.idempotentWrite(
        connection -> execute(connection, "DELETE FROM orders") + insert(connection));

    assertThat(calls).hasValue(2);
    assertThat(database.rows()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(strings = {"returns", "commits", "swallows its commit too"})
  void aSwallowedErrorFailsTheWriteIfTheWork(String then) throws SQLException {
    JdbcBoundary.Work<Boolean> work =
        connection -> {
          insert(connection);
          assertThatThrownBy(() -> execute(connection, "SELECT 1 / 0"))
              .isInstanceOf(SQLException.class);
          if (then.equals("commits")) {
            connection.commit();
          } else if (!then.equals("returns")) {
            assertThatThrownBy(connection::commit).isInstanceOf(SQLException.class);
            connection.rollback();
          }
          return true;
        };

    BoundaryFailure failure = failureOf(() -> jdbc.write(work));

    assertThat(failure.failureClass()).isEqualTo(CONFIG_OR_BUG);
    assertThat(failure)
        .hasMessageContainingAll("an earlier error aborted the transaction", "division by zero");
    assertThat(database.rows()).isZero();
  }

  @Test
  void workThatHasCommittedIsNotRepeated() throws SQLException {
    JdbcBoundary.Work<Long> work =
        connection -> {
          insert(connection);
          connection.commit();
          throw new SQLException("deadlock", "40P01");
        };

    assertThat(failureOf(() -> jdbc.write(work)).failureClass()).isEqualTo(OUTCOME_UNKNOWN);
    assertThat(database.rows()).isEqualTo(100);
  }

  @Test
  void workMayCloseItsConnectionButNotTurnOnAutoCommit() throws SQLException {
    jdbc.write(
        connection -> {
          try (connection) {
            return insert(connection);
          }
        });
    JdbcBoundary.Work<Boolean> work =
        connection -> {
          insert(connection);
          connection.setAutoCommit(true);
          return true;
        };

    assertThat(failureOf(() -> jdbc.write(work)))
        .hasMessageContaining("Cannot turn auto-commit on");
    assertThat(database.rows()).isEqualTo(100);
  }

  @Test
  void aPooledConnectionIsReturnedFitForUse() {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setDataSource(database.source());
      pool.setMaximumPoolSize(1);
      JdbcBoundary pooled = JdbcBoundary.of(boundary, pool);

      assertThat(failureOf(() -> pooled.read(this::insert))).hasMessageContaining("read-only");
      database.proxy.dropReplyTo("INSERT");
      pooled.write(this::insert);
      assertThat(pooled.read(Database::count)).isEqualTo(100);
    }
  }

  @Test
  void sqliteIsReadAndWritten(@TempDir Path folder) {
    JdbcBoundary sqlite = JdbcBoundary.of(boundary, DriverSignals.source(folder.resolve("a.db")));

    sqlite.write(connection -> execute(connection, "CREATE TABLE orders AS SELECT 1"));

    assertThat(sqlite.read(Database::count)).isOne();
    assertThat(failureOf(() -> sqlite.read(c -> execute(c, "SELECT * FROM ordres"))))
        .hasMessageEndingWith("SQLITE_ERROR, missing table ordres.");
  }

  private long insert(Connection connection) throws SQLException {
    calls.incrementAndGet();
    return execute(connection, HUNDRED);
  }

  private static Optional<Long> probe(Connection connection) throws SQLException {
    return Optional.of(Database.count(connection)).filter(rows -> rows > 0);
  }
}
