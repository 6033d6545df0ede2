package dev.penstock.boundary;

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

import com.mysql.cj.jdbc.exceptions.SQLError;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import javax.sql.DataSource;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.export.ExceptionFactory;
import org.sqlite.SQLiteDataSource;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Failures of SQLite, and those that the drivers of MySQL and MariaDB make of a server's codes. */
final class DriverSignals {
  private DriverSignals() {}

  static void addTo(Signals table, Path folder) {
    table.from("mysql");
    mysql(table, 1213, "40001", EXECUTE, TRANSIENT);
    mysql(table, 1205, "HY000", EXECUTE, TRANSIENT);
    mysql(table, 1040, "08004", CONNECT, THROTTLED);
    mysql(table, 1203, "42000", CONNECT, THROTTLED);
    mysql(table, 1045, "28000", CONNECT, AUTH);
    mysql(table, 1044, "42000", ANY, AUTH);
    mysql(table, 1142, "42000", ANY, AUTH);
    mysql(table, 1062, "23000", EXECUTE, BAD_DATA);
    mysql(table, 1366, "22007", EXECUTE, BAD_DATA);
    mysql(table, 1366, "HY000", EXECUTE, BAD_DATA);
    mysql(table, 1153, "08S01", EXECUTE, CONFIG_OR_BUG);
    mysql(table, 1114, "HY000", EXECUTE, RESOURCE_EXHAUSTED);
    mysql(table, 1317, "70100", EXECUTE, CANCELLED);
    mysql(table, 1792, "25006", EXECUTE, CONFIG_OR_BUG);
    table
        .thrown("08007", COMMIT, OUTCOME_UNKNOWN, () -> connectorJ("link", "08007", 0))
        .from("mariadb")
        .thrown("08000", COMMIT, OUTCOME_UNKNOWN, () -> mariadb("link", "08000", -1));

    Path file = folder.resolve("signals.db");
    table
        .from("sqlite")
        .caught(
            "BUSY",
            ANY,
            TRANSIENT,
            () -> {
              try (Connection holder = source(file).getConnection();
                  Connection other = source(file).getConnection()) {
                Database.execute(holder, "BEGIN IMMEDIATE");
                Database.execute(other, "BEGIN IMMEDIATE");
              }
            })
        .provoked(
            "CONSTRAINT",
            EXECUTE,
            BAD_DATA,
            sql(file, "CREATE TABLE t (a UNIQUE)", "INSERT INTO t VALUES (1), (1)"))
        .provoked("1 ERROR", EXECUTE, CONFIG_OR_BUG, sql(file, "SELECT * FROM missing"))
        .provoked("CANTOPEN", CONNECT, CONFIG_OR_BUG, sql(folder, "CREATE TABLE t (a)"))
        .provoked(
            "NOTADB",
            CONNECT,
            CONFIG_OR_BUG,
            (b, p) ->
                sql(
                        Files.writeString(folder.resolve("text"), "text".repeat(99)),
                        "CREATE TABLE t (a)")
                    .run(b, p))
        .provoked(
            "FULL",
            EXECUTE,
            RESOURCE_EXHAUSTED,
            sql(file, "PRAGMA max_page_count = 2", "CREATE TABLE t AS SELECT zeroblob(99999)"))
        .thrown(
            "INTERRUPT",
            EXECUTE,
            CANCELLED,
            () -> new SQLiteException("", SQLiteErrorCode.SQLITE_INTERRUPT))
        .thrown(
            "IOERR",
            COMMIT,
            OUTCOME_UNKNOWN,
            () -> new SQLiteException("", SQLiteErrorCode.SQLITE_IOERR_FSYNC));
  }

  static SQLException connectorJ(String message, String state, int code) {
    return SQLError.createSQLException(message, state, code, null);
  }

  static SQLException mariadb(String message, String state, int code) throws SQLException {
    return new ExceptionFactory(Configuration.parse("jdbc:mariadb://127.0.0.1/x"), null)
        .create(message, state, code);
  }

  static DataSource source(Path file) {
    SQLiteDataSource source = new SQLiteDataSource();
    source.setUrl("jdbc:sqlite:" + file);
    source.setBusyTimeout(0);
    return source;
  }

  private static void mysql(
      Signals table, int code, String state, List<Phase> phases, FailureClass expected) {
    table
        .thrown(Integer.toString(code), phases, expected, () -> connectorJ("no", state, code))
        .thrown(Integer.toString(code), phases, expected, () -> mariadb("no", state, code));
  }

  private static Signals.Provocation sql(Path file, String... statements) {
    return (boundary, phase) ->
        JdbcBoundary.of(boundary, source(file))
            .write(
                connection -> {
                  for (String statement : statements) {
                    Database.execute(connection, statement);
                  }
                  return true;
                });
  }
}
