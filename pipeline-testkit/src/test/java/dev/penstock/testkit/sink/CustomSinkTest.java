package dev.penstock.testkit.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.InputAsset;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.json.JsonCodec;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSinkEnvironment;
import dev.penstock.testkit.internal.harness.SqliteFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the runtime and the store do for a sink that is not one of Penstock's own. */
class CustomSinkTest extends StoreTestBase {
  private TopicFixture topic;
  private Definition.Builder gated;

  CustomSinkTest() {
    super(SqliteFixture::new);
  }

  @BeforeEach
  void setUpTopic() {
    topic = new TopicFixture(folder.resolve("spool"));
    gated = pipeline("orders").output(topic.output(ASSET).append().contract(contract()));
    variables.putAll(topic.variables());
    runtime = runtime(store).build();
  }

  @Test
  void theGateReadsItsFilesAndAWorkerWithItsVariablesFinishesAnApproval() {
    RunResult blocked = run(gated, 1, stages("2026-07-01,1,a", "2026-07-01,1,b"));
    assertExit(blocked, ExitCode.BLOCKED);

    runtime(closing(fixture.connect("bo")))
        .variables(Map.of())
        .build()
        .approve(blocked.run().runId(), "harmless");
    assertThat(topic.read(ASSET)).isEmpty();
    runtime.recover();

    assertThat(topic.read(ASSET)).hasSize(2);
    assertThat(latestRun().outputs().get(0).files()).isEmpty();
  }

  @Test
  void anOptionIsStoredAsItWasWritten() throws IOException {
    assertExit(run(gated, 1, stages("2026-07-01,1,a")), ExitCode.OK);

    assertThat(RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow().options())
        .isEqualTo(Map.of("compression", "none"));
  }

  @Test
  void aReferenceInAStoredOptionIsNeverResolved() {
    run(gated, 1, stages("2026-07-01,1,a"));
    String stored = JsonCodec.write(RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow());
    AssetLayout forged =
        JsonCodec.read(stored.replace("\"none\"", "\"${env:TOKEN}\""), AssetLayout.class);
    NamedConnections operators = new NamedConnections(Map.of(), Map.of("TOKEN", "hunter2"));

    assertThat(new WorkerSinkEnvironment(operators).option(forged, "compression"))
        .contains("${env:TOKEN}");
  }

  @Test
  void theValueOfItsVariableIsMaskedInWhatItThrows() {
    topic = new TopicFixture(folder.resolve("revoked"));
    runtime = runtime(store).variables(topic.variables()).build();

    run(gated, 1, stages("2026-07-01,1,a"));

    assertThat(latestRun().failure().orElseThrow().message()).endsWith("rejected ***.");
  }

  @Test
  void aVariableThatIsNotSetStopsTheLaunch() {
    assertThatThrownBy(
            () ->
                runtime(store)
                    .variables(Map.of())
                    .build()
                    .execute(request(gated, 1).build(), stages()))
        .hasMessageContaining("Cannot resolve ${env:SPOOL}");
  }

  @Test
  void aReaderNeedsNoneOfItsVariables() {
    run(gated, 1, stages("2026-07-01,1,a"));

    RunResult reader =
        runtime(store)
            .variables(Map.of())
            .build()
            .execute(
                request(pipeline("reader").input(Input.of(ASSET)), 1).build(),
                run ->
                    assertThat(run.input(ASSET))
                        .extracting(InputAsset::storageRef)
                        .containsExactly(ASSET));

    assertExit(reader, ExitCode.OK);
  }

  @Test
  void aWorkerWithoutItsJarSaysWhatIsInstalled() {
    run(gated, 1, stages("2026-07-01,1,a"));
    AssetLayout layout = RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow();
    WorkerPlugins all = WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), variables));
    WorkerPlugins without =
        new WorkerPlugins(
            Map.of("jdbc", all.sinks().get("jdbc")), all.checks(), List.of(), all.connections());

    assertThat(without.has(layout)).isFalse();
    assertThatThrownBy(() -> without.sink(layout))
        .hasMessageContaining("the sink topic is not installed here, only: jdbc.");
  }

  @Test
  void anUnknownSinkIsRefusedWithThoseThatAreInstalled() {
    assertThatThrownBy(
            () ->
                yaml("pipeline: p\noutputs: [{asset: a, sink: kafka, table: t, options: {b: c}}]"))
        .hasMessageContaining("line 3: sink 'kafka' is not one of: directory, jdbc, iceberg, topic")
        .hasMessageContaining("1 problem");
  }

  private Job stages(String... rows) {
    return run -> topic.stage(run, ASSET, List.of(rows));
  }
}
