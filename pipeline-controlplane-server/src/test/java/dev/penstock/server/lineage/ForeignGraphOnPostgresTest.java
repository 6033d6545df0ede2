package dev.penstock.server.lineage;

import dev.penstock.testkit.AuditedFixture;
import dev.penstock.testkit.StoreFixture;
import java.nio.file.Path;

class ForeignGraphOnPostgresTest extends ForeignGraphTest {
  @Override
  StoreFixture store(Path folder) {
    return new AuditedFixture();
  }
}
