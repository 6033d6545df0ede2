package dev.penstock.testkit.internal.sink;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.spi.sink.PendingChange;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;

/** A fresh store for each test, and a fresh place to publish to. */
@SuppressWarnings("NullAway.Init") // JUnit calls openSink before any test.
public abstract class SinkTestBase extends StoreTestBase {
  private final Function<Path, SinkFixture> sinks;
  SinkFixture sink;

  SinkTestBase(Function<Path, StoreFixture> stores, Function<Path, SinkFixture> sinks) {
    super(stores);
    this.sinks = sinks;
  }

  @BeforeEach
  void openSink() {
    sink = closing(sinks.apply(folder));
    variables.putAll(sink.variables());
    runtime = runtime(store).build();
  }

  /** Skips the test if the sink does not take the output's mode. Any other mistake fails it. */
  Definition.Builder assumeTaken(Output output) {
    Definition.Builder pipeline = pipeline("orders").output(output);
    try {
      Definition unused = pipeline.build();
    } catch (PipelineException e) {
      String message = String.valueOf(e.getMessage());
      assumeFalse(
          message.contains(" 1 problem:")
              && message.matches("(?s).*(takes only the mode|needs a table).*"),
          message);
      throw e;
    }
    return pipeline;
  }

  /** The sink itself, as any worker with the fixture's variables has it. */
  Sink openDirectly(AssetLayout layout) {
    return WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), variables)).sink(layout);
  }

  Job stages(String... rows) {
    return run -> sink.stage(run, ASSET, List.of(rows));
  }

  static String row(int day, int id, String note) {
    return day(day).value() + "," + id + "," + note;
  }

  /** Runs the job until the store has decided, and returns what the sink has yet to apply. */
  List<PendingChange> decided(Definition.Builder pipeline, int day, Job job) {
    assertThatThrownBy(() -> dyingAfter("decide").execute(another(pipeline, day), job))
        .hasMessage("died");
    return List.copyOf(
        RuntimeStore.of(store).upkeep().pending(latestRun().runId()).orElseThrow().changes());
  }

  /** The layout of the asset, which has been published. */
  AssetLayout layout() {
    return RuntimeStore.of(store).upkeep().layout(ASSET).orElseThrow();
  }
}
