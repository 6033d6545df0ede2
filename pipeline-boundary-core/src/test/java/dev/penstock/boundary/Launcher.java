package dev.penstock.boundary;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Failure;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;

/** Real runs, on a SQLite store of their own. */
final class Launcher implements AutoCloseable {
  final MeterRegistry registry = new SimpleMeterRegistry();
  final Definition.Builder definition = Definition.builder("orders", "sales");
  final Map<String, String> environment = new HashMap<>();
  final ControlPlane store;
  private final Path home;

  Launcher(Path home) {
    this.home = home;
    store = JdbcControlPlane.builder("jdbc:sqlite:" + home.resolve("store.db")).open();
  }

  /** Launches the same key each time. */
  RunResult launch(Job job) {
    return launch(request(), job);
  }

  RunResult launch(RunRequest.Builder request, Job job) {
    return PipelineRuntime.builder(store)
        .home(home)
        .variables(environment)
        .meterRegistry(registry)
        .build()
        .execute(request.build(), job);
  }

  /** Fails with what the job threw, so that a job may hold assertions. */
  void succeed(Job job) {
    RunResult result = launch(job);
    assertThat(result.cause()).isEmpty();
    assertThat(result.wasExecuted()).isTrue();
  }

  RunRequest.Builder request() {
    return RunRequest.builder(definition.build()).date(LocalDate.of(2026, 7, 3));
  }

  static Failure failure(RunResult result) {
    return result.run().attempts().get(result.run().attempts().size() - 1).failure().orElseThrow();
  }

  @Override
  public void close() {
    store.close();
  }
}
