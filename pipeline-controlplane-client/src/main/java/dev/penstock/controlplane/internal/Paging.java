package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.calls.Page;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.Plain;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.result.ResultSetAccumulator;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * Reads a page from a query that binds {@code :cursor} and {@code :limit}, and orders by one
 * column.
 */
public final class Paging {
  private Paging() {}

  /** For a query that goes down from {@code :cursor} over the column {@code id}. */
  public static <T> Page<T> newest(
      Query query, Optional<String> cursor, int limit, RowMapper<T> mapper) {
    return read(query.bind("cursor", number(cursor, Long.MAX_VALUE)), "id", limit, mapper);
  }

  /** The caller has bound the cursor. */
  public static <T> Page<T> read(Query query, String key, int limit, RowMapper<T> mapper) {
    if (limit < 1 || limit > Page.MAX) {
      throw PipelineException.invalid(
          "Cannot list " + limit + " rows on one page: ask for 1 to " + Page.MAX + ".");
    }
    return query
        .bind("limit", limit + 1)
        .reduceResultSet(
            new Page<T>(new ArrayList<>(), Optional.empty()),
            new ResultSetAccumulator<>() {
              private String last = "";

              @Override
              public Page<T> apply(Page<T> page, ResultSet row, StatementContext context)
                  throws SQLException {
                if (page.items().size() == limit) {
                  return new Page<>(page.items(), Optional.of(last));
                }
                last = row.getString(key);
                page.items().add(mapper.map(row, context));
                return page;
              }
            });
  }

  public static long number(Optional<String> cursor, long start) {
    try {
      return cursor.map(Long::parseLong).orElse(start);
    } catch (NumberFormatException e) {
      throw PipelineException.invalid(
          "Cannot use that cursor: pass the 'next' of the page before, unchanged.");
    }
  }

  static String text(Optional<String> cursor, String start) {
    return Plain.shorten(cursor.orElse(start), 300);
  }
}
