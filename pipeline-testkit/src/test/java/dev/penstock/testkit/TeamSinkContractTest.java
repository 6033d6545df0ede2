package dev.penstock.testkit;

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
