package dev.penstock.server.internal.pool;

import dev.penstock.controlplane.internal.jdbc.JdbcStore;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import java.time.Duration;

/** The server's separate pools, which keep slow work from taking the heartbeats' connections. */
public enum ConnectionLane {
  REQUESTS(16),
  HEARTBEATS(4),
  BACKGROUND(5);

  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private final int size;

  ConnectionLane(int size) {
    this.size = size;
  }

  /** Returns the same store on this lane's connections. Closing it closes only those. */
  public JdbcStore open(JdbcStore store) {
    StoreDatabase database = store.database();
    // A SQLite connection is a file handle, which needs no validation and no replacement.
    return store.on(
        database.dialect().isShared()
            ? database.lane(source -> new HikariConnectionPool(name(), source, size, LONGEST_WAIT))
            : database.lane(size));
  }
}
