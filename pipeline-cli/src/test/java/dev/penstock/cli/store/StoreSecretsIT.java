package dev.penstock.cli.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.cli.fixture.WorkspaceTestBase;
import org.junit.jupiter.api.Test;

class StoreSecretsIT extends WorkspaceTestBase {
  @Test
  void neitherACommandNorItsDeliveryInheritsAStoresSecret() throws Exception {
    here.set(
        "PIPELINE_STORE",
        "jdbc:postgresql://127.0.0.1:1/p?user=me&PASSWORD=hunter2&sslpassword=hunter2");
    here.set("PIPELINE_TARGET_TOKEN", "hunter2");
    here.script(
        "job",
        "env >command; echo 1 >\"$PIPELINE_OUTPUT_DIR/data\"",
        """
        outputs: [{asset: sales}]
        after_publish: {command: [sh, -c, 'env >delivery']}
        """);

    here.run("run job.yaml --key 1 --store jdbc:sqlite:store.db").exits(0);

    for (String seen : new String[] {"command", "delivery"}) {
      assertThat(here.read(seen))
          .contains("PIPELINE_STORE=jdbc:postgresql://127.0.0.1:1/p?user=me\n")
          .doesNotContain("hunter2");
    }
  }
}
