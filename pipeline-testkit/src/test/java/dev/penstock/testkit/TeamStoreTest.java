package dev.penstock.testkit;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;

@Tag("long")
class TeamStoreTest extends StoreContract {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new TeamStoreFixture();
  }
}
