package dev.penstock.testkit.store.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.definition.Definition;
import dev.penstock.runtime.internal.model.stream.DecidedStep;
import dev.penstock.runtime.internal.model.stream.ResetTarget;
import dev.penstock.runtime.internal.model.stream.StreamOrders;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.StreamStore;
import dev.penstock.runtime.store.Publication;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Cases for an engine whose restored state commits its steps, and for its savepoints. */
public abstract class RestoredStepCases extends StreamTestBase {
  private Definition onFlink() {
    return yaml(ScriptedStream.YAML.replace("runtime: kafka", "runtime: flink"));
  }

  @Test
  void aRestoreKeepsItsOwnStepsDecidedAndVoidsTheRest() {
    assertThat(streams().peek(STREAM).state()).isEqualTo(StreamState.NEW);
    ScriptedStream dead = ScriptedStream.started(store, onFlink());
    DecidedStep complete = dead.decide(dead.next(NOON, NOON));
    dead.decide(dead.next(NOON, NOON));
    pass(LEASE);
    assertThat(streams().peek(STREAM).holder())
        .contains(new StreamStore.StreamHolder(dead.lease(), false, true));

    ScriptedStream next = new ScriptedStream(store, onFlink());
    assertThat(streams().peek(STREAM).holder())
        .contains(new StreamStore.StreamHolder(next.lease(), true, false));
    StreamState state =
        streams().restore(next.lease(), "second", Optional.of(dead.marker(complete))).state();

    assertThat(state.decided()).containsExactly(complete);
    assertThat(state.job()).contains("second");
    assertThat(status().head()).isEmpty();
    assertThat(streams().restore(dead.lease(), "first", Optional.empty()).ended()).isPresent();
    assertThat(next.confirm(complete).state().position()).isEqualTo(ScriptedStream.at(1));
    assertThat(history())
        .extracting(it -> it.version().publication())
        .containsExactly(Publication.PUBLISHED, Publication.VOID);
  }

  @Test
  void onlyFlinkHasSavepointsAndAResetThereSaysWhatBecomesOfTheState() {
    ResetTarget savepoint = ResetTarget.parse("s3://state/savepoint-1");
    start().finish();
    assertThatThrownBy(() -> streams().savepoint(STREAM))
        .hasMessageContaining("only a stream on Flink");
    assertThatThrownBy(() -> streams().reset(STREAM, savepoint, "back"))
        .hasMessageContaining("only a stream on Flink");

    ScriptedStream stream = ScriptedStream.started(store, onFlink());
    streams().savepoint(STREAM);
    assertThat(stream.state().orders().savepoint())
        .map(StreamOrders.SavepointOrder::runId)
        .contains(stream.runId());
    stream.finish();

    assertThatThrownBy(() -> streams().savepoint(STREAM)).hasMessageContaining("no job holds it");
    assertThatThrownBy(() -> streams().reset(STREAM, ResetTarget.parse("latest"), "skip"))
        .hasMessageContaining("Add --drop-state");
    assertThatThrownBy(() -> streams().reset(STREAM, savepoint.withDropState(true), "back"))
        .hasMessageContaining("that reset restores it");
    assertThat(streams().reset(STREAM, savepoint, "back").rulings().get(0).message())
        .contains("to s3://state/savepoint-1");
  }
}
