package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.jdbc.db.ConnectionPool.ConnectionSource;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.failure.CauseChain;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;

/**
 * Runs transactions on a store's database. No exception of a driver or of Jdbi leaves this class,
 * since those can quote URLs and values.
 */
public final class StoreDatabase implements AutoCloseable {
  private static final int OWN_CONNECTIONS = 8;

  /** What every caller and pool of one database has in common. */
  private record SharedState(
      String name,
      StoreDialect dialect,
      ConnectionSource source,
      boolean isCallersPool,
      SqliteWriterQueue writers,
      DefinitionCache definitions) {}

  private final SharedState shared;
  private final StoreDialect dialect;
  private final ConnectionPool connections;
  private final StoreCaller caller;
  private final BooleanSupplier takesOver;

  private StoreDatabase(
      SharedState shared,
      ConnectionPool connections,
      StoreCaller caller,
      BooleanSupplier takesOver) {
    this.shared = shared;
    dialect = shared.dialect();
    this.connections = connections;
    this.caller = caller;
    this.takesOver = takesOver;
  }

  static StoreDatabase of(
      String name, StoreDialect dialect, ConnectionSource source, boolean pooled, String actor) {
    JdbiWarmUp.start();
    return new StoreDatabase(
        new SharedState(
            name, dialect, source, pooled, new SqliteWriterQueue(), new DefinitionCache()),
        new LocalConnectionPool(source, !pooled, pooled ? Integer.MAX_VALUE : OWN_CONNECTIONS),
        StoreCaller.direct(actor),
        () -> true);
  }

  /** The same database and connections, used on behalf of another caller. */
  public StoreDatabase as(StoreCaller other) {
    return new StoreDatabase(shared, connections, other, takesOver);
  }

  /** The same database, in which a lease can be taken over only while {@code allowed} is true. */
  public StoreDatabase takingOverWhile(BooleanSupplier allowed) {
    return new StoreDatabase(shared, connections, caller, allowed);
  }

  /** The same database on connections of its own, which work on these cannot keep waiting. */
  public StoreDatabase lane(int size) {
    return lane(source -> new LocalConnectionPool(source, !shared.isCallersPool(), size));
  }

  /** Like {@link #lane(int)}, with a pool that the caller makes. Closing the lane closes it. */
  public StoreDatabase lane(Function<ConnectionSource, ConnectionPool> pool) {
    return new StoreDatabase(shared, pool.apply(shared.source()), caller, takesOver);
  }

  public StoreCaller caller() {
    return caller;
  }

  public String name() {
    return shared.name();
  }

  public StoreDialect dialect() {
    return dialect;
  }

  /** Runs work that sees one moment of the store. */
  public <T> T read(Function<StoreTx, T> work) {
    return transact(false, InitialLocks.NONE, work, true);
  }

  /** Commits if the work returns, and rolls back if it throws. */
  public <T> T write(Function<StoreTx, T> work) {
    return write(InitialLocks.NONE, work);
  }

  /** Like {@link #write(Function)}, for work with no result. */
  public void update(Consumer<StoreTx> work) {
    Boolean unused =
        write(
            tx -> {
              work.accept(tx);
              return true;
            });
  }

  /** Like {@link #write(Function)}. If the work refuses, that is audited as refused.COMMAND. */
  public <T> T change(String command, String subject, Function<StoreTx, T> work) {
    return change(command, subject, InitialLocks.NONE, work);
  }

  /** Like {@link #change(String, String, Function)}, for work that knows its first locks. */
  public <T> T change(
      String command, String subject, InitialLocks locks, Function<StoreTx, T> work) {
    try {
      return write(
          locks,
          tx -> {
            try {
              return work.apply(tx);
            } catch (PipelineException e) {
              throw new RefusedWork(e);
            }
          });
    } catch (RefusedWork refusal) {
      String why = String.valueOf(refusal.reason.getMessage());
      try {
        write(tx -> AuditTrail.refusal(tx, command, subject, why));
      } catch (PipelineException e) {
        refusal.reason.addSuppressed(e);
      }
      throw refusal.reason;
    }
  }

  /**
   * Pauses between the writes of a long task. Other processes poll for SQLite's lock and do not
   * queue, so without a pause they would seldom find it free.
   */
  public void makeWay(Duration lastWrite) {
    if (!dialect.isShared()) {
      LockSupport.parkNanos(lastWrite.toNanos());
    }
  }

  @Override
  public void close() {
    connections.close();
  }

  private <T> T write(InitialLocks locks, Function<StoreTx, T> work) {
    return dialect.isShared()
        ? transact(true, locks, work, true)
        : shared.writers().take(name(), () -> transact(true, locks, work, true));
  }

  private <T> T transact(
      boolean write, InitialLocks locks, Function<StoreTx, T> work, boolean mayRetry) {
    boolean beginning = false;
    try {
      Connection connection = connections.borrow();
      try (Handle handle = StoreJdbi.open(connection)) {
        boolean autoCommit = connection.getAutoCommit();
        boolean committed = false;
        try {
          handle.define("clock", dialect.clockExpression());
          StoreTx tx =
              new StoreTx(handle, dialect, caller, shared.definitions(), takesOver.getAsBoolean());
          beginning = true;
          tx.begin(write, locks);
          beginning = false;
          T result = work.apply(tx);
          dialect.end(connection, true);
          committed = true;
          return result;
        } finally {
          reset(connection, committed, autoCommit);
        }
      } finally {
        connections.giveBack(connection);
      }
    } catch (SQLException | JdbiException thrown) {
      SQLException failure = driverFailure(thrown);
      if (!dialect.leavesConnectionsSound(failure)) {
        connections.dropIdle();
      }
      // An idle connection may have died, and then none of this work has been done on it.
      if (mayRetry && beginning && dialect.isBroken(failure)) {
        return transact(write, locks, work, false);
      }
      throw explain(failure);
    }
  }

  private void reset(Connection connection, boolean committed, boolean autoCommit) {
    try {
      if (!committed) {
        dialect.end(connection, false);
      }
      connection.setAutoCommit(autoCommit);
    } catch (SQLException e) {
      // Closing the connection ends whatever was open on it.
      LocalConnectionPool.discard(connection);
    }
  }

  /** Finds the driver's exception behind Jdbi's. Without one, only the class of Jdbi's is told. */
  private SQLException driverFailure(Exception thrown) {
    return CauseChain.first(thrown, SQLException.class)
        .orElseThrow(
            () ->
                new PipelineException(
                    ExitCode.FAILED,
                    "Cannot use the store %s: a statement failed with %s."
                        .formatted(name(), thrown.getClass().getName())));
  }

  private PipelineException explain(SQLException failure) {
    PipelineException explained = dialect.explain("Cannot use the store " + name() + ": ", failure);
    return dialect
        .blocker(failure, connections)
        .<PipelineException>map(who -> new StoreUnavailable(explained.getMessage() + " " + who))
        .orElse(explained);
  }

  /** Tells the work's own refusal from a failure of the database. */
  private static final class RefusedWork extends RuntimeException {
    private final PipelineException reason;

    RefusedWork(PipelineException reason) {
      super(null, null, false, false);
      this.reason = reason;
    }
  }
}
