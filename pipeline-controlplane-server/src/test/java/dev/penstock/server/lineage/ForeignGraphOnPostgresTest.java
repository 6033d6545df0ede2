package dev.penstock.server.lineage;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.AuditedFixture;
import java.nio.file.Path;

class ForeignGraphOnPostgresTest extends ForeignGraphTest {
  @Override
  StoreFixture store(Path folder) {
    return new AuditedFixture();
  }
}
