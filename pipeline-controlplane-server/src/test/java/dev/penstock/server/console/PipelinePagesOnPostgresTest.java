package dev.penstock.server.console;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.PostgresFixture;
import java.nio.file.Path;

class PipelinePagesOnPostgresTest extends PipelinePagesTest {
  @Override
  StoreFixture store(Path folder) {
    return new PostgresFixture();
  }
}
