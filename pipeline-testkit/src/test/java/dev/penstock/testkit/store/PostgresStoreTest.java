package dev.penstock.testkit.store;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.fixture.AuditedFixture;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends AllStoreCases {
  @Override
  protected StoreFixture newStore(Path folder) {
    return new AuditedFixture();
  }

  @Test
  void theFixtureRefusesAChangeWithNoAuditRow() {
    try (AuditedFixture fixture = new AuditedFixture()) {
      assertThatThrownBy(() -> fixture.execute("UPDATE {s}.pipeline_store SET environment = 'x'"))
          .hasStackTraceContaining("unaudited UPDATE of pipeline_store");
    }
  }
}
