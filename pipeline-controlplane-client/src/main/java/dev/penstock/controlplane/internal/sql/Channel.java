package dev.penstock.controlplane.internal.sql;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/**
 * The statements of one transaction, which the database carries out in the order given. Where it is
 * pipelined, those whose answer nobody waits for go out together with the next that is waited for.
 */
public final class Channel {
  /** The driver keeps each combination prepared, so there must not be too many. */
  private static final int MAX_WAITING = 24;

  /** A statement, and its answer once that has come. */
  private static final class Exchange {
    private final Bound bound;
    private final IntConsumer onCount;
    private final List<Row> rows = new ArrayList<>();
    private boolean locking;
    private boolean answered;
    private int count;

    Exchange(Bound bound, IntConsumer onCount) {
      this.bound = bound;
      this.onCount = onCount;
    }
  }

  private final Connection connection;
  private final boolean pipelined;
  private final List<Exchange> waiting = new ArrayList<>();
  private final Map<Bound, Exchange> expected = new HashMap<>();
  private int locks;
  private boolean heard;

  /** Pipelining takes a driver that accepts several statements in one. */
  public Channel(Connection connection, boolean pipelined) {
    this.connection = connection;
    this.pipelined = pipelined;
  }

  public Query query(String sql) {
    return new Query(this, sql, false);
  }

  /**
   * A query that may wait for other transactions, so that what was read before it is out of date.
   */
  public Query lockingQuery(String sql) {
    return new Query(this, sql, true);
  }

  public Update update(String sql) {
    return new Update(this, sql);
  }

  public Batch batch(String sql) {
    return new Batch(this, sql);
  }

  /** How many locking queries there have been. */
  public int locks() {
    return locks;
  }

  /** Whether the database has answered anything. */
  public boolean hasHeard() {
    return heard;
  }

  /** Sends what is waiting, and reads all answers. */
  public void flush() {
    if (waiting.isEmpty()) {
      return;
    }
    List<Exchange> sent = List.copyOf(waiting);
    waiting.clear();
    StringJoiner sql = new StringJoiner(";");
    sent.forEach(each -> sql.add(each.bound.text().jdbc()));
    try (PreparedStatement statement = connection.prepareStatement(sql.toString())) {
      int set = 0;
      for (Exchange each : sent) {
        set = each.bound.set(statement, set);
      }
      boolean hasRows = statement.execute();
      heard = true;
      for (int i = 0; i < sent.size(); i++) {
        answer(sent.get(i), statement, i == 0 ? hasRows : statement.getMoreResults());
      }
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
    sent.forEach(each -> each.onCount.accept(each.count));
  }

  /** For a statement that takes a lock, and has no answer worth reading. */
  public void lock(Query query) {
    send(query.bound(), count -> {});
    forget();
  }

  void expect(Bound bound, boolean locking) {
    if (pipelined && !expected.containsKey(bound)) {
      expected.put(bound, enqueue(bound, locking, count -> {}));
    }
  }

  List<Row> rows(Bound bound, boolean locking) {
    Exchange exchange = expected.isEmpty() ? null : expected.get(bound);
    if (exchange == null) {
      exchange = enqueue(bound, locking, count -> {});
    }
    if (!exchange.answered) {
      flush();
    }
    return exchange.rows;
  }

  int count(Bound bound) {
    Exchange exchange = enqueue(bound, false, count -> {});
    flush();
    return exchange.count;
  }

  void send(Bound bound, IntConsumer onCount) {
    Exchange unused = enqueue(bound, false, onCount);
    if (!pipelined) {
      flush();
    }
  }

  void scan(Bound bound, int fetchSize, Predicate<Row> action) {
    try (PreparedStatement statement = alone(bound)) {
      statement.setFetchSize(fetchSize);
      bound.set(statement, 0);
      try (ResultSet rows = statement.executeQuery()) {
        heard = true;
        Row.read(rows, action);
      }
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
  }

  void batch(List<Bound> rows) {
    try (PreparedStatement statement = alone(rows.get(0))) {
      for (Bound row : rows) {
        row.set(statement, 0);
        statement.addBatch();
      }
      statement.executeBatch();
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
  }

  Map<String, String> describe(Bound bound) {
    try (PreparedStatement statement = alone(bound);
        ResultSet rows = statement.executeQuery()) {
      ResultSetMetaData described = rows.getMetaData();
      Map<String, String> types = new LinkedHashMap<>();
      for (int i = 1; i <= described.getColumnCount(); i++) {
        types.put(described.getColumnName(i), described.getColumnTypeName(i));
      }
      return types;
    } catch (SQLException e) {
      throw new SqlFailure(e);
    }
  }

  private PreparedStatement alone(Bound bound) throws SQLException {
    flush();
    outdate(bound);
    return connection.prepareStatement(bound.text().jdbc());
  }

  private Exchange enqueue(Bound bound, boolean locking, IntConsumer onCount) {
    if (waiting.size() == MAX_WAITING) {
      flush();
    }
    if (locking) {
      forget();
    }
    outdate(bound);
    Exchange exchange = new Exchange(bound, onCount);
    exchange.locking = locking;
    waiting.add(exchange);
    return exchange;
  }

  /** Rows that are locked stay as they were read. */
  private void forget() {
    locks++;
    expected.values().removeIf(read -> !read.locking);
  }

  private void outdate(Bound write) {
    Set<String> changed = write.text().changes();
    if (!changed.isEmpty() && !expected.isEmpty()) {
      expected.keySet().removeIf(read -> !Collections.disjoint(read.text().tables(), changed));
    }
  }

  private static void answer(Exchange exchange, Statement statement, boolean hasRows)
      throws SQLException {
    exchange.answered = true;
    if (hasRows) {
      try (ResultSet rows = statement.getResultSet()) {
        Row.read(rows, exchange.rows::add);
      }
    } else {
      exchange.count = statement.getUpdateCount();
    }
  }
}
