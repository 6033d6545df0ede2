package dev.penstock.testkit.internal.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.Adoption;
import dev.penstock.runtime.AdoptionRequest;
import dev.penstock.runtime.ExitCode;
import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.Job;
import dev.penstock.runtime.PipelineRuntime;
import dev.penstock.runtime.QualityStatus;
import dev.penstock.runtime.RunResult;
import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.definition.Input;
import dev.penstock.runtime.definition.Output;
import dev.penstock.runtime.internal.spec.CustomSinkSpec;
import dev.penstock.runtime.internal.spec.LoadedDefinition;
import dev.penstock.runtime.internal.spec.OutputSpec;
import dev.penstock.runtime.store.Approval;
import dev.penstock.runtime.store.ControlPlane;
import dev.penstock.runtime.store.Materialization;
import dev.penstock.runtime.store.Publication;
import dev.penstock.runtime.store.RunRecord;
import dev.penstock.testkit.SinkFixture;
import dev.penstock.testkit.StoreFixture;
import dev.penstock.testkit.internal.harness.FaultyNetwork;
import dev.penstock.testkit.internal.harness.PausedLaunch;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Whatever the sink, a slot that has stopped goes on from what it shows, and only for this store.
 */
public abstract class SinkAdoptionCases extends SinkTestBase {
  private static final AdoptionRequest ALL = AdoptionRequest.of(ASSET, "after the outage");

  protected SinkAdoptionCases(
      Function<Path, StoreFixture> stores, Function<Path, SinkFixture> sinks) {
    super(stores, sinks);
  }

  @BeforeEach
  void needsReplacing() {
    assumeTaken(sink.output(ASSET));
  }

  @Test
  void afterARestoreSlotsAreFoundAdoptedReadAndPublishedOver() {
    publish(runtime, 1, "unaffected");
    publish(runtime, 2, "before");
    Runnable restore = fixture.backUp();
    String after = version(publish(runtime, 2, "after"));
    String unheardOf = version(publish(runtime, 3, "new"));
    reconnectAfter(restore);

    assertThat(runtime.planAdopt(ALL).versions())
        .extracting(Adoption.Version::version)
        .containsExactly(after, unheardOf);
    assertThat(publish(runtime, 2, "stopped").summary())
        .contains("pipeline assets adopt gold.orders --reason TEXT");
    assertThat(runtime.adopt(ALL.partition(day(3))).versions()).hasSize(1);
    assertThat(runtime.adopt(ALL).versions())
        .extracting(Adoption.Version::version)
        .containsExactly(after);
    assertThat(runtime.adopt(ALL).versions()).isEmpty();

    Materialization adopted = store.assets().current(ASSET, day(2)).orElseThrow();
    assertThat(adopted.runId()).isEmpty();
    assertThat(adopted.quality()).isEqualTo(QualityStatus.UNCHECKED);
    assertThat(store.audit().action("asset.adopted").list(1).get(0).detail())
        .startsWith("day=2026-07-02, version " + after + ", generation 2 of store ")
        .endsWith(": after the outage");
    assertThat(sink.read(ASSET))
        .containsExactlyInAnyOrder(row(1, "unaffected"), row(2, "after"), row(3, "new"));
    RunResult reader =
        run(pipeline("reader").input(Input.of(ASSET).lastPartitions(2)), 3, run -> {});
    assertExit(reader, ExitCode.OK);
    assertThat(reader.run().context().inputAssets())
        .map(pin -> pin.version().orElseThrow())
        .containsExactly(after, unheardOf);

    assertThat(publish(runtime, 2, "next").run().outputs().get(0).supersedes()).contains(after);
    assertThat(sink.read(ASSET)).contains(row(2, "next")).hasSize(3);
    assertThat(store.assets().history(ASSET, day(2), 10))
        .filteredOn(version -> !version.isCurrent() && version.fileCount() > 0)
        .allMatch(Materialization::isDeleted);
  }

  @Test
  void anAssetIsTakenOverFromAnotherStoreWhoseWorkerThenCannotFinishWhatItDecided()
      throws IOException {
    Definition.Builder whole = pipeline("orders").output(sink.output(ASSET));
    ControlPlane other = closing(closing(newStore("other")).connect());
    PipelineRuntime theirs = runtime(other).build();
    theirs.execute(another(whole, 1), stages(1, "theirs"));
    assertThatThrownBy(() -> runtime.adopt(ALL))
        .hasMessageContaining("this store does not know where it is");
    assertExit(runtime.execute(another(whole, 1), stages(1, "ours")), ExitCode.FAILED);
    assertThatThrownBy(() -> runtime.adopt(ALL.partition(day(1))))
        .hasMessage("Cannot adopt gold.orders: it is unpartitioned, and so has no day=2026-07-01.");

    RunResult stale =
        runtime(afterDeciding(other, () -> runtime.adopt(ALL)))
            .build()
            .execute(another(whole, 1), stages(1, "stale"));

    assertExit(stale, ExitCode.FAILED);
    assertThat(sink.read(ASSET)).containsExactly(row(1, "theirs"));
    assertExit(runtime.execute(another(whole, 1), stages(1, "ours")), ExitCode.OK);
    assertThat(sink.read(ASSET)).containsExactly(row(1, "ours"));
    assertThat(actions(ASSET))
        .containsSubsequence("refused.adopt", "asset.adopted", "asset.published");
  }

  @Test
  void aWorkerFromBeforeTheRestoreCannotFinishWhatItDecided() throws IOException {
    publish(runtime, 1, "before");
    Path backup = folder.resolve("backup.jsonl");
    store.maintenance().exportTo(backup);
    publish(runtime, 1, "after");
    ControlPlane restored = closing(closing(newStore("restored")).connect());
    restored.maintenance().importFrom(backup);
    PipelineRuntime ours = runtime(restored).build();

    assertExit(
        publish(runtime(afterDeciding(store, () -> ours.adopt(ALL))).build(), 1, "stale"),
        ExitCode.FAILED);

    assertThat(sink.read(ASSET)).containsExactly(row(1, "after"));
    assertExit(publish(ours, 1, "next"), ExitCode.OK);
  }

  @Test
  void runsThatTheBackupShowsUnderWayAreEnded() {
    PausedLaunch running =
        closing(
            new PausedLaunch(withoutHeartbeats(), another(byDay(), 1), stages(1, "was running")));
    PausedLaunch older =
        closing(new PausedLaunch(withoutHeartbeats(), another(byDay(), 1), stages(1, "older")));
    assertThatThrownBy(() -> publish(dyingAfter("decide"), 2, "was decided")).hasMessage("died");
    Runnable restore = fixture.backUp();
    running.finish();
    older.finishWith(fails(FailureClass.BAD_DATA));
    publish(runtime, 2, "later");
    reconnectAfter(restore);

    runtime.adopt(ALL);
    runtime.recover();

    assertThat(
            store.runs().find(running.runId()).flatMap(RunRecord::failure).orElseThrow().message())
        .endsWith("was adopted, with this run's output.");
    assertThat(store.runs().list(10))
        .extracting(RunRecord::publication)
        .doesNotContain(Publication.PUBLISHING);
    assertThat(sink.read(ASSET)).containsExactlyInAnyOrder(row(1, "was running"), row(2, "later"));
    assertExit(publish(runtime, 2, "next"), ExitCode.OK);
  }

  @Test
  void aRunThatWasApprovedAfterTheBackupCannotBeApprovedAgain() {
    store.policies().apply("approvals: {second_person: false}", "a team of one");
    Definition.Builder gated =
        pipeline("orders").output(sink.output(ASSET).partitionKey("day").contract(contract()));
    RunResult blocked =
        run(gated, 1, run -> sink.stage(run, ASSET, List.of(row(1, "a"), row(1, "b"))));
    Runnable restore = fixture.backUp();
    runtime.approve(blocked.run().runId(), "known");
    reconnectAfter(restore);

    runtime.adopt(ALL);
    runtime.recover();

    assertThat(store.approvals().find(blocked.run().runId()).orElseThrow().state())
        .isEqualTo(Approval.State.WITHDRAWN);
    assertThat(store.assets().current(ASSET, day(1)).orElseThrow().version())
        .isEqualTo(version(blocked));
    assertExit(run(gated, 1, run -> {}), ExitCode.BLOCKED);
    assertThat(sink.read(ASSET)).hasSize(2);
  }

  @Test
  void anAdoptionThatIsCutShortLeavesTheSlotStoppedAndCanBeRepeated() {
    publish(runtime, 1, "before");
    Runnable restore = fixture.backUp();
    publish(runtime, 1, "after");
    reconnectAfter(restore);

    assertThatThrownBy(() -> dyingAfter("adopt").adopt(ALL)).hasMessage("died");
    assertExit(publish(runtime, 1, "stopped"), ExitCode.FAILED);

    assertThat(
            runtime(FaultyNetwork.losingFirstReplies(store, new HashSet<>()))
                .build()
                .adopt(ALL)
                .versions())
        .hasSize(1);
    assertThat(sink.read(ASSET)).containsExactly(row(1, "after"));
    assertExit(publish(runtime, 1, "next"), ExitCode.OK);
  }

  private static ControlPlane afterDeciding(ControlPlane real, Runnable meanwhile) {
    return FaultyNetwork.to(
        real,
        (command, arguments, send) -> {
          Object reply = send.send();
          if (command.equals("decide")) {
            meanwhile.run();
          }
          return reply;
        });
  }

  private RunResult publish(PipelineRuntime by, int day, String note) {
    return by.execute(another(byDay(), day), stages(day, note));
  }

  private Definition.Builder byDay() {
    Output output = sink.output(ASSET).partitionKey("day");
    LoadedDefinition plain = (LoadedDefinition) pipeline("orders").output(output).build();
    OutputSpec spec = plain.spec().outputs().get(0);
    boolean keepsNoVersions =
        spec.table().isPresent()
            && spec.customSink()
                .orElseGet(() -> CustomSinkSpec.ofBuiltIn(spec.sink()))
                .snapshotInfix()
                .isEmpty();
    return pipeline("orders").output(keepsNoVersions ? output : output.retain(1, Duration.ZERO));
  }

  private Job stages(int day, String note) {
    return run -> sink.stage(run, ASSET, List.of(row(day, note)));
  }

  private static String version(RunResult result) {
    return result.run().outputs().get(0).version();
  }

  private static String row(int day, String note) {
    return day(day).value() + ",1," + note;
  }
}
