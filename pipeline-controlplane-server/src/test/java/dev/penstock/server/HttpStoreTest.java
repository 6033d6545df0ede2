package dev.penstock.server;

import dev.penstock.testkit.StoreContract;
import dev.penstock.testkit.StoreFixture;
import java.nio.file.Path;

class HttpStoreTest extends StoreContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new ServedFixture(folder);
  }
}
