package dev.penstock.testkit.store.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.boundary.Boundary;
import dev.penstock.controlplane.internal.calls.RunCalls;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineException;
import dev.penstock.runtime.Reason;
import dev.penstock.runtime.RunRequest;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.model.context.RunOptions;
import dev.penstock.runtime.internal.text.UniqueIds;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import dev.penstock.testkit.internal.harness.StoreTestBase;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Cases for what a launch with no date and no key does after a run that has finished. */
public abstract class RelaunchCases extends StoreTestBase {

  private final List<String> sent = new ArrayList<>();

  private final Job mails =
      run -> Boundary.of("smtp").in(run).effect("mail", () -> sent.add("mail"));

  @Test
  void eachLaunchAfterAFinishedOneIsANewRunWithItsOwnEffects() {
    RunRequest nightly = bare(pipeline("notify")).build();
    List<RunResult> nights =
        Stream.generate(() -> runtime.execute(nightly, mails)).limit(3).toList();

    nights.forEach(night -> assertExit(night, ExitCode.OK));
    assertThat(nights).extracting(night -> night.run().runId()).doesNotHaveDuplicates();
    assertThat(latestRun().context().reason()).isEqualTo(Reason.MANUAL);
    assertThat(sent).hasSize(3);
  }

  @Test
  void anUnfinishedRunIsStillResumedOrRefused() {
    RunRequest nightly = bare(whole()).build();
    runtime.execute(nightly, writes("first"));
    PausedLaunch running = pause(nightly, mails);
    assertExit(runtime.execute(nightly, writes("beside")), ExitCode.BUSY);
    running.finishWith(fails(FailureClass.TRANSIENT));

    RunResult resumed =
        runtime.execute(
            nightly,
            run -> {
              mails.run(run);
              writes("second").run(run);
            });

    assertThat(resumed.run().runId()).isEqualTo(running.runId());
    assertThat(sent).hasSize(1);
    assertThat(shown()).contains("second");
  }

  @Test
  void aLaunchAfterACrashShowsAndDeliversThatRunBeforeAnotherIsOpened() throws IOException {
    RunRequest plain = bare(whole()).build();
    assertThatThrownBy(() -> dyingAfter("decide").execute(plain, writes("decided")))
        .hasMessage("died");
    assertThat(runtime.execute(plain, writes("too soon")).wasExecuted()).isFalse();
    assertThat(shown()).contains("decided");

    String script =
        "cd \"$0\"; test -e up || exit 75; cat \"$PIPELINE_OUTPUT_DIR\"/data.csv >>delivered";
    RunRequest delivering =
        bare(whole().afterPublish(List.of("sh", "-c", script, folder.toString()), false)).build();
    assertExit(runtime.execute(delivering, writes("owed\n")), ExitCode.RETRYABLE);
    Files.createFile(folder.resolve("up"));
    assertExit(runtime.execute(delivering, writes("too soon\n")), ExitCode.OK);
    assertExit(runtime.execute(delivering, writes("next\n")), ExitCode.OK);
    assertThat(Files.readAllLines(folder.resolve("delivered"))).containsExactly("owed", "next");
  }

  @Test
  void aRepeatWithOnlyParametersIsRefusedAndChangesNothing() {
    RunRequest.Builder europe = bare(whole()).parameter("region", "eu");
    assertExit(runtime.execute(europe.build(), fails(FailureClass.BAD_DATA)), ExitCode.FAILED);
    assertExit(runtime.execute(europe.build(), writes("first")), ExitCode.OK);

    assertThatThrownBy(() -> runtime.execute(europe.build(), writes("repeat")))
        .isInstanceOfSatisfying(
            PipelineException.class,
            refusal -> assertThat(refusal.exitCode()).isEqualTo(ExitCode.INVALID))
        .hasMessageContainingAll("--date", "--key", latestRun().runId());
    assertThat(store.runs().list(10)).hasSize(2);
    assertThat(shown()).contains("first");

    store.assets().invalidateAll(ASSET, "wrong");
    assertExit(runtime.execute(europe.build(), writes("corrected")), ExitCode.OK);
    assertThat(shown()).contains("corrected");
    assertExit(runtime.execute(europe.reprocess("late").build(), writes("again")), ExitCode.OK);
    assertThat(shown()).contains("again");
  }

  @Test
  void aLaterTryOfTheSameTaskFindsItsRunDone() {
    for (RunRequest.Builder task :
        List.of(bare(pipeline("bare")), bare(pipeline("fixed")).parameter("region", "eu"))) {
      runtime.execute(task.launcher("airflow", "dag.task", "monday", 1).build(), mails);
      assertExit(
          runtime.execute(task.launcher("airflow", "dag.task", "monday", 2).build(), mails),
          ExitCode.OK);
    }
    assertThat(sent).hasSize(2);

    RunRequest tuesday =
        bare(pipeline("bare")).launcher("airflow", "dag.task", "tuesday", 2).build();
    runtime.execute(tuesday, mails);
    assertThat(sent).hasSize(3);
    runtime.execute(tuesday, mails);
    assertThat(sent).as("a launcher that never changes names no try").hasSize(4);
  }

  @Test
  void aLaunchWhoseRepliesAreLostOpensOneRun() {
    RunRequest nightly = bare(pipeline("notify")).build();
    runtime.execute(nightly, mails);

    runtime(FaultyNetwork.losingFirstReplies(store, ConcurrentHashMap.newKeySet()))
        .build()
        .execute(nightly, mails);

    assertThat(store.runs().list(10)).hasSize(2);
    assertThat(sent).hasSize(2);
  }

  @Test
  void aRequestForAWorkerFollowsTheSameRules() {
    deploy(pipeline("notify"));
    String first = request(Map.of()).runId();
    assertThat(request(Map.of()).runId()).isEqualTo(first);
    request(Map.of("region", "eu"));
    runtime.runDue(Map.of("notify", mails));

    assertThat(request(Map.of()).runId()).isNotEqualTo(first);
    assertThatThrownBy(() -> request(Map.of("region", "eu")))
        .hasMessageContainingAll("--date", "--key");
    runtime.runDue(Map.of("notify", mails));
    assertThat(sent).hasSize(3);
  }

  private RunRecord request(Map<String, String> parameters) {
    RunOptions ask =
        new RunOptions(
            Optional.empty(),
            parameters,
            Optional.empty(),
            Optional.empty(),
            false,
            false,
            Optional.empty());
    return ((RunCalls) store.runs()).request("notify", UniqueIds.next(), ask);
  }

  private static Definition.Builder whole() {
    return pipeline("orders").output(Output.of(ASSET));
  }

  private static RunRequest.Builder bare(Definition.Builder definition) {
    return RunRequest.builder(definition.build());
  }

  private Optional<String> shown() {
    return read(location(ASSET).resolve("current"));
  }
}
