package dev.penstock.boundary.internal.sink.jdbc;

import dev.penstock.boundary.internal.sink.TextDigest;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import dev.penstock.runtime.spi.sink.SinkException;
import dev.penstock.runtime.spi.sink.SinkMessages;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** One transaction of the sink's. Values are bound; names go through {@link #quote}. */
final class SinkTransaction {
  // The timeouts cut off a frozen client before those who wait for its locks give up. Row security
  // that hid rows from a replace would leave them in the table, so it is made an error. The commit
  // waits for the disk; only remote_apply waits for more.
  private static final String BEGIN =
      """
      SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
      SET LOCAL idle_in_transaction_session_timeout = '10s';
      SET LOCAL lock_timeout = '15s';
      SET LOCAL row_security = off;
      SELECT set_config('synchronous_commit', 'on', TRUE)
      WHERE current_setting('synchronous_commit') <> 'remote_apply'\
      """;

  private static final String SPELLING =
      """
      SET LOCAL TimeZone = 'UTC';
      SET LOCAL DateStyle = 'ISO, YMD';
      SET LOCAL IntervalStyle = postgres;
      SET LOCAL extra_float_digits = 3;
      SET LOCAL bytea_output = hex;
      SET LOCAL lc_monetary = 'C';
      SET LOCAL quote_all_identifiers = off
      """;

  private static final int LONGEST_SILENCE_MILLIS = 3_600_000;

  interface TransactionWork<T> {
    T run(SinkTransaction sql) throws SQLException, IOException;
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private final Connection connection;
  private boolean configured;
  private boolean autoCommit;
  private int timeout;

  private SinkTransaction(Connection connection) {
    this.connection = connection;
  }

  /**
   * Runs the work in a transaction. A commit with no answer counts as a passing fault, since every
   * call of a sink is safe to repeat.
   */
  static <T> T transaction(DataSource database, TransactionWork<T> work) throws IOException {
    SinkTransaction sql = connect(database);
    try {
      sql.begin();
      T result = work.run(sql);
      sql.connection.commit();
      return result;
    } catch (SQLException e) {
      throw failure(e);
    } finally {
      sql.close();
    }
  }

  /** Takes a connection for a caller that begins and commits by itself, and then closes it. */
  static SinkTransaction connect(DataSource database) throws SinkException {
    Connection connection;
    try {
      connection = database.getConnection();
    } catch (SQLException e) {
      throw new SinkException(classOf(e, Phase.CONNECT), SinkMessages.describe(e));
    }
    SinkTransaction sql = new SinkTransaction(connection);
    try {
      sql.configure();
      return sql;
    } catch (SQLException e) {
      sql.close();
      throw failure(e);
    } catch (SinkException | RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  static SinkException failure(SQLException e) {
    return new SinkException(classOf(e, Phase.EXECUTE), SinkMessages.describe(e));
  }

  private void configure() throws SQLException, SinkException {
    autoCommit = connection.getAutoCommit();
    String product = connection.getMetaData().getDatabaseProductName();
    if (!product.equals("PostgreSQL")) {
      throw new SinkException(
          FailureClass.CONFIG_OR_BUG, "the jdbc sink works on PostgreSQL, and this is " + product);
    }
    timeout = connection.getNetworkTimeout();
    configured = true;
    connection.setNetworkTimeout(Runnable::run, timeout == 0 ? LONGEST_SILENCE_MILLIS : timeout);
    connection.setAutoCommit(false);
  }

  Connection connection() {
    return connection;
  }

  void begin() throws SQLException {
    execute(BEGIN);
  }

  // SQLSTATE class 54 means that the rows exceed a limit, such as the size of an index entry.
  private static FailureClass classOf(SQLException e, Phase phase) {
    return String.valueOf(e.getSQLState()).startsWith("54")
        ? FailureClass.BAD_DATA
        : SinkException.classify(e, phase).orElse(FailureClass.UNCLASSIFIED);
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  void execute(String statement) throws SQLException {
    try (Statement plain = connection.createStatement()) {
      plain.execute(statement);
    }
  }

  /** Runs each statement that a query gives. */
  void executeEach(String query, Object... values) throws SQLException {
    for (String statement : list(query, row -> row.getString(1), values)) {
      execute(statement);
    }
  }

  long update(String statement, @Nullable Object... values) throws SQLException {
    try (PreparedStatement prepared = prepare(statement, values)) {
      return prepared.executeLargeUpdate();
    }
  }

  <T> List<T> list(String query, RowReader<T> reader, @Nullable Object... values)
      throws SQLException {
    try (PreparedStatement prepared = prepare(query, values);
        ResultSet rows = prepared.executeQuery()) {
      List<T> list = new ArrayList<>();
      while (rows.next()) {
        list.add(reader.read(rows));
      }
      return list;
    }
  }

  long count(String query, Object... values) throws SQLException {
    return list(query, row -> row.getLong(1), values).get(0);
  }

  /** Makes each value have one spelling as text, whatever the server, role or pool has set. */
  void fixSpelling() throws SQLException {
    execute(SPELLING);
  }

  boolean exists(String table) throws SQLException {
    return count("SELECT count(to_regclass(?))", table) == 1;
  }

  boolean isEmpty(String table) throws SQLException {
    return count("SELECT count(*) FROM (SELECT FROM " + table + " LIMIT 1) any_row") == 0;
  }

  long rows(String table, String filter) throws SQLException {
    return count("SELECT count(*) FROM " + table + " WHERE " + filter);
  }

  void commitAndBegin() throws SQLException {
    connection.commit();
    execute(BEGIN);
  }

  void rollBackAndBegin() throws SQLException {
    connection.rollback();
    execute(BEGIN);
  }

  /** Takes an advisory lock until the transaction ends. */
  void lock(String name) throws SQLException {
    count("SELECT 1 FROM pg_advisory_xact_lock(?)", lockKey(name));
  }

  static long lockKey(String name) {
    return Long.parseUnsignedLong(TextDigest.of("penstock sink " + name).substring(0, 16), 16);
  }

  private PreparedStatement prepare(String statement, @Nullable Object... values)
      throws SQLException {
    PreparedStatement prepared = connection.prepareStatement(statement);
    for (int i = 0; i < values.length; i++) {
      prepared.setObject(i + 1, values[i]);
    }
    return prepared;
  }

  /** Rolls back what is not committed, and gives the connection back as it came. */
  void close() {
    try (connection) {
      if (configured) {
        connection.rollback();
        connection.setAutoCommit(autoCommit);
        connection.setNetworkTimeout(Runnable::run, timeout);
      }
    } catch (SQLException e) {
      // The connection is broken, and the failure that broke it is already being reported.
    }
  }
}
