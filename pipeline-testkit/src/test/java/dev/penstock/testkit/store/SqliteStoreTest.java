package dev.penstock.testkit.store;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.nio.file.Path;

class SqliteStoreTest extends AllStoreCases {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new SqliteFixture(folder);
  }
}
