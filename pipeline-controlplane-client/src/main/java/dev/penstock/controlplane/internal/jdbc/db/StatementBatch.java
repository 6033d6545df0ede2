package dev.penstock.controlplane.internal.jdbc.db;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.StatementContext;
import org.jdbi.v3.core.statement.TemplateEngine;

/**
 * Statements that a caller has gathered, to run in the given order when it calls {@link #execute}.
 * On PostgreSQL they share one round trip. Nothing is sent before that call, so a statement outside
 * the batch does not see its changes until then.
 */
public final class StatementBatch {
  /** The driver keeps each combination of statements prepared, so there must not be too many. */
  private static final int MAX_PER_ROUND_TRIP = 24;

  /** One statement of a batch, with the values of its named parameters. */
  public static final class BatchedStatement {
    private final ParsedSql sql;
    private final Map<String, Object> values = new HashMap<>();
    private ResultHandler handler = (results, context) -> {};

    private BatchedStatement(String sql) {
      this.sql = StoreJdbi.parse(sql);
    }

    /** An empty {@link Optional} stands for null. */
    public BatchedStatement bind(String name, Object value) {
      values.put(name, value);
      return this;
    }

    /** Fails the transaction with this message unless the statement changes exactly one row. */
    public BatchedStatement requireOneRow(String otherwise) {
      handler =
          (results, context) -> {
            if (results.getUpdateCount() != 1) {
              throw new IllegalStateException(otherwise);
            }
          };
      return this;
    }

    /** Adds the rows of this query to a list, when the batch is executed. */
    public <T> void collectInto(List<T> list, RowMapper<T> mapper) {
      handler =
          (results, context) -> {
            try (ResultSet row = results.getResultSet()) {
              while (row.next()) {
                list.add(mapper.map(row, context));
              }
            }
          };
    }
  }

  private interface ResultHandler {
    void handle(Statement results, StatementContext context) throws SQLException;
  }

  private final StoreTx tx;
  private final List<BatchedStatement> statements = new ArrayList<>();

  StatementBatch(StoreTx tx) {
    this.tx = tx;
  }

  public StoreTx tx() {
    return tx;
  }

  public BatchedStatement add(String sql) {
    BatchedStatement statement = new BatchedStatement(sql);
    statements.add(statement);
    return statement;
  }

  /** Runs the statements that were added since the last call. */
  public void execute() {
    int step = tx.dialect().isShared() ? MAX_PER_ROUND_TRIP : 1;
    for (int from = 0; from < statements.size(); from += step) {
      send(statements.subList(from, Math.min(from + step, statements.size())));
    }
    statements.clear();
  }

  private void send(List<BatchedStatement> group) {
    Query joined =
        tx.handle()
            .createQuery(group.stream().map(it -> it.sql.getSql()).collect(joining(";")))
            .setTemplateEngine(TemplateEngine.NOP);
    int position = 0;
    for (BatchedStatement each : group) {
      for (String name : each.sql.getParameters().getParameterNames()) {
        joined.bind(position++, requireNonNull(each.values.get(name), name));
      }
    }
    joined.execute(
        (executed, context) -> {
          try (context) {
            Statement results = executed.get();
            for (int i = 0; i < group.size(); i++) {
              if (i > 0) {
                results.getMoreResults();
              }
              group.get(i).handler.handle(results, context);
            }
            return true;
          }
        });
  }
}
