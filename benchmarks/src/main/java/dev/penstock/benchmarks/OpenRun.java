package dev.penstock.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.Run;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.store.ControlPlane;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/** A real run on a store of its own, whose job waits until it is closed. */
final class OpenRun implements AutoCloseable {
  private final CompletableFuture<Run> started = new CompletableFuture<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private final CompletableFuture<Void> ended;
  private final Path home;

  OpenRun(MeterRegistry registry) throws IOException {
    home = Files.createTempDirectory("penstock-benchmark");
    ended = CompletableFuture.runAsync(() -> execute(registry), task -> new Thread(task).start());
  }

  Run run() {
    CompletableFuture.anyOf(started, ended).join();
    return requireNonNull(started.getNow(null), "the run ended before its job started");
  }

  private void execute(MeterRegistry registry) {
    RunRequest request =
        RunRequest.builder(Definition.builder("benchmark", "penstock").build())
            .date(LocalDate.EPOCH)
            .build();
    try (ControlPlane store =
        JdbcControlPlane.builder("jdbc:sqlite:" + home.resolve("store.db")).open()) {
      PipelineRuntime.builder(store)
          .home(home)
          .meterRegistry(registry)
          .build()
          .execute(
              request,
              run -> {
                started.complete(run);
                closing.await();
              });
    }
  }

  @Override
  public void close() throws IOException {
    closing.countDown();
    ended.join();
    try (Stream<Path> paths = Files.walk(home)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
