package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StepSubmission;
import dev.penstock.runtime.internal.model.stream.StreamPosition;
import dev.penstock.runtime.internal.model.stream.StreamState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Cases for a stream whose inputs, outputs, code or orders change under it. */
public abstract class StreamRollbackCases extends ReaderTestBase {
  @Test
  void anInputThatComesBackGoesOnWhereItWasLeft() {
    ScriptedStream first = start();
    first.commit(first.next(NOON, NOON, NOON));
    first.finish();
    ScriptedStream other =
        ScriptedStream.started(
            store, yaml(ScriptedStream.YAML.replace("topic: raw", "topic: other")));
    other.commit(movedTo(other.next(NOON), "other", "id", 5));
    other.finish();
    ScriptedStream back = start();

    assertThat(back.state().resumePosition().offset("raw", 0)).contains(2L);
    assertThatThrownBy(() -> back.submit(back.next(NOON, NOON)))
        .hasMessageContaining("it ends before the step that it follows");
    assertThatThrownBy(() -> back.submit(movedTo(back.next(NOON), "raw", "anew", 9)))
        .hasMessageContaining("an input topic was made anew");
  }

  @Test
  void anOutputThatComesBackNeedsAReset() {
    Definition both =
        yaml(
            ScriptedStream.YAML.replace(
                "event_time: at}",
                "event_time: at}, {asset: more, topic: more, connection: main}"));
    ScriptedStream first = ScriptedStream.started(store, both);
    first.commit(first.next(NOON, NOON));
    first.finish();
    ScriptedStream fewer = start();
    DecidedStep without = fewer.commit(fewer.next(NOON, NOON));
    fewer.finish();

    ScriptedStream back = new ScriptedStream(store, both);
    back.settle(Optional.of(fewer.marker(without)));

    assertThat(back.run().failure().orElseThrow().message())
        .contains("more was last written", "streams reset");
  }

  @Test
  void anApprovedResetOutlastsAnEarlierOneAndAMereRequest() {
    start().finish();
    approveReset(ResetTarget.ResetKind.LATEST);
    ScriptedStream dead = start();
    DecidedStep skip = dead.decide(dead.resetTo(100));
    pass(LEASE);
    approveReset(ResetTarget.ResetKind.EARLIEST);
    streams().reset(STREAM, ResetTarget.of(ResetTarget.ResetKind.COMMITTED), "not approved");

    StreamState state =
        new ScriptedStream(store, definition()).settle(Optional.of(dead.marker(skip))).state();

    assertThat(state.position()).isEqualTo(ScriptedStream.at(100));
    assertThat(state.orders().approvedReset().orElseThrow().target().kind())
        .isEqualTo(ResetTarget.ResetKind.EARLIEST);
  }

  @Test
  void aWaiverCoversNeitherOtherCodeNorViolationsThatItDoesNotCount() {
    ScriptedStream blocked = start();
    blocked.submit(blocked.next(NOON, ScriptedStream.breaking(3, Optional.empty())));
    as("approver").approve(blocked.runId(), "three are fine");
    ScriptedStream again = start();

    assertThatThrownBy(
            () -> again.submit(again.next(NOON, ScriptedStream.breaking(1_000, Optional.of(0L)))))
        .hasMessageContaining("no approval covers that");
    again.fail();
    assertThat(
            new ScriptedStream(store, definition(), Optional.of("abc123"))
                .settle(Optional.empty())
                .state()
                .orders()
                .waiver())
        .isEmpty();
  }

  @Test
  void anotherWindowWeakensARequiredGate() {
    String gated =
        ScriptedStream.YAML.replace("event_time: at", "contract: orders.odcs.yaml")
            + "policies: {requires_quality_gate: true}\n";
    ScriptedStream first = ScriptedStream.started(store, yaml(gated));
    first.commit(first.next(NOON, NOON));
    first.finish();

    assertThat(new ScriptedStream(store, yaml(gated + "stream: {window: 1s}")).run().decisions())
        .anySatisfy(decision -> assertThat(decision.message()).contains("changes stream.window"));
  }

  @Test
  void stepsThatAreConfirmedTogetherAreAllPinned() {
    ScriptedStream stream = start();
    stream.decide(stream.next(at(1, 5), at(1, 5), at(1, 5)));
    stream.commit(stream.next(at(2, 0), at(1, 6)));

    assertThat(pin(read(1)).describeRanges()).isEqualTo("0:0-3");
  }

  @Test
  void theRowsOfARebuiltClusterAreNotTakenToBeWrittenAgain() {
    ScriptedStream first = start();
    step(first, at(2, 0), at(1, 5), at(1, 6));
    first.finish();
    approveReset(ResetTarget.ResetKind.EARLIEST);
    ScriptedStream next = start();
    OffsetRanges empty = new OffsetRanges("cases", "anew", Map.of(0, 0L), Map.of(0, 0L));
    for (boolean reset : List.of(true, false)) {
      DecidedStep step =
          next.decide(movedTo(reset ? next.resetTo(0) : next.next(at(3, 0)), "raw", "anew", 0));
      streams().confirm(next.lease(), step.number(), Map.of(STREAMED, empty));
    }

    assertThat(pin(read(1)).topicId()).contains("id");
  }

  private void approveReset(ResetTarget.ResetKind kind) {
    as("approver").approve(streams().reset(STREAM, ResetTarget.of(kind), "move").id(), "yes");
  }

  private static StepSubmission movedTo(
      StepSubmission step, String topic, String topicId, long offset) {
    StreamPosition position =
        new StreamPosition(
            Map.of(topic, new StreamPosition.TopicOffsets(topicId, Map.of(0, offset))));
    return new StepSubmission(
        step.number(),
        step.version(),
        step.reset(),
        position,
        step.watermark(),
        0,
        0,
        step.outputs(),
        Map.of(),
        "");
  }
}
