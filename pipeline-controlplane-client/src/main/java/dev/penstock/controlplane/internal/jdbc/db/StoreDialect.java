package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.PipelineException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** What differs between SQLite and PostgreSQL. */
public interface StoreDialect {
  /** Whether the database is a server, which several machines use and reach over a network. */
  boolean isShared();

  /** Begins a transaction, and adds to the batch whatever sets it up and locks the run's row. */
  void begin(StatementBatch opening, boolean write, Optional<String> runId) throws SQLException;

  void end(Connection connection, boolean commit) throws SQLException;

  long nowMicros(StoreTx tx);

  /** An expression for the time in microseconds, or NULL if the database does not keep the time. */
  String clockExpression();

  /** Takes named locks until the transaction ends, in an order that all callers share. */
  void lock(StatementBatch batch, Collection<String> names, boolean shared);

  /** Makes a query lock the rows that it returns, and wait for them or pass them over. */
  String locking(String query, boolean skipLocked);

  /** The operator that compares text with a {@link #pattern}, minding case. */
  String matches();

  /** Translates a name in which {@code *} stands for any text. */
  String pattern(String glob);

  boolean hasTable(StoreTx tx, String table);

  /** Lists the logical publications whose subscribers would stop at a change to these tables. */
  List<String> publications(StoreTx tx, List<String> tables);

  /** Takes back what default privileges gave to roles that can only read a new table. */
  void hideFromReaders(StoreTx tx, String table);

  /** Replaces the placeholders of a migration script with this database's SQL. */
  String ddl(String script);

  /** Puts a driver's failure into words; {@code cannot} starts the sentence. */
  PipelineException explain(String cannot, SQLException failure);

  /** After a lock timeout, names the session that holds the lock. */
  Optional<String> blocker(SQLException failure, ConnectionPool connections);

  /** Whether the failure is that of a connection which the other end has closed. */
  boolean isBroken(SQLException failure);

  /** Whether the failure says nothing against the other connections to this database. */
  boolean leavesConnectionsSound(SQLException failure);

  /** Lets this transaction wait on a slow file or pipe for as long as that takes. */
  void allowPauses(StoreTx tx);

  /** Keeps every other writer out of these tables until the transaction ends. */
  void lockTables(StoreTx tx, List<String> tables);

  /** The highest id that a table has ever given, whether or not that row is still there; or 0. */
  long lastId(StoreTx tx, String table);

  /** Makes a table give only ids above this one, and above any that it has given or holds. */
  void continueAfter(StoreTx tx, String table, long id);

  /** Whether this file is the database itself, or one of its logs. */
  boolean owns(StoreTx tx, Path file);
}
