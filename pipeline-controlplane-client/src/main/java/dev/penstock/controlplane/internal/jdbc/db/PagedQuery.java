package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.controlplane.internal.calls.ResultPage;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.Query;

/**
 * Reads a page from a query that binds {@code :cursor} and {@code :limit}, and orders by one
 * column.
 */
public final class PagedQuery {
  private PagedQuery() {}

  /** Reads a page of a query that goes down the column {@code id}, starting below the cursor. */
  public static <T> ResultPage<T> newest(
      Query query, Optional<String> cursor, int limit, RowMapper<T> mapper) {
    return read(query.bind("cursor", number(cursor, Long.MAX_VALUE)), "id", limit, mapper);
  }

  /** Reads a page of a query that is ordered by the column {@code key}, with its cursor bound. */
  public static <T> ResultPage<T> read(Query query, String key, int limit, RowMapper<T> mapper) {
    if (limit < 1 || limit > ResultPage.MAX) {
      throw PipelineException.invalid(
          "Cannot list " + limit + " rows on one page: ask for 1 to " + ResultPage.MAX + ".");
    }
    // One row more than the page holds tells whether another page follows.
    return query
        .bind("limit", limit + 1)
        .scanResultSet(
            (results, context) -> {
              try (context) {
                ResultSet row = results.get();
                List<T> items = new ArrayList<>();
                String last = "";
                while (items.size() < limit && row.next()) {
                  items.add(mapper.map(row, context));
                  last = row.getString(key);
                }
                boolean more = items.size() == limit && row.next();
                return new ResultPage<>(
                    List.copyOf(items), more ? Optional.of(last) : Optional.empty());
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

  public static String text(Optional<String> cursor, String start) {
    return SafeText.shorten(cursor.orElse(start), 300);
  }
}
