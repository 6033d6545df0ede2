package dev.penstock.testkit;

import java.nio.file.Path;

class DirectorySinkContractTest extends SinkContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new SqliteFixture(folder);
  }

  @Override
  protected SinkFixture newSink(Path folder) {
    return new DirectoryFixture(folder);
  }
}
