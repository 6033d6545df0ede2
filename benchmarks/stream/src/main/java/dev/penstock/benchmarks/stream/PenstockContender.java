package dev.penstock.benchmarks.stream;

import dev.penstock.controlplane.JdbcControlPlane;
import dev.penstock.kafka.Streaming;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.attempt.RunServices;
import dev.penstock.runtime.internal.concurrent.DaemonThreads;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.stream.StreamSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The plain engine, with a contract and a store on SQLite. */
final class PenstockContender implements Contender {
  private static final String DEFINITION =
      """
      pipeline: %s
      owner: sales
      runtime: kafka
      stream: {step: %sms}
      inputs: [{asset: orders, topic: %s, connection: main, event_time: placed_at}]
      outputs: [{asset: sales, topic: %s, connection: main, key: order_id, event_time: placed_at, contract: sales.odcs.yaml}]
      dead_letters: {max_percent: 5}
      """;

  private final String name;
  private final RuntimeStore store;
  private final CompletableFuture<StreamSession> session = new CompletableFuture<>();
  private final CompletableFuture<RunResult> result;

  PenstockContender(Trial trial) throws IOException {
    name = trial.name();
    Path folder = Files.createDirectory(trial.folder().resolve(name));
    Files.writeString(folder.resolve("sales.odcs.yaml"), OrderWork.CONTRACT);
    Definition definition =
        Definition.load(
            Files.writeString(
                folder.resolve("pipeline.yaml"),
                DEFINITION.formatted(
                    name, trial.step().toMillis(), trial.input(), trial.output())));
    store =
        RuntimeStore.of(
            JdbcControlPlane.builder("jdbc:sqlite:" + folder.resolve("store.db")).open());
    PipelineRuntime runtime =
        PipelineRuntime.builder(store)
            .home(folder)
            .variables(
                Map.of("PIPELINE_CONNECTION_MAIN", trial.cluster().connection().bootstrapServers()))
            .build();
    Job job =
        Streaming.job(
            stream -> {
              session.complete(RunServices.of(stream.run()).stream());
              stream.each(
                  "orders",
                  OrderWork.Order.class,
                  (order, out) -> {
                    trial.handled().run();
                    out.write("sales", OrderWork.Sale.of(order));
                  });
            });
    result =
        CompletableFuture.supplyAsync(
            () -> runtime.execute(RunRequest.builder(definition).build(), job),
            work -> DaemonThreads.start("job", work));
  }

  @Override
  public long committed() {
    if (result.isDone()) {
      throw new IllegalStateException(result.join().summary());
    }
    return session.isDone() ? session.join().state().totals().read() : 0;
  }

  @Override
  public void close() {
    store.streams().stop(name, "the trial is over");
    result.join();
    store.close();
  }
}
