package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.FailureClass;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteDataSource;

/** Work that commits behind the adapter's back is not repeated, and a read cannot write. */
class HiddenCommitTest {
  private static final String INSERT = "INSERT INTO orders VALUES (1)";

  private final Boundary boundary = new FakeTicker().boundary("warehouse").build();
  private final SQLiteDataSource source = new SQLiteDataSource();
  private final JdbcBoundary jdbc = JdbcBoundary.of(boundary, source);

  @BeforeEach
  void create(@TempDir Path folder) {
    source.setUrl("jdbc:sqlite:" + folder.resolve("shop.db"));
    jdbc.write(connection -> execute(connection, "CREATE TABLE orders (id INT)"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"commit", "/* now */ END", "-- now\nCOMMIT;", "prepared", "statement", "driver"})
  void workThatHasCommittedIsNotRepeated(String way) {
    JdbcBoundary.Work<Boolean> work =
        connection -> {
          execute(connection, INSERT);
          switch (way) {
            case "prepared" -> connection.prepareStatement("COMMIT").execute();
            case "statement" -> connection.createStatement().getConnection().commit();
            case "driver" -> connection.unwrap(SQLiteConnection.class).commit();
            default -> execute(connection, way);
          }
          throw new SQLException("deadlock", "40P01");
        };

    assertThatThrownBy(() -> jdbc.write(work))
        .isInstanceOfSatisfying(
            BoundaryFailure.class,
            failure -> assertThat(failure.failureClass()).isEqualTo(FailureClass.OUTCOME_UNKNOWN));
    assertThat(rows()).isEqualTo(1);
  }

  @Test
  void theEndOfACaseExpressionIsNoCommit() {
    AtomicInteger tries = new AtomicInteger();

    jdbc.write(
        connection -> {
          execute(connection, "INSERT INTO orders SELECT CASE WHEN 1 THEN 1\nEND");
          if (tries.incrementAndGet() == 1) {
            throw new SQLException("deadlock", "40P01");
          }
          return true;
        });

    assertThat(tries).hasValue(2);
    assertThat(rows()).isEqualTo(1);
  }

  @Test
  void aReadCannotWriteToSqlite() {
    assertThatThrownBy(() -> jdbc.read(connection -> execute(connection, INSERT)))
        .isInstanceOf(BoundaryFailure.class);

    assertThat(rows()).isZero();
  }

  private int rows() {
    return jdbc.read(
        connection ->
            connection.createStatement().executeQuery("SELECT count(*) FROM orders").getInt(1));
  }

  private static boolean execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql);
    }
  }
}
