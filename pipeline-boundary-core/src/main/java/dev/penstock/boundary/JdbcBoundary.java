package dev.penstock.boundary;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.model.dataset.DatasetName;
import dev.penstock.runtime.internal.text.NameRules;
import dev.penstock.runtime.internal.text.SafeText;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.sql.Connection;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Runs JDBC transactions through a {@link Boundary}. It knows whether a connection broke before or
 * during the commit, which the driver's exception does not tell.
 *
 * <p>Each try takes a connection, runs the work in one transaction, commits or rolls back, and
 * closes it. Immutable and thread-safe. Calls fail with a {@link BoundaryFailure}.
 */
public final class JdbcBoundary {
  /**
   * What to do in a transaction; it may be run more than once. It need not commit or close. If it
   * commits a write by itself and fails afterwards, the outcome is unknown.
   */
  @FunctionalInterface
  public interface Work<T extends @Nullable Object> {
    T run(Connection connection) throws Exception;
  }

  private final Boundary boundary;
  private final DataSource dataSource;

  private final String table;

  private JdbcBoundary(Boundary boundary, DataSource dataSource, String table) {
    this.table = table;
    this.boundary = boundary;
    this.dataSource = dataSource;
  }

  /** For the caller's database. Its connections must not take part in another transaction. */
  public static JdbcBoundary of(Boundary boundary, DataSource dataSource) {
    return new JdbcBoundary(boundary, dataSource, "");
  }

  /**
   * For the database that a name stands for on this worker.
   *
   * @throws PipelineException if the boundary is not in a run, or the name is not set up
   */
  public static JdbcBoundary of(Boundary boundaryInRun, String connectionName) {
    RunServices run =
        boundaryInRun.scope().requireRun("use the connection " + SafeText.quote(connectionName));
    return new JdbcBoundary(boundaryInRun, run.connection(connectionName), "");
  }

  /**
   * A copy whose calls are about this table, spelt as in SQL. Lineage then names the table, and
   * otherwise just the database.
   */
  public JdbcBoundary table(String table) {
    return new JdbcBoundary(boundary, dataSource, NameRules.requireText("table", table));
  }

  /** Runs a transaction that changes nothing. It is read-only where the driver can make it so. */
  public <T extends @Nullable Object> T read(Work<T> work) {
    return boundary.call(
        BoundaryCall.CallKind.READ, step(JdbcTry.TransactionMode.READ, work), null);
  }

  /** Runs a transaction that is harmless to commit twice, such as an upsert. */
  public <T extends @Nullable Object> T idempotentWrite(Work<T> work) {
    return boundary.call(
        BoundaryCall.CallKind.IDEMPOTENT_WRITE, step(JdbcTry.TransactionMode.WRITE, work), null);
  }

  /** Runs a transaction that must not commit twice. A commit with no answer is not repeated. */
  public <T extends @Nullable Object> T write(Work<T> work) {
    return boundary.call(
        BoundaryCall.CallKind.WRITE, step(JdbcTry.TransactionMode.WRITE, work), null);
  }

  /**
   * As {@link #write(Work)}, with a way to settle a commit that got no answer.
   *
   * @param probe runs on a fresh connection, and gives the write's result if it has landed, or
   *     empty to have it tried again
   */
  public <T> T write(Work<T> work, Work<Optional<T>> probe) {
    return boundary.call(
        BoundaryCall.CallKind.WRITE,
        step(JdbcTry.TransactionMode.WRITE, work),
        step(JdbcTry.TransactionMode.PROBE, probe));
  }

  private <T extends @Nullable Object> BoundaryCall.CallStep<T> step(
      JdbcTry.TransactionMode mode, Work<T> work) {
    return progress -> {
      progress.enter(Phase.CONNECT);
      try (JdbcTry transaction = new JdbcTry(dataSource.getConnection(), mode, progress)) {
        if (mode != JdbcTry.TransactionMode.PROBE) {
          String url = transaction.url();
          boundary.touch(
              mode == JdbcTry.TransactionMode.READ
                  ? BoundaryCall.CallKind.READ
                  : BoundaryCall.CallKind.WRITE,
              () -> DatasetName.ofTable(url, table));
        }
        return transaction.run(work);
      }
    };
  }
}
