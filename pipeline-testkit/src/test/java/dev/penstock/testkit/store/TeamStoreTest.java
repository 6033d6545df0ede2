package dev.penstock.testkit.store;

import dev.penstock.testkit.StoreContract;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.TeamStoreFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("long")
class TeamStoreTest extends StoreContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new TeamStoreFixture();
  }
}
