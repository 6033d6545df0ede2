package dev.penstock.testkit.store.asset;

import static dev.penstock.testkit.internal.harness.TestThreads.await;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.check.CheckSpec;
import dev.penstock.runtime.internal.check.InstalledChecks;
import dev.penstock.runtime.internal.command.CommandJob;
import dev.penstock.runtime.internal.jdbc.NamedConnections;
import dev.penstock.runtime.internal.launch.DefaultPipelineRuntime;
import dev.penstock.runtime.internal.model.run.StoredFailure;
import dev.penstock.runtime.internal.protocol.AttemptStore;
import dev.penstock.runtime.internal.protocol.GateSubmission;
import dev.penstock.runtime.internal.protocol.RuntimeStore;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSettings;
import dev.penstock.runtime.internal.worker.WorkerSite;
import dev.penstock.runtime.spi.quality.CheckOptions;
import dev.penstock.runtime.spi.quality.CheckProvider;
import dev.penstock.runtime.spi.quality.OutputCheck;
import dev.penstock.runtime.store.AssetState;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunStatus;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Cases that show that output is published only if it passed its checks and has not changed since.
 */
public abstract class GateCases extends StoreTestBase {
  private static final String GOOD = "id,note\n1,a\n2,b\n";
  private static final String BAD = "id,note\n1,a\n1,b\n";

  @Test
  void aBlockedRunSucceedsAndReadersKeepTheEarlierVersion() {
    run(gated(), 3, writes(GOOD));

    RunResult blocked = runtime.execute(another(gated(), 3), writes(BAD));

    assertExit(blocked, ExitCode.BLOCKED);
    assertThat(blocked.run().status()).isEqualTo(RunStatus.SUCCEEDED);
    assertThat(blocked.run().publication()).isEqualTo(Publication.BLOCKED);
    assertThat(blocked.summary()).contains("FAILED primary_key");
    assertThat(visible(ASSET, 3)).contains(GOOD);
    runtime.recover();
    assertThat(read(Path.of(blocked.run().outputs().get(0).storageRef()))).contains(BAD);
  }

  @Test
  void aBlockedRunIsRunAgainUnlessTheCallerKeepsIt() {
    String blocked = run(gated(), 3, writes(BAD)).run().runId();

    RunResult kept = runtime.execute(request(gated(), 3).keepBlocked(true).build(), writes(GOOD));
    assertExit(kept, ExitCode.BLOCKED);
    assertThat(kept.wasExecuted()).isFalse();

    assertThat(run(gated(), 3, writes(GOOD)).run().parentRunId()).contains(blocked);
    assertThat(visible(ASSET, 3)).contains(GOOD);
  }

  @Test
  void aWarningPublishesAsDegraded() {
    RunResult result = run(gated(), 3, writes("id,note\n1,\n"));

    assertExit(result, ExitCode.OK);
    assertThat(result.run().quality()).isEqualTo(QualityStatus.DEGRADED);
    assertThat(store.assets().find(ASSET).orElseThrow().state()).isEqualTo(AssetState.DEGRADED);
  }

  @Test
  void aGateThatOnlyReportsRecordsTheFailureAndPublishes() {
    RunResult result = run(gated().reportOnlyGate(), 3, writes(BAD));

    assertExit(result, ExitCode.OK);
    assertThat(result.run().quality()).isEqualTo(QualityStatus.FAILED);
    assertThat(visible(ASSET, 3)).contains(BAD);
  }

  @Test
  void oneBlockedOutputHoldsBackTheOthers() {
    assertExit(run(gated().output(daily("gold.totals")), 3, writes(BAD)), ExitCode.BLOCKED);
    assertThat(visible("gold.totals", 3)).isEmpty();
  }

  @Test
  void writingNothingNeverPublishes() {
    assertExit(run(gated(), 3, run -> {}), ExitCode.BLOCKED);

    for (Definition.Builder ungated : List.of(orders(), gated().reportOnlyGate())) {
      RunResult result = run(ungated, 4, run -> {});
      assertExit(result, ExitCode.FAILED);
      assertThat(result.summary()).contains("the job wrote no file");
    }
  }

  @Test
  void aVersionIsNotPublishedOnTheResultsOfAnother() {
    AtomicReference<List<GateSubmission.SubmittedResults>> passed = new AtomicReference<>();
    ControlPlane muddled =
        FaultyNetwork.to(
            store,
            (command, arguments, send) -> {
              if (command.equals("decide")) {
                GateSubmission own = (GateSubmission) arguments[1];
                if (passed.compareAndSet(null, own.results())) {
                  StoredFailure crash =
                      StoredFailure.of(FailureClass.TRANSIENT, "It crashed after its checks.");
                  return RuntimeStore.of(store)
                      .workers()
                      .fail((AttemptStore.AttemptLease) arguments[0], crash, own.tally());
                }
                arguments[1] =
                    new GateSubmission(
                        own.versions(), requireNonNull(passed.get()), own.state(), own.tally());
              }
              return send.send();
            });
    PipelineRuntime worker = runtime(muddled).build();
    assertExit(worker.execute(request(gated(), 3).build(), writes(GOOD)), ExitCode.RETRYABLE);

    RunResult second = worker.execute(request(gated(), 3).build(), writes(BAD));

    assertExit(second, ExitCode.BLOCKED);
    assertThat(second.summary()).contains("ERROR contract: No results were submitted");
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void aJavaJobThatWritesOnDuringTheChecksFails() {
    RunResult result =
        afterChecks(
                () -> {
                  try (Stream<Path> sealed = Files.walk(location(ASSET).resolve("versions"))) {
                    Path file = sealed.filter(Files::isRegularFile).findFirst().orElseThrow();
                    assertThat(file.toFile().setWritable(true)).isTrue();
                    Files.writeString(file, "2,again\n", StandardOpenOption.APPEND);
                  }
                })
            .execute(request(gated(), 3).build(), writes(GOOD));

    assertExit(result, ExitCode.FAILED);
    assertThat(result.summary()).contains("its files changed after the job returned");
    assertThat(visible(ASSET, 3)).isEmpty();
  }

  @Test
  void aChildThatACommandLeftBehindCannotChangeWhatWasChecked() throws IOException {
    contract();
    // The child has no variables and no parent that tie it to the command, so it is not killed.
    // The child only reads the file at first, so the runtime does not wait for it.
    Files.writeString(
        folder.resolve("job.sh"),
        """
        printf 'id,note\\n1,a\\n2,b\\n' >"$PIPELINE_OUTPUT_DIR/data.csv"
        exec 3<"$PIPELINE_OUTPUT_DIR/data.csv"
        env -i PATH="$PATH" sh -c ': >started; n=0
          until [ -e checked ] || [ $((n += 1)) -gt 1200 ]; do sleep 0.05; done
          echo 2,again >>/dev/fd/3; : >appended' >/dev/null 2>&1 &
        until [ -e started ]; do sleep 0.05; done
        """);
    Path file =
        Files.writeString(
            folder.resolve("orders.yaml"),
            """
            pipeline: orders
            owner: data-team
            command: [sh, -c, "sh job.sh </dev/null >/dev/null"]
            outputs: [{asset: gold.orders, partition_key: day, contract: orders.odcs.yaml}]
            """);

    RunResult result =
        afterChecks(
                () -> {
                  Files.createFile(folder.resolve("checked"));
                  await("the child has appended", () -> Files.exists(folder.resolve("appended")));
                })
            .execute(
                RunRequest.builder(Definition.load(file)).date(day(3).date()).build(),
                new CommandJob(folder, List.of(), true));

    assertExit(result, ExitCode.OK);
    assertThat(visible(ASSET, 3)).contains(GOOD);
  }

  @Test
  void outputThatAJobWroteItselfIsRecordedAsUnfencedAndUngated() {
    RunResult result = run(orders(), 3, run -> run.output(ASSET).report("warehouse.orders", 12));

    assertExit(result, ExitCode.OK);
    assertThat(result.summary()).contains("12 rows", "unfenced, ungated");
    Materialization version = store.assets().current(ASSET, day(3)).orElseThrow();
    assertThat(version.isFenced()).isFalse();
    assertThat(version.storageRef()).isEqualTo("warehouse.orders");
    assertThat(location(ASSET)).doesNotExist();
  }

  @Test
  void outputWithAContractCannotBeReportedPastTheGate() {
    RunResult result = run(gated(), 3, run -> run.output(ASSET).report("warehouse.orders", 12));

    assertExit(result, ExitCode.FAILED);
    assertThat(store.assets().history(ASSET, 1)).isEmpty();
  }

  @Test
  void anAssetThatWasStagedCannotBeReported() {
    run(orders(), 3, writes("staged"));

    assertExit(
        runtime.execute(another(orders(), 3), run -> run.output(ASSET).report("t", 1)),
        ExitCode.FAILED);
    assertThat(visible(ASSET, 3)).contains("staged");
  }

  @Test
  void aFileWhoseNameIsNoTextFailsItsRunAndNoLaterOne() {
    Job latin1 =
        run ->
            new ProcessBuilder("sh", "-c", ": >$(printf 'z\\374rich.csv')")
                .directory(run.output(ASSET).directory().toFile())
                .start()
                .waitFor();

    assertExit(run(orders(), 3, latin1), ExitCode.FAILED);
    assertThat(location(ASSET).resolve("staging")).isEmptyDirectory();
    assertExit(run(orders(), 3, writes("plain")), ExitCode.OK);
  }

  private Definition.Builder gated() {
    return pipeline("orders").output(daily(ASSET).contract(contract()));
  }

  private PipelineRuntime afterChecks(Closeable action) {
    WorkerPlugins plugins =
        WorkerPlugins.find(List.of(), new NamedConnections(Map.of(), variables));
    CheckProvider real =
        plugins.checks().providers().stream()
            .filter(it -> it.name().equals(CheckSpec.CONTRACT))
            .findAny()
            .orElseThrow();
    CheckProvider watched =
        new CheckProvider() {
          @Override
          public String name() {
            return real.name();
          }

          @Override
          public OutputCheck create(CheckOptions options) {
            OutputCheck check = real.create(options);
            return output -> {
              try (action) {
                return check.check(output);
              }
            };
          }
        };
    return new DefaultPipelineRuntime(
        RuntimeStore.of(store),
        new WorkerSite(
            folder.resolve("home"), variables, WorkerSettings.fromEnvironment(variables).worker()),
        new WorkerPlugins(
            plugins.sinks(),
            new InstalledChecks(List.of(watched)),
            List.of(),
            plugins.connections()),
        new SimpleMeterRegistry());
  }
}
