package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.db.DatabaseOpener;
import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import java.util.Optional;

/** Opens the stores that have a JDBC URL. */
public final class JdbcStoreProvider implements StoreProvider {
  public JdbcStoreProvider() {}

  @Override
  public boolean accepts(String url) {
    return DatabaseOpener.accepts(url);
  }

  @Override
  public RuntimeStore open(StoreAddress address) {
    return JdbcStore.open(database(address), address.environment());
  }

  @Override
  public void requireExisting(StoreAddress address) {
    DatabaseOpener.requireExisting(address.url());
  }

  @Override
  public String migrate(StoreAddress address) {
    try (StoreDatabase database = database(address)) {
      return StoreSchema.CURRENT.migrate(database, address.environment());
    }
  }

  public static StoreDatabase database(StoreAddress address) {
    return DatabaseOpener.at(
        address.url(),
        address.password(),
        Optional.empty(),
        address.actor().orElseGet(WorkerSettings::defaultActor));
  }
}
