package dev.penstock.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PostgresStoreTest extends StoreContract {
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
