package dev.penstock.controlplane.internal.jdbc.db;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.internal.protocol.StoreUnavailable;
import dev.penstock.runtime.internal.text.IoErrors;
import dev.penstock.runtime.internal.text.SecretRedactor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** SQLite. A write holds the whole file, so there is nothing finer to lock. */
final class SqliteDialect implements StoreDialect {
  static final String PREFIX = "jdbc:sqlite:";

  private static final int BUSY = 5;
  private static final int FULL = 13;
  private static final int CANNOT_OPEN = 14;
  private static final int SMALLEST_DATABASE = 512;
  private static final String NOT_A_DATABASE =
      "that file is not a SQLite database, and was left as it is. Point PIPELINE_STORE at the right file, or at a new one.";

  private static final Pattern NETWORK_FILE_SYSTEM =
      Pattern.compile("nfs4?|cifs|smb(3|fs)|afs|ceph|lustre|gpfs|fuse\\.(sshfs|glusterfs)");

  private final Clock clock;

  SqliteDialect(Clock clock) {
    this.clock = clock;
  }

  /** The file that a URL names, once it is known to be worth opening. */
  static Path file(String url) {
    String name = url.substring(PREFIX.length()).split("\\?", 2)[0];
    if (name.isBlank() || name.contains(":memory:") || url.contains("mode=memory")) {
      throw PipelineException.invalid(
          "Cannot open a store in memory: it would not outlive a crash. Name a file, as in jdbc:sqlite:/var/lib/pipeline/store.db.");
    }
    Path file;
    try {
      file =
          (name.startsWith("file:/")
                  ? Path.of(URI.create(name))
                  : Path.of(name.replaceFirst("^file:", "")))
              .toAbsolutePath();
    } catch (IllegalArgumentException e) {
      throw PipelineException.invalid(
          "Cannot open the store: its URL names no file. Write it as jdbc:sqlite:FILE.");
    }
    String cannot = cannotOpen(file);
    if (Files.isDirectory(file)) {
      throw PipelineException.invalid(cannot + "it is a folder. Name a file in it.");
    }
    if (!Files.isDirectory(file.resolveSibling(""))) {
      throw PipelineException.invalid(cannot + "its folder does not exist. Check the path.");
    }
    // SQLite would overwrite a tiny file. Reading it to see would drop this process's locks on it.
    long size = file.toFile().length();
    if (size > 0 && size < SMALLEST_DATABASE) {
      throw PipelineException.invalid(cannot + NOT_A_DATABASE);
    }
    if (Files.notExists(file)) {
      requireLocal(cannot, fileSystem(file.resolveSibling("")));
    }
    return file;
  }

  /** The write-ahead log is shared through memory, so two machines would damage the file. */
  static void requireLocal(String cannot, String fileSystem) {
    if (NETWORK_FILE_SYSTEM.matcher(fileSystem).matches()) {
      throw PipelineException.invalid(
          "%sit would be on a network file system (%s), where SQLite is not safe. Set PIPELINE_HOME or PIPELINE_STORE to a local disk, or use PostgreSQL."
              .formatted(cannot, fileSystem));
    }
  }

  private static String fileSystem(Path folder) {
    try {
      return Files.getFileStore(folder).type();
    } catch (IOException e) {
      // Some containers do not list their mounts.
      return "";
    }
  }

  static String cannotOpen(Path file) {
    return "Cannot open the store " + SecretRedactor.PATTERNS.apply(file.toString()) + ": ";
  }

  static void requireExisting(String url) {
    Path file = file(url);
    if (Files.notExists(file)) {
      throw PipelineException.invalid(
          "Cannot open the store %s: there is no such file. Check the path, or make a store there with 'pipeline store migrate'."
              .formatted(SecretRedactor.PATTERNS.apply(file.toString())));
    }
  }

  /** SQLite does not say why it could not make a file, so this tries to make one beside it. */
  static SQLException withCause(SQLException failure, Path file) {
    try {
      if ((failure.getErrorCode() & 0xff) == CANNOT_OPEN) {
        Files.delete(Files.createTempFile(file.resolveSibling(""), ".pipeline-", ".trial"));
      }
      return failure;
    } catch (IOException e) {
      return IoErrors.isDiskFull(e) ? new SQLException(e.getMessage(), "", FULL, failure) : failure;
    }
  }

  /** Sets a connection up so that a commit survives a crash, and writers queue. */
  static void prepare(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("PRAGMA busy_timeout = 30000");
      statement.execute("PRAGMA synchronous = FULL");
      // The first switch to WAL does not wait for other processes that are making it too.
      for (int tries = 0; ; tries++) {
        try {
          statement.execute("PRAGMA journal_mode = WAL");
          return;
        } catch (SQLException e) {
          if (e.getErrorCode() != BUSY || tries == 20) {
            throw e;
          }
          LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
      }
    }
  }

  @Override
  public boolean isShared() {
    return false;
  }

  @Override
  public void begin(StatementBatch opening, boolean write, Optional<String> runId)
      throws SQLException {
    Connection connection = opening.tx().handle().getConnection();
    // The driver's own transactions start the next at each commit, and so would keep the lock.
    connection.setAutoCommit(true);
    execute(connection, write ? "BEGIN IMMEDIATE" : "BEGIN");
  }

  @Override
  public String clockExpression() {
    return "NULL";
  }

  @Override
  public void end(Connection connection, boolean commit) throws SQLException {
    execute(connection, commit ? "COMMIT" : "ROLLBACK");
  }

  @Override
  public long nowMicros(StoreTx tx) {
    return EpochMicros.of(clock.instant());
  }

  @Override
  public void lock(StatementBatch batch, Collection<String> names, boolean shared) {}

  @Override
  public String locking(String query, boolean skipLocked) {
    return query;
  }

  @Override
  public String matches() {
    return "GLOB";
  }

  @Override
  public String pattern(String glob) {
    return glob;
  }

  @Override
  public boolean hasTable(StoreTx tx, String table) {
    return tx.query("SELECT count(*) > 0 FROM sqlite_master WHERE name = :table")
        .bind("table", table)
        .mapTo(Boolean.class)
        .one();
  }

  @Override
  public List<String> publications(StoreTx tx, List<String> tables) {
    return List.of();
  }

  @Override
  public void hideFromReaders(StoreTx tx, String table) {
    // SQLite has no roles.
  }

  @Override
  public String ddl(String script) {
    return script.replace("{identity}", "INTEGER PRIMARY KEY AUTOINCREMENT");
  }

  @Override
  public PipelineException explain(String cannot, SQLException failure) {
    return switch (failure.getErrorCode() & 0xff) {
      case BUSY, 6, 15 ->
          new StoreUnavailable(
              cannot + "another process has kept it locked. End that process if it is frozen.");
      case 10 -> new StoreUnavailable(cannot + "its disk failed a read or write, and may be full.");
      case FULL ->
          new PipelineException(
              ExitCode.RETRYABLE, cannot + "its disk is full. Free some space, and try again.");
      case 3, 8, CANNOT_OPEN ->
          PipelineException.invalid(
              cannot
                  + "it cannot be written. Check the permissions and free space of the file and its folder.");
      case 11 ->
          new PipelineException(ExitCode.FAILED, cannot + "it is damaged. Restore a backup.");
      case 26 -> PipelineException.invalid(cannot + NOT_A_DATABASE);
      default ->
          new PipelineException(
              ExitCode.FAILED, cannot + SecretRedactor.PATTERNS.apply(failure.getMessage() + "."));
    };
  }

  @Override
  public Optional<String> blocker(SQLException failure, ConnectionPool connections) {
    return Optional.empty();
  }

  @Override
  public boolean isBroken(SQLException failure) {
    return false;
  }

  /** The driver gives no SQL states, and a new connection to a file costs little. */
  @Override
  public boolean leavesConnectionsSound(SQLException failure) {
    return false;
  }

  @Override
  public void allowPauses(StoreTx tx) {}

  @Override
  public void lockTables(StoreTx tx, List<String> tables) {}

  @Override
  public long lastId(StoreTx tx, String table) {
    return tx.query("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = :table")
        .bind("table", table)
        .mapTo(Long.class)
        .one();
  }

  @Override
  public void continueAfter(StoreTx tx, String table, long id) {
    long last = Math.max(id, lastId(tx, table));
    tx.update("DELETE FROM sqlite_sequence WHERE name = ?").bind(0, table).execute();
    tx.update("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)")
        .bind(0, table)
        .bind(1, last)
        .execute();
  }

  @Override
  public boolean owns(StoreTx tx, Path file) {
    String own =
        tx.query("SELECT file FROM pragma_database_list WHERE name = 'main'")
            .mapTo(String.class)
            .one();
    return Stream.of("", "-wal", "-shm", "-journal")
        .anyMatch(suffix -> isSame(Path.of(own + suffix), file));
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException e) {
      // One of them does not exist.
      return false;
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
