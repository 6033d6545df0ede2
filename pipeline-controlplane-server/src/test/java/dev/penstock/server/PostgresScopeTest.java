package dev.penstock.server;

import dev.penstock.testkit.fixture.PostgresFixture;

class PostgresScopeTest extends ScopeTest {
  @Override
  ServedFixture serve() {
    return new ServedFixture(new PostgresFixture(), folder, 1_000_000);
  }
}
