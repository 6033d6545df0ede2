package dev.penstock.controlplane.internal.sql;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** A statement that returns rows. */
public final class Query extends Sql<Query> {
  private final boolean locking;
  private int fetchSize;

  Query(Channel channel, String sql, boolean locking) {
    super(channel, sql);
    this.locking = locking;
  }

  /** Has the rows read that many at a time as they are used, and not all before the first. */
  public Query setFetchSize(int rows) {
    fetchSize = rows;
    return this;
  }

  /**
   * Says that this very query is about to be made, so that it can share a round trip. It is only a
   * hint: the answer is dropped at the next lock, or write to one of its tables.
   */
  public void expect() {
    channel.expect(bound(), locking);
  }

  public <T> Rows<T> map(Function<Row, T> mapper) {
    Bound bound = bound();
    return new Rows<>(
        action -> {
          Predicate<Row> visitor = row -> action.test(mapper.apply(row));
          if (fetchSize > 0) {
            channel.scan(bound, fetchSize, visitor);
            return;
          }
          for (Row row : channel.rows(bound, locking)) {
            if (!visitor.test(row)) {
              return;
            }
          }
        });
  }

  /** The first column, as a String, Long, Integer or Boolean. It must not be null. */
  public <T> Rows<T> mapTo(Class<T> type) {
    return map(row -> row.first(type));
  }

  /** The name of each column's type, by the column's, in their order. */
  public Map<String, String> describe() {
    return channel.describe(bound());
  }

  @Override
  Query self() {
    return this;
  }
}
