package dev.penstock.controlplane;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.MDC;

/** What a run leaves behind in the JVM that it ran in. */
class RuntimeAsGuestTest {
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private ControlPlane store;
  private PipelineRuntime runtime;

  @BeforeEach
  void open(@TempDir Path folder) {
    store = JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open();
    runtime = PipelineRuntime.builder(store).home(folder).meterRegistry(meters).build();
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void theRunIdIsInTheMdcDuringTheJobAndTheCallersIsBackAfterIt() {
    Map<String, String> seen = new HashMap<>();
    try (MDC.MDCCloseable outer = MDC.putCloseable("runId", "outer")) {
      RunResult result =
          runtime.execute(request("a"), run -> seen.putAll(MDC.getCopyOfContextMap()));

      assertThat(seen)
          .isEqualTo(Map.of("runId", result.run().runId(), "pipelineId", "idle", "attempt", "1"));
      assertThat(MDC.getCopyOfContextMap()).isEqualTo(Map.of("runId", "outer"));
    }
  }

  @Test
  void aThousandRunsAddNoMeters() {
    runtime.execute(request("first"), run -> {});
    int afterOne = meters.getMeters().size();

    IntStream.range(1, 1_000).forEach(i -> runtime.execute(request("run " + i), run -> {}));

    assertThat(meters.getMeters()).hasSize(afterOne);
    assertThat(meters.get("pipeline.launches").tag("result", "OK").counter().count())
        .isEqualTo(1_000);
    assertThat(meters.get("pipeline.attempts").tag("outcome", "SUCCEEDED").timer().count())
        .isEqualTo(1_000);
  }

  @Test
  void ourThreadsAreDaemonsAndEndWithTheRun() throws InterruptedException {
    List<Thread> ours = new ArrayList<>();
    runtime.execute(
        request("a"),
        run ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("penstock-"))
                .forEach(ours::add));

    assertThat(ours).isNotEmpty().allMatch(Thread::isDaemon);
    for (Thread thread : ours) {
      thread.join(60_000);
    }
    assertThat(ours).noneMatch(Thread::isAlive);
  }

  @Test
  void runningOutOfMemoryIsRecordedAndThrownOn() {
    assertThatThrownBy(
            () ->
                runtime.execute(
                    request("a"),
                    run -> {
                      throw new OutOfMemoryError("Java heap space");
                    }))
        .isInstanceOf(OutOfMemoryError.class);

    assertThat(store.runs().list(1).get(0).failure().orElseThrow().failureClass())
        .isEqualTo(FailureClass.RESOURCE_EXHAUSTED);
  }

  private static RunRequest request(String key) {
    return RunRequest.builder(Definition.builder("idle", "team").build()).key(key).build();
  }
}
