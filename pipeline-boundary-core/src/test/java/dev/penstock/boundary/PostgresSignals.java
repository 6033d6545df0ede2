package dev.penstock.boundary;

import static dev.penstock.boundary.Database.execute;
import static dev.penstock.boundary.Signals.ANY;
import static dev.penstock.boundary.Signals.COMMIT;
import static dev.penstock.boundary.Signals.CONNECT;
import static dev.penstock.boundary.Signals.EXECUTE;
import static dev.penstock.runtime.FailureClass.AUTH;
import static dev.penstock.runtime.FailureClass.BAD_DATA;
import static dev.penstock.runtime.FailureClass.CANCELLED;
import static dev.penstock.runtime.FailureClass.CONFIG_OR_BUG;
import static dev.penstock.runtime.FailureClass.OUTCOME_UNKNOWN;
import static dev.penstock.runtime.FailureClass.RESOURCE_EXHAUSTED;
import static dev.penstock.runtime.FailureClass.THROTTLED;
import static dev.penstock.runtime.FailureClass.TRANSIENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.zaxxer.hikari.HikariDataSource;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Failures of a real PostgreSQL, its driver and its pool. */
final class PostgresSignals implements AutoCloseable {
  private static final String INSERT = "INSERT INTO orders VALUES (1, NULL)";
  private static final String TWICE = "INSERT INTO orders VALUES (1, 'a'), (2, 'a')";

  private Database database;

  void addTo(Signals table) {
    connecting(table.from("postgres"));
    executing(table);
    committing(table);
    table
        .from("jdbc")
        .thrown("08007", ANY, OUTCOME_UNKNOWN, () -> new SQLException("", "08007"))
        .thrown("40003", ANY, OUTCOME_UNKNOWN, () -> new SQLException("", "40003"))
        .provoked("40002", COMMIT, BAD_DATA, atCommit(raise("40002")))
        .caught("no suitable driver", CONNECT, CONFIG_OR_BUG, () -> open("jdbc:nothing:x"));
    table
        .from("hikari")
        .provoked("null state", CONNECT, THROTTLED, (b, p) -> exhaustPool(b))
        .provoked("28P01", CONNECT, AUTH, (b, p) -> poolWithWrongPassword(b))
        .thrown("InterruptedException", CONNECT, CANCELLED, this::interruptPool);
  }

  private void connecting(Signals table) {
    table
        .provoked("08001", CONNECT, TRANSIENT, (b, p) -> refused(b))
        .provoked("08004", CONNECT, AUTH, login(source -> source.setUser("guarded")))
        .provoked("28P01", CONNECT, AUTH, login(PostgresSignals::wrongPassword))
        .provoked("3D000", CONNECT, CONFIG_OR_BUG, login(source -> source.setDatabaseName("none")))
        .provoked("53300", CONNECT, THROTTLED, login(source -> source.setUser("crowded")))
        .thrown("57P03", CONNECT, TRANSIENT, () -> server("57P03"))
        .caught(
            "99999",
            CONNECT,
            CONFIG_OR_BUG,
            () -> new org.postgresql.Driver().connect("jdbc:postgresql://127.0.0.1:port/x", null));
  }

  private void executing(Signals table) {
    table
        .provoked(
            "08006 inside",
            EXECUTE,
            TRANSIENT,
            (b, p) -> {
              database().proxy.dropReplyTo("INSERT");
              write(b, INSERT);
            })
        .provoked("57P01", EXECUTE, TRANSIENT, sql("SELECT pg_terminate_backend(pg_backend_pid())"))
        .caught("40001", ANY, TRANSIENT, () -> direct(raise("40001")))
        .provoked("40P01", EXECUTE, TRANSIENT, sql(raise("40P01")))
        .provoked("55P03", EXECUTE, TRANSIENT, (b, p) -> locked(b))
        .provoked("not cancelled", EXECUTE, RESOURCE_EXHAUSTED, (b, p) -> timeOut(b, false))
        .provoked("cancellation requested", EXECUTE, CANCELLED, (b, p) -> timeOut(b, true))
        .provoked("23505", EXECUTE, BAD_DATA, sql(TWICE))
        .provoked("22P02", EXECUTE, BAD_DATA, sql("SELECT 'x'::int"))
        .provoked("BatchUpdateException", EXECUTE, BAD_DATA, (b, p) -> batch(b))
        .provoked(
            "21000", EXECUTE, BAD_DATA, sql(TWICE + " ON CONFLICT (code) DO UPDATE SET id = 3"))
        .provoked("42501", EXECUTE, AUTH, sql("SET LOCAL ROLE guarded; " + INSERT))
        .provoked("42P01", EXECUTE, CONFIG_OR_BUG, sql("TABLE nothing"))
        .provoked("42703", EXECUTE, CONFIG_OR_BUG, sql("SELECT nothing FROM orders"))
        .provoked("42601", EXECUTE, CONFIG_OR_BUG, sql("SELEKT"))
        .provoked(
            "25P02", EXECUTE, CONFIG_OR_BUG, (b, p) -> afterSwallowing(b, c -> execute(c, INSERT)))
        .provoked("25006", EXECUTE, CONFIG_OR_BUG, (b, p) -> jdbc(b).read(c -> execute(c, INSERT)))
        .provoked("53100", EXECUTE, RESOURCE_EXHAUSTED, sql(raise("53100")))
        .provoked("53200", EXECUTE, RESOURCE_EXHAUSTED, sql(raise("53200")));
  }

  private void committing(Signals table) {
    table
        .provoked(
            "08006 from commit",
            COMMIT,
            OUTCOME_UNKNOWN,
            (b, p) -> {
              database().proxy.dropReplyTo("COMMIT");
              write(b, INSERT);
            })
        .provoked(
            "autocommit",
            COMMIT,
            OUTCOME_UNKNOWN,
            (b, p) -> {
              database().proxy.dropReplyTo("INSERT");
              b.write(() -> direct(INSERT));
            })
        .provoked(
            "57P01",
            COMMIT,
            OUTCOME_UNKNOWN,
            atCommit(
                "DO $$ BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(60); END $$"))
        .thrown("57P02", COMMIT, OUTCOME_UNKNOWN, () -> server("57P02"))
        .provoked(
            "deferred",
            COMMIT,
            BAD_DATA,
            sql(
                "CREATE TABLE late (id int UNIQUE INITIALLY DEFERRED); INSERT INTO late VALUES (1), (1)"))
        .provoked("swallowed", COMMIT, CONFIG_OR_BUG, (b, p) -> afterSwallowing(b, c -> 0L));
  }

  private Database database() throws Exception {
    if (database == null) {
      database = new Database();
      try (Connection connection = database.source().getConnection();
          Statement statement = connection.createStatement();
          ResultSet file = statement.executeQuery("SHOW hba_file")) {
        file.next();
        Path rules = Path.of(file.getString(1));
        Files.writeString(rules, "host all guarded 127.0.0.1/32 md5\n" + Files.readString(rules));
        execute(connection, "SELECT pg_reload_conf()");
        execute(
            connection,
            "CREATE USER guarded PASSWORD 'right'; CREATE USER crowded CONNECTION LIMIT 0");
      }
    }
    return database;
  }

  private JdbcBoundary jdbc(Boundary boundary) throws Exception {
    return JdbcBoundary.of(boundary, database().source());
  }

  private void write(Boundary boundary, String sql) throws Exception {
    jdbc(boundary).write(connection -> execute(connection, sql));
  }

  private void direct(String sql) throws Exception {
    try (Connection connection = database().source().getConnection()) {
      execute(connection, sql);
    }
  }

  private Signals.Provocation sql(String sql) {
    return (boundary, phase) -> write(boundary, sql);
  }

  private Signals.Provocation atCommit(String sql) {
    return sql(
        """
        CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $f$ BEGIN %s; RETURN NULL; END $f$;
        CREATE CONSTRAINT TRIGGER fail AFTER INSERT ON orders INITIALLY DEFERRED
          FOR EACH ROW EXECUTE FUNCTION fail();
        %s
        """
            .formatted(sql, INSERT));
  }

  private Signals.Provocation login(Consumer<PGSimpleDataSource> change) {
    return (boundary, phase) -> {
      PGSimpleDataSource source = database().source();
      change.accept(source);
      JdbcBoundary.of(boundary, source).write(Database::count);
    };
  }

  private void refused(Boundary boundary) throws Exception {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      login(source -> source.setPortNumbers(new int[] {deaf.getLocalPort()}))
          .run(boundary, Phase.CONNECT);
    }
  }

  private void locked(Boundary boundary) throws Exception {
    try (Connection holder = database().source().getConnection()) {
      execute(holder, "BEGIN; LOCK orders");
      write(boundary, "LOCK orders NOWAIT");
    }
  }

  private void timeOut(Boundary boundary, boolean stop) throws Exception {
    jdbc(boundary)
        .write(
            connection -> {
              execute(connection, "SET LOCAL statement_timeout = 50");
              if (stop) {
                Thread.currentThread().interrupt();
              }
              return execute(connection, "SELECT pg_sleep(60)");
            });
  }

  private void batch(Boundary boundary) throws Exception {
    jdbc(boundary)
        .write(
            connection -> {
              try (Statement statement = connection.createStatement()) {
                statement.addBatch(TWICE);
                return statement.executeBatch();
              }
            });
  }

  private void afterSwallowing(Boundary boundary, JdbcBoundary.Work<Long> next) throws Exception {
    jdbc(boundary)
        .write(
            connection -> {
              assertThatThrownBy(() -> execute(connection, TWICE)).isInstanceOf(SQLException.class);
              return next.run(connection);
            });
  }

  private void exhaustPool(Boundary boundary) throws Exception {
    try (HikariDataSource pool = pool(database().source());
        Connection only = pool.getConnection()) {
      JdbcBoundary.of(boundary, pool).write(Database::count);
    }
  }

  private void poolWithWrongPassword(Boundary boundary) throws Exception {
    PGSimpleDataSource source = database().source();
    try (HikariDataSource pool = pool(source)) {
      wrongPassword(source);
      pool.setInitializationFailTimeout(-1);
      // Until its first login has been refused, the pool looks merely empty.
      while (catchThrowable(pool::getConnection).getCause() == null) {
        Thread.onSpinWait();
      }
      JdbcBoundary.of(boundary, pool).write(Database::count);
    }
  }

  private Exception interruptPool() throws Exception {
    try (HikariDataSource pool = pool(database().source());
        Connection only = pool.getConnection()) {
      Thread.currentThread().interrupt();
      SQLException thrown = catchThrowableOfType(SQLException.class, pool::getConnection);
      assertThat(Thread.interrupted()).isTrue();
      return thrown;
    }
  }

  private static HikariDataSource pool(DataSource source) {
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(source);
    pool.setMaximumPoolSize(1);
    pool.setConnectionTimeout(250);
    return pool;
  }

  private static void wrongPassword(PGSimpleDataSource source) {
    source.setUser("guarded");
    source.setPassword("wrong");
  }

  private static void open(String url) throws SQLException {
    DriverManager.getConnection(url).close();
  }

  private static String raise(String state) {
    return "DO $$ BEGIN RAISE EXCEPTION USING ERRCODE = '" + state + "'; END $$";
  }

  private static Exception server(String state) {
    return new PSQLException(new ServerErrorMessage("SFATAL\0C" + state + "\0Mgoing down\0"));
  }

  @Override
  public void close() throws IOException {
    if (database != null) {
      database.close();
    }
  }
}
