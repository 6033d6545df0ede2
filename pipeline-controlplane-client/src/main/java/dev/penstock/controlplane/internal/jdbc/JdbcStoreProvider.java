package dev.penstock.controlplane.internal.jdbc;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreSchema;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import java.util.Optional;

/** Opens the stores that have a JDBC URL. */
public final class JdbcStoreProvider implements StoreProvider {
  public JdbcStoreProvider() {}

  @Override
  public boolean accepts(String url) {
    return StoreDatabase.accepts(url);
  }

  @Override
  public Store open(Address address) {
    return JdbcStore.open(database(address), address.environment());
  }

  @Override
  public void requireExisting(Address address) {
    StoreDatabase.requireExisting(address.url());
  }

  @Override
  public String migrate(Address address) {
    try (StoreDatabase database = database(address)) {
      return StoreSchema.CURRENT.migrate(database, address.environment());
    }
  }

  public static StoreDatabase database(Address address) {
    return StoreDatabase.at(
        address.url(),
        address.password(),
        Optional.empty(),
        address.actor().orElseGet(Settings::defaultActor));
  }
}
