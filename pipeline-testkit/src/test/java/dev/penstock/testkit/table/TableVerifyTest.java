package dev.penstock.testkit.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Verification;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TableVerifyTest extends TableTestBase {
  TableVerifyTest() {
    super(SqliteFixture::new);
  }

  @Test
  void aTableIsComparedByItsMarkersAndOnlyWhereItsConnectionIsSetUp() {
    assertExit(
        run(pipeline("orders").output(warehouse.output(ASSET)), 3, inserts("1,a")), ExitCode.OK);

    Verification whole = runtime.verify(ASSET);
    assertThat(whole.isWhole()).isTrue();
    assertThat(whole.warnings())
        .singleElement()
        .asString()
        .contains("only the marker was compared");

    PipelineRuntime elsewhere = runtime(store).variables(Map.of()).build();
    assertThatThrownBy(() -> elsewhere.verify(ASSET))
        .hasMessageContaining("Set up that connection");

    warehouse.execute("UPDATE pipeline_marker SET store_id = 'other'");
    assertThat(runtime.verify(ASSET).versions().get(0).damage())
        .singleElement()
        .asString()
        .contains("which this store did not publish");
  }
}
