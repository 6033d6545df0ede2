package dev.penstock.boundary;

import java.sql.Types;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.HandleConsumer;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.spi.JdbiPlugin;
import org.jdbi.v3.core.statement.StatementExceptions;

/**
 * Fills a {@link StagedTable} through a Jdbi {@link Handle}. The job brings Jdbi 3.39 or later;
 * this is the only class that needs it. Immutable and thread-safe.
 */
public final class JdbiStaging {
  private final StagedTable table;
  private final List<JdbiPlugin> plugins;

  private JdbiStaging(StagedTable table, List<JdbiPlugin> plugins) {
    this.table = table;
    this.plugins = plugins;
  }

  /** Each handle has these plugins, such as {@code SqlObjectPlugin}. */
  public static JdbiStaging of(StagedTable table, JdbiPlugin... plugins) {
    return new JdbiStaging(table, List.of(plugins));
  }

  /**
   * Runs the work in one transaction, which is committed exactly once. After a passing fault the
   * work is run again on a new connection, so it must read its rows from something that can be read
   * twice. It must not commit or roll back.
   *
   * <p>In its SQL, {@code <table>} stands for the staging table, and {@code <columns>} for the
   * columns that the {@code StagedTable} was given. Text and instants are bound as {@link
   * StagedTable#insert} binds them. Let Jdbi's exceptions end the work: Penstock logs and stores
   * their types, and not their messages, which can quote cells.
   *
   * @throws BoundaryFailure if the work failed, or it cannot be told whether its rows were added
   */
  public void useHandle(HandleConsumer<? extends Exception> work) {
    table.announceColumns();
    String name = table.table();
    table.commitOnce(
        connection -> {
          Jdbi jdbi = Jdbi.create(connection);
          plugins.forEach(jdbi::installPlugin);
          jdbi.getConfig(StatementExceptions.class)
              .setMessageRendering(StatementExceptions.MessageRendering.NONE);
          jdbi.define("table", name)
              .define("columns", table.columnList())
              .registerArgument(new StagedArguments<String>() {})
              .registerArgument(new StagedArguments<Instant>() {})
              .useHandle(work);
          return true;
        });
  }

  /** Jdbi reads the type from a subclass, so each use makes one. */
  private abstract static class StagedArguments<T> extends AbstractArgumentFactory<T> {
    StagedArguments() {
      super(Types.OTHER);
    }

    @Override
    protected Argument build(T value, ConfigRegistry config) {
      return (position, statement, context) -> StagedTable.bind(statement, position, value);
    }
  }
}
