package dev.penstock.testkit.table;

import dev.penstock.testkit.SinkContract;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import dev.penstock.testkit.fixture.TableFixture;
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
