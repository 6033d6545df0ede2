package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.OffsetRanges;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.AssetState;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The steps of engines that commit rows by themselves. */
public abstract class VisibleStepCases extends StreamTestBase {
  @Test
  void s13AStepThatBreaksARuleIsRecordedAndInvalidatesItsOutput() {
    ScriptedStream stream = on("kafka-streams");
    stream.commit(stream.next(NOON, NOON));
    DecidedStep broken =
        stream.decide(stream.next(NOON, ScriptedStream.breaking(3, Optional.empty())));

    StreamStore.StreamReply reply = stream.confirm(broken);

    assertThat(reply.ended()).isPresent();
    assertThat(reply.state().position()).isEqualTo(ScriptedStream.at(4));
    assertThat(stream.confirm(broken)).isEqualTo(reply);
    assertThat(stream.run().failure().orElseThrow().message())
        .contains(
            "step 2 broke few_nulls after its rows were visible, reading from raw 0:1 to raw 0:4",
            "--undo");
    assertThat(store.assets().statuses(STREAMED, 1).get(0).state()).isEqualTo(AssetState.INVALID);
  }

  @Test
  void mergedStepsCoverATransactionThatBeganEarlierAndCommittedLater() {
    ScriptedStream stream = on("kafka-streams");
    for (long[] range : new long[][] {{5, 9}, {2, 9}}) {
      DecidedStep step = stream.decide(stream.next(NOON, NOON));
      streams()
          .confirm(
              stream.lease(),
              step.number(),
              Map.of(
                  STREAMED,
                  new OffsetRanges("cases", "id", Map.of(0, range[0]), Map.of(0, range[1]))));
    }

    assertThat(history().get(0).steps().written())
        .contains(new OffsetRanges("cases", "id", Map.of(0, 2L), Map.of(0, 9L)));
  }

  private ScriptedStream on(String runtime) {
    return ScriptedStream.started(
        store, yaml(ScriptedStream.YAML.replace("runtime: kafka", "runtime: " + runtime)));
  }
}
