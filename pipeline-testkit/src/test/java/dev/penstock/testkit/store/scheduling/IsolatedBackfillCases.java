package dev.penstock.testkit.store.scheduling;

import static dev.penstock.testkit.store.scheduling.BackfillCases.days;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.store.Backfill;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.nio.file.Files;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;

/** Cases for backfills that publish to assets of their own. */
public abstract class IsolatedBackfillCases extends StoreTestBase {
  @Test
  void anIsolatedOneLeavesTheRealAssetAlone() {
    run(checked(), 1, writes(GOOD));
    Backfill isolated = store.backfills().open(days(checked(), 1, 2).isolate(true).build());

    runtime.backfill(
        isolated.id(),
        run ->
            Files.writeString(
                run.output(ASSET).directory().resolve("data.csv"), "id,note\n9,trial\n"));

    assertThat(isolated.outputs())
        .singleElement(InstanceOfAssertFactories.STRING)
        .matches("isolated-\\w{8}\\.gold\\.orders");
    assertThat(visible(isolated.outputs().get(0), 1).orElseThrow()).contains("trial");
    assertThat(visible(ASSET, 1)).contains(GOOD);
    assertThat(run(checked(), 2, writes(GOOD)).wasExecuted()).isTrue();
    assertThatThrownBy(
            () ->
                store
                    .backfills()
                    .open(
                        days(pipeline("t").output(Output.of("t").table("db", "t")), 1, 2)
                            .isolate(true)
                            .build()))
        .hasMessageContaining("only outputs that are folders");
  }

  @Test
  void theRetryOfAnIsolatedRunStaysIsolated() {
    deploy(checked());
    Backfill isolated = store.backfills().open(days(checked(), 1, 1).isolate(true).build());
    runtime.backfill(
        isolated.id(),
        run -> Files.writeString(run.output(ASSET).directory().resolve("data.csv"), REPEATED));

    assertThatThrownBy(() -> store.runs().retry(latestRun().runId(), "mended"))
        .hasMessageContaining("backfills resume " + isolated.id() + " --retry-failed");
    store.backfills().retry(isolated.id());
    runtime.backfill(
        isolated.id(),
        run -> Files.writeString(run.output(ASSET).directory().resolve("data.csv"), GOOD));

    assertThat(visible(isolated.outputs().get(0), 1)).contains(GOOD);
    assertThat(visible(ASSET, 1)).isEmpty();
  }
}
