package dev.penstock.server.metrics;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.AuditedFixture;
import java.nio.file.Path;

class MetricsOnPostgresTest extends MetricsTest {
  @Override
  StoreFixture store(Path folder) {
    return new AuditedFixture();
  }
}
