package dev.penstock.testkit.table;

import dev.penstock.testkit.SinkContract;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.TeamStoreFixture;
import dev.penstock.testkit.fixture.TeamTableFixture;
import java.nio.file.Path;

class TeamSinkContractTest extends SinkContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new TeamStoreFixture();
  }

  @Override
  protected SinkFixture newSink(Path folder) {
    return TeamTableFixture.prepared(folder);
  }
}
