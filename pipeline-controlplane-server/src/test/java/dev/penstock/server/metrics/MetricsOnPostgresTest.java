package dev.penstock.server.metrics;

import dev.penstock.testkit.AuditedFixture;
import dev.penstock.testkit.StoreFixture;
import java.nio.file.Path;

class MetricsOnPostgresTest extends MetricsTest {
  @Override
  StoreFixture store(Path folder) {
    return new AuditedFixture();
  }
}
