package dev.penstock.testkit.store;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.TeamStoreFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("long")
class TeamStoreTest extends AllStoreCases {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new TeamStoreFixture();
  }
}
