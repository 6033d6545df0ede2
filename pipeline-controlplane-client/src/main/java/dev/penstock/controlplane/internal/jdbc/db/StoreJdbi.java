package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.text.SafeText;
import java.lang.reflect.Type;
import java.sql.Connection;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionFactory;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Handles;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.argument.ArgumentFactory;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.statement.ParsedSql;
import org.jdbi.v3.core.statement.SqlStatements;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jspecify.annotations.Nullable;

/**
 * The store's Jdbi configuration. One instance serves every store of a JVM, so that each statement
 * is parsed only once. It keeps no connection and no data.
 */
final class StoreJdbi {
  private static final Set<Type> BOUND_TYPES =
      Set.of(String.class, Long.class, Integer.class, Boolean.class, Optional.class, Instant.class);

  /** Hands the connection to Jdbi, whose {@code open} takes no argument. */
  private static final ThreadLocal<Connection> LENT = new ThreadLocal<>();

  private static final Jdbi JDBI = create();

  private StoreJdbi() {}

  /**
   * Opens a handle on a connection that stays the caller's to give back. Jdbi would not return a
   * connection that has broken, so a pool would lose its place.
   */
  static Handle open(Connection connection) {
    LENT.set(connection);
    try {
      return JDBI.open();
    } finally {
      LENT.remove();
    }
  }

  /** Turns named parameters into JDBC's, and lists their names in order. */
  static ParsedSql parse(String sql) {
    return JDBI.getConfig(SqlStatements.class).getSqlParser().parse(sql, null);
  }

  private static Jdbi create() {
    Jdbi jdbi =
        Jdbi.create(
            new ConnectionFactory() {
              @Override
              public Connection openConnection() {
                return LENT.get();
              }

              @Override
              public void closeConnection(Connection connection) {}
            });
    jdbi.getConfig(Handles.class).setForceEndTransactions(false);
    jdbi.getConfig(SqlStatements.class)
        .setUnusedBindingAllowed(true)
        .setAttachAllStatementsForCleanup(true);
    // By default, Jdbi's messages quote the values that were bound.
    jdbi.getConfig(StatementExceptions.class)
        .setMessageRendering(StatementExceptions.MessageRendering.NONE);
    jdbi.registerArgument(new StoreArguments());
    jdbi.registerColumnMapper(
        Instant.class,
        (row, column, context) ->
            row.getObject(column) == null ? null : EpochMicros.toInstant(row.getLong(column)));
    return jdbi;
  }

  /** Binds an empty {@link Optional} as null and an {@link Instant} as microseconds. */
  private static final class StoreArguments implements ArgumentFactory.Preparable {
    @Override
    public Optional<Function<Object, Argument>> prepare(Type type, ConfigRegistry config) {
      return BOUND_TYPES.contains(type) ? Optional.of(StoreArguments::of) : Optional.empty();
    }

    private static Argument of(@Nullable Object value) {
      if (value instanceof Optional<?> optional) {
        return of(optional.orElse(null));
      }
      if (value instanceof Instant time) {
        return of(EpochMicros.of(time));
      }
      // The drivers would change such text, or fail in words that blame the database.
      if (value instanceof String text && !SafeText.isStorable(text)) {
        throw PipelineException.invalid(
            "Cannot use that text: it holds a NUL or half of a surrogate pair, which a store cannot keep. Leave that out.");
      }
      return (position, statement, context) -> statement.setObject(position, value);
    }
  }
}
