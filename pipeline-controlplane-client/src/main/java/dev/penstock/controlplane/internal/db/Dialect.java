package dev.penstock.controlplane.internal.db;

import dev.penstock.runtime.PipelineException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** What differs between the databases. */
interface Dialect {
  /** Whether several machines use the store, so that one of them must not upgrade it unasked. */
  boolean isShared();

  void begin(Connection connection, boolean write) throws SQLException;

  void end(Connection connection, boolean commit) throws SQLException;

  long nowMicros(Handle handle);

  /** Takes named locks until the transaction ends, in an order that all callers share. */
  void lock(Handle handle, Collection<String> names, boolean shared);

  /** Makes a query lock the rows that it returns, and wait for them or pass them over. */
  String locking(String query, boolean skipLocked);

  boolean hasTables(Handle handle);

  /** Fills in the words of a migration that differ. */
  String ddl(String script);

  /** Puts a driver's failure into words; {@code cannot} starts the sentence. */
  PipelineException explain(String cannot, SQLException failure);

  /** Who has kept others waiting, if that is what the failure means. */
  Optional<String> blocker(SQLException failure, Jdbi jdbi);
}
