package dev.penstock.server.console;

import dev.penstock.testkit.PostgresFixture;
import dev.penstock.testkit.StoreFixture;
import java.nio.file.Path;

class AttentionOnPostgresTest extends AttentionTest {
  @Override
  StoreFixture store(Path folder) {
    return new PostgresFixture();
  }
}
