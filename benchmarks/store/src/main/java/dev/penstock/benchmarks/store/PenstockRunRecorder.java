package dev.penstock.benchmarks.store;

import dev.penstock.runtime.CheckOutcome;
import dev.penstock.runtime.CheckResult;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunOutput;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.Severity;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.events.LineageProvider;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Publication;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A run through the public API: it is opened and claimed, gives one quality result, and publishes
 * one partition, with its audit entries and its events queued. It reports its output, so it writes
 * no file. Each thread has a pipeline of its own.
 */
final class PenstockRunRecorder implements RunRecorder {
  private static final LocalDate FIRST_DAY = LocalDate.of(1000, 1, 1);
  private static final CheckResult RESULT =
      CheckResult.of(
          "rows", CheckOutcome.PASSED, Severity.ERROR, BigDecimal.TEN, "It has 10 rows.");

  private final ControlPlane store;
  private final PipelineRuntime runtime;
  private final List<Definition> definitions;

  PenstockRunRecorder(ControlPlane store, Path home, int threads) {
    this.store = store;
    // As a server does for its lineage backend. Delivering is then no work of the job's.
    RuntimeStore.of(store).outbox().subscribe(LineageProvider.QUEUE, LineageProvider.TYPES);
    runtime = PipelineRuntime.builder(store).home(home).variables(Map.of()).build();
    definitions =
        IntStream.range(0, threads)
            .mapToObj(
                thread ->
                    Definition.builder("bench-" + thread, "benchmarks")
                        .output(Output.of("gold.bench-" + thread).partitionKey("day"))
                        .build())
            .toList();
  }

  static void job(Run run) {
    RunOutput output = run.output(run.context().outputAssets().get(0).asset());
    output.report("warehouse.orders", 10);
    output.emit(RESULT);
  }

  @Override
  public boolean launch(int thread, long key) {
    RunRequest request =
        RunRequest.builder(definitions.get(thread)).date(FIRST_DAY.plusDays(key)).build();
    RunResult result = runtime.execute(request, PenstockRunRecorder::job);
    return result.wasExecuted()
        && result.run().publication() == Publication.PUBLISHED
        && result.run().quality() == QualityStatus.PASSED;
  }

  @Override
  public void close() {
    store.close();
  }
}
