package dev.penstock.controlplane.internal;

import dev.penstock.controlplane.internal.db.Database;
import dev.penstock.controlplane.internal.db.Schema;
import dev.penstock.runtime.internal.launch.Settings;
import dev.penstock.runtime.internal.protocol.Store;
import dev.penstock.runtime.internal.protocol.StoreProvider;
import java.util.Optional;

/** Opens the stores that have a JDBC URL. */
public final class JdbcStoreProvider implements StoreProvider {
  public JdbcStoreProvider() {}

  @Override
  public boolean accepts(String url) {
    return Database.accepts(url);
  }

  @Override
  public Store open(Address address) {
    return JdbcStore.open(database(address), address.environment());
  }

  @Override
  public void requireExisting(Address address) {
    Database.requireExisting(address.url());
  }

  @Override
  public String migrate(Address address) {
    try (Database database = database(address)) {
      return Schema.CURRENT.migrate(database, address.environment());
    }
  }

  public static Database database(Address address) {
    return Database.at(
        address.url(),
        address.password(),
        Optional.empty(),
        address.actor().orElseGet(Settings::defaultActor));
  }
}
