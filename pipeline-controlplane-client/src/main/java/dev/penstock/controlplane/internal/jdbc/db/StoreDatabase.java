package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.sql.Channel;
import dev.penstock.controlplane.internal.sql.SqlFailure;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.jdbc.PoolerGuard;
import dev.penstock.runtime.internal.jdbc.PostgresUrl;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;

/** Runs transactions. No driver's exception leaves it, since those quote URLs and values. */
public final class StoreDatabase implements AutoCloseable {
  private final String name;
  private final StoreDialect dialect;
  private final LocalConnectionPool connections;
  private final SqliteWriterQueue turns;
  private final StoreCaller caller;
  private final BooleanSupplier takesOver;

  private StoreDatabase(String name, StoreDialect dialect, LocalConnectionPool connections, String actor) {
    this(name, dialect, connections, new SqliteWriterQueue(), StoreCaller.direct(actor), () -> true);
  }

  private StoreDatabase(
      String name,
      StoreDialect dialect,
      LocalConnectionPool connections,
      SqliteWriterQueue turns,
      StoreCaller caller,
      BooleanSupplier takesOver) {
    this.name = name;
    this.dialect = dialect;
    this.connections = connections;
    this.turns = turns;
    this.caller = caller;
    this.takesOver = takesOver;
  }

  public static boolean accepts(String url) {
    return url.startsWith(SqliteDialect.PREFIX) || url.startsWith(PostgresUrl.PREFIX);
  }

  public static StoreDatabase at(
      String url, Optional<String> password, Optional<Clock> clock, String actor) {
    if (url.startsWith(SqliteDialect.PREFIX)) {
      Path file = SqliteDialect.file(url);
      SqliteLibrary.requireRoom(SqliteDialect.cannotOpen(file));
      Driver driver = LocalConnectionPool.driver("org.sqlite.JDBC", "org.xerial:sqlite-jdbc");
      LocalConnectionPool.Source source =
          () -> {
            try {
              return prepared(driver.connect(url, new Properties()));
            } catch (SQLException e) {
              throw SqliteDialect.withCause(e, file);
            }
          };
      return new StoreDatabase(file.toString(), sqlite(clock), LocalConnectionPool.own(source), actor);
    }
    if (!accepts(url)) {
      throw url.matches("(?is)https?://.*")
          ? PipelineException.invalid(
              "Cannot open a server's URL as a database. Give jdbc:sqlite:FILE or jdbc:postgresql://HOST:PORT/DATABASE?user=NAME.")
          : StoreProvider.unknownUrl();
    }
    PostgresUrl parsed = PostgresUrl.parse(url, password).orElseThrow(StoreDatabase::malformed);
    parsed.properties().putIfAbsent("socketTimeout", "60");
    Driver driver = LocalConnectionPool.driver("org.postgresql.Driver", "org.postgresql:postgresql");
    PoolerGuard guard = new PoolerGuard();
    LocalConnectionPool.Source source =
        () -> {
          if (!driver.acceptsURL(parsed.address())) {
            throw malformed();
          }
          return guard.connect(driver, parsed);
        };
    return new StoreDatabase(parsed.address(), postgres(clock), LocalConnectionPool.own(source), actor);
  }

  /** PostgreSQL refuses a mistyped name by itself, where SQLite would make the file. */
  public static void requireExisting(String url) {
    if (url.startsWith(SqliteDialect.PREFIX)) {
      SqliteDialect.requireExisting(url);
    }
  }

  public static StoreDatabase behind(DataSource dataSource, Optional<Clock> clock, String actor) {
    String name = "behind its DataSource";
    String product;
    PoolerGuard guard = new PoolerGuard();
    try (Connection connection = guard.borrow(dataSource)) {
      product = connection.getMetaData().getDatabaseProductName();
    } catch (SQLException e) {
      throw new PostgresDialect().explain("Cannot open the store " + name + ": ", e);
    }
    return switch (product) {
      case "SQLite" ->
          new StoreDatabase(
              name,
              sqlite(clock),
              LocalConnectionPool.pooled(() -> prepared(dataSource.getConnection())),
              actor);
      case "PostgreSQL" ->
          new StoreDatabase(
              name, postgres(clock), LocalConnectionPool.pooled(() -> guard.borrow(dataSource)), actor);
      default ->
          throw PipelineException.invalid(
              "Cannot keep a store in " + product + ". Use PostgreSQL or SQLite.");
    };
  }

  /** The same connections, for someone else. */
  public StoreDatabase as(StoreCaller other) {
    return new StoreDatabase(name, dialect, connections, turns, other, takesOver);
  }

  /** See {@link StoreTx#lapsedBy}. */
  public StoreDatabase takingOverWhile(BooleanSupplier allowed) {
    return new StoreDatabase(name, dialect, connections, turns, caller, allowed);
  }

  /** The same database on connections of its own, which no work on these can keep waiting. */
  public StoreDatabase lane(int size) {
    return new StoreDatabase(name, dialect, connections.more(size), turns, caller, takesOver);
  }

  public StoreCaller caller() {
    return caller;
  }

  /** Sees one moment of the store. */
  public <T> T read(Function<StoreTx, T> work) {
    return transact(false, work, true);
  }

  /** Commits if the work returns, and rolls back if it throws. */
  public <T> T write(Function<StoreTx, T> work) {
    return dialect.isShared()
        ? transact(true, work, true)
        : turns.take(name, () -> transact(true, work, true));
  }

  /** As {@link #write}, for work with no result. */
  public void update(Consumer<StoreTx> work) {
    Boolean unused =
        write(
            tx -> {
              work.accept(tx);
              return true;
            });
  }

  /** As {@link #write}. If the work refuses, that is audited as {@code refused.COMMAND}. */
  public <T> T change(String command, String subject, Function<StoreTx, T> work) {
    try {
      return write(
          tx -> {
            try {
              return work.apply(tx);
            } catch (PipelineException e) {
              throw new Refusal(e);
            }
          });
    } catch (Refusal refusal) {
      try {
        write(
            tx ->
                AuditTrail.refusal(tx, command, subject, String.valueOf(refusal.reason.getMessage())));
      } catch (PipelineException e) {
        refusal.reason.addSuppressed(e);
      }
      throw refusal.reason;
    }
  }

  /**
   * Pauses between the writes of a long task. SQLite's writers do not queue but look in now and
   * then, and would seldom find it free.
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

  public String name() {
    return name;
  }

  public StoreDialect dialect() {
    return dialect;
  }

  private <T> T transact(boolean write, Function<StoreTx, T> work, boolean mayBeStale) {
    Channel channel = null;
    SQLException failure;
    try (LocalConnectionPool.Loan loan = connections.borrow()) {
      Connection connection = loan.connection();
      boolean autoCommit = connection.getAutoCommit();
      boolean committed = false;
      try {
        channel = dialect.begin(connection, write);
        StoreTx tx = new StoreTx(channel, dialect, caller, takesOver.getAsBoolean());
        T result = work.apply(tx);
        tx.channel().flush();
        dialect.end(connection, true);
        committed = true;
        return result;
      } finally {
        reset(connection, committed, autoCommit);
      }
    } catch (SQLException e) {
      failure = e;
    } catch (SqlFailure e) {
      failure = e.failure();
    }
    connections.dropIdle();
    // A connection that was kept may have died since, with nothing of this work done on it.
    if (mayBeStale && channel != null && !channel.hasHeard() && dialect.isBroken(failure)) {
      return transact(write, work, false);
    }
    throw explain(failure);
  }

  private void reset(Connection connection, boolean committed, boolean autoCommit) {
    try {
      if (!committed) {
        dialect.end(connection, false);
      }
      connection.setAutoCommit(autoCommit);
    } catch (SQLException e) {
      // Closing it ends whatever was open on it.
      LocalConnectionPool.discard(connection);
    }
  }

  private PipelineException explain(SQLException failure) {
    PipelineException explained = dialect.explain("Cannot use the store " + name + ": ", failure);
    return dialect
        .blocker(failure, connections)
        .<PipelineException>map(who -> new StoreUnavailable(explained.getMessage() + " " + who))
        .orElse(explained);
  }

  private static Connection prepared(Connection connection) throws SQLException {
    try {
      boolean autoCommit = connection.getAutoCommit();
      connection.setAutoCommit(true);
      SqliteDialect.prepare(connection);
      connection.setAutoCommit(autoCommit);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private static PipelineException malformed() {
    return PipelineException.invalid(
        "Cannot open the store: its URL is malformed. Write it as jdbc:postgresql://HOST:PORT/DATABASE?user=NAME, and put the password in PIPELINE_STORE_PASSWORD.");
  }

  private static StoreDialect sqlite(Optional<Clock> clock) {
    return new SqliteDialect(clock.orElseGet(Clock::systemUTC));
  }

  private static StoreDialect postgres(Optional<Clock> clock) {
    if (clock.isPresent()) {
      throw PipelineException.invalid(
          "Cannot give a PostgreSQL store a clock: leases are judged on the server's. Leave it out.");
    }
    return new PostgresDialect();
  }

  /** Tells the work's own refusal from a failure of the database. */
  private static final class Refusal extends RuntimeException {
    private final PipelineException reason;

    Refusal(PipelineException reason) {
      super(null, null, false, false);
      this.reason = reason;
    }
  }
}
