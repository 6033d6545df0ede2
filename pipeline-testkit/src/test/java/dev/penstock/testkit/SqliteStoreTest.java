package dev.penstock.testkit;

import java.nio.file.Path;

class SqliteStoreTest extends StoreContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new SqliteFixture(folder);
  }
}
