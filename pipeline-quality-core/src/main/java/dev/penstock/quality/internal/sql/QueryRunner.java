package dev.penstock.quality.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.penstock.quality.internal.rows.UnreadableDataException;
import dev.penstock.quality.internal.value.BeanProperties;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs queries on a connection, and cancels them when the calling thread is interrupted. */
record QueryRunner(Connection connection, EngineDialect dialect) {
  private static final Logger LOG = LoggerFactory.getLogger(QueryRunner.class);
  private static final int FETCH_ROWS = 2_000;
  private static final int CANCEL_TRIES = 50;

  interface ResultReader<T> {
    T from(ResultSet rows) throws SQLException, UnreadableDataException, InterruptedException;
  }

  /** Runs a query. If it fails, the transaction can still be used. */
  <T> T query(String sql, ResultReader<T> reading)
      throws SQLException, UnreadableDataException, InterruptedException {
    Savepoint before = dialect == EngineDialect.POSTGRESQL ? connection.setSavepoint() : null;
    try (Statement statement = connection.createStatement()) {
      if (dialect == EngineDialect.POSTGRESQL) {
        statement.setEscapeProcessing(false);
      }
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows = execute(statement, sql)) {
        return reading.from(rows);
      }
    } catch (SQLException e) {
      if (before != null && !SqlErrors.isTransient(e)) {
        connection.rollback(before);
      }
      if (dialect == EngineDialect.DUCKDB
          && String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
        failAgain(sql);
      }
      throw e;
    }
  }

  /** Runs a query again to learn why it failed, which DuckDB's driver hides when streaming. */
  private void failAgain(String sql) throws SQLException, InterruptedException {
    try (Statement statement = connection.createStatement()) {
      execute(statement, "EXPLAIN ANALYZE " + sql).close();
    }
  }

  /** Executes on another thread, since no interrupt reaches a driver in a socket or native code. */
  private static ResultSet execute(Statement statement, String sql)
      throws SQLException, InterruptedException {
    FutureTask<ResultSet> task = new FutureTask<>(() -> statement.executeQuery(sql));
    Thread worker = new Thread(task, "pipeline-check-query");
    worker.setDaemon(true);
    worker.start();
    try {
      return task.get();
    } catch (InterruptedException e) {
      cancel(statement, worker);
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw BeanProperties.rethrow(requireNonNull(e.getCause()));
    }
  }

  /** A cancel that arrives before the query has started is lost, so it is repeated. */
  private static void cancel(Statement statement, Thread worker) throws InterruptedException {
    try {
      for (int i = 0; i < CANCEL_TRIES && worker.isAlive(); i++) {
        statement.cancel();
        worker.join(100);
      }
    } catch (SQLException e) {
      LOG.warn("Cannot cancel a check's query: {}.", SqlErrors.describe(e));
    }
  }
}
