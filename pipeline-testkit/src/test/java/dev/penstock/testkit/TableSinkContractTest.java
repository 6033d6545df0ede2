package dev.penstock.testkit;

import java.nio.file.Path;

class TableSinkContractTest extends SinkContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new PostgresFixture();
  }

  @Override
  protected SinkFixture newSink(Path folder) {
    return new TableFixture();
  }
}
