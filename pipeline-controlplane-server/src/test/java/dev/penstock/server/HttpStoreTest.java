package dev.penstock.server;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.store.AllStoreCases;
import java.nio.file.Path;

class HttpStoreTest extends AllStoreCases {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new ServedFixture(folder);
  }
}
