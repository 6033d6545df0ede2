package dev.penstock.testkit;

import java.nio.file.Path;

class PostgresStoreTest extends StoreContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new PostgresFixture();
  }
}
